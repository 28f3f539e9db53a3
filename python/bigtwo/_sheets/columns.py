"""Which columns are the players'. Every other column of counts needs a reason to be left out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed, quoted
from bigtwo._rules.rules import Rules
from bigtwo._sheets.cells import (
    Kind,
    amounts,
    column_numbers,
    counts_up,
    entries_in,
    is_count,
    is_hand,
    is_in_counts,
    kind_of,
    name_key,
    unescaped,
    value_of,
)
from bigtwo._sheets.grid import Grid, Row
from bigtwo._sheets.saved import Heading, heading_of, saved_players

ROW_SUMS = "the sum of each hand"
NUMBERS_HANDS = "the hands' numbers"
HOLDS_NAMES = "players' names"

_FACTS_WITHOUT_NUMBERS = ("dragon", "cards", "order", "loser", "starter")
_MOST_CANDIDATES = 20
_ROWS_COMPARED = 30
_PICK = "pick the players by name, or set the number of players"


class Layout(NamedTuple):
    players: tuple[int, ...]
    """The column of each seat."""
    numbering: int | None
    """The column that numbers the hands."""
    headings: dict[int, Heading]
    """The other columns whose headings have a meaning."""
    reasons: dict[int, str]
    """For each remaining column, why it is left out."""
    unheaded: frozenset[int]
    is_picked: bool
    """Whether the names that were given are the players' headings."""


