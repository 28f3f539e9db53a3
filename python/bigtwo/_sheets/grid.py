"""A file's cells as text, from CSV or from the worksheets of a workbook."""

import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from bigtwo._base.decoding import PADDING, open_text
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import quoted
from bigtwo._sheets.noted import count_in

MAX_SHEET_BYTES = 2_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_ROWS = 25_000
MAX_COLUMNS = 100
MAX_WORKSHEETS = 100
MAX_WORKBOOK_CELLS = 2_500_000
MAX_WORKBOOK_CHARACTERS = 4_000_000
MAX_WORKBOOK_MEMORY = 500_000_000
MAX_WORKBOOK_SECONDS = 20

_CHARACTERS_SAMPLED = 50_000
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    position: int
    """From 0, counting empty rows too."""
    cells: dict[int, str]
    """The cells that are not blank, by column from left to right."""


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    """The rows that are not empty."""
    worksheet: str | None = None
    is_transposed: bool = False

    def transposed(self) -> "Grid":
        columns: dict[int, dict[int, str]] = {}
        for row in self.rows:
            for column, cell in row.cells.items():
                columns.setdefault(column, {})[row.position] = cell
        return replace(self, rows=[*map(Row._make, sorted(columns.items()))], is_transposed=True)

    def row_name(self, position: int) -> str:
        """As a spreadsheet shows it."""
        return (_column_name if self.is_transposed else _row_name)(position)

    def column_name(self, column: int) -> str:
        return (_row_name if self.is_transposed else _column_name)(column)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _XLS))


def workbook_grids(data: bytes) -> list[Grid]:
    """The worksheets that are neither hidden nor empty."""
    if data.startswith(_ZIP):
        _check_unpacked_size(data)
    limits = MAX_WORKSHEETS, MAX_WORKBOOK_CELLS, MAX_WORKBOOK_CHARACTERS, MAX_WORKBOOK_MEMORY
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), *map(str, limits)]
    # Free-threaded Python would reserve a gigabyte as it starts, which is more than the cap.
    environment = os.environ | {"MIMALLOC_ARENA_RESERVE": "0"}
    try:
        done = subprocess.run(
            command, env=environment, input=data, capture_output=True, timeout=MAX_WORKBOOK_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise BigTwoError(f"a workbook may take {MAX_WORKBOOK_SECONDS} s to open at most") from None
    if b"memory allocation" in done.stderr or b"MemoryError" in done.stderr:
        raise BigTwoError(
            f"a workbook may take {MAX_WORKBOOK_MEMORY:,} bytes of memory at most:"
            " copy the score sheet to a new one"
        )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise BigTwoError(reason[:300] or "this workbook cannot be read")
    grids = (_grid(rows, name) for name, rows in json.loads(done.stdout))
    return [grid for grid in grids if grid.rows]


def csv_grid(data: bytes, encoding: str | None) -> Grid:
    text = _decoded(data, encoding).strip(PADDING)
    mark = _separator(text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)
    try:
        return _grid((position, enumerate(row)) for position, row in enumerate(reader) if row)
    except csv.Error as error:
        raise BigTwoError(f"line {reader.line_num}: {error}") from None


def _separator(text: str) -> str:
    """The delimiter that gives the most cells with a count, near the start of the text."""
    if text.startswith("hand,"):  # Our own header, in which names may hold any of the marks.
        return ","
    lines = text.lstrip()[:_CHARACTERS_SAMPLED].splitlines()

    def merit(mark: str) -> tuple[int, int]:
        rows = [line.split(mark) for line in lines if mark in line]
        cells = (cell.strip('" ') for row in rows for cell in row)
        return sum(count_in(cell) is not None for cell in cells), len(rows)

    return max("\t;,|", key=merit)


def _decoded(data: bytes, encoding: str | None) -> str:
    try:
        return open_text(data, encoding, newline="").read()
    except UnicodeError:
        if encoding is not None:
            raise BigTwoError(f"this is not text in the encoding {quoted(encoding)}") from None
        raise BigTwoError(
            'this is not UTF-8 or UTF-16 text: save it as xlsx or as "CSV UTF-8", or give'
            " bigtwo score its --encoding, such as big5, gbk, cp932 or cp1252"
        ) from None
    except (LookupError, ValueError):
        raise BigTwoError(f"there is no text encoding {quoted(encoding)}") from None


def _grid(rows: Iterable[tuple[int, Iterable[tuple[int, str]]]], name: str | None = None) -> Grid:
    kept: list[Row] = []
    columns: set[int] = set()
    for position, cells in rows:
        if filled := {column: text for column, cell in cells if (text := cell.strip())}:
            kept.append(Row(position, filled))
            columns.update(filled)
            if len(kept) > MAX_ROWS or len(columns) > MAX_COLUMNS:
                raise BigTwoError(
                    f"a sheet may fill {MAX_ROWS:,} rows and {MAX_COLUMNS} columns at most"
                )
    return Grid(kept, name)


def _check_unpacked_size(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise BigTwoError("this workbook is damaged or cut short") from None
    if size > MAX_UNPACKED_BYTES:
        raise BigTwoError(f"a workbook may unpack to {MAX_UNPACKED_BYTES:,} bytes at most")


def _row_name(position: int) -> str:
    return f"row {position + 1}"


def _column_name(position: int) -> str:
    letters = ""
    while position >= 0:
        position, letter = divmod(position, 26)
        position, letters = position - 1, chr(ord("A") + letter) + letters
    return f"column {letters}"
