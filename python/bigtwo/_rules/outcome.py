"""How a hand ended, and what it scored."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, fields
from numbers import Integral
from typing import ClassVar, Self

from bigtwo import _core
from bigtwo._base.checks import checked_seat, seat_set, sequence
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed, quoted
from bigtwo._base.types import CardsLike
from bigtwo._core import Cards
from bigtwo._rules.counts import Counts
from bigtwo._rules.end_facts import (
    MOST_CARDS,
    as_typed,
    check_winner,
    distinct_cards,
    finishing_order,
    unbeaten_plays,
)


@dataclass(frozen=True, init=False, repr=False)
class Outcome:
    """The facts of a finished hand that scoring reads.

    `Game.outcome` gives one. Build one yourself to score a hand played with real cards:
    `rules.score(Outcome(remaining=["", "3C", "4H 5H", "2S"], last_play="9D"))`. If you have only
    the numbers of cards left, use `Counts`.
    """

    remaining: tuple[Cards, ...]
    """Each seat's cards when the first seat went out."""
    last_play: Cards | None
    """The winner's last play. Under rules with `dragon`, a winner with none had a dragon."""
    order: tuple[int, ...]
    """The seats in finishing order. By default it holds the seat with no cards, if there is one."""
    starter: int
    """The seat that had the first turn."""
    liable: int | None
    """The seat that let the winner out in breach of the last-card rule."""
    unplayed: tuple[int, ...]
    """The seats that played no card."""
    unbeaten: tuple[tuple[int, Cards], ...]
    """(seat, play) for plays that no other seat beat. The last play need not be listed."""
    missed_announcements: tuple[int, ...]
    """The seats that failed to announce."""
    from_counts: ClassVar[type[Counts]] = Counts

    def __init__(
        self,
        remaining: Iterable[CardsLike],
        *,
        last_play: CardsLike | None = None,
        order: Iterable[int] | None = None,
        starter: int = 0,
        liable: int | None = None,
        unplayed: Iterable[int] = (),
        unbeaten: Iterable[tuple[int, CardsLike]] = (),
        missed_announcements: Iterable[int] = (),
    ) -> None:
        given_hands = sequence("remaining", remaining, "hands, one for each seat")
        players = len(given_hands)
        if not 2 <= players <= 4:
            raise BigTwoError(f"remaining must hold a hand for each of 2 to 4 seats, not {players}")
        if all(map(_looks_like_a_count, given_hands)) and any(given_hands):
            raise BigTwoError(
                "remaining holds each seat's cards, and these numbers look like counts: for the"
                " numbers of cards left use Counts, and for masks of cards Cards(mask)"
            )
        *hands, last_cards = distinct_cards([*given_hands, 0 if last_play is None else last_play])
        seats_out = tuple(seat for seat, hand in enumerate(hands) if not len(hand))
        vars(self).update(
            remaining=tuple(hands),
            last_play=last_cards if len(last_cards) else None,
            order=finishing_order(order, players) or seats_out,
            starter=checked_seat("starter", starter, players),
            liable=None if liable is None else checked_seat("liable", liable, players),
            unplayed=seat_set("unplayed", unplayed, players),
            unbeaten=unbeaten_plays(unbeaten, players),
            missed_announcements=seat_set("missed_announcements", missed_announcements, players),
        )
        self._check_finish(seats_out)

    @property
    def counts(self) -> tuple[int, ...]:
        """How many cards each seat had left."""
        return tuple(map(len, self.remaining))

    @property
    def winner(self) -> int | None:
        """The seat that went out first, or None if none did."""
        return self.order[0] if self.order else None

    def __repr__(self) -> str:
        shown = {each.name: getattr(self, each.name) for each in fields(self)}
        shown["starter"] = self.starter or None
        keywords = (
            f"{name}={as_typed(value)!r}"
            for name, value in shown.items()
            if value not in (None, ())
        )
        return f"Outcome({', '.join(keywords)})"

    def _check_finish(self, seats_out: tuple[int, ...]) -> None:
        winner = self.winner
        if len(seats_out) > 1:
            raise BigTwoError(
                f"seats {listed(seats_out, 'and')} have no cards, but remaining is the hands at"
                " the moment when the first seat went out"
            )
        check_winner(winner, self.last_play, self.liable, self.unplayed)
        if winner is None:
            return
        if seats_out and winner not in seats_out:
            raise BigTwoError(f"order must start with seat {seats_out[0]}, which has no cards")
        if not seats_out and (
            self.last_play is not None or not _core.Rules.instant_wins_in(self.remaining[winner])
        ):
            raise BigTwoError(
                f"seat {winner} is first in order but still has cards; only a dragon, four 2s or"
                " six pairs win so, with no last play"
            )


@dataclass(frozen=True, init=False)
class Score:
    """What a hand scored, by seat."""

    points: tuple[int, ...]
    """What goes on the score sheet. Whether high or low is good depends on the method."""
    payoffs: tuple[int, ...]
    """What each seat gains. Higher is always better."""

    def __init__(self, points: Iterable[int], payoffs: Iterable[int]) -> None:
        vars(self).update(payoffs=_integers("payoffs", payoffs), points=_integers("points", points))
        if len(self.points) != len(self.payoffs):
            raise BigTwoError(
                f"a score needs as many points as payoffs, not {len(self.points)} and"
                f" {len(self.payoffs)}"
            )

    @classmethod
    def _of(cls, points: tuple[int, ...], payoffs: tuple[int, ...]) -> Self:
        """The engine's own numbers, which need no check."""
        score = object.__new__(cls)
        score.__dict__["points"], score.__dict__["payoffs"] = points, payoffs
        return score


def _looks_like_a_count(hand: object) -> bool:
    if isinstance(hand, str):
        return not hand  # The winner's may be blank.
    return isinstance(hand, Integral) and 0 <= int(hand) <= MOST_CARDS


def _integers(name: str, values: Iterable[int]) -> tuple[int, ...]:
    numbers = sequence(name, values, "whole numbers")
    try:
        return tuple(int(operator.index(number)) for number in numbers)
    except TypeError:
        raise TypeError(f"{name} must be whole numbers, not {quoted(numbers)}") from None
