"""Saving hands and matches, and loading them back."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import TypeAlias

from bigtwo._base.errors import BigTwoError, RecordError
from bigtwo._hand.game import Game
from bigtwo._match.match import Match
from bigtwo._match.names import checked_names
from bigtwo._records.files import Entry, write_entries
from bigtwo._records.format import Record, entries_of
from bigtwo._records.reader import read_records
from bigtwo._rules.score_outcome import Scorer, checked_scorer

Path: TypeAlias = str | os.PathLike[str]


def save(
    records: Game | Match | Iterable[Game | Match],
    path: Path,
    *,
    names: Sequence[str] | None = None,
) -> None:
    """Write a game or a match, finished or not, or any number of them, to one file.

    `names` are the players', by seat. The file is replaced all at once, so a failure leaves it as
    it was.
    """
    items = records if isinstance(records, Iterable) and not isinstance(records, str) else [records]
    write_records(os.fsdecode(path), (_record(item, names) for item in items))


def load(path: Path, *, scorer: Scorer | None = None) -> Game | Match:
    """The one game or match in a file, with every move checked.

    A match that was scored by a function of your own needs that `scorer` to go on.
    """
    return only_record(os.fsdecode(path), checked_scorer(scorer)).played


def load_all(path: Path, *, scorer: Scorer | None = None) -> Iterator[Game | Match]:
    """Each game or match in a file, read only when it is asked for."""
    return (record.played for record in read_records(os.fsdecode(path), checked_scorer(scorer)))


def only_record(path: str, scorer: Scorer | None = None) -> Record:
    with closing(read_records(path, scorer)) as records:
        record = next(records)
        if next(records, None) is not None:
            raise RecordError(f"{path}: the file holds several records, where one is expected")
    return record


def write_records(path: str, records: Iterable[Record]) -> None:
    write_entries(path, _entries(records))


def _entries(records: Iterable[Record]) -> Iterator[Entry]:
    is_empty = True
    for record in records:
        is_empty = False
        yield from entries_of(record)
    if is_empty:
        raise BigTwoError("there is no game or match to save")


def _record(item: object, names: Sequence[str] | None) -> Record:
    if not isinstance(item, Game | Match):
        raise TypeError(f"only a Game or a Match can be saved, not {type(item).__name__}")
    if names is None and isinstance(item, Match):
        names = item.names
    return Record(item, checked_names(names, item.rules.players))
