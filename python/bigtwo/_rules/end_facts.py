"""Checks of the facts that `Outcome` and `Counts` share."""

from collections.abc import Iterable
from typing import TypeAlias

from bigtwo._base.checks import checked_seat, sequence
from bigtwo._base.errors import BigTwoError
from bigtwo._base.notation import parse
from bigtwo._base.text import quoted
from bigtwo._base.types import CardsLike
from bigtwo._core import Cards

Seats: TypeAlias = tuple[int, ...]

TWOS = Cards("2D 2C 2H 2S")
MOST_CARDS = 54
# The whole deck as singles, and again after each of three reshuffles.
_MOST_PLAYS = 4 * MOST_CARDS
_JOKER_MASKS = (1 << 52, 1 << 53)


def finishing_order(order: Iterable[int] | None, players: int) -> Seats:
    given = () if order is None else sequence("order", order, "seats")
    seats = tuple(checked_seat("a seat in order", seat, players) for seat in given)
    if len(set(seats)) < len(seats):
        raise BigTwoError(f"order names a seat twice: {quoted(list(seats))}")
    return seats


def check_winner(
    winner: int | None, last_play: Cards | None, liable: int | None, unplayed: Seats
) -> None:
    if winner is None:
        if last_play is not None or liable is not None:
            name = "last_play" if liable is None else "liable"
            raise BigTwoError(f"{name} needs a winner, but every seat still has cards")
    elif liable == winner:
        raise BigTwoError(f"seat {winner} won, so it cannot be liable")
    elif last_play is not None and winner in unplayed:
        raise BigTwoError(f"seat {winner} made the last play, so it cannot be in unplayed")


def unbeaten_plays(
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


def distinct_cards(groups: list[CardsLike]) -> list[Cards]:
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


def as_typed(value: object) -> object:
    """The value as someone would type it as an argument."""
    if isinstance(value, tuple):
        is_seat_and_play = [type(item) for item in value] == [int, Cards]
        return (tuple if is_seat_and_play else list)(map(as_typed, value))
    return " ".join(value) if isinstance(value, Cards) else value
