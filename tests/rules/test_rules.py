import copy
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from random_rules import random_rules

from bigtwo import HOUSE_RULES, PRESETS, Rules, RulesError
from bigtwo._rules.option_kinds import Choice, Switch
from bigtwo._rules.options import DEFAULTS, FULL_NAMES, KINDS, flattened
from bigtwo._rules.rules import as_rules

ROOT = Path(__file__).parents[2]
PRESET_CHANGES = json.loads((ROOT / "tests/data/presets.json").read_text(encoding="utf-8"))
MANUAL = (ROOT / "docs/rules.md").read_text(encoding="utf-8")


def some_rules(count):
    rng = random.Random(0)
    return [random_rules(rng) for _ in range(count)]


def complaint(**options):
    with pytest.raises(RulesError) as error:
        Rules(**options)
    return str(error.value)


def test_the_presets_are_the_published_ones():
    assert dict(PRESETS) == {name: Rules(**changes) for name, changes in PRESET_CHANGES.items()}


def test_options_are_attributes():
    rules = Rules.preset("taiwan")
    assert (rules.suit_order, rules.high_straights, rules.hand_size) == ("CDHS", ("23456",), None)
    assert (rules.scoring.tiers, rules.match.leader) == (((8, 2), (10, 3), (13, 4)), "winner")


def test_changes_to_a_section_merge_into_it():
    taiwan = Rules.preset("taiwan")
    changes = {"scoring": {"double_per_two": True}, "match": {"limit": None}}
    for rules in (
        taiwan.replace(**changes),
        Rules.preset("taiwan", **changes),
        Rules.from_dict({"preset": "taiwan", **changes}),
    ):
        assert (rules.scoring.settlement, rules.scoring.double_per_two) == ("winner_takes", True)
        assert (rules.match.leader, rules.match.limit) == ("winner", None)


def test_a_section_may_come_from_other_rules():
    assert Rules(scoring=PRESETS["taiwan"].scoring).scoring == PRESETS["taiwan"].scoring


@pytest.mark.parametrize(
    ("players", "jokers", "cards"),
    [(4, False, 13), (4, True, 13), (3, False, 17), (3, True, 18), (2, False, 17), (2, True, 17)],
)
def test_an_unset_hand_size_follows_the_table(players, jokers, cards):
    rules = Rules().replace(players=players, jokers=jokers)
    assert (rules.hand_size, rules._deal_sizes.hand) == (None, cards)


def test_rules_are_frozen():
    rules = Rules()
    for target, name in [(rules, "jokers"), (rules, "new"), (rules.scoring, "stake")]:
        with pytest.raises(AttributeError):
            setattr(target, name, 1)
    with pytest.raises(TypeError):
        PRESETS["mine"] = rules
    rules.to_dict()["scoring"]["tiers"].clear()
    assert rules == Rules()


@pytest.mark.parametrize("misplaced", ["taiwan", "table.toml", {"jokers": True}])
def test_rules_from_anything_but_keywords_point_at_the_right_call(misplaced):
    with pytest.raises(TypeError, match=r"Rules\.preset.*Rules\.from_file.*Rules\.from_dict"):
        Rules(misplaced)


@pytest.mark.parametrize("named", [PRESETS, HOUSE_RULES])
def test_the_presets_and_house_rules_pickle_and_copy(named):
    for twin in pickle.loads(pickle.dumps(named)), copy.deepcopy(named):
        assert list(twin.items()) == list(named.items())


def test_rules_survive_every_round_trip():
    for rules in [*PRESETS.values(), *some_rules(50)]:
        rules.classify("3D")  # The compiled rules must not get in the way.
        copies = [
            pickle.loads(pickle.dumps(rules)),
            copy.deepcopy(rules),
            eval(repr(rules)),
            Rules.from_dict(json.loads(json.dumps(rules.to_dict()))),
        ]
        assert {rules, *copies} == {rules}


