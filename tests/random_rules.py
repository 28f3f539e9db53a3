"""Random valid rules over every option, for property tests and stress runs."""

import random
from typing import Any

from bigtwo._rules.option_kinds import Choice, Choices, Switch
from bigtwo._rules.options import DEFAULTS, KINDS, Flat, from_flat
from bigtwo._rules.rules import Rules


def random_rules(rng: random.Random) -> Rules:
    """Rules in which any value of any option may turn up."""
    options = dict(DEFAULTS)
    for name, kind in KINDS.items():
        if isinstance(kind, Switch):
            options[name] = rng.random() < 0.5
        elif isinstance(kind, Choice):
            options[name] = rng.choice(kind.names)
        elif isinstance(kind, Choices):
            options[name] = [each for each in kind.names if rng.random() < 0.4]
    if rng.random() < 0.25:
        options["scoring.card_values"] = rng.choices(range(1, 21), k=13)
    options |= _random_deal(rng, options["jokers"]) | _random_runs(rng) | _random_numbers(rng)
    _settle_conflicts(options)
    return Rules.from_dict(options)


def _random_deal(rng: random.Random, jokers: bool) -> Flat:
    players = rng.randint(2, 4)
    largest_hand = min(26, (54 if jokers else 52) // players)
    return {
        "players": players,
        "hand_size": rng.choice([None, None, 13, rng.randint(1, 8), rng.randint(1, largest_hand)]),
        "suit_order": "".join(rng.sample("DCHS", 4)),
    }


def _random_runs(rng: random.Random) -> Flat:
    low: list[str] = []
    high: list[str] = []
    for run in rng.sample(["A2345", "23456", "JQKA2"], 3):
        place = rng.choice(["low", "high", "nowhere"])
        if place == "low" and run != "JQKA2":
            low.append(run)
        elif place == "high" and high and rng.random() < 0.4:
            high[-1] += f"={run}"
        elif place == "high":
            high.append(run)
    return {"low_straights": low, "high_straights": high}


def _random_numbers(rng: random.Random) -> Flat:
    def often_unset(low: int, high: int) -> Any:
        return rng.choice([None, rng.randint(low, high)])

    tier_starts = sorted(rng.sample(range(1, 18), rng.randint(0, 3)))
    return {
        "scoring.tiers": [[cards, step + 2] for step, cards in enumerate(tier_starts)],
        "scoring.unplayed_multiplier": often_unset(1, 4),
        "scoring.announce_fine": rng.choice([0, rng.randint(1, 10)]),
        "scoring.stake": rng.randint(1, 5),
        "scoring.place_points": sorted(rng.choices(range(10), k=3), reverse=True),
        "match.round_length": often_unset(1, 5),
        "match.hands": often_unset(1, 12),
        "match.limit": often_unset(1, 150),
        "match.halve_every": often_unset(1, 5),
    }


def _settle_conflicts(options: Flat) -> None:
    """Mend the draw rather than draw again, which would starve the options with most needs."""
    if options["straight_flush"] == "plus_two":
        options["bombs"] = "both"
    if options["quads"] == "bare" and options["bombs"] in ("quads", "both"):
        options["quads"] = "both"
    options["bombs_out_of_turn"] &= options["bombs"] != "off"
    if not from_flat(options)._has_stock:
        options["draw_on_pass"] = "off"
    options["reshuffle"] &= options["draw_on_pass"] != "off"
    options["match.tribute"] &= options["players"] == 3
    if options["announce"] == "off":
        options["scoring.announce_fine"] = 0

    method = options["scoring.method"]
    options["play_to_last"] |= method == "placings"
    if method in ("pusoy_dos", "placings") and options["match.standings"] == "payoffs":
        options["match.limit"] = None
    if method != "penalty":
        options["scoring.settlement"] = "pairwise"
    if method != "penalty" or options["scoring.settlement"] == "card_difference":
        options["match.halve_every"] = None
