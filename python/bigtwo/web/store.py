"""The tables in the data folder. All state is in files, so several servers can share them.

Each table has a folder: `match.jsonl` is its record, and `table.json` the rest.
"""

import json
import os
import re
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from bigtwo import BOTS, BigTwoError, View
from bigtwo._base import quoted, reserved, written_whole
from bigtwo._match import as_match, hand_count
from bigtwo._players import (
    DEFAULT_ADVISER,
    SEARCHING_BOTS,
    Player,
    as_adviser,
    can_advise,
    load_roster,
)
from bigtwo._records import Autosave, read_records
from bigtwo._study import Controller
from bigtwo.web.calls import Fields, Json, RefusalError
from bigtwo.web.shown import summary
from bigtwo.web.tables import Table

MAX_TABLES = 10_000

_FORMAT = 1
_RECORD, _STATE = "match.jsonl", "table.json"
_ID = re.compile("[0-9a-f]{16}")
_FILE_OF_A_HAND = re.compile(r"hand-(\d+)-.*")
_TABLES_IN_MEMORY = 100
_SECONDS_TO_WAIT = 10
_STATE_FIELDS: dict[str, type] = {
    **{"version": int, "hand": int, "phase": str, "started_at": float},
    **dict.fromkeys(("clockwise", "is_over", "is_single_hand", "is_practice"), bool),
}


class _Loaded(NamedTuple):
    """A table is replaced and never changed, so readers need no lock."""

    table: Table
    state: Json
    autosave: Autosave
    stamp: object