def test_repr_shows_only_what_differs():
    assert repr(Rules(players=4)) == "Rules()"
    rules = Rules(jokers=True, scoring={"tiers": [(8, 2)]})
    assert repr(rules) == "Rules(jokers=True, scoring={'tiers': [[8, 2]]})"


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"Flush": " Top-Card "}, {"flush": "top_card"}),
        ({"suit-order": "♣️ < ♦ < ♡ < s"}, {"suit_order": "CDHS"}),
        ({"players": np.int8(3), "jokers": np.True_}, {"players": 3, "jokers": True}),
        ({"hand_size": "Unset"}, {}),
        ({"banned_last_singles": "♠2, 10 of hearts"}, {"banned_last_singles": "TH 2S"}),
        ({"banned_last_singles": ["2s", "2h"]}, {"banned_last_singles": "2H 2S"}),
        ({"match": {"forfeits": "drinks"}}, {"match": {"forfeits": ["drinks"]}}),
        ({"match.forfeits": ["drinks", "shuffle"]}, {"match.forfeits": ["shuffle", "drinks"]}),
        (
            {"low_straights": (), "high_straights": ["23456 = a-2-3-4-5"]},
            {"low_straights": [], "high_straights": ["A2345=23456"]},
        ),
    ],
)
def test_other_spellings_give_the_same_rules(given, meant):
    assert repr(Rules.from_dict(given)) == repr(Rules.from_dict(meant))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"jokerz": True}, "did you mean 'jokers'"),
        ({"zzz": 1}, "the options are players, hand_size"),
        ({"scoring": {"zzz": 1}}, "the options are method, card_values"),
        ({"method": "placings"}, "method belongs under 'scoring'"),
        ({"match": {"jokers": True}}, "jokers belongs at the top level"),
        ({"preset": "taiwan"}, "Rules.preset"),
        ({"scoring": "penalty"}, "scoring must be a table of options"),
        ({"jokers": True, "Jokers": False}, "jokers is given twice"),
        ({"flush": "topcard"}, "'all_ranks' or 'off', not 'topcard' (did you mean 'top_card'?)"),
        ({"jokers": 1}, "true or false"),
        ({"players": 5}, "from 2 to 4"),
        ({"hand_size": True}, "from 1 to 26"),
        ({"hand_size": 14}, "more than the deck's 52 cards"),
        ({"suit_order": "DCHH"}, "each once"),
        ({"low_straights": ["A2345", "a2345"]}, "lists A2345 twice"),
        ({"high_straights": ["23456"]}, "both list 23456"),
        ({"low_straights": ["JQKA2"]}, "never low"),
        ({"low_straights": ["QKA23"]}, "QKA23 is never low"),
        ({"low_straights": ["KA234"]}, "KA234 is never low"),
        ({"banned_last_singles": "2S 2S"}, "banned_last_singles must be cards"),
        ({"spares": "unused", "draw_on_pass": "one"}, "needs a stock"),
        ({"low_straights": ["A2345=23456"]}, "only high runs"),
        ({"straight_flush": "plus_two", "bombs": "quads"}, "needs bombs 'both'"),
        ({"bombs_out_of_turn": True}, "bombs_out_of_turn needs bombs"),
        ({"draw_on_pass": "one", "jokers": True}, "needs a stock"),
        ({"reshuffle": True}, "reshuffle needs draw_on_pass"),
        ({"scoring": {"method": "placings"}}, "needs play_to_last"),
        ({"scoring": {"method": "indonesian", "settlement": "winner_takes"}}, "be 'pairwise'"),
        ({"scoring": {"announce_fine": 5}}, "needs announce"),
        ({"scoring": {"stake": 0}}, "from 1 to 10,000"),
        ({"scoring": {"stake": None}}, "from 1 to 10,000"),
        ({"scoring": {"tiers": [[10, 2], [10, 3]]}}, "must ascend"),
        ({"scoring": {"tiers": [[10, 0]]}}, "[cards, multiplier]"),
        ({"scoring": {"card_values": [1] * 12}}, "13 whole numbers from 1 to 100"),
        ({"scoring": {"card_values": [1] * 12 + [101]}}, "13 whole numbers from 1 to 100"),
        ({"scoring": {"card_values": "face"}}, "did you mean 'faces'"),
        ({"scoring": {"double_for_holding": ["quad"]}}, "did you mean 'quads'"),
        ({"scoring": {"place_points": [5, 3]}}, "three whole numbers from 0"),
        ({"scoring": {"place_points": [5, 1, 3]}}, "a later place more"),
        ({"scoring": {"method": "pusoy_dos", "settlement": "none"}}, "be 'pairwise'"),
        ({"match": {"hands": 10_001}}, "from 1 to 10,000"),
        ({"match": {"tribute": True}}, "needs 3 players"),
        ({"match": {"forfeits": ["drink"]}}, "did you mean 'drinks'"),
        ({"match": {"limit": 9}, "scoring": {"method": "pusoy_dos"}}, "only rise"),
        ({"match": {"halve_every": 5}, "scoring": {"method": "indonesian"}}, "'penalty'"),
        ({"match": {"halve_every": 5}, "scoring": {"settlement": "card_difference"}}, "ignores"),
    ],
)
def test_a_refusal_says_why(options, reason):
    assert reason in complaint(**options)


