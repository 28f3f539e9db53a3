"""`Game`, one hand with every card, and `View`, what one seat knows of it. Each makes the other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

from bigtwo import _core
from bigtwo._base.checks import checked_seat, checked_seed, flag, seed_or_fresh, sequence, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.notation import in_order
from bigtwo._hand import notes
from bigtwo._hand.drawing import game_html, turn_in_words, view_html
from bigtwo._rules.outcome import Outcome, Score
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.score_outcome import Scorer, score_outcome

if TYPE_CHECKING:
    from bigtwo._base.types import CardsLike, Masks

MAX_PERFT_DEPTH = 200
MAX_SAMPLES = 10**8


class Game(_core.Game):
    """One hand of Big Two.

    `Game(rules, seed=7)` deals; with no seed, the deal is random and `game.seed` repeats it.
    `Game(rules, hands=[...])` starts from hands of any size, with `stock` top first; a seed then
    only orders reshuffles. A named `leader` opens with anything.
    """

    __slots__ = ("_rules", "_seed")
    _rules: Rules
    _seed: int | None

    def __new__(
        cls,
        rules: RulesLike = "standard",
        seed: int | None = None,
        *,
        hands: Iterable[CardsLike] | None = None,
        stock: str | Iterable[CardsLike] = (),
        leader: int | None = None,
    ) -> Self:
        rules, stock = as_rules(rules), in_order(stock)
        if hands is None:
            if stock:
                raise BigTwoError("a stock can be given only together with hands")
            seed = seed_or_fresh(seed)
            deal = _core.Deal.seeded(rules._native, seed)
            return cls._of(rules, deal if leader is None else deal.with_leader(leader), seed)
        given = list(sequence("hands", hands, "hands, one for each seat"))
        reshuffle_seed = 0 if seed is None else checked_seed(seed)
        deal = _core.Deal(
            rules._native, given, stock=stock, leader=leader, reshuffle_seed=reshuffle_seed
        )
        return cls._of(rules, deal)

    @classmethod
    def _of(cls, rules: Rules, source: _core.Deal | _core.Game, seed: int | None = None) -> Self:
        """A game at the start of a native deal, or a copy of a native game."""
        game = _core.Game.__new__(cls, source)
        game._rules, game._seed = rules, seed
        return game

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def seed(self) -> int | None:
        """The seed that deals this game again; None if the hands came from elsewhere."""
        return self._seed

    @property
    def outcome(self) -> Outcome | None:
        """The facts that scoring needs; None before the end."""
        facts = self._outcome()
        return None if facts is None else Outcome(**facts)

    def score(self, scorer: Scorer | None = None) -> Score:
        """The finished hand's score, by the rules or by a function of its `Outcome`."""
        outcome = self.outcome
        if outcome is None:
            raise BigTwoError("the hand is not over, so it has no score yet")
        return score_outcome(self._rules, outcome, scorer)

    def view(self, seat: int | None = None) -> View:
        """All that a seat knows, and nothing else. By default it is the seat to move."""
        return View._of(self, self._seat_or_mover(seat))

    def _seat_or_mover(self, seat: int | None) -> int:
        seat = self.to_move if seat is None else seat
        if seat is None:
            raise BigTwoError("the hand is over, so no seat is to move: name one")
        return seat

    def copy(self) -> Self:
        """An independent game with the same deal and history."""
        return self._of(self._rules, self, self._seed)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[object, ...]]:
        moves = [(int(turn.move), not turn.missed_announcement) for turn in self.history]
        return self._replayed, (self._rules, deal_keywords(self._deal), moves, self._seed)

    @classmethod
    def _replayed(
        cls, rules: Rules, deal: dict[str, Any], moves: Sequence[tuple[int, bool]], seed: int | None
    ) -> Self:
        game = cls._of(rules, _core.Deal(rules._native, **deal), seed)
        for mask, announce in moves:
            game.play(mask, announce=announce)
        return game

    def __repr__(self) -> str:
        cards = "/".join(str(len(hand)) for hand in self.hands)
        return f"<Game: {self._status()}, cards {cards}>"

    def __str__(self) -> str:
        hands = (f"seat {seat}: {str(hand) or '-'}" for seat, hand in enumerate(self.hands))
        return "\n".join([*hands, self._status()])

    def _repr_html_(self) -> str:
        return game_html(self, self._rules, self._status())

    def _status(self) -> str:
        if (outcome := self.outcome) is not None:
            return "no winner" if outcome.winner is None else f"seat {outcome.winner} has won"
        return turn_in_words(self.to_move, self.table)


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
        return view_html(self, self._rules)


def deal_keywords(deal: _core.Deal) -> dict[str, Any]:
    """The keywords that make this native deal again."""
    names = "hands stock leader clockwise spares tribute reshuffle_seed reshuffles"
    return {name: getattr(deal, name) for name in names.split()}


def checked_game(game: object) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {type(game).__name__}")
    return game


def checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise TypeError(f"expected a View, such as game.view(), not {type(view).__name__}")
    return view


def perft(game: Game, depth: int) -> int:
    """The number of move sequences of that length from here. A finished hand counts as one."""
    return checked_game(game)._perft(whole("depth", depth, 0, MAX_PERFT_DEPTH))
