"""Loading a library that only an extra installs."""

import importlib
from types import ModuleType

from bigtwo._base.errors import BigTwoError


class MissingExtraError(ModuleNotFoundError, BigTwoError):
    """A failed import of an extra. As a `BigTwoError`, the command line reports it in one line."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or raise `MissingExtraError`, which says how to install `extra`."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        # The package is not on PyPI, so its name would not do. Every shell takes double quotes.
        raise MissingExtraError(
            f"this needs the {extra} extra ({error}): in a clone of bigtwo, run"
            f' pip install ".[{extra}]", or install its wheel as "FILE.whl[{extra}]"',
            name=error.name,
        ) from error
