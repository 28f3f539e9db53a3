"""Reading the weights that `bigtwo train` writes."""

import os

from bigtwo import _core
from bigtwo._base.errors import BigTwoError
from bigtwo._base.files import checked_path

# The widest network that can be played takes 20 MB.
MAX_WEIGHTS_BYTES = 32 << 20


def read_weights(path: str | os.PathLike[str]) -> _core.Weights:
    """Raises `OSError` if the file cannot be read, and `BigTwoError` if it is not such weights."""
    path = checked_path(path)
    with open(path, "rb") as file:
        content = file.read(MAX_WEIGHTS_BYTES + 1)
    try:
        if len(content) > MAX_WEIGHTS_BYTES:
            raise BigTwoError(f"it is larger than {MAX_WEIGHTS_BYTES >> 20} MB")
        return _core.Weights(content)
    except BigTwoError as error:
        raise BigTwoError(f"cannot use {path} as weights: {error}") from None
