import json
import random
import tomllib

import pytest
from random_rules import random_rules

from bigtwo import PRESETS, Rules, RulesError
from bigtwo._rules import apply_settings
from bigtwo._rules.files import MAX_FILE_BYTES
from bigtwo.cli._arguments import chosen_rules

TOML = """\
# Our café's table [Fridays]
preset = "hong-kong"
suit_order = "CDHS"
jokers = true

[scoring]
card_values = "faces"
tiers = [[8, 2]]

[match]
leader = "lowest_card"
"""
JSON = json.dumps(tomllib.loads(TOML), indent=2)
RULES = Rules.preset(
    "hong-kong",
    suit_order="CDHS",
    jokers=True,
    scoring={"card_values": "faces", "tiers": [[8, 2]]},
    match={"leader": "lowest_card"},
)
WAYS_TO_SAVE = {
    "plain": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "upper case": lambda text: text.upper().encode(),
    "title case": lambda text: text.title().encode(),
    "hyphens": lambda text: text.replace("_", "-").encode(),
    "stray spaces": lambda text: text.replace('"', ' " ').replace("\n", " \n\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "curly quotes": lambda text: text.replace('"faces"', "“faces”").encode(),
    "suit symbols": lambda text: text.replace("CDHS", "♣️♦️♥️♠️").encode(),
}


@pytest.fixture
def load(tmp_path):
    def load(content, name="table.toml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Rules.from_file(path)

    return load


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_file_means_the_same_however_it_is_saved(load, way):
    assert load(WAYS_TO_SAVE[way](TOML)) == RULES
    assert load(WAYS_TO_SAVE[way](JSON), "table.json") == RULES


def test_json_is_known_by_its_contents(load):
    assert load(JSON, "table.txt") == RULES


def test_unset_unsets_what_a_preset_has(load):
    assert load('preset = "taiwan"\nmatch.limit = "unset"').match.limit is None
    assert load('{"preset": "taiwan", "match": {"limit": null}}').match.limit is None


def test_written_rules_read_back(load):
    rng = random.Random(0)
    for rules in [*PRESETS.values(), *(random_rules(rng) for _ in range(40))]:
        assert load(rules.to_toml()) == rules
    assert Rules().to_toml().startswith("format = 1\n")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('flush = "best"', "flush must be 'suit_first', 'top_card', 'all_ranks' or 'off'"),
        ("jokers = true\nflush = top_card", r"line 2.*flush = top_card.*must be 'suit_first'"),
        ("jokers =", "not valid TOML.*jokers must be true or false"),
        ("players = 1979-05-27", "players must be a whole number"),
        ("players = 0x" + "f" * 9000, "players must be a whole number"),
        ("players = " + "9" * 9000, "not valid TOML"),
        ("[scoring]\njokers = true", "jokers belongs at the top level"),
        ("[match]\npreset = 'taiwan'", "preset belongs at the top level"),
        ("two_pair = true\nTwo-Pair = false", "two_pair is given twice"),
        ("preset = 'taiwan'\nPreset = 'singapore'", "preset is given twice"),
        ('{"jokers": true, "jokers": false}', "'jokers' is given twice"),
        ('{"jokers": true,\n}', "not valid JSON.*line"),
        ("format = 2\nsome_new_option = true", "format 2, from a newer release"),
        ("format = true", "format must be the whole number 1"),
        ('players = "3"', "without quotes"),
        ("\n", "the file is empty"),
        *((f"[match]\nlimit = 1{sign}", "not valid TOML.*limit must be") for sign in "²₂②½⒉"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not valid TOML"),
        ("tiers = " + "[" * 5000, "levels deep"),
        ('{"a":' * 5000, "(levels deep|not valid JSON)"),  # By the depth that Python parses.
        ("a." * 5000 + "a = 1", "levels deep"),
        ("#" * (MAX_FILE_BYTES + 1), "100,000 bytes"),
        ("".join(f"option{number} = 1\n" for number in range(200)), "and more$"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_file_is_named_with_its_fault(load, content, reason):
    with pytest.raises(RulesError, match=rf"table\.toml: .*{reason}"):
        load(content)


def test_json_must_be_an_object(load):
    with pytest.raises(RulesError, match="an object of options"):
        load("[1]", "table.json")


def test_brackets_and_dots_in_comments_are_not_nesting(load):
    assert load("# " + "[." * 100 + "\njokers = true").jokers


@pytest.mark.parametrize("name", ["missing.toml", ".", "nul\0.toml"])
def test_a_file_that_cannot_be_read_is_a_rules_error(tmp_path, name):
    with pytest.raises(RulesError, match="cannot read the file"):
        Rules.from_file(tmp_path / name)


def test_a_damaged_file_is_rules_or_a_rules_error(load):
    rng = random.Random(0)
    results = set()
    for _ in range(400):
        data = bytearray(rng.choice([TOML, JSON]).encode(rng.choice(["utf-8", "utf-16"])))
        start = rng.randrange(len(data))
        data[start : start + rng.randint(0, 3)] = rng.choices(b"\0\xff\n\"'[]{}.=\\1a ", k=2)
        try:
            results.add(type(load(bytes(data))))
        except RulesError:
            results.add(RulesError)
    assert results == {Rules, RulesError}


def test_a_command_takes_a_preset_or_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("ours", "taiwan"):
        (tmp_path / name).write_text(TOML, encoding="utf-8")
    assert chosen_rules("taiwan") == PRESETS["taiwan"]
    assert chosen_rules("ours") == chosen_rules("./taiwan") == RULES
    assert chosen_rules("ours", ["players=3"]) == RULES.replace(players=3)
    with pytest.raises(RulesError, match=r"did you mean 'taiwan'.*nor is there a file"):
        chosen_rules("taiwn")
    with pytest.raises(RulesError, match=r"theirs\.toml: cannot read"):
        chosen_rules("theirs.toml")


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        (["scoring.tiers=[[8,2]]"], {"scoring": {"tiers": [[8, 2]]}}),
        (["Jokers = True", "flush='top-card'"], {"jokers": True, "flush": "top_card"}),
        (["flush=off", "triples=off"], {"flush": "off", "triples": False}),
        (["hand_size=5", "hand-size=unset"], {}),
        (
            ["method=placings", "play_to_last=true"],
            {"scoring.method": "placings", "play_to_last": True},
        ),
        (["low_straights=23456"], {"low_straights": ["23456"]}),
        (['low_straights=["23456", "A2345"]'], {"low_straights": ["23456", "A2345"]}),
        (
            ["low_straights=[]", "high_straights=[A2345=23456,JQKA2]"],
            {"low_straights": [], "high_straights": ["A2345=23456", "JQKA2"]},
        ),
        (["limit=１００"], {"match": {"limit": 100}}),
        (["place_points=5,3,2"], {"scoring": {"place_points": [5, 3, 2]}}),
        (["card_values=Faces"], {"scoring": {"card_values": "faces"}}),
        ([f"card_values={[2] * 13}"], {"scoring": {"card_values": [2] * 13}}),
        (["forfeits=shuffle,drinks"], {"match": {"forfeits": ["shuffle", "drinks"]}}),
    ],
)
def test_settings_change_options(settings, options):
    assert apply_settings(Rules(), settings) == Rules.from_dict(options)


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("jokers", "option=value"),
        ("jokers=maybe", "true or false"),
        ("players=three", "whole number"),
        ("limit=10²", "whole number"),
        ("metod=penalty", "did you mean 'scoring.method'"),
        ("tiers=" + "[" * 5000, "pairs of whole numbers"),
        ("self=1", "unknown option"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_setting_says_why(setting, reason):
    with pytest.raises(RulesError, match=reason):
        apply_settings(Rules(), [setting])
