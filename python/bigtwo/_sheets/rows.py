"""Scoring the rows below the header, and checking what else they say against the counts."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed, quoted
from bigtwo._match.ledger import SheetRow
from bigtwo._match.score_sheet import ScoreSheet
from bigtwo._match.sheet import labels_of
from bigtwo._sheets.cells import Kind, amounts, kind_of, name_key, unescaped, value_of
from bigtwo._sheets.columns import HOLDS_NAMES, Layout
from bigtwo._sheets.grid import Grid, Row
from bigtwo._sheets.noted import facts_wanted, halve_as_noted, noted_outcome
from bigtwo._sheets.totals import RowSorter

MAX_SHEET_HANDS = 10_000

_HANDS_PER_MISTAKE = 10
_WINNERS_HEADING = re.compile(r"(?<![a-z])w[io]n|^(w|out)$|[贏赢勝胜]")


class ResultsError(BigTwoError):
    """The points or payoffs in the sheet are not those of its counts."""


def check_sheet_length(hands: int) -> None:
    if hands > MAX_SHEET_HANDS:
        raise BigTwoError(f"a sheet may hold {MAX_SHEET_HANDS:,} hands at most")


class Rows:
    """The rows of a grid, to be added to an empty sheet."""

    def __init__(self, grid: Grid, header: Row | None, layout: Layout, sheet: ScoreSheet) -> None:
        self._grid, self._layout, self._sheet = grid, layout, sheet
        self._titles = header.cells if header else {}
        self._names = [name_key(self._titles.get(column, "")) for column in layout.players]
        self._players = layout.players
        self._header, self._hands = header, list[Row]()
        self.left_out: list[tuple[Row, str]] = []
        self.numbers: list[int | None] = []

    def add_all(self, above: list[Row], body: list[Row]) -> None:
        """`above` are the rows before the header."""
        sorter = RowSorter(self._sheet, self._layout, body, {*self._names} - {""})
        for row in above:
            if sorter.is_hand_above_header(row):
                with self._naming(row):
                    raise BigTwoError("it could be a hand, or a title, since it is above the names")
            self.left_out.append((row, "above the header"))
        for row in body:
            with self._naming(row):
                facts = self._facts(row)
                reason = self._repeated_header(row, sorter) or sorter.reason_to_leave_out(
                    row, self._players, bool(facts)
                )
                if reason is None:
                    sorter.add_hand(row, self._add(row, facts))
                    self.numbers.append(sorter.number(row))
                else:
                    self.left_out.append((row, reason))
                    sorter.start_run()
        self._check_results()
        if self._sheet.to_halve is not None:
            self._sheet.halve()
        if row_on_top := sorter.unexplained_top_row():
            with self._naming(row_on_top):
                raise BigTwoError("it is neither a hand nor the total of the hands below it")
        for column, reason in self._layout.reasons.items():
            if reason == HOLDS_NAMES:
                self._check_winners(column)

    @contextmanager
    def _naming(self, row: Row) -> Iterator[None]:
        try:
            yield
        except BigTwoError as error:
            kind = ResultsError if isinstance(error, ResultsError) else BigTwoError
            raise kind(f"{self._grid.row_name(row.position)}: {error}") from None

    def _repeated_header(self, row: Row, sorter: RowSorter) -> str | None:
        """Why to skip a row that repeats the header. A new order of names remaps the columns."""
        cells = [row.cells.get(column, "") for column in self._players]
        texts = [cell for cell in cells if kind_of(cell) is Kind.TEXT]
        if self._header is None and not self._hands and len(texts) >= max(2, len(cells) - 1):
            raise BigTwoError("it could be a title, or the header: name each player's column")
        if self._header is None or sorter.number(row) is not None:
            return None
        names = [*map(name_key, cells)]
        if names == self._names:
            return "the header again"
        if sorted(names) == sorted(self._names) and len({*names}) == len(names):
            self._players = tuple(self._players[names.index(name)] for name in self._names)
            return "the names in a new order, which the hands below follow"
        if len({*texts}) == len(cells) and sorter.has_hands_below(row):
            shown = listed(map(quoted, cells), "and")
            raise BigTwoError(f"the players change to {shown}: score each table in its own sheet")
        return None

    def _facts(self, row: Row) -> dict[str, str]:
        facts: dict[str, str] = {}
        for column, heading in self._layout.headings.items():
            if heading.role == "fact" and column in row.cells:
                if heading.subject in facts:
                    raise BigTwoError(f"two columns give {heading.subject}")
                facts[heading.subject] = unescaped(row.cells[column])
        return facts

    def _add(self, row: Row, facts: dict[str, str]) -> tuple[int, ...]:
        sheet = self._sheet
        check_sheet_length(len(self._hands) + 1)
        if sheet.to_halve is not None:
            sheet.halve()
        if [*self._players] != sorted(self._players) and (
            by_seat := [f for f, text in facts.items() if f in ("twos", "cards") or "(seat" in text]
        ):
            raise BigTwoError(
                f"{by_seat[0]} could follow the order of the columns, or that of the players:"
                " put both in the same order"
            )
        if twos := self._columns_by_seat("twos"):
            if len(twos) != len(self._names) or "twos" in facts:
                raise BigTwoError("the 2s need one column for each player, or one for them all")
            cells = (row.cells.get(twos[seat], "") for seat in sorted(twos))
            facts["twos"] = " ".join(cell.strip("-") or "0" for cell in cells)
        halve = facts.pop("halve", None)
        entries = [unescaped(row.cells.get(column, "")) for column in self._players]
        counts = noted_outcome(sheet, entries, facts)
        if wanted := facts_wanted(sheet, counts):
            needs = listed((f"{what} in a column {fact}" for fact, what in wanted.items()), "and")
            raise BigTwoError(f"this scoring needs more than the counts: give {needs}")
        sheet.add(counts)
        self._hands.append(row)
        if halve is not None:
            halve_as_noted(sheet, halve)
        return counts.counts

    def _columns_by_seat(self, role: str) -> dict[int, int]:
        """The columns such as "payoff of Ann". Names that look alike go by their order."""
        owners = {n: each.subject for n, each in self._layout.headings.items() if each.role == role}
        names, players = self._names, self._layout.players
        if {*owners.values()} <= {*names} and len({*names}) == len(names):
            return {names.index(owner): column for column, owner in owners.items()}
        if role == "twos" and owners:
            raise BigTwoError("the 2s need one column for each player, or one for them all")
        seats = sorted(range(len(players)), key=players.__getitem__)
        return dict(zip(seats, owners, strict=True)) if len(owners) == len(seats) else {}

    def _check_results(self) -> None:
        sheet, scored = self._sheet, self._sheet.rows
        for role, total in ("payoff", sheet.totals), ("points", sheet.points):
            columns = self._columns_by_seat(role)
            for row, hand in zip(self._hands, scored, strict=True):
                self._compare(row, role, columns, hand.payoffs if role == "payoff" else hand.points)
            # Rows that a person added have no results, and are not in the saved total.
            if self._hands and all(n in row.cells for row in self._hands for n in columns.values()):
                last = self._hands[-1].position
                for row in [row for row, _ in self.left_out if row.position > last][-1:]:
                    if None not in amounts(row, columns.values()):
                        self._compare(row, role, columns, total)

    def _compare(self, row: Row, role: str, columns: dict[int, int], right: Sequence[int]) -> None:
        for seat, column in columns.items():
            if column in row.cells and value_of(row.cells[column]).amount != right[seat]:
                with self._naming(row):
                    raise ResultsError(
                        f"the sheet has {quoted(row.cells[column])} as the {role} of"
                        f" {labels_of(self._sheet)[seat]}, but the counts give {right[seat]}"
                    )

    def _check_winners(self, column: int) -> None:
        """Check a column of names as the winners, if its heading says so or 90% of them fit."""
        named: list[tuple[Row, SheetRow, int]] = [
            (row, hand, self._names.index(name))
            for row, hand in zip(self._hands, self._sheet.rows, strict=True)
            if self._names.count(name := name_key(row.cells.get(column, ""))) == 1
        ]
        wrong = [(row, hand, seat) for row, hand, seat in named if seat != hand.winner]
        is_headed = _WINNERS_HEADING.search(name_key(self._titles.get(column, "")))
        if wrong and (is_headed or len(wrong) * _HANDS_PER_MISTAKE <= len(named)):
            (row, hand, seat), labels = wrong[0], labels_of(self._sheet)
            out = "no one" if hand.winner is None else labels[hand.winner]
            raise BigTwoError(
                f"{self._grid.row_name(row.position)} names {labels[seat]} as the winner, but"
                f" {out} has no cards"
            )
