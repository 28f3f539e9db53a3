"""How the results of `arena`, `compare` and `tournament` are drawn."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from bigtwo._base.html import table_html
from bigtwo._base.text import counted, printable, text_table
from bigtwo._runs.estimates import Interval


class Shown(ABC):
    """A result that prints, and draws in a notebook, as a table with notes below it."""

    @abstractmethod
    def _rows(self) -> list[list[str]]:
        """The first is the header."""

    @abstractmethod
    def _notes(self) -> list[str]: ...

    def __str__(self) -> str:
        table = text_table([list(map(printable, row)) for row in self._rows()])
        return "\n".join([table, *map(printable, self._notes())])

    def _repr_html_(self) -> str:
        headers, *rows = self._rows()
        return table_html(headers, rows, " ".join(self._notes()))


def points(value: float) -> str:
    return f"{value:+z.2f}"


def points_range(interval: Interval) -> str:
    return " to ".join(map(points, interval))


def lapse_notes(
    names: Sequence[str], overruns: Iterable[int], faults: Iterable[int], first_fault: str | None
) -> list[str]:
    """Sentences to show below a result: none if all went well."""
    notes = [
        f"{name}: {counted(late, 'overrun')}, {counted(wrong, 'fault')}."
        for name, late, wrong in zip(names, overruns, faults, strict=True)
        if late or wrong
    ]
    if first_fault:
        notes.append(f"The first fault: {' '.join(first_fault.split())}")
    return notes
