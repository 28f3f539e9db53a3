"""Which rules the learner practises under, and against whom."""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from bigtwo import PRESETS, Bot, Rules, RulesError, bot
from bigtwo._players import Player
from bigtwo.train._settings import Settings

# The rules that players are most often compared under get most of the practice.
_FULL_DECKS = tuple(name for name, rules in PRESETS.items() if not rules.deck)
_FAVOURITES = {"charlesworth-2018": 0.3, "patwa-2026": 0.2, "standard": 0.08}
_ANY_PRESET, _VARIATION = 0.3, 0.12
_VARIATIONS = 2000
_SHARE_FOR_WINNING = 0.1

# A few tables have very weak players, so that the learner does not count on good ones. `heuristic`
# and `expert` are left out, since strength is measured against them.
_OPPONENTS = {"self": 0.83, "league": 0.1, "greedy": 0.05, "random": 0.02}

_CHANGES: tuple[dict[str, Any], ...] = (
    *({"players": players, "hand_size": size} for players in (2, 3) for size in (None, 13)),
    {"players": 2, "hand_size": 21},
    {"hand_size": 8},
    {"jokers": True},
    {"jokers": True, "players": 3},
    {"triples": False},
    {"two_pair": True, "quads": "both"},
    *({"flush": flush} for flush in ("top_card", "all_ranks", "off")),
    {"five_card_replies": "same_kind"},
    {"bombs": "both"},
    {"bombs": "both", "bombs_out_of_turn": True},
    {"opening": "free"},
    *({"passing": passing} for passing in ("locked", "locked", "locked_self_beat")),
    *({"last_card": duty} for duty in ("enforced", "liable", "liable_singles")),
    {"top_card_finish": False},
    {"players": 2, "hand_size": 13, "draw_on_pass": "one"},
    {"players": 3, "hand_size": 13, "draw_on_pass": "play_size"},
    *({"play_to_last": True, "scoring.method": "placings"},) * 2,
    *({"scoring.card_values": values} for values in ("faces", "ranks")),
    *({"scoring.tiers": tiers} for tiers in ([], [[8, 2]], [[8, 2], [10, 4]])),
    {"scoring.unplayed_multiplier": 3},
    *({"scoring.double_per_two": True},) * 2,
    {"scoring.double_on_twos_finish": True},
    *({"scoring.settlement": settlement} for settlement in ("winner_takes", "card_difference")),
)


class Lineup(NamedTuple):
    rules: Rules
    aim: str
    bots: list[Player | None]
    """By seat, with None for the learner."""


def draw_lineup(rng: random.Random, settings: Settings, league: Sequence[Bot]) -> Lineup:
    """A table to practise at. What the settings leave open is drawn."""
    rules = _draw_rules(rng) if settings.rules is None else settings.rules
    aim, against = settings.aim, settings.against
    if aim is None:
        aim = "win" if rng.random() < _SHARE_FOR_WINNING else "payoff"
    bots: list[Player | None] = [None] * rules.players
    if against is not None:
        bots[1:] = [against] * (rules.players - 1)
    else:
        (kind,) = rng.choices(list(_OPPONENTS), list(_OPPONENTS.values()))
        if kind == "league" and league:
            bots[::2] = rng.choices(league, k=len(bots[::2]))
        elif kind not in ("self", "league"):
            count = rng.choice((rules.players - 1, rules.players - 1, rules.players // 2))
            bots[:count] = [bot(kind)] * count
    rng.shuffle(bots)
    return Lineup(rules, aim, bots)


def _draw_rules(rng: random.Random) -> Rules:
    shares = [*_FAVOURITES.values(), _ANY_PRESET, _VARIATION]
    (name,) = rng.choices([*_FAVOURITES, rng.choice(_FULL_DECKS), None], shares)
    return _variation(rng.randrange(_VARIATIONS)) if name is None else _preset(name)


_preset = cache(Rules.preset)


@cache
def _variation(number: int) -> Rules:
    """A preset with up to three random changes. A change that conflicts is skipped."""
    rng = random.Random(number)
    rules = _preset(rng.choice(_FULL_DECKS))
    for change in rng.sample(_CHANGES, rng.randint(1, 3)):
        with suppress(RulesError):
            rules = rules.replace(**change)
    return rules
