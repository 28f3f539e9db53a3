"""A match's file, saved after every move."""

import os
import secrets

from bigtwo._base.errors import BigTwoError
from bigtwo._base.files import written_whole
from bigtwo._match.match import Hand, Match
from bigtwo._match.seating import is_single_hand
from bigtwo._records.files import encoded
from bigtwo._records.format import END_OF_MATCH, Record, hand_entries, header_entry
from bigtwo._records.store import save, write_records


class Autosave:
    """Saves a match again and again. The caller has `reserved` the path."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._written: list[tuple[Hand, bytes]] = []
        """Each hand with its lines, since encoding takes far longer than writing."""
        self._left_as: tuple[int, int] | None = None

    def save(self, match: Match) -> None:
        """Replace the file, unless another program has changed it since the last save."""
        if is_single_hand(match):
            write_records(self.path, [Record(match)])
            return
        if self._left_as and self._identity() not in (None, self._left_as):
            stem, ending = os.path.splitext(self.path)
            save(match, rescue := f"{stem}-{secrets.token_hex(4)}{ending}")
            raise BigTwoError(f"another program has changed {self.path}: this match is in {rescue}")
        self._encode_changed_hands(match)
        with written_whole(self.path) as file:
            file.write(encoded([header_entry(Record(match))]))
            file.writelines(lines for _, lines in self._written)
            file.write(encoded([END_OF_MATCH]))
        self._left_as = self._identity()

    def _encode_changed_hands(self, match: Match) -> None:
        hands, written = match._hands, self._written
        del written[len(hands) :]
        while written and written[-1][0] is not hands[len(written) - 1]:
            written.pop()
        for number in range(len(written), len(hands)):
            written.append((hands[number], encoded(hand_entries(match, number))))

    def _identity(self) -> tuple[int, int] | None:
        """None for a pipe, a device or a file that has been deleted."""
        if not os.path.isfile(self.path):
            return None
        status = os.stat(self.path)
        return status.st_ino, status.st_size
