"""People at a match against bots: all that a front end asks and does, with no input or output."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import takewhile
from typing import NamedTuple, Self

from bigtwo._base.checks import one_for_each_seat
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._base.notation import ranks_alone
from bigtwo._base.text import quoted
from bigtwo._base.turn import Turn
from bigtwo._base.types import CardsLike
from bigtwo._core import PASS, Cards, Move
from bigtwo._hand.game import Game
from bigtwo._match.events import Event, events_of
from bigtwo._match.match import Match, card_to_give_back, decide
from bigtwo._match.seating import as_match, hand_count
from bigtwo._match.sheet import ledger_of
from bigtwo._players.advice import DEFAULT_ADVISER, Advice, analyze
from bigtwo._players.batched import Network
from bigtwo._players.bots import Bot, Player, bot
from bigtwo._players.loading import blaming
from bigtwo._rules.rules import turn_order

_JOKERS = Cards("X1 X2")


class MoveCheck(NamedTuple):
    """What a person should know of a legal move before making it."""

    move: Move
    must_announce: bool
    risks_liability: bool
    """It breaks the last-card rule, so the seat may have to pay for everyone."""


class Controller:
    """One or several people at a copy of a match, or of a game as a match of one hand.

    `bots` has a name for each seat, or None for a person. It names a built-in bot, or a player in
    `roster`. To play on from a turn of a record, pass `rewound(played, hand, turn)`.

    Read the position from `match`: its `decision`, `choices()`, `view(seat)`, `sheet` and the rest.
    It is the whole match, hidden cards and seed included, and `save` takes it. Change it only
    through this class. Nothing happens between calls: bots move in `step`.
    """

    def __init__(
        self,
        played: Game | Match,
        bots: Iterable[str | None],
        names: Iterable[str] | None = None,
        roster: Mapping[str, Player] | None = None,
    ) -> None:
        given, roster = one_for_each_seat("bots", bots, played.rules.players), roster or {}
        self.bots = tuple(
            name if name is None or name in roster else bot(name).name for name in given
        )
        self._players = {name: roster.get(name) or bot(name) for name in self.bots if name}
        self.people = tuple(seat for seat, name in enumerate(self.bots) if name is None)
        if not self.people:
            raise BigTwoError("every seat has a bot: leave one for a person")
        self.match = as_match(played, names, self.bots)
        self.auto_pass = False
        """Whether `step` passes for a person who can do nothing else."""
        self.to_ask: tuple[int, ...] = ()
        """The people who have yet to say whether they bomb the last play: see `settle`."""
        # The hand, and how many of its events `news` has given. A new match starts from hand 0,
        # which may have been won on the deal. A resumed match starts from its latest hand.
        is_taken_up = any(hand.game.history for hand in self.match._hands)
        self._told = (hand_count(self.match) - 1 if is_taken_up else 0, 0)

    @property
    def seat(self) -> int | None:
        """The person who must decide; None while `step` has something to do, and at the end."""
        return self._person_to_decide(self.match)

    @property
    def must_pass(self) -> bool:
        return _must_pass(self.match)

    @property
    def can_undo(self) -> bool:
        return self._before_last_decision() is not None

    @property
    def cards(self) -> Cards:
        """The cards of the person who must decide, with any tribute that they have been paid."""
        seat = self._deciding_seat()
        is_paid = self.match.decision == "give_back"
        return self.match._hand_with_tribute() if is_paid else self.match.view(seat).hand

    def events(self, hand: int) -> list[Event]:
        """A hand's events as the person saw them or, with several people, as they all did."""
        return events_of(self.match, hand, self.people if len(self.people) == 1 else ())

    def news(self) -> list[Event]:
        """The events since the last call, or the last undo."""
        first, told = self._told
        hands = [self.events(hand) for hand in range(first, hand_count(self.match))]
        self._told = (first + len(hands) - 1, len(hands[-1]))
        return [event for hand in hands for event in hand][told:]

    def step(self) -> bool:
        """Make the next decision if it needs no person, and say whether there was one."""
        seat = self.match.to_move
        if seat is None or self.seat is not None:
            return False
        self._decide_for(seat)
        return True

    def settle(self) -> None:
        """Make the bots' decisions other than ordinary turns: bombs, tributes and halvings.

        A visible wait for a seat that may bomb out of turn would reveal its bomb. So bots decide at
        once. With several people, this stops after each play, and `to_ask` names every person who
        is allowed to bomb, whether or not they hold one.
        """
        match = self.match
        while not self._open_offers():
            if match.to_move is None or match.to_move in self.people:
                return
            if match.decision == "move" and not match.view().out_of_turn:
                return
            self.step()

    def decline_offers(self, before: int | None = None) -> bool:
        """Resolve the offers to bomb, all or those ahead of `before`: people pass, bots choose.

        Returns whether a bot has bombed. If so, call `settle`.
        """
        match, view = self.match, self.match.view()
        _, *order = turn_order(match.rules, view.table_owner or 0, view.clockwise)
        if before is None:
            self.to_ask = ()
        for seat in order if before is None else order[: order.index(before)]:
            if match.to_move == seat and self._game.out_of_turn:
                self._decide_for(seat)
                if self._game.table != view.table or self._game.is_over:
                    return True
        return False

    def check(self, move: CardsLike) -> MoveCheck:
        """Try a move without making it. The error of one that is illegal says why."""
        self._deciding_seat()
        game = self.match._waiting_for("move").game
        trial = game.copy()
        with self._naming_cards_not_held(move):
            trial.play(move, announce=False)
        turn = trial.history[-1]
        return MoveCheck(turn.move, turn.missed_announcement, game._is_breach(turn.move))

    def with_ranks(self, text: str) -> list[Move | Cards] | None:
        """The choices that have just the ranks typed, as in "55"; None if it is not ranks alone."""
        if (ranks := ranks_alone(text)) is None:
            return None
        choices = (each for each in self.match.choices() if not isinstance(each, int))
        return [each for each in choices if sorted(card[0] for card in each) == sorted(ranks)]

    def why_no_ranks(self, text: str) -> str:
        """Why `with_ranks` found nothing: the cards are not held, or the move is illegal."""
        held = self.match.rules._native.sorted(self.cards)
        cards: list[str] = []
        for rank in ranks_alone(text) or ():
            if not (of_rank := [card for card in held if card[0] == rank and card not in cards]):
                return f"you do not hold {quoted(text)}"
            cards.append(of_rank[-1])
        try:
            self.check(cards)
        except IllegalMoveError as error:
            if self.match.decision == "move":
                return str(error)
        return f"you cannot choose {quoted(text)} now"

    def choose(self, choice: CardsLike, *, announce: bool = True) -> None:
        """Make the person's decision: a move, a card to give back, or the number of a hand."""
        self._deciding_seat()
        if self.match.decision == "halve":
            self.match.halve(choice)  # type: ignore[arg-type]
            return
        with self._naming_cards_not_held(choice):
            if self.match.decision == "give_back":
                self.match.give_back(choice)
            else:
                self.match.play(choice, announce=announce)

    def hint(
        self,
        adviser: str | Bot | Network = DEFAULT_ADVISER,
        progress: Callable[[float], object] | None = None,
    ) -> Advice | Cards | int:
        """The best move, card to give back or hand to halve, from what the person can see."""
        self._deciding_seat()
        if self.match.decision == "halve":
            return ledger_of(self.match).best_halving()
        if self.match.decision == "give_back":
            return card_to_give_back(self.match.rules, self.cards)
        with blaming("the adviser", sparing=CancelledError):
            return analyze(self.match.view(), bot=adviser, progress=progress)[0]

    def undo(self) -> Move | Cards | int:
        """Undo a person's last decision and everything after it, and return what they chose."""
        if (found := self._before_last_decision()) is None:
            raise BigTwoError("you have done nothing yet that could be undone")
        (self.match, chosen), self.to_ask = found, ()
        if self._game.out_of_turn:
            self._open_offers()
        hand = hand_count(self.match) - 1
        self._told = (hand, len(self.events(hand)))
        return chosen

    def copy(self) -> Self:
        """An independent controller at the same point."""
        controller = copy.copy(self)
        controller.match = self.match.copy()
        return controller

    @property
    def _game(self) -> Game:
        return self.match._hands[-1].game

    @contextmanager
    def _naming_cards_not_held(self, choice: CardsLike) -> Iterator[None]:
        """Reword the engine's error for cards that are not held as "you do not hold"."""
        try:
            yield
        except IllegalMoveError:
            chosen, held = Cards(choice), self.cards
            # Either joker stands for the other.
            has_jokers = len(chosen & _JOKERS) <= len(held & _JOKERS)
            if missing := chosen - held - (_JOKERS if has_jokers else 0):
                raise IllegalMoveError(f"you do not hold {missing}") from None
            raise

    def _open_offers(self) -> bool:
        """Set `to_ask`. If there is anyone, go back to before the offers on the last play."""
        self.to_ask, game = (), self._game.copy()
        if len(self.people) == 1 or not game.rules.bombs_out_of_turn or game.table is None:
            return False
        declined = len([*takewhile(_is_declined, reversed(game.history))])
        if game.is_over or not any(turn.move for turn in game.history[-1 - declined :]):
            return False
        while game.out_of_turn:
            game.play(PASS)
        view = game.view()
        exempt = view.seat, view.table_owner, *view.passed, *view.order
        self.to_ask = tuple(seat for seat in self.people if seat not in exempt)
        for _ in range(declined if self.to_ask else 0):
            self.match.undo()
        return bool(self.to_ask)

    def _decide_for(self, seat: int) -> None:
        """The seat's bot decides. For a person, this passes."""
        if (name := self.bots[seat]) is None:
            decide(self.match, lambda view: PASS)
        else:
            with blaming(name):
                decide(self.match, self._players[name], reseeds=True)

    def _before_last_decision(self) -> tuple[Match, Move | Cards | int] | None:
        earlier = self.match.copy()
        try:
            chosen = earlier.undo()
            while self._person_to_decide(earlier) is None or self._is_secret(earlier, chosen):
                chosen = earlier.undo()
        except BigTwoError:
            return None
        return earlier, chosen

    def _is_secret(self, match: Match, chosen: object) -> bool:
        """Whether it declined a bomb, which the other people must not learn."""
        return len(self.people) > 1 and chosen == PASS and match._hands[-1].game.out_of_turn

    def _person_to_decide(self, match: Match) -> int | None:
        is_asked = match.to_move in self.people
        return None if not is_asked or (self.auto_pass and _must_pass(match)) else match.to_move

    def _deciding_seat(self) -> int:
        if (seat := self.match.to_move) is None or seat not in self.people:
            raise IllegalMoveError("the match is over" if seat is None else "it is a bot's turn")
        return seat


def _must_pass(match: Match) -> bool:
    return match.decision == "move" and match.choices() == [PASS]


def _is_declined(turn: Turn) -> bool:
    return turn.out_of_turn and not turn.move
