"""Saving hands and matches, and loading them back."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import TypeAlias

from bigtwo._errors import BigTwoError, RecordError
from bigtwo._game import Game
from bigtwo._match import Match
from bigtwo._match_names import checked_names
from bigtwo._records_file import Entry, write_entries
from bigtwo._records_format import Record, entries_of
from bigtwo._records_reader import read_records
from bigtwo._score_outcome import Scorer, checked_scorer

Path: TypeAlias = str | os.PathLike[str]
Item: TypeAlias = Game | Match | tuple[Game | Match, Sequence[str] | None]


def save(records: Item | Iterable[Item], path: Path, *, names: Sequence[str] | None = None) -> None:
    """Write a game or a match, finished or not, or any number of them, to one file.

    `names` are the players', by seat; an item may also be a `(game, names)` pair. The file is
    replaced all at once, so a failure leaves it as it was.
    """
    write_entries(os.fsdecode(path), _entries(records, names))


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


def _entries(records: Item | Iterable[Item], names: Sequence[str] | None) -> Iterator[Entry]:
    is_one = _is_pair(records) or isinstance(records, str) or not isinstance(records, Iterable)
    items: Iterable[object] = [records] if is_one else records  # type: ignore[assignment]
    is_empty = True
    for item in items:
        is_empty = False
        yield from entries_of(_record(item, names))
    if is_empty:
        raise BigTwoError("there is no game or match to save")


def _is_pair(item: object) -> bool:
    """Whether this is one record with its names, and not two records."""
    if not isinstance(item, tuple) or len(item) != 2 or not isinstance(item[0], Game | Match):
        return False
    return not isinstance(item[1], Game | Match) and not _is_pair(item[1])


def _record(item: object, names: Sequence[str] | None) -> Record:
    if isinstance(item, tuple) and _is_pair(item):
        item, names = item[0], names if item[1] is None else item[1]
    if not isinstance(item, Game | Match):
        raise TypeError(f"only a Game or a Match can be saved, not {type(item).__name__}")
    if names is None and isinstance(item, Match):
        names = item.names
    return Record(item, checked_names(names, item.rules.players))
