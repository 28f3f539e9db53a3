"""A score sheet as CSV: read as spreadsheets save it, and written so that names stay text."""

import csv
import io
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import fold_name, listed, quoted
from bigtwo._match.score_sheet import ScoreSheet
from bigtwo._match.sheet import labels_of
from bigtwo._records.noted import (
    FACTS,
    as_noted,
    count_in,
    facts_wanted,
    halve_as_noted,
    halvings,
    is_entry,
    noted_outcome,
)
from bigtwo._rules.rules import Rules

MAX_SHEET_BYTES = 2_000_000
MAX_SHEET_HANDS = 10_000
_MOST_TITLE_ROWS = _MOST_COLUMNS = 100

_FACT_COLUMNS = {fact: fact for fact in (*FACTS, "halve")} | {"2s": "twos"}
_TOTAL = r"(grand_)?totals?:?|sum|合計|合计|總計|总计|總分|总分"
# Headings of columns that say nothing to the scoring, ours for the results among them.
_UNREAD = re.compile(
    rf"|#|no\.?|(hand|round|game|deal)s?(_?(#|no\.?|number))?|date|time|notes?|comments?|remarks?"
    rf"|dealer|winner|局|局數|局数|回合|日期|備註|备注|.+_(points|payoff)|(points|payoff)_of(_.*)?"
    rf"|{_TOTAL}"
)
_TWOS_OF = re.compile(r"(.+)_(?:twos|2s)")
# What a spreadsheet takes to mean that a cell is text, never a formula or a number.
_AS_TEXT = "'"


class _Columns(NamedTuple):
    header: list[str]
    players: list[int]
    twos: dict[str, int]
    """The columns such as "Ann 2s", by the folded name."""
    facts: dict[str, int]


def read_sheet(data: bytes, rules: Rules, names: Sequence[str] | None = None) -> ScoreSheet:
    """The sheet of a CSV file with a row for each hand. `names` pick the players' columns."""
    rows = _rows(data, rules.players)
    columns, first = _find_columns(rows, rules.players, names)
    if columns.header and names is None:
        names = [_unescaped(columns.header[column]) for column in columns.players]
    sheet, hands = ScoreSheet(rules, names), 0
    for number, cells in rows[first:]:
        try:
            hands += _add_row(sheet, columns, cells)
            check_sheet_length(hands)
        except BigTwoError as error:
            raise BigTwoError(f"row {number}: {error}") from None
    return sheet


def check_sheet_length(hands: int) -> None:
    if hands > MAX_SHEET_HANDS:
        raise BigTwoError(f"a sheet may hold {MAX_SHEET_HANDS:,} hands at most")


def sheet_as_csv(sheet: ScoreSheet) -> bytes:
    """What was noted of each hand, which `read_sheet` reads, and then its points and payoffs."""
    rows, names = sheet.rows, [_escaped(name) for name in sheet.names or labels_of(sheet)]
    noted = [as_noted(sheet, row.outcome) for row in rows]
    for after, number in halvings(sheet).items():
        noted[after][1]["halve"] = str(number + 1)
    used = [fact for fact in _FACT_COLUMNS if any(fact in facts for _, facts in noted)]
    results = [f"{what} of {label}" for what in ("points", "payoff") for label in labels_of(sheet)]
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["hand", *names, *used, *results])
    for row, (entries, facts) in zip(rows, noted, strict=True):
        cells = [_fact_cell(fact, facts.get(fact, "")) for fact in used]
        writer.writerow([row.number + 1, *entries, *cells, *row.points, *row.payoffs])
    writer.writerow(["total", *[""] * len(names + used), *sheet.points, *sheet.totals])
    # Excel takes a file with no byte-order mark to be in a legacy encoding.
    return text.getvalue().encode("utf-8-sig", "replace")


