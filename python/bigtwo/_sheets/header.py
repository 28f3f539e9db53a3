"""Finding the header: the row of names above the first hand."""

from collections import Counter
from collections.abc import Sequence

from bigtwo._base.errors import BigTwoError
from bigtwo._rules.rules import Rules
from bigtwo._sheets.cells import (
    Kind,
    amounts,
    column_numbers,
    counts_up,
    entries_in,
    is_count,
    is_in_counts,
    kind_of,
    name_key,
    numbers_in,
    value_of,
)
from bigtwo._sheets.grid import Grid, Row

ROWS_SEARCHED = 200


def row_with_names(grid: Grid, names: Sequence[str]) -> Row | None:
    wanted = Counter(map(name_key, names))
    rows = grid.rows[:ROWS_SEARCHED]
    return next((row for row in rows if wanted <= Counter(map(name_key, row.cells.values()))), None)


def find_header(grid: Grid, rules: Rules) -> Row | None:
    players = rules.players
    rows = [row for row in grid.rows[:ROWS_SEARCHED] if not _is_setting(row, rules)]
    columns, in_counts = _columns_of_entries(rows, rules), is_in_counts(rows)
    results = {row.position: row for row in rows if _is_result(row, columns, rules, in_counts)}
    if not results:
        raise BigTwoError(f"no row has the cards left of {players} players, each in a column")

    def coverage(row: Row) -> int:
        # The first column may number the hands, and have no heading.
        return sum(column in row.cells for column in columns[1:])

    above: list[Row] = []
    for row in rows:
        if row.position not in results:
            if len(row.cells) >= players and coverage(row) >= min(players, len(columns) - 1):
                above.append(row)
        elif above:
            # Under merged names, a second row may repeat the same headings for each player.
            varied = [each for each in above if not _repeats_headings(each, columns, players)]
            return max(reversed(varied or above), key=lambda each: min(coverage(each), players))
    first, *others = results.values()
    return first if _has_names_like_entries(first, others, columns, rules) else None


def _is_setting(row: Row, rules: Rules) -> bool:
    """Whether it is like "Stake, 5", which with two players looks like a hand."""
    column, word = next(iter(row.cells.items()))
    is_word = kind_of(word) is Kind.TEXT and not any(map(str.isdecimal, word))
    return is_word and [*row.cells] == [column, column + 1] and bool(_plain_counts(row, rules))


def _columns_of_entries(rows: list[Row], rules: Rules) -> list[int]:
    """The columns that mostly hold numbers or cards, in the rows that are most like hands."""
    least = rules.players - 1
    of_counts = [row for row in rows if len(_plain_counts(row, rules)) >= least]
    is_plain = bool(of_counts) and is_in_counts(rows)
    texts = (Kind.TEXT, Kind.CARDS) if is_plain else (Kind.TEXT,)
    votes: Counter[int] = Counter()
    for row in of_counts if is_plain else (row for row in rows if entries_in(row) >= least):
        for column, cell in row.cells.items():
            votes[column] += -1 if kind_of(cell) in texts else 1
    return sorted(column for column, vote in votes.items() if vote >= 0)


def _plain_counts(row: Row, rules: Rules) -> list[int]:
    numbers = (value_of(cell) for cell in row.cells.values())
    return [n or 0 for kind, n in numbers if kind is Kind.NUMBER and is_count(n, rules)]


def _is_result(row: Row, columns: list[int], rules: Rules, in_counts: bool) -> bool:
    """Whether it is a hand or a total."""
    kinds, players = [kind_of(row.cells.get(column, "")) for column in columns], rules.players
    numbers, cards = kinds.count(Kind.NUMBER), kinds.count(Kind.CARDS)
    if kinds.count(Kind.TEXT) > 1 and 0 not in amounts(row, row.cells):
        return False  # A title such as "Week, 12, Table, 3".
    if numbers >= players - 1 or numbers + cards < players - 1:
        return numbers >= players - 1
    # Initials such as JC and KC read as cards, but a row of initials has no winner's 0 or blank.
    if 0 not in amounts(row, columns) and len(kinds) - numbers >= players:
        return False
    cells = [row.cells[column] for column in columns if column in row.cells]
    return not (in_counts and all(map(str.isalnum, cells)) and not _plain_counts(row, rules))


def _repeats_headings(row: Row, columns: list[int], players: int) -> bool:
    headings = Counter(row.cells[column] for column in columns if column in row.cells)
    return all(headings[heading] >= players for heading in [*headings][1:] or headings)


def _has_names_like_entries(row: Row, below: list[Row], columns: list[int], rules: Rules) -> bool:
    """Whether the first row of numbers or cards is a header, such as "hand, 1, 2, 3, 4"."""
    if len(row.cells) < rules.players:
        return False
    counts = amounts(row, (column for column in columns if column in row.cells))
    numbers = column_numbers(below, columns[0])
    if counts_up(numbers) and len(columns) >= rules.players + (0 in numbers):
        corner = row.cells.get(columns[0], "")
        if corner in numbers_in([*(each.cells.get(columns[0], "") for each in below), corner]):
            return counts == [*range(1, rules.players + 1)] == amounts(row, columns)
        return bool(corner) or 0 not in counts or counts == [*range(rules.players)]
    plain = _plain_counts(row, rules)
    is_seats = plain == [*range(1, rules.players + 1)]
    return 0 not in amounts(row, columns) and (is_seats or len(plain) < rules.players - 1)
