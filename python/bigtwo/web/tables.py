"""A match at the page, and what people may do at it."""

import copy
import secrets

from bigtwo import BigTwoError, Game, Match
from bigtwo._base import quoted
from bigtwo._match import hand_count, labels_of, ledger_of, without_seed
from bigtwo._records import Record, records_as_bytes
from bigtwo._study import Controller
from bigtwo.web.calls import Fields, RefusalError

MAX_HANDS = 500
"""So that the record of a table is small enough to be opened again."""

_WIDEST_LABEL = 24


class Table:
    """A match as one screen shows it. It stays on a hand that has ended until it is told to go on.

    Change it only inside `Store.changing`.
    """

    def __init__(self, controller: Controller, hand: int | None = None) -> None:
        controller.settle()
        self.id = secrets.token_hex(8)
        self.controller = controller
        self.hand = hand_count(controller.match) - 1 if hand is None else hand
        self.version = 0
        self.is_closed = False
        self.is_practice = False
        """Whether it replays a hand of another table, and so stays out of the person's progress."""
        self._holder: int | None = None
        """Of several people, the one who has the screen."""

    @property
    def match(self) -> Match:
        return self.controller.match

    @property
    def labels(self) -> list[str] | None:
        """None with no names. The page then names the seats in its own language."""
        return labels_of(self.match, widest=_WIDEST_LABEL) if self.match.names else None

    @property
    def has_ended(self) -> bool:
        """Whether the hand on the screen is over."""
        return self.hand < ledger_of(self.match).hands

    @property
    def is_latest(self) -> bool:
        return self.hand == hand_count(self.match) - 1

    @property
    def is_over(self) -> bool:
        return self.match.is_over and self.is_latest

    @property
    def finished_hands(self) -> int:
        return self.hand + self.has_ended

    @property
    def viewer(self) -> int | None:
        """The seat whose cards may be shown."""
        people = self.controller.people
        return None if self.is_closed else people[0] if len(people) == 1 else self._holder

    @property
    def phase(self) -> str:
        if self.is_closed:
            return "closed"
        if self.has_ended:
            return "halve" if self.is_latest and self.match.decision == "halve" else "ended"
        if self.controller.to_ask:
            if self._holder is None:
                return "asking"
            return "move" if self.controller.seat == self._holder else "no_bomb"
        if self.controller.seat is None:
            return "waiting"
        return str(self.match.decision) if self.controller.seat == self.viewer else "handover"

    @property
    def to_move(self) -> int | None:
        """The seat that the screen waits for, which must not reveal who holds a bomb."""
        if self.phase in ("ended", "closed"):
            return None
        return self._holder if self.controller.to_ask else self.match.to_move

    def expect(self, *phases: str) -> None:
        if self.phase not in phases:
            raise RefusalError(409, "that cannot be done now")

    def act(self, fields: Fields) -> None:
        """Do what a request of the page asks for."""
        action = fields.one("action", str)
        if action == "choose":
            self.choose(fields.one("cards", str), fields.optional("announce", bool) is not False)
        elif action == "halve":
            self.choose(fields.one("hand", int), True)
        elif action == "look":
            self.look(fields.one("seat", int))
        elif action == "auto_pass":
            self.controller.auto_pass = fields.one("on", bool)
        elif action in _PLAIN_ACTIONS:
            _PLAIN_ACTIONS[action](self)
        else:
            raise BigTwoError(f"there is no action {quoted(action)}")

    def choose(self, choice: str | int, announce: bool) -> None:
        self.expect(*(["halve"] if isinstance(choice, int) else ["move", "give_back"]))
        self.controller.choose(choice, announce=announce)
        self._go_on()

    def step(self) -> None:
        self.expect("waiting")
        self.controller.step()
        self._go_on()

    def reveal(self) -> None:
        self.expect("handover")
        self._holder = self.controller.seat

    def look(self, seat: int) -> None:
        """Show a person their cards, to bomb the last play if they can."""
        self.expect("asking")
        if seat not in self.controller.to_ask:
            raise RefusalError(409, "that seat cannot bomb now")
        if self.controller.decline_offers(before=seat):
            self._go_on()
        else:
            self._holder = seat

    def hide(self) -> None:
        self.expect("no_bomb")
        self._go_on()

    def decline_bombs(self) -> None:
        self.expect("asking")
        if self.controller.decline_offers():
            self._go_on()

    def next_hand(self) -> None:
        self.expect("ended")
        if self.is_latest:
            raise BigTwoError("the match is over")
        if self.hand + 1 >= MAX_HANDS:
            raise BigTwoError(f"a table plays {MAX_HANDS} hands at most: start a new match")
        self.hand, self._holder = self.hand + 1, None

    def undo(self) -> None:
        if self.is_closed:
            raise RefusalError(409, "that cannot be done now")
        self.controller.undo()
        self.hand, self._holder = hand_count(self.match) - 1, None

    def close(self) -> None:
        self.is_closed = True

    def finished_game(self, hand: int) -> Game:
        if not 0 <= hand < self.finished_hands:
            raise RefusalError(409, "that hand is not over")
        return self.match.games[hand]

    def game_to_share(self, hand: int) -> Game:
        """A finished hand without its seed, so that sharing it reveals no later deal."""
        return without_seed(self.finished_game(hand))

    def record(self) -> bytes:
        """The whole match once play has stopped. Before that, finished hands without the seed."""
        if self.is_closed or self.is_over:
            return records_as_bytes([Record(self.match)])
        if not (games := self.match.games[: self.finished_hands]):
            raise RefusalError(409, "no hand is over yet")
        return records_as_bytes(Record(without_seed(game), self.match.names) for game in games)

    def copy(self) -> "Table":
        table = copy.copy(self)
        table.controller = self.controller.copy()
        return table

    def _go_on(self) -> None:
        self.controller.settle()
        if self.controller.to_ask or self.controller.seat != self._holder:
            self._holder = None


_PLAIN_ACTIONS = {
    "step": Table.step,
    "reveal": Table.reveal,
    "hide": Table.hide,
    "decline_bombs": Table.decline_bombs,
    "next": Table.next_hand,
    "undo": Table.undo,
    "close": Table.close,
}
