"""Reading a score sheet from a file by its structure, and saying what was read."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import fold_name, listed, quoted
from bigtwo._match.score_sheet import ScoreSheet
from bigtwo._match.sheet import checked_names
from bigtwo._rules.rules import PRESETS, Rules, matching_preset
from bigtwo._sheets.cells import Kind, entries_in, kind_of, name_key, unescaped
from bigtwo._sheets.columns import Columns, Layout
from bigtwo._sheets.grid import (
    MAX_COLUMNS,
    MAX_SHEET_BYTES,
    Grid,
    Row,
    csv_grid,
    is_workbook,
    workbook_grids,
)
from bigtwo._sheets.header import ROWS_SEARCHED, find_header, row_with_names
from bigtwo._sheets.rows import ResultsError, Rows
from bigtwo._sheets.saved import holds_only, saved_players, saved_rules

_HANDS_TO_FIT_A_PRESET = 200


class Reading(NamedTuple):
    sheet: ScoreSheet
    left_out: dict[str, list[str]]
    """The rows, columns and worksheets that were not scored, by the reason."""
    is_picked: bool
    """Whether the names that were given are the players' headings."""
    numbers: list[int | None]
    """The number that each hand has in the file."""


class SeveralSheetsError(BigTwoError):
    def __init__(self, worksheets: list[str]) -> None:
        shown = listed(map(quoted, worksheets), "and")
        super().__init__(f"the worksheets {shown} all have rows of counts: pick one by --worksheet")
        self.worksheets = worksheets


class SheetFile:
    """The cells of a CSV file, or of the one worksheet that has rows of counts."""

    def __init__(
        self, data: bytes, encoding: str | None = None, worksheet: str | None = None
    ) -> None:
        if len(data) > MAX_SHEET_BYTES:
            raise BigTwoError(f"a sheet may hold {MAX_SHEET_BYTES:,} bytes at most")
        grids = workbook_grids(data) if is_workbook(data) else [csv_grid(data, encoding)]
        self._grid = _chosen(grids, worksheet)
        self._others = [grid.worksheet for grid in grids if grid is not self._grid]
        self.worksheet = self._grid.worksheet
        self.rules = saved_rules(self._grid.rows)
        """The rules that it was saved under, if it holds them."""

    def read(self, rules: Rules, names: Sequence[str] | None = None) -> Reading:
        """`names` pick the players' columns if they are headings, and otherwise rename them."""
        checked_names(names, rules.players)
        try:
            reading = _read_either_way(self._grid, rules, names)
        except ResultsError as error:
            raise BigTwoError(f"{error}: {self._advice(rules, names)}") from None
        if self._others:
            reading.left_out["another worksheet"] = [*map(quoted, self._others)]
        return reading

    def can_be_saved_over(self, sheet: ScoreSheet) -> bool:
        """Whether the file is CSV that holds nothing but this sheet."""
        return self.worksheet is None and holds_only(self._grid, sheet)

    def _advice(self, rules: Rules, names: Sequence[str] | None) -> str:
        anew = "to score the counts anew, delete the columns of points and payoffs"
        if self.rules == rules:
            return f"mend the row or, {anew}"
        if self.rules is not None:
            name = matching_preset(self.rules)
            under = f"the {name} rules" if name else "other rules"
            return f"it was saved under {under}, which apply if you give none; {anew}"
        start = Grid(self._grid.rows[:_HANDS_TO_FIT_A_PRESET])
        fitting = []
        for name, preset in PRESETS.items():
            with suppress(BigTwoError):
                fitting += [name] if preset != rules and _read(start, preset, names) else []
        if fitting:
            return f"its payoffs fit other rules, so open it under {listed(fitting)}; {anew}"
        return f"its payoffs may fit other rules, so give those that it was saved under; {anew}"


