"""A match's file, kept up to date at a cost that does not grow with the match."""

import os
import secrets

from bigtwo._base.errors import BigTwoError
from bigtwo._base.files import is_stream, naming, written_whole
from bigtwo._match.match import Hand, Match
from bigtwo._match.seating import is_single_hand
from bigtwo._records.files import encoded
from bigtwo._records.format import END_OF_MATCH, Record, hand_entries, header_entry
from bigtwo._records.store import save, write_records

_END = encoded([END_OF_MATCH])


class Autosave:
    """Saves a match again and again. The caller has `reserved` the path."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._hands: list[Hand] = []
        self._starts: list[int] = []
        """Where each of those hands starts in the file, and then the last line."""
        self._left_as: tuple[int, int] | None = None

    def save(self, match: Match) -> None:
        """Write the hands that have changed. The file is a whole record at every moment."""
        if is_single_hand(match):
            write_records(self.path, [Record(match)])
        elif self._left_as is None or is_stream(self.path) or not os.path.exists(self.path):
            header = encoded([header_entry(Record(match))])
            self._hands, self._starts = [], [len(header)]
            with written_whole(self.path) as file:
                file.write(header + self._changes(match)[1])
        elif self._identity() != self._left_as:
            stem, ending = os.path.splitext(self.path)
            save(match, rescue := f"{stem}-{secrets.token_hex(4)}{ending}")
            raise BigTwoError(f"another program has changed {self.path}: this match is in {rescue}")
        else:
            size, self._left_as = self._left_as[1], None
            self._overwrite(*self._changes(match), size)
        self._left_as = self._identity()

    def _changes(self, match: Match) -> tuple[int, bytes]:
        """Where the first hand that differs from the file starts, and all from there on."""
        kept = min(len(self._hands), len(match._hands))
        while kept and self._hands[kept - 1] is not match._hands[kept - 1]:
            kept -= 1
        parts = [encoded(hand_entries(match, number)) for number in range(kept, len(match._hands))]
        self._hands[kept:] = match._hands[kept:]
        del self._starts[kept + 1 :]
        for part in parts:
            self._starts.append(self._starts[-1] + len(part))
        return self._starts[kept], b"".join([*parts, _END])

    def _overwrite(self, start: int, tail: bytes, size: int) -> None:
        # A record may end in blank lines. They take the room first, so that a full disk spoils
        # nothing, and after an undo they cover the old end until it is cut off.
        with naming(self.path), open(self.path, "r+b") as file:
            file.seek(size)
            file.write(b"\n" * (start + len(tail) - size))
            file.flush()
            file.seek(start)
            file.write(tail.ljust(size - start, b"\n"))
            file.truncate(start + len(tail))
            os.fsync(file.fileno())

    def _identity(self) -> tuple[int, int]:
        status = os.stat(self.path)
        return status.st_ino, status.st_size
