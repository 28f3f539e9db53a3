"""Checks of the arrays that callers give, and the error for those that do not fit in memory."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtwo._base.errors import BigTwoError


class NoMemoryError(BigTwoError, MemoryError):
    """A failed allocation, which the caller can avoid by asking for less."""


def no_memory(what: str, advice: str) -> NoMemoryError:
    return NoMemoryError(f"there is no memory for {what}; {advice}")


def whole_numbers(name: str, values: ArrayLike, count: int, dtype: type[Any]) -> NDArray[Any]:
    """A new array of `count` whole numbers. `OverflowError` if `dtype` cannot hold one of them."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise BigTwoError(f"{name} must be one number for each table") from None
    kind = array.dtype.kind
    # numpy reads a list of large integers as floats or objects, unless it is told the dtype.
    is_misread_list = kind in "fO" and isinstance(values, list | tuple | range)
    if is_misread_list and all(isinstance(each, int | np.integer) for each in values):  # type: ignore[union-attr]
        array = np.array([int(each) for each in values], dtype)  # type: ignore[union-attr,arg-type]
    elif kind == "O":
        raise TypeError(
            f"{name} must be whole numbers, not of dtype object:"
            f" pass numpy.array({name}, numpy.{np.dtype(dtype)})"
        )
    elif kind not in "iu":
        raise TypeError(f"{name} must be whole numbers, not of dtype {array.dtype}")
    if array.shape != (count,):
        raise BigTwoError(f"{name} must have shape ({count},), not {array.shape}")
    converted = array.astype(dtype)
    is_safe = array.dtype == converted.dtype or np.can_cast(array.dtype, dtype)
    if not is_safe and (converted != array).any():
        raise OverflowError(name)
    return converted
