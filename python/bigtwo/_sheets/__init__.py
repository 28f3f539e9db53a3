"""Score sheets in files, and hands of real cards as people write them."""

from bigtwo._sheets.autosave import SheetAutosave
from bigtwo._sheets.grid import MAX_SHEET_BYTES
from bigtwo._sheets.noted import (
    as_noted,
    facts_wanted,
    halve_as_noted,
    halvings,
    noted_outcome,
    split_line,
)
from bigtwo._sheets.reader import Reading, SeveralSheetsError, SheetFile
from bigtwo._sheets.rows import check_sheet_length
from bigtwo._sheets.saved import sheet_as_csv
