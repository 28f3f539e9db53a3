import pickle
from collections import Counter
from pathlib import Path

import pytest

from bigtwo import HOUSE_RULES, PRESETS, BigTwoError, Rules, RulesError, draw_house_rule

CHANGES = {
    "combinations": {
        "quads-bomb": {"bombs": "quads"},
        "straight-flush-bomb": {"bombs": "straight_flush"},
        "triples": {"triples": True},
        "no-flush": {"flush": "off"},
        "jokers": {"jokers": True},
    },
    "play": {
        "pass-locks": {"passing": "locked"},
        "announce": {"announce": "last_card", "scoring": {"announce_fine": 5}},
        "highest-single": {"last_card": "liable_singles"},
        "winner-leads": {"match": {"leader": "winner"}},
        "three-players": {"players": 3},
    },
    "scoring": {
        "twos-double": {"scoring": {"double_per_two": True}},
        "unplayed-triple": {"scoring": {"unplayed_multiplier": 3}},
        "dragon": {"dragon": True},
        "halving": {"match": {"halve_every": 5}},
    },
    "forfeits": {
        "shuffle": {"match": {"forfeits": ["shuffle"]}},
        "drinks": {"match": {"forfeits": ["drinks"]}},
    },
}


def drawable(rules, category):
    return {draw_house_rule(rules, [category], seed).name for seed in range(50)}


def test_each_house_rule_sets_its_options():
    assert {
        name: (rule.category, rule.apply("taiwan-basic")) for name, rule in HOUSE_RULES.items()
    } == {
        name: (category, Rules.preset("taiwan-basic", **changes))
        for category, rules in CHANGES.items()
        for name, changes in rules.items()
    }


def test_bombs_and_forfeits_add_up():
    rules = Rules()
    for name in ["drinks", "quads-bomb", "straight-flush-bomb", "quads-bomb", "shuffle", "drinks"]:
        rules = HOUSE_RULES[name].apply(rules)
    assert rules == Rules(bombs="both", match={"forfeits": ["shuffle", "drinks"]})


def test_a_house_rule_that_does_not_fit_says_why():
    with pytest.raises(RulesError, match=r"halving does not fit.*'penalty'"):
        HOUSE_RULES["halving"].apply("indonesia")


def test_the_draw_is_uniform():
    counts = Counter(draw_house_rule("taiwan-basic", seed=seed).name for seed in range(480))
    assert counts.keys() == HOUSE_RULES.keys()
    # One fair draw in a thousand exceeds this, with 15 degrees of freedom.
    assert sum((count - 30) ** 2 / 30 for count in counts.values()) < 37.7


def test_a_seed_repeats_the_draw():
    first, second = ([draw_house_rule(seed=seed) for seed in range(10)] for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("rules", "category", "left"),
    [
        (PRESETS["taiwan"], "combinations", "triples jokers"),
        (Rules(quads="bare"), "combinations", "quads-bomb straight-flush-bomb no-flush jokers"),
        (Rules(hand_size=4, triples=False), "combinations", "triples jokers"),
        (Rules(players=2, hand_size=21), "play", "announce highest-single winner-leads"),
        (PRESETS["pusoy-dos"], "play", "pass-locks announce winner-leads three-players"),
        (Rules(players=3, match={"hands": 1}), "play", "pass-locks announce highest-single"),
        (Rules(players=3), "scoring", "twos-double unplayed-triple halving"),
        (Rules(match={"hands": 4}), "scoring", "twos-double unplayed-triple dragon"),
        (PRESETS["indonesia"], "scoring", "dragon"),
        (Rules(match={"forfeits": ["drinks"]}), "forfeits", "shuffle"),
    ],
)
def test_the_draw_leaves_out_what_would_not_matter(rules, category, left):
    assert drawable(rules, category) == set(left.split())


def test_the_draw_says_when_nothing_is_left():
    with pytest.raises(RulesError, match="no house rule is left to draw in forfeits"):
        draw_house_rule(Rules(match={"forfeits": ["shuffle", "drinks"]}), "forfeits")


@pytest.mark.parametrize(
    ("arguments", "error", "reason"),
    [
        ({"categories": ["scorng"]}, RulesError, "did you mean 'scoring'"),
        ({"categories": []}, RulesError, "no category"),
        ({"categories": [1]}, TypeError, "category"),
        ({"seed": -1}, BigTwoError, "seed"),
    ],
)
def test_a_bad_draw_says_why(arguments, error, reason):
    with pytest.raises(error, match=reason):
        draw_house_rule("standard", **arguments)


def test_a_house_rule_pickles_and_prints():
    rule = pickle.loads(pickle.dumps(HOUSE_RULES["jokers"]))
    assert rule.apply("standard").jokers
    assert str(rule) == "jokers: Two wild jokers join the deck."


def test_the_manual_lists_every_house_rule():
    manual = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    assert all(f"| {rule.category} | `{name}` |" in manual for name, rule in HOUSE_RULES.items())
