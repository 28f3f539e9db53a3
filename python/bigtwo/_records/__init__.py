"""Games, matches and score sheets in files."""

from bigtwo._records.autosave import Autosave
from bigtwo._records.format import Record
from bigtwo._records.noted import (
    as_noted,
    facts_wanted,
    halve_as_noted,
    halvings,
    noted_outcome,
    split_line,
)
from bigtwo._records.reader import read_records
from bigtwo._records.spreadsheet import (
    MAX_SHEET_BYTES,
    check_sheet_length,
    read_sheet,
    sheet_as_csv,
)
from bigtwo._records.store import load, load_all, records_as_bytes, save
