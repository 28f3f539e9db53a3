"""The kinds of value that an option takes. Each reads what a user gave into one normal form."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeGuard

import numpy as np

from bigtwo._base.errors import BigTwoError, RulesError
from bigtwo._base.text import SUIT_SYMBOLS, fold, fold_name, listed, quoted, suggestion
from bigtwo._core import Cards

LARGEST_NUMBER = 10_000
LARGEST_CARD_VALUE = 100
UNSET = "unset"


class Kind(ABC):
    @property
    @abstractmethod
    def allowed(self) -> str:
        """The values allowed, as text that follows "must be" in an error."""

    @abstractmethod
    def read(self, value: object) -> object:
        """The value in its normal form, or a `RulesError` worded to follow the option's name."""

    def refusal(self, value: object, hint: str = "") -> RulesError:
        return RulesError(f"must be {self.allowed}, not {quoted(value)}{hint}")


class Switch(Kind):
    allowed = "true or false"

    def read(self, value: object) -> bool:
        if isinstance(value, bool | np.bool_):
            return bool(value)
        raise self.refusal(value, _quotes_hint(value, "true|false"))


@dataclass(frozen=True)
class Number(Kind):
    low: int = 1
    high: int = LARGEST_NUMBER
    may_be_unset: bool = False

    @property
    def allowed(self) -> str:
        unset = f" or {UNSET!r}" if self.may_be_unset else ""
        return f"a whole number from {self.low} to {self.high:,}{unset}"

    def read(self, value: object) -> int | None:
        if _is_unset(value) and self.may_be_unset:
            return None
        if _is_whole(value) and self.low <= int(value) <= self.high:
            return int(value)
        raise self.refusal(value, _quotes_hint(value, "[0-9]+"))


@dataclass(frozen=True)
class Choice(Kind):
    names: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return listed(map(repr, self.names))

    def read(self, value: object) -> object:
        if isinstance(value, str) and (name := fold_name(value)) in self.names:
            return name
        raise self.refusal(value, suggestion(value, self.names))


class CardValues(Choice):
    """The name of a scale, or a number for each rank."""

    @property
    def allowed(self) -> str:
        numbers = (
            f"a list of 13 whole numbers from 1 to {LARGEST_CARD_VALUE}, for the 3 up to the 2"
        )
        return listed([*map(repr, self.names), numbers])

    def read(self, value: object) -> object:
        if _are_numbers(value, 13, 1, LARGEST_CARD_VALUE):
            return tuple(map(int, value))
        return super().read(value)


@dataclass(frozen=True)
class Choices(Kind):
    """Any of the names, in no order. A single name need not be in a list."""

    names: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return f"a list with any of {listed(map(repr, self.names), 'and')}"

    def read(self, value: object) -> tuple[str, ...]:
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list | tuple | set | frozenset):
            raise self.refusal(value)
        for item in items:
            if not isinstance(item, str) or fold_name(item) not in self.names:
                raise self.refusal(value, suggestion(item, self.names))
        chosen = set(map(fold_name, items))
        return tuple(name for name in self.names if name in chosen)


class SuitOrder(Kind):
    allowed = "the suits D, C, H and S from low to high, each once, such as 'CDHS'"
    _letters = str.maketrans({sign: suit for suit, signs in SUIT_SYMBOLS.items() for sign in signs})

    def read(self, value: object) -> str:
        if isinstance(value, str):
            order = re.sub(r"[\s,<_-]", "", fold(value)).translate(self._letters).upper()
            if sorted(order) == sorted(SUIT_SYMBOLS):
                return order
        raise self.refusal(value)


@dataclass(frozen=True)
class CardText(Kind):
    """Cards in any notation, as one text or a list of texts. The normal form is canonical text."""

    blank_means: str

    @property
    def allowed(self) -> str:
        return f"cards, such as '2D 2C 2H 2S', or '' for {self.blank_means}"

    def read(self, value: object) -> str:
        if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
            value = " ".join(value)
        if not isinstance(value, str | Cards):
            raise self.refusal(value)
        try:
            return str(Cards(value))
        except BigTwoError as error:
            raise self.refusal(value, f" ({error})") from None


