"""Reading the arguments that several commands take: rules, lists and files to save to."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext

from bigtwo import BigTwoError, Rules, RulesError
from bigtwo._base import check_is_new, reserved
from bigtwo._rules import apply_settings, as_rules


def chosen_rules(source: str, settings: Iterable[str] | None = None) -> Rules:
    """The preset or the file that `source` names, with the settings applied.

    A preset takes priority over a file of the same name. Use "./name" for the file.
    """
    try:
        rules = as_rules(source)
    except RulesError as error:
        looks_like_a_path = re.search(r"[./\\]", source)
        if not looks_like_a_path and not os.path.exists(source):
            raise RulesError(f"{error}; nor is there a file of that name") from None
        rules = Rules.from_file(source)
    return apply_settings(rules, settings or ())


def check_one_format(as_toml: bool, as_json: bool) -> None:
    if as_toml and as_json:
        raise BigTwoError("give --toml or --json, not both")


def split_list(*arguments: str, at_spaces: bool = True) -> list[str]:
    """The items of flags that take several, split at ASCII or CJK commas."""
    parts = re.split(r"[,，、\s]" if at_spaces else "[,，、]", ",".join(arguments))
    return [part.strip() for part in parts if part.strip()]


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
