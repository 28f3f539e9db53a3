"""Telling the hands from the totals and notes among them."""

from collections import Counter
from operator import add, ge, sub

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import quoted
from bigtwo._match.score_sheet import ScoreSheet
from bigtwo._sheets.cells import Kind, amounts, is_hand, is_in_counts, kind_of, name_key, numbers_in
from bigtwo._sheets.columns import ROW_SUMS, Layout
from bigtwo._sheets.grid import Row

Sums = tuple[int, ...]

_NAME, _DIGITS, _TEXT = "name", "digits", "text"
_NEITHER = "neither a hand nor the total of the hands above"


class RowSorter:
    """Classifies rows in order. Call `add_hand` for each row that is added to the sheet."""

    def __init__(self, sheet: ScoreSheet, layout: Layout, body: list[Row], names: set[str]) -> None:
        self._sheet, self._layout, self._names = sheet, layout, names
        self._numbers = numbers_in(self._number_cell(row) for row in body)
        rows = [row for row in body if is_hand(amounts(row, layout.players), sheet.rules)]
        self._usual = {column: self._usual_form(column, rows) for column in layout.reasons}
        plain = [row for row in rows if self.number(row) is not None or not self._label(row)]
        self._last_hand = plain[-1].position if plain else -1
        self._hand_positions = {row.position for row in plain}
        self._all_hands = [
            sum(filter(None, each))
            for each in zip(*(amounts(row, layout.players) for row in plain), strict=True)
        ]
        self._is_in_counts = is_in_counts(body)
        self._counts: list[Sums] = []
        self._sums: Sums = (0,) * len(layout.players)
        self._starts: tuple[dict[Sums, int], ...] = ({}, {}, {})
        """The sums of counts, points and payoffs at the start of each run of hands."""
        self._previous: Row | None = None
        self._above_hands: list[Row] = []
        self.start_run()

    def has_hands_below(self, row: Row) -> bool:
        return row.position < self._last_hand

    def start_run(self) -> None:
        """A total further down may add up the hands from here."""
        for starts, sums in zip(self._starts, self._all_sums(), strict=True):
            starts.setdefault(sums, len(self._counts))

    def add_hand(self, row: Row, counts: Sums) -> None:
        self._counts.append(counts)
        self._sums, self._previous = tuple(map(add, self._sums, counts)), row

    def reason_to_leave_out(self, row: Row, seats: tuple[int, ...], has_facts: bool) -> str | None:
        """None for a hand. A row that could be either a hand or a total is refused."""
        counts, number, label = amounts(row, seats), self.number(row), self._label(row)
        cells = [row.cells[column] for column in seats if column in row.cells]
        if not any(counts) and not (has_facts and number is not None):
            # Text in every player's column may be new names, and in a numbered row a mistake.
            if number is None:
                is_note = len({*cells}) < len(seats) or not self.has_hands_below(row)
            else:
                is_note = None not in counts or len(cells) == 1 < len(seats) - 1
            if is_note:
                return "no counts of cards"
        if self._previous and (number == 1 or row.position > self._previous.position + 1):
            self.start_run()
        could_be_hand, summed = is_hand(counts, self._sheet.rules), self._hands_summed(counts)
        if number is not None:
            before = self._previous and self.number(self._previous)
            if summed > 1 and before is not None and abs(number - before) != 1 and number != 1:
                raise self._doubt(f"hand {number}, out of order", summed)
            if summed > 1 and label:  # A spreadsheet may add up the hands' numbers too.
                raise self._doubt(f"hand {number}, labelled {quoted(label)}", summed)
            return None
        if self._is_footnote(row, cells):
            return _NEITHER
        kinds = {kind_of(cell) if cell.isalnum() else Kind.TEXT for cell in cells}
        if self._is_in_counts and kinds - {Kind.WON} == {Kind.CARDS}:
            raise BigTwoError(
                "it could be a hand of single cards, or the players' names: number the hands"
            )
        if not could_be_hand:
            return self._reason_for_no_hand(row, summed, label, len(cells))
        if summed:
            if not (label or self._layout.numbering is not None or self._ends_run(row, summed)):
                raise self._doubt("a hand", summed)
            return "a total"
        return self._reason_for_possible_hand(row, [count or 0 for count in counts], label)

    def unexplained_top_row(self) -> Row | None:
        """A row above the first hand that was taken for a total but is not. Call it at the end."""
        for row in self._above_hands:
            if tuple(amounts(row, self._layout.players)) not in self._all_sums():
                return row
        return None

    def is_hand_above_header(self, row: Row) -> bool:
        counts = amounts(row, self._layout.players)
        is_total = counts == self._all_hands and self._number_cell(row) == ""
        return is_hand(counts, self._sheet.rules) and not self._label(row) and not is_total

    def _is_footnote(self, row: Row, cells: list[str]) -> bool:
        """Whether it is like "Hands played, 12", below the last hand."""
        is_short = sum(kind_of(cell) is not Kind.TEXT for cell in cells) < len(self._sums) - 1
        first = next(iter(row.cells.values()))
        return is_short and self._form(first) == _TEXT and not self.has_hands_below(row)

    def _reason_for_no_hand(self, row: Row, summed: int, label: str, filled: int) -> str | None:
        if summed:
            return "a total"
        if label and not self._counts and filled >= len(self._sums) - 1:
            self._above_hands.append(row)
            return "a total"
        if label and (not self.has_hands_below(row) or filled < len(self._sums) - 1):
            return _NEITHER
        return None

    def _reason_for_possible_hand(self, row: Row, own: list[int], label: str) -> str | None:
        """For a row that has no number, and equals no total of the hands above it."""
        is_marked = bool(label) or self._layout.numbering is not None
        is_counted = row.position in self._hand_positions
        below = [total - n * is_counted for total, n in zip(self._all_hands, own, strict=False)]
        if not self._counts and own == below:
            if is_marked:
                return "a total"
            if len(self._hand_positions) > 2:
                raise self._doubt("a hand", len(self._hand_positions) - 1, "below")
        if not is_marked:
            return None
        recent = self._counts[-2:]
        is_large = recent and all(all(map(ge, own, each)) for each in recent)
        if is_large or (label and (self._number_cell(row) or not self.has_hands_below(row))):
            what = f"a hand labelled {quoted(label)}" if label else "a hand with no number"
            raise BigTwoError(
                f"it could be {what}, or a total that does not add up (the hands above come to"
                f" {', '.join(map(str, self._sums))}): number the hand, or mend or delete the total"
            )
        return None

    def _ends_run(self, row: Row, summed: int) -> bool:
        """For a row with no number or label: whether its place and cells suggest a total."""
        before = self._previous.cells if self._previous else {}
        has_details = any(
            usual in (_NAME, _DIGITS) or row.cells[column] == before.get(column)
            for column, usual in self._usual.items()
            if column in row.cells and self._layout.reasons[column] != ROW_SUMS
        )
        # With two players, a hand often equals the sum of those above it.
        is_rare = summed > 1 and len(self._sums) > 2
        return is_rare and not has_details and row.position + 1 not in self._hand_positions

    def _hands_summed(self, counts: list[int | None]) -> int:
        """How many hands just above have these as their total of counts, points or payoffs."""
        if None in counts:
            return 0
        firsts = (
            starts.get(tuple(map(sub, sums, counts)), len(self._counts))
            for starts, sums in zip(self._starts, self._all_sums(), strict=True)
        )
        return len(self._counts) - min(firsts)

    def _all_sums(self) -> tuple[Sums, ...]:
        return self._sums, self._sheet.points, self._sheet.totals

    def _doubt(self, as_hand: str, summed: int, side: str = "above") -> BigTwoError:
        hands = "hand" if summed == 1 else f"{summed} hands"
        return BigTwoError(
            f"it could be {as_hand}, or the total of the {hands} {side} it: number the hands in"
            " order in a column, or delete the total"
        )

    def _number_cell(self, row: Row) -> str:
        numbering = self._layout.numbering
        return "" if numbering is None else row.cells.get(numbering, "")

    def number(self, row: Row) -> int | None:
        return self._numbers.get(self._number_cell(row))

    def _label(self, row: Row) -> str:
        """The row's text in a column where hands have a number, a date, a name or a blank."""
        if self._number_cell(row) and self.number(row) is None:
            return self._number_cell(row)
        for column, cell in row.cells.items():
            if self._usual.get(column, _TEXT) != _TEXT and self._form(cell) == _TEXT:
                return cell
        return ""

    def _form(self, cell: str) -> str:
        if name_key(cell) in self._names:
            return _NAME
        is_text = kind_of(cell) is Kind.TEXT and 2 * sum(map(str.isdecimal, cell)) < len(cell)
        return _TEXT if is_text else _DIGITS

    def _usual_form(self, column: int, hands: list[Row]) -> str:
        forms = Counter(self._form(row.cells[column]) for row in hands if column in row.cells)
        if column in self._layout.unheaded and 2 * forms.total() <= len(hands):
            return ""
        return max((_NAME, _DIGITS, _TEXT), key=forms.__getitem__)