@dataclass(frozen=True)
class Runs(Kind):
    """Levels of extra straights, from low to high."""

    runs: tuple[str, ...]
    may_share_a_level: bool

    @property
    def allowed(self) -> str:
        sharing = " ('A2345=23456' is one level)" if self.may_share_a_level else ""
        return f"a list of runs from {listed(map(repr, self.runs), 'and')}{sharing}"

    def read(self, value: object) -> tuple[str, ...]:
        if not isinstance(value, list | tuple) or not all(isinstance(each, str) for each in value):
            raise self.refusal(value)
        levels = [re.sub(r"[\s_-]", "", fold(level)).upper().split("=") for level in value]
        seen = set()
        for level in levels:
            if len(level) > 1 and not self.may_share_a_level:
                raise self.refusal(value, " (only high runs may share a level with '=')")
            for run in level:
                if run not in self.runs:
                    is_high = run in ("JQKA2", "QKA23", "KA234")
                    hint = f" ({run} is never low)" if is_high else suggestion(run, self.runs)
                    raise self.refusal(value, hint)
                if run in seen:
                    raise RulesError(f"lists {run} twice")
                seen.add(run)
        return tuple("=".join(sorted(level, key=self.runs.index)) for level in levels)


class Tiers(Kind):
    allowed = (
        f"a list of [cards, multiplier] pairs of whole numbers from 1 to {LARGEST_NUMBER:,},"
        " such as [[10, 2], [13, 3]]"
    )

    def read(self, value: object) -> tuple[tuple[int, int], ...]:
        if not isinstance(value, list | tuple) or not all(_are_numbers(tier, 2) for tier in value):
            raise self.refusal(value)
        tiers = tuple((int(cards), int(multiplier)) for cards, multiplier in value)
        if any(lower[0] >= higher[0] for lower, higher in pairwise(tiers)):
            raise RulesError(f"must ascend by their numbers of cards, unlike {quoted(value)}")
        return tiers


class PlacePoints(Kind):
    allowed = f"a list of three whole numbers from 0 to {LARGEST_NUMBER:,}, such as [5, 3, 1]"

    def read(self, value: object) -> tuple[int, ...]:
        if not _are_numbers(value, 3, low=0):
            raise self.refusal(value)
        if any(earlier < later for earlier, later in pairwise(value)):
            raise RulesError(f"must not give a later place more, unlike {quoted(value)}")
        return tuple(map(int, value))


class RankPenalties(Kind):
    allowed = (
        f"a list with a whole number from 1 to {LARGEST_NUMBER:,} for each loser, such as"
        f" [100, 200, 300], or {UNSET!r}"
    )

    def read(self, value: object) -> tuple[int, ...] | None:
        if _is_unset(value):
            return None
        if not isinstance(value, list | tuple) or not value or not _are_numbers(value, len(value)):
            raise self.refusal(value)
        if any(earlier > later for earlier, later in pairwise(value)):
            raise RulesError(f"must not give a later place less, unlike {quoted(value)}")
        return tuple(map(int, value))


def _is_unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and fold_name(value) == UNSET)


def _quotes_hint(value: object, unquoted_form: str) -> str:
    is_quoted = isinstance(value, str) and re.fullmatch(unquoted_form, fold_name(value))
    return " (write it without quotes)" if is_quoted else ""


def _are_numbers(
    value: object, count: int, low: int = 1, high: int = LARGEST_NUMBER
) -> TypeGuard[Sequence[int]]:
    if not isinstance(value, list | tuple) or len(value) != count:
        return False
    return all(_is_whole(number) and low <= number <= high for number in value)


def _is_whole(value: object) -> TypeGuard[int | np.integer[Any]]:
    return isinstance(value, int | np.integer) and not isinstance(value, bool | np.timedelta64)
