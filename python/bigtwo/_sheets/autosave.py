"""A score sheet's file, kept up to date while hands are added."""

import copy
import os
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from bigtwo._base.errors import BigTwoError
from bigtwo._base.files import is_stream, written_whole
from bigtwo._match.score_sheet import ScoreSheet
from bigtwo._sheets.saved import sheet_as_csv

_SOON_SECONDS = 0.1
_RETRY_SECONDS = 1.0


class SheetAutosave:
    """Saves a sheet again and again, and sends warnings to `tell`. The path is `reserved`."""

    def __init__(self, path: str, tell: Callable[[str], None]) -> None:
        self._path, self._tell = path, tell
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        self._unsaved: ScoreSheet | None = None
        self._is_failing = False
        self._left_as = self._contents()

    def save(self, sheet: ScoreSheet, *, may_wait: bool = False) -> None:
        """Save it now or, with `may_wait`, within moments. A save that fails is tried again."""
        with self._lock:
            self._unsaved = copy.copy(sheet)
            if may_wait or self._is_failing:
                self._save_after(_SOON_SECONDS)
            else:
                self._try_to_save()

    def close(self, sheet: ScoreSheet) -> None:
        """Save it for the last time: if its file cannot be replaced, then to a new one."""
        with self._lock:
            self._unsaved = None
            if self._timer is not None:
                self._timer.cancel()
            try:
                self._write(sheet)
            except OSError as error:
                failed, self._path, self._left_as = self._path, self._spare_path(), None
                if is_stream(failed):
                    raise
                try:
                    self._write(sheet)
                except OSError:
                    raise error from None
                raise BigTwoError(
                    f"{failed} cannot be saved ({error.strerror}): the sheet is in {self._path}"
                ) from None

    def _save_after(self, seconds: float) -> None:
        def on_time() -> None:
            with self._lock:
                self._timer = None
                self._try_to_save()

        if self._timer is None:
            self._timer = threading.Timer(seconds, on_time)
            self._timer.daemon = True
            self._timer.start()

    def _try_to_save(self) -> None:
        if self._unsaved is None:
            return
        try:
            self._write(self._unsaved)
        except OSError as error:
            if not self._is_failing:
                self._tell(
                    f"{self._path} cannot be saved just now ({error.strerror}). Is it open in"
                    " another program? Go on: it will be saved as soon as it can be."
                )
            self._is_failing = True
            self._save_after(_RETRY_SECONDS)
        else:
            self._unsaved = None

    def _write(self, sheet: ScoreSheet) -> None:
        if self._contents() not in (None, self._left_as):
            changed, self._path = self._path, self._spare_path()
            self._tell(f"Another program has changed {changed}, so the sheet goes to {self._path}.")
        data = sheet_as_csv(sheet)
        with written_whole(self._path) as file:
            file.write(data)
        self._left_as = data
        if self._is_failing:
            self._is_failing = False
            self._tell(f"{self._path} is saved.")

    def _contents(self) -> bytes | None:
        return Path(self._path).read_bytes() if os.path.isfile(self._path) else None

    def _spare_path(self) -> str:
        stem, ending = os.path.splitext(self._path)
        return f"{stem}-{secrets.token_hex(4)}{ending}"
