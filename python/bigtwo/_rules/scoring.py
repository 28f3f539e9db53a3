"""The five scoring methods, each stated once as score terms, which the core adds up.

A seat's points are (value of its cards x tier + rank points + bonuses + place points) x
multipliers. Bonuses and multipliers name facts about the end of the hand: see
`rust/core/src/score`.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias, TypedDict

from bigtwo import _core
from bigtwo._rules.options import Options, ScoringOptions

Fact: TypeAlias = str | dict[str, str]
"""A fact's name, or `{name: kind of play}`."""

_CARD_VALUES = {
    "one": (1,) * 13,
    "faces": (1,) * 8 + (2, 2, 2, 3, 4),
    "ranks": tuple(range(1, 14)),
}
"""By rank, from the 3 to the 2."""
_JOKER_VALUE = 1


class Terms(TypedDict, total=False):
    card_values: Sequence[int]
    tiers: Sequence[tuple[int, int]]
    tiers_for_all_from: int
    rank_points: Sequence[int]
    bonuses: Sequence[tuple[Fact, int]]
    place_points: Sequence[int]
    multipliers: Sequence[tuple[Fact, int]]
    liability: str
    settlement: str
    fine: int


def _penalty(scoring: ScoringOptions) -> Terms:
    values = scoring.card_values
    doublings = [
        *["twos_held"] * scoring.double_per_two,
        *["finish_all_twos"] * scoring.double_on_twos_finish,
        *(f"holds_{cards}" for cards in scoring.double_for_holding),
        *(f"finish_{play}" for play in scoring.double_for_finish),
    ]
    factors = {"unplayed": scoring.unplayed_multiplier or 1} | dict.fromkeys(doublings, 2)
    terms = Terms(
        # The settlement "card_difference" reads the tiers too.
        tiers=scoring.tiers,
        multipliers=[(fact, factor) for fact, factor in factors.items() if factor > 1],
        liability=scoring.liability,
        settlement=scoring.settlement,
    )
    if scoring.rank_penalties:
        terms["rank_points"] = (*scoring.rank_penalties, 0, 0)[:3]
    else:
        by_rank = _CARD_VALUES[values] if isinstance(values, str) else values
        terms["card_values"] = (*by_rank, _JOKER_VALUE)
        terms["tiers_for_all_from"] = 13 if scoring.starter_only else 0
    return terms


def _indonesian() -> Terms:
    specials = {"four_of_a_kind": -20, "straight_flush": -40, "four_twos": -80}
    return Terms(
        card_values=(*[1] * 12, 5, _JOKER_VALUE),
        tiers=[(11, 2), (13, 3)],
        bonuses=[
            *(({"unbeaten": play}, bonus) for play, bonus in specials.items()),
            *(({"won_with": play}, bonus) for play, bonus in specials.items()),
            ("won_with_plain_twos", -10),
            ("won_without_twos", -5),
        ],
        settlement="pairwise",
    )


def score_terms(options: Options) -> Terms:
    scoring = options.scoring
    match scoring.method:
        case "penalty":
            terms = _penalty(scoring)
        case "indonesian":
            terms = _indonesian()
        case "single_loser":
            terms = Terms(bonuses=[("blamed", scoring.stake)], settlement="winner_takes")
        case "pusoy_dos":
            terms = Terms(
                bonuses=[("won", 1)], multipliers=[("finish_twos", 2)], settlement="awards"
            )
        case "placings":
            terms = Terms(place_points=scoring.place_points, settlement="awards")
    terms["fine"] = scoring.announce_fine
    return terms


def facts_in(terms: Terms) -> set[str]:
    """The names of the facts that the terms read."""
    facts = (fact for fact, _ in (*terms.get("bonuses", ()), *terms.get("multipliers", ())))
    return {fact if isinstance(fact, str) else next(iter(fact)) for fact in facts}


class CompiledOptions(Options):
    """Checked options, with the core's form of them and of their scoring."""

    @cached_property
    def _native(self) -> _core.Rules:
        """Compiled on first use, since most presets and trial rules are never played."""
        return _core.Rules(self._of_play, score_terms(self))


def high_is_good(options: Options) -> bool:
    """Whether a seat wants many points on the sheet, rather than few."""
    return score_terms(options)["settlement"] == "awards"


def is_zero_sum(options: Options) -> bool:
    """Whether the payoffs of a hand with no fines always cancel."""
    return score_terms(options)["settlement"] not in ("awards", "none")


def payoff_range(rules: CompiledOptions) -> tuple[int, int]:
    """A lower and an upper limit, not always reached, on the payoff of a dealt hand."""
    return rules._native.payoff_bounds(rules._most_cards_held)