def _rows(data: bytes, players: int) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, each with its number as a spreadsheet shows it."""
    if len(data) > MAX_SHEET_BYTES:
        raise BigTwoError(f"a sheet may hold {MAX_SHEET_BYTES:,} bytes at most")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise BigTwoError('this is not UTF-8 or UTF-16 text: save it as "CSV UTF-8"') from None
    lines = list(filter(None, text.splitlines()))
    # Our own header settles it, since the names in a sheet may hold any of the marks.
    marks = "," if text.startswith("hand,") else "\t;,|"
    mark = max(marks, key=lambda mark: sum(line.count(mark) >= players - 1 for line in lines))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)
    try:
        rows = ((n, [cell.strip() for cell in row]) for n, row in enumerate(reader, 1) if row)
        return [(number, cells) for number, cells in rows if any(cells)]
    except csv.Error as error:
        raise BigTwoError(f"line {reader.line_num}: {error}") from None


def _find_columns(
    rows: list[tuple[int, list[str]]], players: int, names: Sequence[str] | None
) -> tuple[_Columns, int]:
    """The columns, and the place in `rows` of the first hand. A title may come before them."""
    misfit = None
    for place, (number, cells) in enumerate(rows[:_MOST_TITLE_ROWS]):
        unmarked = (cell for cell in cells[:_MOST_COLUMNS] if not cell.startswith(_AS_TEXT))
        if sum(map(is_entry, unmarked)) >= players - 1:
            if misfit:
                break
            return _Columns([], list(range(players)), {}, {}), place
        if sum(map(bool, cells)) > 1:
            columns = _columns(cells[:_MOST_COLUMNS], names)
            found = [cells[column] for column in columns.players]
            has_counts = any(count_in(name) is not None for name in found)
            if len(found) == players and not has_counts:
                return columns, place + 1
            if misfit and has_counts:
                continue
            shown = listed([quoted(name) for name in found[:10]] or ["none"], "and")
            misfit = f"row {number}: the rules have {players} players, but this row names {shown}"
    if misfit:
        raise BigTwoError(f"{misfit} (set the number of players, or pick the columns by name)")
    raise BigTwoError("there is no row with the players' names, each in a column")


def _columns(header: list[str], names: Sequence[str] | None) -> _Columns:
    columns = _Columns(header, [], {}, {})
    for column, heading in enumerate(header):
        word = fold_name(heading)
        if heading.startswith(_AS_TEXT):
            columns.players.append(column)
        elif word in _FACT_COLUMNS:
            if columns.facts.setdefault(_FACT_COLUMNS[word], column) != column:
                raise BigTwoError(f"there are two columns {quoted(heading)}")
        elif _UNREAD.fullmatch(word):
            continue
        elif owner := _TWOS_OF.fullmatch(word):
            columns.twos[owner[1]] = column
        else:
            columns.players.append(column)
    by_name = {fold_name(_unescaped(heading)): column for column, heading in enumerate(header)}
    picked = [by_name.get(fold_name(name), -1) for name in names or ()]
    is_picked = picked and -1 not in picked and len(set(picked)) == len(picked)
    return columns._replace(players=picked) if is_picked else columns


def _add_row(sheet: ScoreSheet, columns: _Columns, cells: list[str]) -> bool:
    """Whether the row was a hand."""
    width = len(columns.header or columns.players)
    is_total = re.fullmatch(_TOTAL, fold_name(next(filter(None, cells))))
    if is_total or cells[:width] == columns.header:
        return False
    if any(cells[width:]):
        raise BigTwoError(f"it has more than the {width} columns of the sheet")

    def cell(column: int) -> str:
        return _unescaped(cells[column]) if column < len(cells) else ""

    entries = [cell(column) for column in columns.players]
    facts = {fact: cell(column) for fact, column in columns.facts.items() if cell(column)}
    if not (any(entries) or facts):
        return False
    if columns.twos:
        owners = [fold_name(name) for name in sheet.names or ()]
        if sorted(columns.twos) != sorted(owners) or "twos" in facts:
            raise BigTwoError("the 2s need one column for each player, or one for them all")
        facts["twos"] = " ".join(cell(columns.twos[name]).strip("-") or "0" for name in owners)
    halve = facts.pop("halve", None)
    outcome = noted_outcome(sheet, entries, facts)
    if wanted := facts_wanted(sheet, outcome):
        needs = (f"{meaning} in a column {fact}" for fact, meaning in wanted.items())
        raise BigTwoError(f"this scoring needs more than the counts: give {listed(needs, 'and')}")
    sheet.add(outcome)
    if halve is not None or sheet.to_halve is not None:
        halve_as_noted(sheet, halve or "")
    return True


def _escaped(name: str) -> str:
    is_plain = name[0].isalpha() and name.lower() not in ("true", "false") and not is_entry(name)
    return name if is_plain and _columns([name], None).players else _AS_TEXT + name


def _fact_cell(fact: str, text: str) -> str:
    is_plain = fact in ("twos", "last_play", "halve") or not text or text[0].isalpha()
    return text if is_plain else _AS_TEXT + text


def _unescaped(cell: str) -> str:
    return cell.removeprefix(_AS_TEXT)
