"""Checks of the arguments that callers give, and their limits."""

import numbers
import operator
import secrets
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import fold_name, listed, quoted, suggestion
from bigtwo._core import Cards, Move

MAX_SEED = 2**64 - 1
MAX_SECONDS = 10**7
MAX_THREADS = 256
MAX_ITEMS = 10_000

_T = TypeVar("_T")


def whole(name: str, value: Any, low: int, high: int) -> int:
    """The value as an int from `low` to `high`."""
    if type(value) is int and low <= value <= high:
        return value
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None:
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    if not low <= number <= high:
        # Python refuses to print integers of thousands of digits.
        shown = f"{number:,}" if number.bit_length() < 100 else "a huge number"
        raise BigTwoError(f"{name} must be from {low:,} to {high:,}, not {shown}")
    return number


def checked_seat(name: str, value: object, players: int) -> int:
    return whole(name, value, 0, players - 1)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def sequence(name: str, values: Iterable[_T], what: str, most: int = MAX_ITEMS) -> tuple[_T, ...]:
    """The values as a tuple. Refuses text, cards, sets and mappings, which are not lists."""
    is_refused = isinstance(values, str | bytes | Cards | Move | Mapping | Set)
    if is_refused or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list of {what}, not {type(values).__name__}")
    given = tuple(islice(values, most + 1))
    if len(given) > most:
        raise BigTwoError(f"{name} has more than {most:,} items")
    return given


def one_for_each_seat(name: str, values: Iterable[_T], players: int) -> tuple[_T, ...]:
    given = sequence(name, values, f"{name}, one for each seat")
    if len(given) != players:
        raise BigTwoError(f"these rules need {players} {name}, not {len(given)}")
    return given


def seat_set(name: str, seats: Iterable[int], players: int) -> tuple[int, ...]:
    given = seats if isinstance(seats, Set) else sequence(name, seats, "seats")
    return tuple(sorted({checked_seat(f"a seat in {name}", seat, players) for seat in given}))


def one_of(what: str, name: object, known: tuple[str, ...]) -> str:
    if not isinstance(name, str):
        raise TypeError(f"{what} must be a name, not {type(name).__name__}")
    if fold_name(name) not in known:
        raise BigTwoError(
            f"there is no {what} {quoted(name)}{suggestion(name, known)}: choose {listed(known)}"
        )
    return fold_name(name)


def checked_seed(value: object) -> int:
    return whole("seed", value, 0, MAX_SEED)


def seed_or_fresh(value: object) -> int:
    """The seed, or for None one from the system's entropy."""
    return secrets.randbits(64) if value is None else whole("seed", value, 0, MAX_SEED)


def checked_seconds(value: object, name: str = "seconds") -> float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if value <= 0 or not value <= MAX_SECONDS:
        raise BigTwoError(f"{name} must be above 0 and at most {MAX_SECONDS:,}")
    return float(value)


def checked_threads(value: object) -> int:
    return whole("threads", value, 1, MAX_THREADS)


def checked_progress(progress: Callable[[_T], object] | None) -> Callable[[_T], object]:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function, not {type(progress).__name__}")
    return progress or (lambda done: None)
