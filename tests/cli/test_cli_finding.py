"""Finding your table: `rules A B`, `rules --find` and house rules by name."""

import pytest
from command_line import data, mistake, output

import bigtwo as bt


def test_two_tables_differ_by_their_options_and_their_sentences():
    assert data("rules standard standard --set flush=off")["differences"] == [
        {"option": "flush", "first": "suit_first", "second": "off"}
    ]
    shown = output("rules standard singapore")
    assert "A flush is no play." in shown.partition("Only in singapore")[2]
    assert "players" not in shown


def test_a_table_does_not_differ_from_its_own_file(tmp_path):
    (tmp_path / "ours.toml").write_text(bt.PRESETS["taiwan"].to_toml())
    assert output(f"rules taiwan '{tmp_path / 'ours.toml'}'") == "These are the same rules.\n"


@pytest.mark.parametrize(
    ("word", "found", "not_found"),
    [
        ("Flushes", {"flush", "straight_flush", "bombs"}, "jokers"),
        ("wild", {"jokers"}, "flush"),
        ("'last card'", {"last_card", "announce"}, "flush"),
        ("drinks", {"match.forfeits"}, "flush"),
    ],
)
def test_options_are_found_by_name_value_or_meaning(word, found, not_found):
    options = {each["option"] for each in data(f"rules --find {word}")["options"]}
    assert found <= options
    assert not_found not in options


def test_a_found_option_shows_its_value_at_the_table():
    assert output("rules singapore --find flush").startswith('flush = "off"')
    assert output("rules --find zebra").startswith("No option is about 'zebra'")


def test_house_rules_are_listed():
    assert [rule["name"] for rule in data("house-rule --list")["house_rules"]] == [*bt.HOUSE_RULES]
    assert set(output("house-rule --list --category forfeits").split()) & {*bt.HOUSE_RULES} == {
        "shuffle",
        "drinks",
    }


def test_a_house_rule_is_asked_for_by_name():
    named = data("house-rule Pass_Locks --rules taiwan-basic")
    assert bt.Rules.from_dict(named["rules"]) == bt.Rules.preset("taiwan-basic", passing="locked")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("rules standard taiwan --toml", "only one of"),
        ("rules --find ' '", "give a word"),
        ("house-rule pas-locks", "did you mean 'pass-locks'"),
        ("house-rule jokers --seed 1", "for a draw"),
        ("house-rule halving --rules indonesia", "does not fit"),
        ("house-rule jokers --list", "takes no name"),
    ],
)
def test_a_mistake_is_named(line, reason):
    assert reason in mistake(line)
