"""A hand as people write it down: counts of cards, and whatever else they noted."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, NoReturn

from bigtwo._base.checks import checked_seat, flag, one_for_each_seat, seat_set, sequence, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed
from bigtwo._base.types import CardsLike
from bigtwo._core import Cards
from bigtwo._rules.end_facts import (
    MOST_CARDS,
    TWOS,
    Seats,
    as_typed,
    check_winner,
    distinct_cards,
    finishing_order,
    unbeaten_plays,
)


@dataclass(frozen=True)
class UnknownCards:
    """A hand of which only the size was noted. It has a length, and any other use raises."""

    count: int

    def __len__(self) -> int:
        return self.count

    def _refuse(self, *_: object) -> NoReturn:
        raise BigTwoError(
            "this scoring needs more than the counts: give cards= for the cards that each seat"
            " has left"
        )

    __iter__ = __contains__ = __index__ = __and__ = __rand__ = __sub__ = __or__ = _refuse


class _DefaultOrder(tuple[int, ...]):
    """An order that no one noted. Its type keeps that fact through `dataclasses.replace`."""


@dataclass(frozen=True, init=False, repr=False)
class Counts:
    """A finished hand as people write it down: the number of cards that each seat has left.

    The winner's count is 0. Give only the facts that your scoring needs: if one is missing,
    `Rules.score` raises a `BigTwoError` that names its keyword. A fact that no one noted is None.
    `Outcome.from_counts` is another name for this class.
    """

    counts: tuple[int, ...]
    """How many cards each seat had left."""
    twos: tuple[int, ...] | None
    """How many 2s each seat had left."""
    last_play: Cards | None
    """The winner's last play."""
    liable: int | None
    """The seat that let the winner out in breach of the last-card rule."""
    dragon: bool
    """Whether the winner won at the deal, with a dragon or one of `instant_wins`."""
    starter: int | None
    """The seat that had the first turn."""
    unplayed: Seats | None
    """The seats that played no card."""
    order: Seats
    """The seats in finishing order. By default it holds the winner, if there is one."""
    top_card: Seats | None
    """The seat left with the deck's highest card, or no seat."""
    quads: Seats | None
    """The seats left with four of a kind."""
    straight_flushes: Seats | None
    """The seats left with a straight flush."""
    loser: int | None
    """The seat that pays under "single_loser" scoring."""
    cards: tuple[Cards, ...] | None
    """The cards that each seat had left."""
    unbeaten: tuple[tuple[int, Cards], ...]
    """(seat, play) for plays that no other seat beat. The last play need not be listed."""
    missed_announcements: Seats
    """The seats that failed to announce."""
    _is_order_noted: bool = field(init=False)

    def __init__(
        self,
        counts: Iterable[int],
        *,
        twos: Iterable[int] | None = None,
        last_play: CardsLike | None = None,
        liable: int | None = None,
        dragon: bool = False,
        starter: int | None = None,
        unplayed: Iterable[int] | None = None,
        order: Iterable[int] | None = None,
        top_card: Iterable[int] | None = None,
        quads: Iterable[int] | None = None,
        straight_flushes: Iterable[int] | None = None,
        loser: int | None = None,
        cards: Iterable[CardsLike] | None = None,
        unbeaten: Iterable[tuple[int, CardsLike]] = (),
        missed_announcements: Iterable[int] = (),
    ) -> None:
        given = sequence("counts", counts, "numbers of cards, one for each seat")
        players = len(given)
        if not 2 <= players <= 4:
            raise BigTwoError(f"counts must hold a number for each of 2 to 4 seats, not {players}")

        def numbers(name: str, values: Iterable[int], most: int) -> tuple[int, ...]:
            by_seat = enumerate(one_for_each_seat(name, values, players))
            return tuple(whole(f"{name}[{seat}]", value, 0, most) for seat, value in by_seat)

        def seats(name: str, values: Iterable[int] | None) -> Seats | None:
            return None if values is None else seat_set(name, values, players)

        def seat(name: str, value: int | None) -> int | None:
            return None if value is None else checked_seat(name, value, players)

        hands = () if cards is None else one_for_each_seat("cards", cards, players)
        *held, finish = distinct_cards([*hands, 0 if last_play is None else last_play])
        counts = numbers("counts", given, MOST_CARDS)
        out = tuple(seat for seat, count in enumerate(counts) if not count)
        is_order_noted = order is not None and not isinstance(order, _DefaultOrder)
        vars(self).update(
            counts=counts,
            twos=None if twos is None else numbers("twos", twos, 4),
            last_play=finish or None,
            liable=seat("liable", liable),
            dragon=flag("dragon", dragon),
            starter=seat("starter", starter),
            unplayed=seats("unplayed", unplayed),
            order=(finishing_order(order, players) or out)
            if is_order_noted
            else _DefaultOrder(out),
            top_card=seats("top_card", top_card),
            quads=seats("quads", quads),
            straight_flushes=seats("straight_flushes", straight_flushes),
            loser=seat("loser", loser),
            cards=tuple(held) or None,
            unbeaten=unbeaten_plays(unbeaten, players),
            missed_announcements=seat_set("missed_announcements", missed_announcements, players),
            _is_order_noted=is_order_noted,
        )
        self._check_finish(out)
        self._check_hands()

    @property
    def winner(self) -> int | None:
        """The seat that went out first, or None if none did."""
        return self.order[0] if self.order else None

    @property
    def remaining(self) -> tuple[Cards | UnknownCards, ...]:
        """`cards`, if they were noted. Otherwise each loser's hand has a length and no cards."""
        return self.cards or tuple(UnknownCards(n) if n else Cards() for n in self.counts)

    @property
    def _losers(self) -> Seats:
        return tuple(seat for seat, count in enumerate(self.counts) if count)

    @property
    def _noted(self) -> dict[str, Any]:
        """The keywords that were given, `counts` among them."""
        given = {each.name: getattr(self, each.name) for each in fields(self) if each.init}
        defaults = {
            "dragon": not self.dragon,
            "order": not self._is_order_noted,
            "unbeaten": not self.unbeaten,
            "missed_announcements": not self.missed_announcements,
        }
        return {
            name: value
            for name, value in given.items()
            if value is not None and not defaults.get(name)
        }

    def __repr__(self) -> str:
        keywords = (f"{name}={as_typed(value)!r}" for name, value in self._noted.items())
        return f"Counts({', '.join(keywords)})"

    def _check_finish(self, out: Seats) -> None:
        if len(out) > 1:
            raise BigTwoError(f"only the winner has no cards, but seats {listed(out, 'and')} do")
        if self.dragon and (self.last_play or not out):
            raise BigTwoError("a dragon wins with a count of 0 and no last_play")
        if self.dragon and len(set(self.counts)) > 2:
            raise BigTwoError("after a dragon no one has played, so the other counts are equal")
        if self.loser is not None and (self.loser not in self._losers or not out):
            raise BigTwoError(f"seat {self.loser} cannot be the loser: it won, or no one did")
        if self.order[:1] != out:
            raise BigTwoError(
                f"order must start with seat {out[0]}, which has no cards"
                if out
                else f"seat {self.winner} is first in order but still has cards"
            )
        check_winner(self.winner, self.last_play, self.liable, self.unplayed or ())

    def _check_hands(self) -> None:
        """Refuses facts that cannot all be true of one deck."""
        counts, twos, finish = self.counts, self.twos, self.last_play or Cards()
        if sum(counts) + len(finish) > MOST_CARDS:
            raise BigTwoError(f"the counts add up to {sum(counts)}, more than a deck leaves")
        if twos is not None and sum(twos) + len(finish & TWOS) > len(TWOS):
            raise BigTwoError("twos and last_play have more than the deck's four 2s")
        if len(self.top_card or ()) > 1:
            raise BigTwoError("only one seat can hold the top card")
        for seat, count in enumerate(counts):
            held_twos = 0 if twos is None else twos[seat]
            faults = {
                f"{held_twos} 2s": held_twos > count,
                "the top card": seat in (self.top_card or ()) and not count,
                "four of a kind": seat in (self.quads or ()) and count < 4,
                "a straight flush": seat in (self.straight_flushes or ()) and count < 5,
            }
            for what in filter(faults.get, faults):
                raise BigTwoError(f"seat {seat} cannot hold {what} with a count of {count}")
        if self.cards is None:
            return
        if (self.top_card, self.quads, self.straight_flushes) != (None, None, None):
            raise BigTwoError("cards shows top_card, quads and straight_flushes: leave those out")
        for seat, hand in enumerate(self.cards):
            if len(hand) != counts[seat] or (twos is not None and len(hand & TWOS) != twos[seat]):
                raise BigTwoError(f"the cards of seat {seat} do not fit its count or its twos")
