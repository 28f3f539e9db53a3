"""How a hand ended, and what it scored."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Set
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from bigtwo._base.checks import checked_seat, sequence
from bigtwo._base.errors import BigTwoError
from bigtwo._base.notation import parse
from bigtwo._base.text import listed, quoted
from bigtwo._core import Cards

if TYPE_CHECKING:
    from bigtwo._base.types import CardsLike

_JOKER_MASKS = (1 << 52, 1 << 53)
# The whole deck as singles, and again after each of three reshuffles.
_MOST_PLAYS = 4 * 54


@dataclass(frozen=True, init=False, repr=False)
class Outcome:
    """The facts of a finished hand that scoring reads.

    `Game.outcome` gives one. Build one yourself to score a hand played with real cards:
    `rules.score(Outcome(remaining=["", "3C", "4H 5H", "2S"], last_play="9D"))`.
    """

    __module__ = "bigtwo"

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
    """(seat, play) for plays that no other seat beat. The last play counts, listed or not."""
    missed_announcements: tuple[int, ...]
    """The seats that failed to announce."""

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
        *hands, last_cards = _distinct_cards([*given_hands, 0 if last_play is None else last_play])
        seats_out = tuple(seat for seat, hand in enumerate(hands) if not len(hand))
        finishers = () if order is None else sequence("order", order, "seats")
        order = tuple(checked_seat("a seat in order", seat, players) for seat in finishers)
        vars(self).update(
            remaining=tuple(hands),
            last_play=last_cards if len(last_cards) else None,
            order=order or seats_out,
            starter=checked_seat("starter", starter, players),
            liable=None if liable is None else checked_seat("liable", liable, players),
            unplayed=_seat_set("unplayed", unplayed, players),
            unbeaten=_unbeaten_plays(unbeaten, players),
            missed_announcements=_seat_set("missed_announcements", missed_announcements, players),
        )
        self._check_finish(seats_out)

    @property
    def winner(self) -> int | None:
        """The seat that went out first, or None if none did."""
        return self.order[0] if self.order else None

    def __repr__(self) -> str:
        shown = {field.name: _as_typed(getattr(self, field.name)) for field in fields(self)}
        if self.starter == 0:
            del shown["starter"]
        keywords = (f"{name}={value!r}" for name, value in shown.items() if value not in (None, []))
        return f"Outcome({', '.join(keywords)})"

    def _check_finish(self, seats_out: tuple[int, ...]) -> None:
        winner = self.winner
        if len(seats_out) > 1:
            raise BigTwoError(
                f"seats {listed(seats_out, 'and')} have no cards, but remaining is the hands at"
                " the moment when the first seat went out"
            )
        if len(set(self.order)) < len(self.order):
            raise BigTwoError(f"order names a seat twice: {quoted(list(self.order))}")
        if winner is None:
            if self.last_play is not None or self.liable is not None:
                name = "last_play" if self.liable is None else "liable"
                raise BigTwoError(f"{name} needs a winner, but every seat still has cards")
            return
        if seats_out and winner not in seats_out:
            raise BigTwoError(f"order must start with seat {seats_out[0]}, which has no cards")
        if not seats_out and (self.last_play is not None or not _is_dragon(self.remaining[winner])):
            raise BigTwoError(
                f"seat {winner} is first in order but still has cards; only a dragon wins so,"
                " with one card of each rank and no last play"
            )
        if self.liable == winner:
            raise BigTwoError(f"seat {winner} won, so it cannot be liable")
        if self.last_play is not None and winner in self.unplayed:
            raise BigTwoError(f"seat {winner} made the last play, so it cannot be in unplayed")


@dataclass(frozen=True, init=False)
class Score:
    """What a hand scored, by seat."""

    __module__ = "bigtwo"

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


def _integers(name: str, values: Iterable[int]) -> tuple[int, ...]:
    numbers = sequence(name, values, "whole numbers")
    try:
        return tuple(int(operator.index(number)) for number in numbers)
    except TypeError:
        raise TypeError(f"{name} must be whole numbers, not {quoted(numbers)}") from None


def _seat_set(name: str, seats: Iterable[int], players: int) -> tuple[int, ...]:
    given = seats if isinstance(seats, Set) else sequence(name, seats, "seats")
    return tuple(sorted({checked_seat(f"a seat in {name}", seat, players) for seat in given}))


def _unbeaten_plays(
    entries: Iterable[tuple[int, CardsLike]], players: int
) -> tuple[tuple[int, Cards], ...]:
    plays = []
    for entry in sequence("unbeaten", entries, "(seat, play) pairs"):
        if not isinstance(entry, tuple | list) or len(entry) != 2:
            raise TypeError(f"unbeaten must hold (seat, play) pairs, not {quoted(entry)}")
        plays.append((checked_seat("a seat in unbeaten", entry[0], players), Cards(entry[1])))
    if len(plays) > _MOST_PLAYS:
        raise BigTwoError(f"unbeaten has {len(plays):,} plays, which is more than any hand has")
    return tuple(plays)


def _distinct_cards(groups: list[CardsLike]) -> list[Cards]:
    """Each group as `Cards`, none sharing a card. A plain "joker" is one that is not yet taken."""
    parsed = [parse(each) if isinstance(each, str) else (int(Cards(each)), 0) for each in groups]
    taken = 0
    for mask, _ in parsed:
        if mask & taken:
            raise BigTwoError(f"{Cards(mask & taken)} appears twice in remaining and last_play")
        taken |= mask
    free_jokers = [joker for joker in _JOKER_MASKS if not joker & taken]
    if sum(plain_jokers for _, plain_jokers in parsed) > len(free_jokers):
        raise BigTwoError("remaining and last_play have more than the deck's two jokers")
    return [
        Cards(mask + sum(free_jokers.pop(0) for _ in range(plain_jokers)))
        for mask, plain_jokers in parsed
    ]


def _is_dragon(hand: Cards) -> bool:
    return len(hand) == 13 and all(int(hand) >> 4 * rank & 0xF for rank in range(13))


def _as_typed(value: object) -> object:
    """The value as someone would type it for `Outcome`."""
    if isinstance(value, tuple):
        is_seat_and_play = [type(item) for item in value] == [int, Cards]
        return (tuple if is_seat_and_play else list)(map(_as_typed, value))
    return " ".join(value) if isinstance(value, Cards) else value
