"""Games and matches in files."""

from bigtwo._records.autosave import Autosave
from bigtwo._records.format import Record
from bigtwo._records.reader import read_records
from bigtwo._records.store import load, load_all, save, write_records

__all__ = ["Autosave", "Record", "load", "load_all", "read_records", "save", "write_records"]
