"""`View`: all that one seat knows of a hand, and nothing else."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

from bigtwo import _core
from bigtwo._base.checks import checked_seat, flag, seed_or_fresh, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.html import view_html
from bigtwo._base.notation import in_order
from bigtwo._hand import notes
from bigtwo._hand.game import Game
from bigtwo._rules.rules import Rules, RulesLike, as_rules

if TYPE_CHECKING:
    from bigtwo._base.types import CardsLike, Masks

MAX_SAMPLES = 10**8


class View(_core.View):
    """One seat's knowledge: no hidden card and no seed. `game.view(seat)` gives one.

    At a real table, build one from the seat's `hand` and all the `moves` seen. Cards that the seat
    has played may be left out of `hand`, unless the rules reshuffle. A move is its cards or "pass",
    or `(seat, cards)` for a bomb out of turn.

    `starter` is the seat that opened by holding the lowest card, and `leader` one that was named.
    With neither, the starter is the seat that leaves `seat` next in turn, if only one does.

    `counts` and `stock_size` are the sizes before the first turn, if not those of the rules' deal;
    with `counts` alone the stock is empty. `drawn` is the seat's own draws in order. `spares` is
    the cards, or `(holder, cards)`. `tribute` is `(loser, winner)`, followed by the cards given and
    returned if this seat is one of the two. `clockwise` is for a later hand under the direction
    "alternate".
    """

    __module__ = "bigtwo"
    __slots__ = ("_rules",)
    _rules: Rules

    def __new__(
        cls,
        rules: RulesLike,
        hand: CardsLike,
        moves: Iterable[notes.SeenMove] = (),
        *,
        seat: int = 0,
        starter: int | None = None,
        leader: int | None = None,
        counts: Sequence[int] | None = None,
        stock_size: int | None = None,
        drawn: str | Iterable[CardsLike] = (),
        spares: CardsLike | tuple[int, CardsLike | None] | None = None,
        tribute: Sequence[Any] | None = None,
        clockwise: bool | None = None,
    ) -> Self:
        rules = as_rules(rules)
        if starter is not None and leader is not None:
            raise BigTwoError("give starter or leader, not both")
        name, first = ("starter", starter) if leader is None else ("leader", leader)
        first = None if first is None else checked_seat(name, first, rules.players)
        start = notes.Start(
            seat=checked_seat("seat", seat, rules.players),
            hand=_core.Cards(hand),
            counts=(),
            stock_size=0,
            clockwise=rules._is_clockwise() if clockwise is None else flag("clockwise", clockwise),
            starter_named=leader is not None,
        )
        start = notes.with_counts(rules, start, counts, stock_size)
        start = notes.with_spares_noted(rules, start, spares)
        start = notes.with_tribute_noted(rules, start, tribute)
        seen = notes.read_moves(rules, moves)
        game = notes.fitting_game(rules, start, first, seen, in_order(drawn))
        return cls._of(Game._of(rules, game), seat)

    @classmethod
    def _of(cls, game: Game, seat: int) -> Self:
        view = _core.View.__new__(cls, game, seat)
        view._rules = game._rules
        return view

    @property
    def rules(self) -> Rules:
        return self._rules

    def sample(self, seed: int | None = None) -> Game:
        """A whole game, with its history, drawn uniformly from those that fit this view."""
        return Game._of(self._rules, self._sample(seed_or_fresh(seed)))

    def sample_batch(self, count: int, seed: int | None = None) -> Masks:
        """The present hands in `count` such games, as masks of shape (count, players)."""
        return self._sample_batch(whole("count", count, 0, MAX_SAMPLES), seed_or_fresh(seed))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return self._same_as(other) and self._rules == other._rules

    def __hash__(self) -> int:
        return hash((self.seat, self.hand, self.history))

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Game, int]]:
        # Any game that fits gives this view back, and the true one must not travel with it.
        return self._of, (self.sample(seed=0), self.seat)

    def __repr__(self) -> str:
        cards = "/".join(map(str, self.counts))
        table = f"table {self.table}" if self.table else "no table"
        return f"<View of seat {self.seat}: hand {str(self.hand) or '-'}, {table}, cards {cards}>"

    def _repr_html_(self) -> str:
        return view_html(self)


def checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise TypeError(f"expected a View, such as game.view(), not {type(view).__name__}")
    return view
