"""Games and matches in files."""

from bigtwo._records.autosave import Autosave
from bigtwo._records.format import Record
from bigtwo._records.reader import read_records
from bigtwo._records.store import load, load_all, records_as_bytes, save
