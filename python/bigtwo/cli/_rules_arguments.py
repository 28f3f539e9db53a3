"""Rules as a command line gives them: a preset or a file, and `option=value` settings."""

import os
import re
from collections.abc import Iterable
from typing import Annotated, TypeAlias

import typer

from bigtwo import BigTwoError, Rules, RulesError
from bigtwo._rules import (
    apply_settings,
    as_rules,
)

TomlOption: TypeAlias = Annotated[
    bool, typer.Option("--toml", help="Print the rules as a rules file.")
]


def chosen_rules(source: str, settings: Iterable[str] | None = None) -> Rules:
    """The preset or the file that `source` names, with the settings applied.

    A preset comes before a file of the same name, which "./name" reaches.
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