def test_a_match_that_goes_by_points_may_have_a_limit_under_any_method():
    rules = Rules.preset("pusoy-dos", match={"limit": 9, "standings": "points"})
    assert "when a seat's points reach 9, and the highest total of points wins" in rules.explain()


def test_one_error_names_every_fault():
    message = complaint(flush="x", jokerz=True, reshuffle=True, match={"hands": 0})
    faults = [fault.split()[0] for fault in message.split("; ")]
    assert faults == ["flush", "unknown", "match.hands", "reshuffle"]


def test_a_bad_value_is_not_also_blamed_for_a_conflict():
    assert "needs" not in complaint(bombs="bothh", bombs_out_of_turn=True)
    assert "needs" not in complaint(bomb="both", bombs_out_of_turn=True)


def test_an_unknown_preset_is_named_with_the_other_faults():
    with pytest.raises(RulesError, match=r"did you mean 'hong-kong'.*singapore.*jokers must be"):
        Rules.preset("hongkong", jokers=2)


@pytest.mark.parametrize("name", [*KINDS, "scoring", "preset", "format"])
def test_a_value_of_any_wrong_type_is_a_rules_error(name):
    endless = []
    endless.append(endless)
    for value in [
        2.0,
        -1,
        10**5000,
        b"off",
        "?",
        object(),
        [None],
        [[1, True]],
        endless,
        np.ones(2),
    ]:
        with pytest.raises(RulesError, match=name):
            Rules.from_dict({name: value})


def test_a_key_of_any_type_is_a_rules_error():
    with pytest.raises(RulesError, match=r"unknown option '3'.*unknown option 'match\.None'"):
        Rules.from_dict({3: 4, "match": {None: 1}})


def test_a_presets_name_stands_for_its_rules():
    assert as_rules("hong-kong") is as_rules("Hong Kong") is PRESETS["hong-kong"]
    for call in (as_rules, Rules.preset, Rules.from_dict, Rules.from_file):
        with pytest.raises(TypeError):
            call(4)


def test_rules_answer_questions_about_plays():
    rules = Rules()
    assert rules.classify("3D 3S").kind == "pair"
    assert rules.beats("4D 4C", "3D 3S")
    assert list(map(str, rules.moves("3D 4D 4C", table="3S"))) == ["4D", "4C"]
    moves, offsets = rules.moves_batch(np.array([0b11], np.uint64))
    assert (sorted(moves), list(offsets)) == ([1, 2, 3], [0, 3])
    assert list(rules.beats_batch(moves[moves == 2], moves[moves == 1])) == [True]


def test_random_rules_reach_every_value_of_every_option():
    drawn = [flattened(rules) for rules in some_rules(400)]
    for name, kind in KINDS.items():
        values = {options[name] for options in drawn}
        assert len(values) >= (len(kind.names) if isinstance(kind, Choice) else 2), name


def test_no_two_options_share_a_bare_name():
    assert len(FULL_NAMES) == len(KINDS)


def test_an_explanation_reads_as_sentences():
    text = Rules.preset("taiwan").explain()
    assert "Suits, low to high: clubs, diamonds, hearts, spades." in text
    assert "Straights, low to high: A2345, 34567 up to TJQKA, 23456." in text
    assert "The match ends when a seat's total falls to -100" in text


def test_every_value_of_every_option_shows_in_an_explanation():
    bases = some_rules(200)
    for name, kind in KINDS.items():
        if isinstance(kind, Choice | Switch):
            values = kind.names if isinstance(kind, Choice) else (False, True)
        else:
            values = list(dict.fromkeys(flattened(rules)[name] for rules in bases))[:2]
        assert any(explains_apart(rules, name, values) for rules in bases), name


def explains_apart(rules, name, values):
    try:
        return len({rules.replace(**{name: value}).explain() for value in values}) == len(values)
    except RulesError:
        return False


def as_in_manual(value):
    return "unset" if value is None else json.dumps(value)


def test_the_manual_gives_every_option_with_its_default_and_values():
    rows = MANUAL.partition("## Deal")[2].splitlines()
    for bare_name, name in FULL_NAMES.items():
        row = next(line for line in rows if line.startswith(f"| `{bare_name}` |"))
        assert row.split(" | ")[1] == f"`{as_in_manual(DEFAULTS[name])}`"
        if isinstance(KINDS[name], Choice):
            assert all(f'`"{value}"`' in row for value in KINDS[name].names), name


def test_the_manuals_table_of_presets_is_true():
    for preset, rules in PRESETS.items():
        differences = ", ".join(
            f"`{name} = {as_in_manual(value)}`"
            for name, value in flattened(rules).items()
            if value != DEFAULTS[name]
        )
        assert f"| `{preset}` | {differences or 'none'} |" in MANUAL
