"""How a hand ended, and what it scored."""

import operator
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Self

from bigtwo._base.checks import checked_seat, flag, one_for_each_seat, seat_set, sequence, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.notation import parse
from bigtwo._base.text import listed, quoted
from bigtwo._base.types import CardsLike
from bigtwo._core import Cards
from bigtwo._rules.counts import Noted

_JOKER_MASKS = (1 << 52, 1 << 53)
_MOST_CARDS = 54
# The whole deck as singles, and again after each of three reshuffles.
_MOST_PLAYS = 4 * _MOST_CARDS


class _NotedHands(tuple[Cards, ...]):
    """The `remaining` of `from_counts`. It takes what was noted into any outcome made from it."""

    noted: Noted | None = None

    @classmethod
    def of(cls, hands: Iterable[Cards], noted: Noted) -> Self:
        made = cls(hands)
        made.noted = noted
        return made


@dataclass(frozen=True, init=False, repr=False)
class Outcome:
    """The facts of a finished hand that scoring reads.

    `Game.outcome` gives one. Build one yourself to score a hand played with real cards:
    `rules.score(Outcome(remaining=["", "3C", "4H 5H", "2S"], last_play="9D"))`. If you have only
    the numbers of cards left, use `Outcome.from_counts`.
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
        if noted := getattr(remaining, "noted", None):
            finish = _distinct_cards([*(noted.cards or ()), 0 if last_play is None else last_play])
            noted = noted._replace(last_play=finish[-1] or None)
            noted.check()
            remaining = noted.cards or noted.stand_ins()
        given_hands = sequence("remaining", remaining, "hands, one for each seat")
        players = len(given_hands)
        if not 2 <= players <= 4:
            raise BigTwoError(f"remaining must hold a hand for each of 2 to 4 seats, not {players}")
        if all(map(_looks_like_a_count, given_hands)) and any(given_hands):
            warnings.warn(
                "Outcome reads numbers as masks of cards: for the numbers of cards left, use"
                " Outcome.from_counts",
                stacklevel=2,
            )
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
            unplayed=seat_set("unplayed", unplayed, players),
            unbeaten=_unbeaten_plays(unbeaten, players),
            missed_announcements=seat_set("missed_announcements", missed_announcements, players),
        )
        self._check_finish(seats_out)
        if noted:
            # A field that only has its default is still a fact that no one noted.
            implied = {
                "starter": noted.starter or 0,
                "unplayed": noted.unplayed or (),
                "order": noted.order or seats_out,
            }
            told = {name: vars(self)[name] for name in implied if vars(self)[name] != implied[name]}
            vars(self)["remaining"] = _NotedHands.of(hands, noted._replace(**told))

    @classmethod
    def from_counts(
        cls,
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
    ) -> Self:
        """A hand as people write it down: the number of cards that each seat has left.

        The winner's count is 0, also with a `dragon`. Give only the facts that your scoring needs:
        if one is missing, `Rules.score` raises a `BigTwoError` that names its keyword.

        `twos` and `cards` have an entry for each seat. `top_card`, `quads` and `straight_flushes`
        list the seats left with the deck's highest card, four of a kind or a straight flush.
        `loser` is the seat that pays under "single_loser" scoring. The other keywords are the
        fields of this class. Without `cards`, `remaining` holds stand-ins of the right number.
        """
        given = sequence("counts", counts, "numbers of cards, one for each seat")
        players = len(given)
        if not 2 <= players <= 4:
            raise BigTwoError(f"counts must hold a number for each of 2 to 4 seats, not {players}")

        def numbers(name: str, values: Iterable[int], most: int) -> tuple[int, ...]:
            by_seat = enumerate(one_for_each_seat(name, values, players))
            return tuple(whole(f"{name}[{seat}]", value, 0, most) for seat, value in by_seat)

        def seats(name: str, values: Iterable[int] | None) -> tuple[int, ...] | None:
            return None if values is None else seat_set(name, values, players)

        hands = () if cards is None else one_for_each_seat("cards", cards, players)
        *held, finish = _distinct_cards([*hands, 0 if last_play is None else last_play])
        noted = Noted(
            counts=numbers("counts", given, _MOST_CARDS),
            twos=None if twos is None else numbers("twos", twos, 4),
            last_play=finish or None,
            dragon=flag("dragon", dragon),
            starter=None if starter is None else checked_seat("starter", starter, players),
            unplayed=seats("unplayed", unplayed),
            order=None if order is None else sequence("order", order, "seats"),
            top_card=seats("top_card", top_card),
            quads=seats("quads", quads),
            straight_flushes=seats("straight_flushes", straight_flushes),
            loser=None if loser is None else checked_seat("loser", loser, players),
            cards=tuple(held) or None,
        )
        return cls(
            _NotedHands.of((), noted),
            last_play=noted.last_play,
            order=noted.order,
            starter=noted.starter or 0,
            liable=liable,
            unplayed=noted.unplayed or (),
            unbeaten=unbeaten,
            missed_announcements=missed_announcements,
        )

    @property
    def counts(self) -> tuple[int, ...]:
        """How many cards each seat had left."""
        return tuple(map(len, self.remaining))

    @property
    def winner(self) -> int | None:
        """The seat that went out first, or None if none did."""
        return self.order[0] if self.order else None

    @property
    def _noted(self) -> Noted | None:
        return getattr(self.remaining, "noted", None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Outcome):
            return NotImplemented
        return vars(self) == vars(other) and self._noted == other._noted

    def __repr__(self) -> str:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        shown = {name: value for name, value in values.items() if value != ()}
        shown["starter"] = self.starter or None
        if self._noted is not None:
            shown = self._noted._asdict() | shown | {"remaining": None}
            shown |= {"starter": self._noted.starter, "order": self._noted.order}
        keywords = (
            f"{name}={_as_typed(value)!r}"
            for name, value in shown.items()
            if value is not None and value is not False
        )
        return f"Outcome{'.from_counts' * bool(self._noted)}({', '.join(keywords)})"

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
    return isinstance(hand, Integral) and 0 <= int(hand) <= _MOST_CARDS


def _integers(name: str, values: Iterable[int]) -> tuple[int, ...]:
    numbers = sequence(name, values, "whole numbers")
    try:
        return tuple(int(operator.index(number)) for number in numbers)
    except TypeError:
        raise TypeError(f"{name} must be whole numbers, not {quoted(numbers)}") from None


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