def _chosen(grids: list[Grid], worksheet: str | None) -> Grid:
    if worksheet is not None:
        if not (names := [grid.worksheet for grid in grids if grid.worksheet is not None]):
            raise BigTwoError("this file has no worksheets")
        exact = [grid for grid in grids if grid.worksheet == worksheet]
        alike = [grid for grid in grids if fold_name(grid.worksheet or "") == fold_name(worksheet)]
        if not alike:
            choices = listed(map(quoted, names))
            raise BigTwoError(f"there is no worksheet {quoted(worksheet)}: choose {choices}")
        return (exact or alike)[0]
    with_hands = [
        grid for grid in grids if any(entries_in(r) > 1 for r in grid.rows[:ROWS_SEARCHED])
    ]
    if len(with_hands) > 1:
        raise SeveralSheetsError([grid.worksheet or "" for grid in with_hands])
    return (with_hands or grids or [Grid([])])[0]


def _read_either_way(grid: Grid, rules: Rules, names: Sequence[str] | None) -> Reading:
    """A sheet may have a row for each player, and a column for each hand."""
    try:
        reading = _read(grid, rules, names)
    except ResultsError:
        raise
    except BigTwoError:
        if (across := _read_across(grid, rules, names)) is None:
            raise
        return across
    is_certain = None not in reading.numbers or reading.is_picked
    if is_certain or (across := _read_across(grid, rules, names)) is None:
        return reading
    if not across.is_picked:
        raise BigTwoError("each row could be a hand, or a player: pick the players by name")
    return across


def _read_across(grid: Grid, rules: Rules, names: Sequence[str] | None) -> Reading | None:
    """The reading with a column for each hand, if the hands have numbers and the players names."""
    if len(grid.rows) > MAX_COLUMNS:
        return None
    try:
        reading = _read(grid.transposed(), rules, names)
    except BigTwoError:
        return None
    players = reading.sheet.names or ()
    is_named = players and not any(kind_of(name) is Kind.NUMBER for name in players)
    is_numbered = reading.numbers == [*range(1, max(2, len(reading.numbers)) + 1)]
    return reading if is_named and is_numbered else None


def _read(grid: Grid, rules: Rules, names: Sequence[str] | None) -> Reading:
    header = (
        next(filter(saved_players, grid.rows[:ROWS_SEARCHED]), None)
        or (names and row_with_names(grid, names))
        or find_header(grid, rules)
    )
    start = -1 if header is None else header.position
    above = [row for row in grid.rows if row.position < start]
    body = [row for row in grid.rows if row.position > start]
    columns = Columns(grid, header, body, rules)
    layout = columns.layout(names)
    sheet = ScoreSheet(rules, _names(grid, header, layout, names))
    rows = Rows(grid, header, layout, sheet)
    rows.add_all(above, body)
    return Reading(sheet, _left_out(grid, rows, columns, layout), layout.is_picked, rows.numbers)


def _left_out(grid: Grid, rows: Rows, columns: Columns, layout: Layout) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for reason, group in groupby(rows.left_out, key=itemgetter(1)):
        positions = [row.position for row, _ in group]
        places.setdefault(reason, []).extend(_as_ranges(positions, grid.row_name))
    for column, reason in layout.reasons.items():
        places.setdefault(reason, []).append(columns.name(column))
    roles = ("points", "payoff", "result")
    if results := [n for n, heading in layout.headings.items() if heading.role in roles]:
        places["points and payoffs"] = _as_ranges(results, grid.column_name)
    return places


def _as_ranges(positions: list[int], name: Callable[[int], str]) -> list[str]:
    ranges = []
    for _, group in groupby(enumerate(positions), key=lambda each: each[1] - each[0]):
        run = [name(position) for _, position in group]
        ranges += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
    return ranges


def _names(
    grid: Grid, header: Row | None, layout: Layout, given: Sequence[str] | None
) -> Sequence[str] | None:
    if header is None or layout.is_picked:
        return given
    found = [unescaped(header.cells[column]) for column in layout.players]
    keys = [*map(name_key, found)]
    for name, key in zip(given or found, keys, strict=True):
        if name_key(name) != key and name_key(name) in keys:
            raise BigTwoError(
                f"{grid.row_name(header.position)} names {listed(map(quoted, found), 'and')}, so"
                f" the names given would put {quoted(name)} in another player's column"
            )
    return given or found
