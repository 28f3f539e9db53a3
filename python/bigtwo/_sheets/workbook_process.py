"""A program that reads a workbook from standard input, and prints its cells as JSON.

calamine fills the whole rectangle between a worksheet's furthest cells before it returns, so a file
of 2 kB can take 3 GB, and an allocation that fails aborts the process. It therefore runs here,
under a cap on memory. This file does not import bigtwo, which would slow its start.
"""

import io
import json
import sys
from collections.abc import Sequence
from contextlib import suppress

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)


def cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower cap is already in force.
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def as_text(value: object) -> str:
    if isinstance(value, CellError):  # As a blank it would mark the winner.
        return value.value or "#ERROR"
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def worksheets(data: bytes, most_sheets: int, most_cells: int, most_text: int) -> list[object]:
    """The name and rows of each visible worksheet. Each row and cell comes with its position."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if len(workbook.sheets_metadata) > most_sheets:
        sys.exit(f"a workbook may hold {most_sheets} worksheets at most")
    found: list[object] = []
    area = characters = 0
    for index, about in enumerate(workbook.sheets_metadata):
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_index(index, load_merged_cells=False)
        if (area := area + sheet.height * sheet.width) > most_cells:
            sys.exit(f"a workbook may span {most_cells:,} cells at most")
        top, left = sheet.start or (0, 0)
        rows = []
        values: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
        for position, row in enumerate(values, top):
            if cells := [(n, as_text(value)) for n, value in enumerate(row, left) if value != ""]:
                rows.append((position, cells))
                if (characters := characters + sum(len(text) for _, text in cells)) > most_text:
                    sys.exit(f"a workbook may hold {most_text:,} characters at most")
        found.append((about.name, rows))
    return found


if __name__ == "__main__":
    *limits, memory = map(int, sys.argv[1:])
    cap_memory(memory)
    try:
        print(json.dumps(worksheets(sys.stdin.buffer.read(), *limits)))
    except PasswordError:
        sys.exit("this workbook has a password: save it without one")
    except CalamineError as error:
        sys.exit(f"this is no xlsx, xls or ods workbook, or it is damaged or too large ({error})")
