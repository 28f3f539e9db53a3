"""The sheet that bigtwo saves, and the headings that have a meaning in any sheet."""

import csv
import io
import json
import re
from typing import NamedTuple

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import fold_name, quoted
from bigtwo._match.score_sheet import ScoreSheet
from bigtwo._match.sheet import labels_of
from bigtwo._rules.files import MAX_FILE_BYTES, unique_keys
from bigtwo._rules.rules import Rules, _changed_options
from bigtwo._sheets.cells import AS_TEXT, unescaped
from bigtwo._sheets.grid import Grid, Row
from bigtwo._sheets.noted import FACTS, as_noted, halvings, is_entry

FORMAT = 1

_FACT_HEADINGS = {fact: fact for fact in (*FACTS, "halve")} | {"2s": "twos"}
_FORMAT_AND_RULES = re.compile(r"bigtwo-sheet-(\d{1,9})(.*)", re.DOTALL)


class Heading(NamedTuple):
    role: str
    """One of "hand", "fact", "twos", "points", "payoff", "result" and "rules"."""
    subject: str = ""
    """The fact, or the player's folded name."""


def heading_of(cell: str) -> Heading | None:
    if cell.startswith(AS_TEXT):
        return None
    if _FORMAT_AND_RULES.match(cell):
        return Heading("rules")
    if (word := fold_name(cell)) == "hand":
        return Heading("hand")
    if word in _FACT_HEADINGS:
        return Heading("fact", _FACT_HEADINGS[word])
    if found := re.fullmatch(r"(points|payoff)_of(?:_(.*))?", word):
        return Heading(found[1], found[2] or "")
    if found := re.fullmatch(r"(.+)_(twos|2s|points|payoff)", word):
        return Heading("twos" if found[2] in ("twos", "2s") else "result", found[1])
    return None


def sheet_as_csv(sheet: ScoreSheet) -> bytes:
    """What was noted of each hand, then its points and payoffs. The last heading has the rules."""
    header, *rows = _saved_rows(sheet)
    writer = csv.writer(text := io.StringIO())
    writer.writerow([*header, f"bigtwo-sheet-{FORMAT} {json.dumps(_changed_options(sheet.rules))}"])
    writer.writerows([*row, ""] for row in rows)
    # Excel takes a file with no byte-order mark to be in a legacy encoding.
    return text.getvalue().encode("utf-8-sig", "replace")


def holds_only(grid: Grid, sheet: ScoreSheet) -> bool:
    """Whether saving the sheet would write every cell of the grid again, apart from the rules."""

    def contents(cells: dict[int, str]) -> dict[int, str]:
        kept = {n: cell for n, cell in cells.items() if not _FORMAT_AND_RULES.match(cell)}
        return {n: unescaped(cell).strip() for n, cell in kept.items() if cell}

    saved = [contents(dict(enumerate(row))) for row in _saved_rows(sheet)]
    return [contents(row.cells) for row in grid.rows] == saved


def saved_rules(rows: list[Row]) -> Rules | None:
    """The rules in one of these rows. Sheets from before format 1 have none."""
    cells = (cell for row in rows for cell in row.cells.values())
    found = {each.groups() for each in map(_FORMAT_AND_RULES.match, cells) if each}
    if not found:
        return None
    if len(found) > 1:
        raise BigTwoError("this file joins sheets that were saved under different rules")
    [(version, text)] = found
    if int(version) > FORMAT:
        raise BigTwoError(
            f"this sheet is in format {version}, from a newer release of bigtwo;"
            f" this one reads format {FORMAT}"
        )
    try:
        return Rules.from_dict(json.loads(text[:MAX_FILE_BYTES], object_pairs_hook=unique_keys))
    except BigTwoError as error:
        raise BigTwoError(f"the rules in the sheet's header: {error}") from None
    except (ValueError, TypeError, RecursionError):
        raise BigTwoError(f"the rules in the sheet's header are damaged: {quoted(text)}") from None


def saved_players(row: Row) -> int | None:
    """The number of players, if this is a header as bigtwo saves it."""
    headings = [heading_of(cell) for cell in row.cells.values()]
    roles = [heading and heading.role for heading in headings]
    players = roles.count("payoff")
    is_saved = roles[: players + 1] == ["hand", *[None] * players] and players > 1
    return players if is_saved and roles[players + 1] is not None else None


def _saved_rows(sheet: ScoreSheet) -> list[list[str]]:
    rows, names = sheet.rows, [_escaped(name) for name in sheet.names or labels_of(sheet)]
    noted = [as_noted(sheet, row.outcome) for row in rows]
    for after, number in halvings(sheet).items():
        noted[after][1]["halve"] = str(number + 1)
    used = [fact for fact in _FACT_HEADINGS if any(fact in facts for _, facts in noted)]
    results = [f"{what} of {label}" for what in ("points", "payoff") for label in labels_of(sheet)]
    lines: list[list[object]] = [["hand", *names, *used, *results]]
    for row, (entries, facts) in zip(rows, noted, strict=True):
        cells = [_fact_cell(fact, facts.get(fact, "")) for fact in used]
        lines.append([row.number + 1, *entries, *cells, *row.points, *row.payoffs])
    lines.append(["total", *[""] * len(names + used), *sheet.points, *sheet.totals])
    return [[*map(str, line)] for line in lines]


def _escaped(name: str) -> str:
    is_plain = name[0].isalpha() and name.lower() not in ("true", "false") and not is_entry(name)
    return name if is_plain and heading_of(name) is None else AS_TEXT + name


def _fact_cell(fact: str, text: str) -> str:
    is_plain = fact in ("twos", "last_play", "halve") or not text or text[0].isalpha()
    return text if is_plain and not _FORMAT_AND_RULES.match(text) else AS_TEXT + text
