"""Saving hands and matches, and loading them back."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import TypeAlias

from bigtwo._base.errors import BigTwoError, RecordError
from bigtwo._base.files import written_whole
from bigtwo._base.text import counted
from bigtwo._hand.game import Game
from bigtwo._match.match import Match
from bigtwo._match.sheet import checked_names
from bigtwo._records.files import encoded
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
    path = os.fsdecode(path)
    with closing(read_records(path, checked_scorer(scorer))) as records:
        record = next(records)
        if next(records, None) is not None:
            raise RecordError(f"{path}: the file holds several records, where one is expected")
    return record.played


def load_all(path: Path, *, scorer: Scorer | None = None) -> Iterator[Game | Match]:
    """Each game or match in a file, read only when it is asked for."""
    return (record.played for record in read_records(os.fsdecode(path), checked_scorer(scorer)))


def write_records(path: str, records: Iterable[Record]) -> None:
    with written_whole(path) as file:
        if not sum(file.write(encoded(entries_of(record))) for record in records):
            raise BigTwoError("there is no game or match to save")


def write_while_played(path: str, hands: Iterable[Record]) -> None:
    """If an error or Ctrl-C stops the hands, those so far are kept, and a note on it says so."""
    stop: BaseException | None = None
    kept, size = 0, 0
    with written_whole(path) as file:
        try:
            for hand in hands:
                # One assignment, so that the two agree wherever Ctrl-C comes.
                kept, size = kept + 1, size + file.write(encoded(entries_of(hand)))
        except BaseException as error:
            if not kept:
                raise
            stop = error
            if file.seekable():
                file.truncate(size)
    if stop is not None:
        stop.add_note(f"{path} holds the {counted(kept, 'hand')} played so far")
        raise stop


def records_as_bytes(records: Iterable[Record]) -> bytes:
    """What `write_records` would write."""
    return b"".join(encoded(entries_of(record)) for record in records)


def _record(item: object, names: Sequence[str] | None) -> Record:
    if not isinstance(item, Game | Match):
        raise TypeError(f"only a Game or a Match can be saved, not {type(item).__name__}")
    return Record(item, checked_names(names, item.rules.players))
