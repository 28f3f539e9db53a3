"""The error for an adapter whose library is missing."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"bigtwo.envs.{extra} needs the {extra} extra ({error}): pip install 'bigtwo[{extra}]'",
            name=error.name,
        ) from error