class Store:
    """All the tables. Its `roster` has the only players that a request or a file can ask for."""

    def __init__(
        self, folder: str | os.PathLike[str], roster: Mapping[str, Player] | None = None
    ) -> None:
        self.roster = roster or load_roster(())
        self.coaches = {
            name: as_adviser(player)
            for name in (DEFAULT_ADVISER, *self.roster)
            if can_advise(player := self.roster[name])
            and (name in SEARCHING_BOTS or name not in BOTS)
        }
        if not os.fspath(folder):
            raise BigTwoError("--data needs the name of a folder")
        self.folder = Path(os.path.expanduser(folder)).absolute()
        self._tables = self.folder / "tables"
        self._loaded: dict[str, _Loaded] = {}
        self._lock = threading.Lock()
        try:
            self._tables.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A folder that cannot be written must fail now, and not at the first move.
            with reserved(self._tables / _STATE, _SECONDS_TO_WAIT):
                pass
        except OSError as error:
            raise BigTwoError(
                f"cannot keep matches in {self.folder} ({error.strerror}):"
                " name another folder with --data"
            ) from None

    def players_for(self, bots: Iterable[str | None]) -> dict[str, Player]:
        """The roster, plus a stub for each missing player, which raises when asked to move."""
        return {name: partial(_missing_player, name) for name in bots if name} | dict(self.roster)

    def check_room(self) -> None:
        if len(self.ids()) >= MAX_TABLES:
            raise RefusalError(
                429, f"{MAX_TABLES:,} matches are kept, which is the limit: delete some in History"
            )

    def add(self, table: Table) -> Table:
        self.check_room()
        (folder := self.folder_of(table.id)).mkdir(parents=True)
        try:
            with self._reserved(table.id):
                self._write(table, {"started_at": time.time()}, Autosave(str(folder / _RECORD)))
        except OSError:
            with suppress(OSError):
                self.remove(table.id)
            raise
        return table

    def get(self, table_id: str) -> Table:
        return self._current(table_id).table

    def as_seen(self, table_id: str, version: int) -> Table:
        """For a question about the position that a page shows, which may be out of date."""
        if (table := self.get(table_id)).version != version:
            raise _changed()
        return table

    @contextmanager
    def changing(self, table_id: str, version: int) -> Iterator[Table]:
        """A copy, which is saved in the table's place after the block. Bots think with no lock."""
        before = self._current(table_id)
        if version != before.table.version:
            raise _changed()
        yield (table := before.table.copy())
        table.version += 1
        with self._reserved(table_id):
            if self._stamp(table_id) != before.stamp:
                raise _changed()
            if table.finished_hands < before.table.finished_hands:
                self._drop_hands_from(table)
            self._write(table, before.state, before.autosave)

    @contextmanager
    def holding(self, table_id: str) -> Iterator[Table]:
        """The table, which no one can change or remove during the block."""
        with self._reserved(table_id):
            yield (self._in_memory(table_id) or self._read(table_id)).table

    def remove(self, table_id: str) -> None:
        folder = self.folder_of(table_id)
        with self._reserved(table_id):
            # The hidden file is the lock. The state goes last, so a table that is half removed is
            # still listed.
            for path in sorted(folder.glob("[!.]*"), key=lambda path: path.name == _STATE):
                path.unlink()
            self._forget(table_id)
        with suppress(OSError):  # Another server may be waiting for the lock.
            folder.rmdir()

    def ids(self) -> list[str]:
        with suppress(FileNotFoundError):
            return [*filter(_ID.fullmatch, os.listdir(self._tables))]
        return []

    def listing(self) -> tuple[list[Json], list[Json]]:
        """The state of each table, newest first, and the tables that cannot be read."""
        states, damaged = [], []
        for table_id in self.ids():
            try:
                states.append(self._state(table_id))
            except (BigTwoError, OSError):
                if any((folder := self.folder_of(table_id)).glob("[!.]*")):
                    damaged.append({"id": table_id, "folder": str(folder)})
        return sorted(states, key=lambda state: -state["started_at"]), damaged

    def folder_of(self, table_id: str) -> Path:
        if not _ID.fullmatch(table_id):
            raise _gone()
        return self._tables / table_id

    def file_of_hand(self, table_id: str, hand: int, name: str) -> Path:
        """For what is known of a finished hand. It is deleted if the hand is undone."""
        return self.folder_of(table_id) / f"hand-{hand}-{name}"

    @contextmanager
    def _reserved(self, table_id: str) -> Iterator[None]:
        if not (folder := self.folder_of(table_id)).is_dir():
            raise _gone()
        with reserved(folder / _RECORD, _SECONDS_TO_WAIT):
            yield

    def _current(self, table_id: str) -> _Loaded:
        if loaded := self._in_memory(table_id):
            return loaded
        with self._reserved(table_id):
            return self._in_memory(table_id) or self._read(table_id)

    def _in_memory(self, table_id: str) -> _Loaded | None:
        loaded = self._loaded.get(table_id)
        return loaded if loaded and loaded.stamp == self._stamp(table_id) else None

    def _stamp(self, table_id: str) -> object:
        """A value that changes whenever any server changes the table."""
        folder = self.folder_of(table_id)
        with suppress(FileNotFoundError):
            record = (folder / _RECORD).stat()
            return (folder / _STATE).read_bytes(), record.st_size, record.st_mtime_ns
        return None

    def _state(self, table_id: str) -> Json:
        fields = Fields.parse((self.folder_of(table_id) / _STATE).read_bytes())
        if fields.one("format", int) != _FORMAT:
            raise BigTwoError("it is from another release")
        return {name: fields.one(name, kind) for name, kind in _STATE_FIELDS.items()} | {
            "id": table_id,
            "preset": fields.optional("preset", str),
            "names": fields.optional("names", list) and fields.texts("names"),
            "bots": fields.texts_or_nulls("bots"),
            "totals": fields.each("totals", int),
            "ended_at": fields.each("ended_at", int),
        }

    def _read(self, table_id: str) -> _Loaded:
        folder = self.folder_of(table_id)
        if not any(folder.glob("[!.]*")):
            raise _gone()
        try:
            state, (record, *_) = self._state(table_id), read_records(str(folder / _RECORD))
            match, bots = as_match(record.played, record.names), state["bots"]
            controller = Controller(match, bots, roster=self.players_for(bots))
        except (BigTwoError, FileNotFoundError):
            # The reader's own message may quote the seed or the cards.
            raise RefusalError(
                422, f"the files in {folder} are damaged, or from a newer release"
            ) from None
        table = Table(controller, min(max(state["hand"], 0), hand_count(match) - 1))
        table.id, table.version = table_id, state["version"]
        table.is_closed, table.is_practice = state["phase"] == "closed", state["is_practice"]
        return self._remember(table, state, Autosave(str(folder / _RECORD)))

    def _write(self, table: Table, before: Json, autosave: Autosave) -> None:
        """The state is written before the record, so a kill between them makes the page reload."""
        rows = table.match.sheet[: table.finished_hands]
        ended_at = before.get("ended_at", [])[: len(rows)]
        state = summary(table) | {
            "format": _FORMAT,
            "totals": [sum(each) for each in zip(*(row.payoffs for row in rows), strict=True)],
            "started_at": before["started_at"],
            "ended_at": ended_at + [int(time.time())] * (len(rows) - len(ended_at)),
        }
        try:
            with written_whole(self.folder_of(table.id) / _STATE) as file:
                file.write(json.dumps(state).encode())
            autosave.save(table.match)
        except BaseException:
            self._forget(table.id)
            raise
        self._remember(table, state, autosave)

    def _drop_hands_from(self, table: Table) -> None:
        for path in self.folder_of(table.id).iterdir():
            found = _FILE_OF_A_HAND.fullmatch(path.name)
            if found and int(found[1]) >= table.finished_hands:
                path.unlink()

    def _remember(self, table: Table, state: Json, autosave: Autosave) -> _Loaded:
        loaded = _Loaded(table, state, autosave, self._stamp(table.id))
        with self._lock:
            self._loaded.pop(table.id, None)
            self._loaded[table.id] = loaded
            if len(self._loaded) > _TABLES_IN_MEMORY:
                del self._loaded[next(iter(self._loaded))]
        return loaded

    def _forget(self, table_id: str) -> None:
        with self._lock:
            self._loaded.pop(table_id, None)


def _changed() -> RefusalError:
    return RefusalError(409, "the table has changed since this page last saw it")


def _gone() -> RefusalError:
    return RefusalError(404, "this table is gone: it was deleted")


def _missing_player(name: str, view: View) -> NoReturn:
    raise BigTwoError(f"{quoted(name)} plays at this table: name it in bigtwo serve --bots")
