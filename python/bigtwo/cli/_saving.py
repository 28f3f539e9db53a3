"""`--save` and `--resume`, as `play` and `score` take them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from bigtwo._base import check_is_new, reserved


@contextmanager
def saving_to(save: str | None, resume: str | None) -> Iterator[str | None]:
    """The file to keep up to date, if any: a new one, or the one resumed. It is reserved."""
    if save and resume and os.path.exists(save) and os.path.samefile(save, resume):
        save = None
    path = resume if save is None else save
    with nullcontext() if path is None else reserved(path):
        if save is not None:
            check_is_new(save, "go on with it by --resume")
        yield path
