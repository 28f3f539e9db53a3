"""The matches that the server holds, and what people may do at them."""

import copy
import secrets
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from bigtwo import BOTS, BigTwoError, Game, Match
from bigtwo._match import HandEnded, hand_count, labels_of, without_seed
from bigtwo._players import SEARCHING_BOTS, Player, as_adviser, can_advise, load_roster
from bigtwo._records import Record, records_as_bytes
from bigtwo._study import Controller
from bigtwo.web.calls import RefusalError
from bigtwo.web.reviews import Reviews

MAX_TABLES = 100
MAX_HANDS = 500
"""So that the record of a table is small enough to be opened again."""

_WIDEST_LABEL = 24


class Table:
    """A match as one screen shows it. It stays on a hand that has ended until it is told to go on.

    Change it only inside `Seating.changing`.
    """

    def __init__(self, controller: Controller, hand: int | None = None) -> None:
        controller.settle()
        self.id = secrets.token_hex(8)
        self.controller = controller
        self.hand = hand_count(controller.match) - 1 if hand is None else hand
        self.version = 0
        self.is_closed = False
        self._holder: int | None = None
        """Of several people, the one who has the screen."""

    @property
    def match(self) -> Match:
        return self.controller.match

    @property
    def labels(self) -> list[str] | None:
        """With no names, the page finds some in its own language."""
        return labels_of(self.match, widest=_WIDEST_LABEL) if self.match.names else None

    @property
    def has_ended(self) -> bool:
        """Whether the hand on the screen is over."""
        return any(isinstance(event, HandEnded) for event in self.controller.events(self.hand))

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
        """The seat that the screen waits for, which must not betray who holds a bomb."""
        if self.phase in ("ended", "closed"):
            return None
        return self._holder if self.controller.to_ask else self.match.to_move

    def expect(self, *phases: str) -> None:
        if self.phase not in phases:
            raise RefusalError(409, "that cannot be done now")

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

    def set_auto_pass(self, is_on: bool) -> None:
        self.controller.auto_pass = is_on

    def close(self) -> None:
        self.is_closed = True

    def finished_game(self, hand: int) -> Game:
        if not 0 <= hand < self.finished_hands:
            raise RefusalError(409, "that hand is not over")
        return self.match.games[hand]

    def game_to_share(self, hand: int) -> Game:
        """A finished hand that may leave this table while others are still to be played."""
        return without_seed(self.finished_game(hand))

    def record(self) -> bytes:
        """The whole match once play has stopped. Until then its seed would betray every card."""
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


class Seating:
    """Where a table stands. A change replaces it whole, so readers need no lock."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.reviews = Reviews()
        self._lock = threading.Lock()

    @contextmanager
    def changing(self, version: int) -> Iterator[Table]:
        with self._lock:
            if version != self.table.version:
                raise RefusalError(409, "the table has changed since this page last saw it")
            table = self.table.copy()
            yield table
            table.version += 1
            self.table = table


class Tables:
    """All the server's tables. Its `roster` has the only players that a request can ask for."""

    def __init__(self, roster: Mapping[str, Player] | None = None) -> None:
        self.roster = roster or load_roster(())
        self.coaches = {
            name: as_adviser(player)
            for name, player in self.roster.items()
            if can_advise(player) and (name in SEARCHING_BOTS or name not in BOTS)
        }
        self._by_id: dict[str, Seating] = {}
        self._lock = threading.Lock()

    def check_room(self) -> None:
        if len(self._by_id) >= MAX_TABLES:
            raise RefusalError(
                429, f"{MAX_TABLES} tables are open, which is the limit: remove one under Tables"
            )

    def add(self, table: Table) -> Table:
        with self._lock:
            self.check_room()
            self._by_id[table.id] = Seating(table)
            return table

    def get(self, table_id: str) -> Seating:
        if (seating := self._by_id.get(table_id)) is None:
            raise RefusalError(404, "this table is gone: it was removed, or the server was stopped")
        return seating

    def remove(self, table_id: str) -> None:
        with self._lock:
            self.get(table_id).reviews.cancel()
            del self._by_id[table_id]

    def newest_first(self) -> list[Table]:
        with self._lock:
            return [seating.table for seating in reversed(self._by_id.values())]
