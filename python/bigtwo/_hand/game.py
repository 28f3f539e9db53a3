"""`Game`, one hand with every card, and `View`, what one seat knows of it. Each makes the other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.checks import (
    checked_seat,
    checked_seed,
    flag,
    one_for_each_seat,
    seed_or_fresh,
    sequence,
    whole,
)
from bigtwo._base.errors import BigTwoError
from bigtwo._base.notation import in_order
from bigtwo._base.types import CardsLike, Masks
from bigtwo._hand import notes, position
from bigtwo._hand.drawing import game_html, turn_in_words, view_html
from bigtwo._hand.models import Model, native_model
from bigtwo._hand.step import Step, StepLayout, step_of_view
from bigtwo._rules.outcome import Outcome, Score
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.score_outcome import Scorer, score_outcome

MAX_PERFT_DEPTH = 200
MAX_SAMPLES = 10**8
_NO_STOCK = ()
_DEAL_KEYWORDS = "hands stock leader clockwise spares tribute reshuffle_seed reshuffles position"
_new_game = _core.Game.__new__


class Game(_core.Game):
    """One hand of Big Two.

    `Game(rules, seed=7)` deals, and `Game(rules, hands=[...])` starts from hands of any size.

    Args:
        rules: Rules, or a preset's name.
        seed: Fixes the deal. With none, the deal is random and `game.seed` repeats it. With
            `hands`, it only orders reshuffles.
        hands: The cards of each seat.
        stock: With `hands`, the face-down cards, top first, as text or a list.
        leader: A seat that opens with anything, in place of the lowest card's holder.

    Raises:
        BigTwoError: If the hands do not fit the rules, or a card appears twice.
    """

    __slots__ = ("_rules", "_seed", "_table")
    _rules: Rules
    _seed: int | None
    _table: int
    """Unset until it is first needed: see `_table_number`."""

    def __new__(
        cls,
        rules: RulesLike = "standard",
        seed: int | None = None,
        *,
        hands: Iterable[CardsLike] | None = None,
        stock: str | Iterable[CardsLike] = _NO_STOCK,
        leader: int | None = None,
    ) -> Self:
        rules = as_rules(rules)
        if stock is not _NO_STOCK:
            stock = in_order("stock", stock)
        if hands is None:
            if stock:
                raise BigTwoError("a stock can be given only together with hands")
            seed = seed_or_fresh(seed)
            if leader is not None:
                deal = _core.Deal.seeded(rules._native, seed).with_leader(leader)
                return cls._of(rules, deal, seed)
            game = _new_game(cls, rules._native, seed)
            game._rules, game._seed = rules, seed
            return game
        given = list(sequence("hands", hands, "hands, one for each seat"))
        reshuffle_seed = 0 if seed is None else checked_seed(seed)
        deal = _core.Deal(
            rules._native, given, stock=list(stock), leader=leader, reshuffle_seed=reshuffle_seed
        )
        return cls._of(rules, deal)

    @classmethod
    def _of(cls, rules: Rules, source: _core.Deal | _core.Game, seed: int | None = None) -> Self:
        """A game at the start of a native deal, or a copy of a native game."""
        game = _new_game(cls, source)
        game._rules, game._seed = rules, seed
        return game

    @property
    def rules(self) -> Rules:
        """The rules that the hand is played by."""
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
        """The finished hand's score, by the rules or by a function of its `Outcome`.

        Raises:
            BigTwoError: If the hand is not over.
        """
        if scorer is None and (points_and_payoffs := self._score()):
            return Score._of(*points_and_payoffs)
        if (outcome := self.outcome) is None:
            raise BigTwoError("the hand is not over, so it has no score yet")
        return score_outcome(self._rules, outcome, scorer)

    def key(self) -> bytes:
        """The position, for a dict or a set.

        Two keys are equal only if the same moves stay legal and lead to the same payoffs. Two
        orders of play that reach the same position give the same key.
        """
        return self._rules._digest + self._key()

    def view(self, seat: int | None = None) -> View:
        """All that a seat knows, and nothing else. By default it is the seat to move."""
        return View._of(self, self._seat_or_mover(seat))

    def _table_number(self) -> int:
        """This hand's number in `Step.tables`. A copy gets a number of its own."""
        if not hasattr(self, "_table"):
            self._table = _core.new_table_number()
        return self._table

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
        deal = {name: getattr(self._deal, name) for name in _DEAL_KEYWORDS.split()}
        return self._replayed, (self._rules, deal, moves, self._seed)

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

    `starter` is the seat that opened by holding the lowest card, and `leader` one that opened with
    any play. With neither, the starter is inferred, if only one starter makes it `seat`'s turn now.

    `counts` and `stock_size` are the sizes before the first turn, if not those of the rules' deal;
    with `counts` alone the stock is empty. `drawn` is the seat's own draws in order. `spares` is
    the cards, or `(holder, cards)`. `tribute` is `(loser, winner)`, followed by the cards given and
    returned if this seat is one of the two. `clockwise` is for a later hand under the direction
    "alternate".
    """

    __slots__ = ("_rules", "_scorer", "_table")
    _rules: Rules
    _scorer: Scorer | None
    """The scoring function of the view's match, if any. A search optimises it."""
    _table: int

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
            clockwise=_is_clockwise(rules, clockwise),
            starter_named=leader is not None,
        )
        start = notes.with_counts(rules, start, counts, stock_size)
        start = notes.with_spares_noted(rules, start, spares)
        start = notes.with_tribute_noted(rules, start, tribute)
        seen = notes.read_moves(rules, moves)
        game = notes.fitting_game(rules, start, first, seen, in_order("drawn", drawn))
        return cls._of(Game._of(rules, game), seat)

    @classmethod
    def from_position(
        cls,
        rules: RulesLike,
        hand: CardsLike,
        counts: Sequence[int],
        table: CardsLike | None = None,
        gone: CardsLike = "",
        *,
        seat: int = 0,
        table_owner: int | None = None,
        passed: Iterable[int] = (),
        order: Sequence[int] | None = None,
        unplayed: Iterable[int] | None = None,
        starter: int | None = None,
        stock_size: int | None = None,
        clockwise: bool | None = None,
    ) -> Self:
        """The view of a seat that is to move, from the position alone. Its `history` is empty.

        The opening rule does not apply: for the first turn of a hand, use `View(rules, hand)`.

        Args:
            rules: Rules, or a preset's name.
            hand: The cards that the seat holds now.
            counts: How many cards each seat holds, from seat 0, this seat's own among them.
            table: The play to beat; None on a lead.
            gone: The cards played before the table, as far as you remember them. Any other card
                may be in another hand.
            seat: The seat whose view it is.
            table_owner: Who played the table. By default it is the last seat before this one that
                is not in `passed`.
            passed: The seats that have passed on the table, or are locked out of the trick. Those
                between the table's owner and this seat need not be listed.
            order: The seats that are out, the winner first. It is needed if there are several.
            unplayed: The seats that have played no card. By default they are those with a full
                hand. Under rules with drawing, the default is no seat once any card is played.
            starter: The seat that had the first turn, for `scoring.starter_only`. By default it is
                this one.
            stock_size: The cards in the stock. By default it is as dealt, or as many as are left.
            clockwise: For a later hand under the direction "alternate".

        Raises:
            BigTwoError: If no hand under these rules can reach the position. It says why.
        """
        rules = as_rules(rules)
        described = position.Described(
            seat,
            hand,
            counts,
            table,
            table_owner,
            passed,
            gone,
            unplayed,
            order,
            starter,
            stock_size,
        )
        deal = position.fitting_deal(rules, described, _is_clockwise(rules, clockwise))
        return cls._of(Game._of(rules, deal), seat)

    @classmethod
    def _of(cls, game: Game, seat: int, scorer: Scorer | None = None) -> Self:
        view = _core.View.__new__(cls, game, seat)
        view._rules, view._scorer, view._table = game._rules, scorer, game._table_number()
        return view

    @classmethod
    def _of_row(cls, rules: Rules, scorer: Scorer | None, rows: _core.Rows, row: int) -> Self:
        view = _core.View.__new__(cls, rows, row)
        view._rules, view._scorer, view._table = rules, scorer, rows.table(row)
        return view

    @property
    def rules(self) -> Rules:
        """The rules that the hand is played by."""
        return self._rules

    def as_step(self, *, move_features: bool = False, history: int = 0) -> Step:
        """This one table, as a `BatchEnv` with the same arguments would give it.

        Its `moves` are in the environment's order, not in that of `legal_moves()`. Raises
        `BigTwoError` unless this seat is to move.
        """
        layout = StepLayout.checked(self._rules.players, False, move_features, history)
        return step_of_view(view_to_move(self), self._table, layout)

    def sample(self, seed: int | None = None) -> Game:
        """A whole game, with its history, drawn uniformly from those that fit this view."""
        return Game._of(self._rules, self._sample(seed_or_fresh(seed)))

    def sample_batch(self, count: int, seed: int | None = None) -> Masks:
        """The present hands in `count` such games, as masks of shape (count, players)."""
        return self._sample_batch(whole("count", count, 0, MAX_SAMPLES), seed_or_fresh(seed))

    def sample_weighted(
        self, count: int, seed: int | None = None, *, model: str | Model = "master"
    ) -> tuple[Masks, NDArray[np.float64]]:
        """Masks of shape (count, players) that fit this view, and a weight for each row.

        Deals are sampled roughly in proportion to the likelihood of the other seats' moves, so the
        weights are all equal. They add up to 1. `model` says how those seats play: a `Network`, or
        a built-in bot or its name. A bot that searches gives the model that its search uses.
        """
        count, native = whole("count", count, 0, MAX_SAMPLES), native_model(model, self._rules)
        hands = _core.sample_deals(native, self, count, seed_or_fresh(seed))
        return hands.reshape(count, self._rules.players), np.full(count, 1 / max(count, 1))

    def with_hands(self, masks: Iterable[CardsLike], seed: int = 0) -> Game:
        """The game, with its history, in which the seats now hold these cards.

        Args:
            masks: A hand for each seat, such as one row of `sample_batch`.
            seed: Fixes what the hands leave open, such as the order of the stock.

        Raises:
            BigTwoError: If the hands do not fit what this seat has seen. It says why.
        """
        hands = one_for_each_seat("hands", masks, self._rules.players)
        return Game._of(self._rules, self._with_hands(hands, checked_seed(seed)))

    def key(self) -> bytes:
        """The position as this seat sees it, for a dict or a set.

        Views with equal keys have the same legal moves. Given the same hidden cards, they make
        games with equal keys. Two orders of play that reach the same position give the same key, so
        the key leaves out what the history suggests about the other hands.
        """
        return self._rules._digest + self._key()

    def info_key(self) -> bytes:
        """The information state: all that this seat has seen, in the order that it saw it.

        Two keys are equal exactly when the views are. So it has the perfect recall that CFR needs,
        which `key` lacks.
        """
        return self._rules._digest + self._info_key()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return self._same_as(other) and self._rules == other._rules

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Game, int, Scorer | None]]:
        # Pickle a sampled game, which gives the same view. The true game would leak hidden cards.
        return self._of, (self.sample(seed=0), self.seat, self._scorer)

    def __repr__(self) -> str:
        cards = "/".join(map(str, self.counts))
        table = f"table {self.table}" if self.table else "no table"
        return f"<View of seat {self.seat}: hand {str(self.hand) or '-'}, {table}, cards {cards}>"

    def _repr_html_(self) -> str:
        return view_html(self, self._rules)


def _is_clockwise(rules: Rules, clockwise: object) -> bool:
    return rules._native.is_clockwise(0) if clockwise is None else flag("clockwise", clockwise)


def checked_game(game: object) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {type(game).__name__}")
    return game


def checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise TypeError(f"expected a View, such as game.view(), not {type(view).__name__}")
    return view


def view_to_move(view: View) -> View:
    if checked_view(view).to_move != view.seat:
        why = "the hand is over" if view.is_over else f"seat {view.to_move} is to move"
        raise BigTwoError(f"seat {view.seat} has no move to make: {why}")
    return view


def perft(game: Game, depth: int) -> int:
    """The number of move sequences of that length from here. A finished hand counts as one."""
    return checked_game(game)._perft(whole("depth", depth, 0, MAX_PERFT_DEPTH))
