"""What a cell holds, and whether some cells make a hand or count 1, 2, 3."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from bigtwo._base.text import fold, fold_name
from bigtwo._core import Cards
from bigtwo._rules.rules import Rules
from bigtwo._sheets.grid import Row
from bigtwo._sheets.noted import count_in, is_entry, is_winners_mark

AS_TEXT = "'"
"""At the start of a cell, it tells a spreadsheet that the rest is never a formula or a number."""

_LONGEST_VALUE = 200


def _numerals(tens: str, units: str) -> dict[str, int]:
    pairs = product(["", *tens.split()], ["", *units.split()])
    return {ten + unit: number for number, (ten, unit) in enumerate(pairs) if number}


_ROMAN = _numerals("x xx xxx xl l lx lxx lxxx xc", "i ii iii iv v vi vii viii ix")
_CHINESE = _numerals("十 二十 三十 四十 五十 六十 七十 八十 九十", "一 二 三 四 五 六 七 八 九")


class Kind(Enum):
    NUMBER = auto()
    CARDS = auto()
    WON = auto()
    """A blank, or a mark such as - or W."""
    TEXT = auto()


class Value(NamedTuple):
    kind: Kind
    amount: int | None = None
    """The whole number, or the number of cards."""


def value_of(cell: str) -> Value:
    return _value_of(cell) if len(cell) <= _LONGEST_VALUE else Value(Kind.TEXT)


@lru_cache(maxsize=4096)
def _value_of(cell: str) -> Value:
    if is_winners_mark(cell):
        return Value(Kind.WON, 0)
    if re.fullmatch(r"0\d\d+", cell):  # No one writes a count as 007.
        return Value(Kind.TEXT)
    if number := re.fullmatch(r"([-−–]?)(\+?\d[\d.,]*)", fold(cell)):
        amount = count_in(number[2])
        return Value(Kind.NUMBER, -amount if amount and number[1] else amount)
    return Value(Kind.CARDS, len(Cards(cell))) if is_entry(cell) else Value(Kind.TEXT)


def kind_of(cell: str) -> Kind:
    return value_of(cell).kind


def unescaped(cell: str) -> str:
    return cell.removeprefix(AS_TEXT)


def name_key(cell: str) -> str:
    return fold_name(unescaped(cell))


def amounts(row: Row, columns: Iterable[int]) -> list[int | None]:
    return [value_of(row.cells.get(column, "")).amount for column in columns]


def is_count(amount: int | None, rules: Rules) -> bool:
    return amount is not None and 0 <= amount <= rules._most_cards_held


def is_hand(counts: Sequence[int | None], rules: Rules) -> bool:
    """Whether these could be the counts of a hand that someone won."""
    return counts.count(0) == 1 and all(is_count(count, rules) for count in counts)


def entries_in(row: Row) -> int:
    """How many of its cells hold a number or cards."""
    return sum(kind_of(cell) in (Kind.NUMBER, Kind.CARDS) for cell in row.cells.values())


def is_in_counts(rows: Iterable[Row]) -> bool:
    """Whether no cell holds several cards. A lone card such as JC is then more likely a name."""
    values = (value_of(cell) for row in rows for cell in row.cells.values())
    return not any(kind is Kind.CARDS and amount != 1 for kind, amount in values)


def numbers_in(cells: Iterable[str]) -> dict[str, int]:
    """The number in each cell of the commonest form, such as "7", "Hand 7" or "第7局"."""
    parsed = [(cell, *found) for cell in cells if (found := _form_and_number(cell))]
    forms = Counter(form for _, form, _ in parsed)
    commonest = max(forms, key=forms.__getitem__, default=None)
    return {cell: number for cell, form, number in parsed if form == commonest}


def _form_and_number(cell: str) -> tuple[str, int] | None:
    if len(cell) > _LONGEST_VALUE:
        return None
    if (count := count_in(cell)) is not None:
        return "", count
    text = "".join(fold(cell).split())
    if text in _ROMAN:
        return "I", _ROMAN[text]
    if found := re.fullmatch(r"(第?)([一二三四五六七八九十]{1,3})(\D{0,2})", text):
        return found[1] + found[3], _CHINESE.get(found[2], 0)
    found = re.fullmatch(r"(\D*)(\d{1,9})(\D*)", text)
    # A full stop, and the endings of "1st" and "2nd", do not change the form.
    return found and (found[1] + re.sub(r"^(st|nd|rd|th)|\.$", "", found[3]), int(found[2]))


def column_numbers(rows: Iterable[Row], column: int) -> list[int]:
    cells = [row.cells[column] for row in rows if column in row.cells]
    numbers = numbers_in(cells)
    return [numbers[cell] for cell in cells if cell in numbers]


def counts_up(numbers: Sequence[int]) -> bool:
    """Whether they run 1, 2, 3, or down to 1. A few may be skipped, repeated or start again."""
    if len(numbers) > 2 and [*numbers] == [*range(len(numbers), 0, -1)]:
        return True
    if len(numbers) < 2:
        return list(numbers) == [1]
    steps = [after - before for before, after in pairwise(numbers)]
    if 1 not in steps or (numbers[0] > 1 and len(numbers) < 3):
        return False
    if numbers[0] == 1 and min(steps) > 0:
        return 2 * steps.count(1) >= len(steps)
    repeats = numbers[0] == 1 or len(numbers) > 4
    regular = (
        step == 1 or (repeats and (after == 1 or step == 0))
        for step, after in zip(steps, numbers[1:], strict=True)
    )
    return 4 * sum(regular) >= 3 * len(steps)