class Columns:
    """The columns of a grid, judged by the rows of numbers or cards below its header."""

    def __init__(self, grid: Grid, header: Row | None, body: list[Row], rules: Rules) -> None:
        self._grid, self._header, self._rules = grid, header, rules
        self._titles = header.cells if header else {}
        self._keys = {column: name_key(title) for column, title in self._titles.items()}
        rows = [r for r in body if entries_in(r) >= rules.players - 1 and r.cells != self._titles]
        self._sample = rows[:_ROWS_COMPARED]
        self._cells: dict[int, list[str]] = {column: [] for column in self._titles}
        for row in rows:
            for column, cell in row.cells.items():
                self._cells.setdefault(column, []).append(cell)
        if header is None:
            width = max(rules.players, max(self._cells, default=0) + 1)
            self._cells |= {n: [] for n in range(width)[-_MOST_CANDIDATES:] if n not in self._cells}
        self._cells = dict(sorted(self._cells.items()))
        self._headings = {
            column: heading
            for column, title in self._titles.items()
            if (heading := heading_of(title)) and not self._only_shares_a_word(column, heading)
        }
        self._is_in_counts = is_in_counts(body)
        self._numbers = {column: column_numbers(rows, column) for column in self._cells}
        self._counting = [n for n in self._cells if self._is_counting(n, len(rows))]
        self._values = {
            column: set(map(name_key, set(self._cells[column]))) for column in self._cells
        }
        self._contents = {column: self._contents_of(column) for column in self._cells}

    def layout(self, names: Sequence[str] | None) -> Layout:
        picked = self._picked(names)
        players = picked or self._saved() or self._inferred(is_confirmed=names is not None)
        headings = {
            column: heading
            for column, heading in self._headings.items()
            if column not in players and heading.role != "hand"
        }
        found = self._reasons(players)
        reasons = {
            column: found.get(column, "not one of the players named")
            for column, cells in self._cells.items()
            if column not in players and column not in headings and (cells or self._header)
        }
        numberings = [column for column in reasons if reasons[column] == NUMBERS_HANDS]
        numbering = max(numberings, key=self._steps_of_one, default=None)
        unheaded = frozenset(reasons.keys() - self._titles.keys())
        return Layout(players, numbering, headings, reasons, unheaded, picked is not None)

    def name(self, column: int) -> str:
        title = f" {quoted(unescaped(self._titles[column]))}" if column in self._titles else ""
        return self._grid.column_name(column) + title

    def _only_shares_a_word(self, column: int, heading: Heading) -> bool:
        """Whether the heading is a fact's name but the cells are counts: a player called Dragon."""
        if heading.role != "fact" or heading.subject not in _FACTS_WITHOUT_NUMBERS:
            return False
        cells = {*self._cells[column]}
        unnamed = (cell for cell in cells if name_key(cell) not in self._keys.values())
        is_numbers = all(kind_of(cell) in (Kind.NUMBER, Kind.WON) for cell in cells)
        return is_numbers and any((value_of(cell).amount or 0) > 1 for cell in unnamed)

    def _picked(self, names: Sequence[str] | None) -> tuple[int, ...] | None:
        """The columns with these headings. Where a heading repeats, the first that holds hands."""
        keys = [name_key(name) for name in names or ()]
        if len(keys) != self._rules.players or not Counter(keys) <= Counter(self._keys.values()):
            return None
        matching = [column for column, key in self._keys.items() if key in keys]
        if len(matching) > len(keys):
            if len(plain := [n for n in matching if n not in self._headings]) >= len(keys):
                matching = plain
            matching = [*self._best_reading(matching, matching, is_confirmed=True)]
        unused = sorted(matching, key=lambda column: keys.index(self._keys[column]))
        if Counter(self._keys[column] for column in unused) != Counter(keys):
            return None
        return tuple(unused.pop([self._keys[n] for n in unused].index(key)) for key in keys)

    def _saved(self) -> tuple[int, ...] | None:
        if self._header is None or (players := saved_players(self._header)) is None:
            return None
        if players != self._rules.players:
            raise BigTwoError(
                f"this sheet was saved for {players} players, but the rules have"
                f" {self._rules.players}: give the rules that it was saved under"
            )
        return tuple(self._titles)[1 : players + 1]

    def _inferred(self, *, is_confirmed: bool) -> tuple[int, ...]:
        others = [column for column in self._cells if column not in self._headings]
        candidates = [
            column
            for column in others
            if (column in self._titles or self._header is None) and not self._has_only_words(column)
        ]
        return self._best_reading(candidates, others, is_confirmed=is_confirmed)

    def _has_only_words(self, column: int) -> bool:
        """Whether every cell is text, or a player's name that looks like a card."""
        cells = {*self._cells[column]}
        names = {
            c for c in cells if kind_of(c) is Kind.CARDS and name_key(c) in self._keys.values()
        }
        return bool(cells) and all(kind_of(cell) is Kind.TEXT for cell in cells - names)

    def _best_reading(
        self, candidates: list[int], to_explain: list[int], *, is_confirmed: bool
    ) -> tuple[int, ...]:
        size = self._rules.players
        readings = [
            players
            for players in combinations(candidates * (len(candidates) <= _MOST_CANDIDATES), size)
            if {*to_explain} <= {*players, *self._reasons(players)}
        ]
        if not readings:
            raise self._misfit()
        merits = {players: self._merit(players) for players in readings}
        most = max(merits.values())
        likeliest = [players for players in readings if merits[players] == most]
        best, *others = sorted(likeliest, key=lambda each: (-len(self._hands(each)), _span(each)))
        ties = [players for players in others if self._is_as_good(players, best)]
        if ties and self._hands(best):
            first, second = (self._named(players) for players in (best, ties[0]))
            raise self._refusal(f"the players could be {first}, or else {second}: {_PICK}")
        if (column := self._counting_player(best)) is not None and not (
            is_confirmed and self._header is None
        ):
            raise self._refusal(
                f"{self.name(column)} could number the hands of {size - 1} players, or be one of"
                f" {size} players: {_PICK}"
            )
        if (column := self._summing_player(best)) is not None:
            raise self._refusal(
                f"{self.name(column)} could add up the cards of {size - 1} players, or be one of"
                f" {size} players: {_PICK}"
            )
        return best

    def _is_as_good(self, other: tuple[int, ...], best: tuple[int, ...]) -> bool:
        differing = {*other} ^ {*best}
        if not any(self._cells[column] for column in differing):
            # A player who won every hand has an empty column, which is the one beside the others.
            return _span(other) == _span(best)
        # Rows with a blank are skipped: in a row of totals, a blank does not mark a winner.
        hands = self._hands(other)
        return all(row in hands for row in self._hands(best) if differing <= row.cells.keys())

    def _merit(self, players: tuple[int, ...]) -> tuple[bool, bool]:
        """With these players: whether most rows are hands, and no player's column runs 1, 2, 3."""
        has_hands = 2 * len(self._hands(players)) >= len(self._sample)
        return has_hands, self._counting_player(players) is None

    def _hands(self, players: tuple[int, ...]) -> list[Row]:
        """The rows that are hands with these players. A row may not mix counts and cards."""

        def is_mixed(row: Row) -> bool:
            values = (value_of(row.cells.get(column, "")) for column in players)
            return len({kind for kind, amount in values if amount}) > 1

        rows = (row for row in self._sample if is_hand(amounts(row, players), self._rules))
        return [row for row in rows if not is_mixed(row)]

    def _is_counting(self, column: int, rows: int) -> bool:
        numbers, heading = self._numbers[column], self._headings.get(column)
        if heading is not None:
            return heading.role == "hand" and bool(numbers)
        cells = {*self._cells[column]}
        if all(kind_of(c) is Kind.TEXT and name_key(c) in self._keys.values() for c in cells):
            return False  # Names such as P1 and P2.
        return counts_up(numbers) and (2 * len(numbers) >= rows or len(numbers) > 1)

    def _steps_of_one(self, column: int) -> int:
        return sum(abs(after - before) == 1 for before, after in pairwise(self._numbers[column]))

    def _counting_player(self, players: tuple[int, ...]) -> int | None:
        """A column among these that may just as well number the hands."""
        is_numbered = any(column < players[0] for column in self._counting)
        if is_numbered or ROW_SUMS in self._reasons(players).values():
            return None
        is_one_hand = self._header is not None and len(self._sample) == 1
        for column in players:
            numbers, key = self._numbers[column], self._keys.get(column, "0")
            if column == players[0]:
                is_run = column in self._counting and len(numbers) > (not is_one_hand)
            else:
                is_run = len(numbers) > 3 and numbers == [*range(1, len(numbers) + 1)]
            is_named_below = not key.isdecimal() and any(key in v for v in self._values.values())
            is_full = 0 not in numbers and 2 * len(numbers) >= len(self._sample)
            if is_run and is_full and not is_named_below:
                return column
        return None

    def _summing_player(self, players: tuple[int, ...]) -> int | None:
        """A column among these that has the sum of the others, in several different hands."""
        hands = {(*(n or 0 for n in amounts(row, players)),) for row in self._hands(players)}
        if self._header is None or len(hands) < 2 or len(players) < 3:
            return None
        seats = enumerate(players)
        return next((n for seat, n in seats if all(2 * h[seat] == sum(h) for h in hands)), None)

    def _contents_of(self, column: int) -> str | None:
        """What the column holds, if that cannot be a player's cards left."""
        cells = self._cells[column]
        if not cells:
            return "empty"
        # Among counts, a lone card is a note such as x2, or a name such as JC.
        texts = (Kind.TEXT, Kind.CARDS) if self._is_in_counts else (Kind.TEXT,)
        if 2 * sum(kind_of(cell) in texts for cell in cells) >= len(cells):
            return "text"
        values = [amounts(row, [column])[0] for row in self._sample if column in row.cells]
        if 2 * sum(not is_count(value, self._rules) for value in values) > len(values):
            return "numbers that are no counts of cards"
        return None

    def _reasons(self, players: tuple[int, ...]) -> dict[int, str]:
        """Why each other column is not a player's. A column with no such reason is absent."""
        others = [column for column in self._cells if column not in players]
        names = {self._keys[column] for column in players if column in self._keys}
        first, last, hands = min(players), max(players), self._hands(players)
        before = [n for n in self._counting if n < first]
        after = [n for n in self._counting if n > last and len(self._numbers[n]) > 1]
        numbering = max(before or after, key=self._steps_of_one, default=-1)
        # A second column that counts up over only a few rows may be a player's counts.
        numberings = [numbering, *(n for n in before if len(self._numbers[n]) > 4)]
        for_each_player = self._running_totals(players, hands) | self._twins(players, hands)
        sums = [sum(filter(None, amounts(row, players))) for row in self._sample]
        reasons = {}
        for column in others:
            values = self._values[column]
            is_named = 2 * len(values & names) >= len(values) > 0
            if is_named and self._contents[column] != "text":
                is_named = values <= names and not self._keys.get(column, "").isdecimal()
            if is_named and column != numbering:
                reasons[column] = HOLDS_NAMES
            elif column in numberings:
                reasons[column] = NUMBERS_HANDS
            elif column in for_each_player:
                reasons[column] = for_each_player[column]
            elif self._has_sums(column, sums, hands):
                reasons[column] = ROW_SUMS
            elif contents := self._contents[column]:
                reasons[column] = contents
            elif column < numbering < first and "0" not in values:
                reasons[column] = "before the hands' numbers"
            elif self._header and column not in self._titles and column != last + 1:
                reasons[column] = "no heading"
        return reasons

    def _has_sums(self, column: int, sums: list[int], hands: list[Row]) -> bool:
        """Whether most of the column's cells are their row's sum, and none in a hand is wrong."""
        filled = [
            (row, n) for row, n in zip(self._sample, sums, strict=True) if column in row.cells
        ]
        wrong = [row for row, n in filled if amounts(row, [column]) != [n]]
        return 2 * len(wrong) < len(filled) and not any(row in hands for row in wrong)

    def _running_totals(self, players: tuple[int, ...], hands: list[Row]) -> dict[int, str]:
        """A column for each player, to the right of theirs, that adds up their cards."""
        found: dict[int, str] = {}
        for player in players if hands else ():
            totals = [*accumulate(amounts(row, [player])[0] or 0 for row in hands)]
            free = (n for n in self._cells if n > player and n not in players and n not in found)
            for column in free:
                if _runs_as(column, hands, totals):
                    found[column] = "running totals"
                    break
            else:
                return {}
        return found

    def _twins(self, players: tuple[int, ...], hands: list[Row]) -> dict[int, str]:
        """A column for each player that is headed with their name, such as "Ann total"."""
        others = {n: key for n, key in self._keys.items() if n not in players}
        longer: list[int] = []
        same: list[int] = []
        for player in players:
            name = self._keys.get(player, "")
            own = [n for n, key in others.items() if name in key and (key != name or n > player)]
            if not (name and own):
                return {}
            for column in own:
                (same if others[column] == name else longer).append(column)
        # A second block under the same names may hold more hands, unless its cells are not counts.
        are_results = any(not is_count(n, self._rules) for r in hands for n in amounts(r, same))
        return dict.fromkeys(longer + same * are_results, "a second column for a player")

    def _misfit(self) -> BigTwoError:
        filled = [n for n in self._cells if not self._contents[n] and n not in self._headings]
        counts = [column for column in filled if column not in self._counting[:1]]
        shown = self._named(counts[:10]) if counts else "no column"
        return self._refusal(
            f"the rules have {self._rules.players} players, but there are counts of cards in"
            f" {shown}: {_PICK}"
        )

    def _named(self, columns: Iterable[int]) -> str:
        return listed(map(self.name, columns), "and")

    def _refusal(self, reason: str) -> BigTwoError:
        row = self._header or (self._sample or self._grid.rows)[0]
        return BigTwoError(f"{self._grid.row_name(row.position)}: {reason}")


def _runs_as(column: int, hands: list[Row], sums: list[int]) -> bool:
    """Whether the column has these sums. A total among the hands may have a blank there."""
    found = [(row, n) for row, n in zip(hands, sums, strict=True) if column in row.cells or not n]
    return 2 * len(found) >= len(hands) > 0 and all(amounts(r, [column]) == [n] for r, n in found)


def _span(columns: tuple[int, ...]) -> int:
    return columns[-1] - columns[0]
