"""`bigtwo house-rule`."""

import secrets
from dataclasses import asdict
from typing import Annotated

import typer

from bigtwo import HOUSE_RULES, BigTwoError, draw_house_rule
from bigtwo._base import fold_name, listed, quoted, suggestion
from bigtwo._rules import CATEGORIES, chosen_categories
from bigtwo.cli import _flags
from bigtwo.cli._arguments import check_one_format, chosen_rules, split_list
from bigtwo.cli._output import make_console, plain_table, print_json


def house_rule(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="This house rule, rather than a draw.")
    ] = None,
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
    categories: Annotated[
        list[str] | None,
        typer.Option(
            "--category", metavar="NAME", help=f"Draw from {listed(CATEGORIES)}. May be repeated."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeat a draw. By default each is fresh.")
    ] = None,
    as_toml: _flags.Toml = False,
    as_json: _flags.Json = False,
    list_all: Annotated[bool, typer.Option("--list", help="List the house rules.")] = False,
) -> None:
    """Draw a house rule that would make a difference to your rules, name one, or list them."""
    check_one_format(as_toml, as_json)
    base, wanted = chosen_rules(rules, settings), categories and split_list(*categories)
    if list_all:
        if as_toml or (name, seed) != (None, None):
            raise BigTwoError("--list takes no name, --seed or --toml")
        _list(chosen_categories(wanted), as_json)
        return
    if name is None:
        # Short enough to read out, and for any JSON tool.
        seed = secrets.randbelow(10**9) if seed is None else seed
        rule = draw_house_rule(base, wanted, seed)
    elif seed is not None or categories:
        raise BigTwoError("--seed and --category are for a draw, not for a rule that is named")
    elif not (named := HOUSE_RULES.get(fold_name(name).replace("_", "-"))):
        hint = suggestion(name, HOUSE_RULES)
        raise BigTwoError(f"there is no house rule {quoted(name)}{hint}: --list shows them")
    else:
        rule = named
    changed = rule.apply(base)
    if as_toml:
        print(f"# With the house rule {rule}\n{changed.to_toml()}", end="")
    elif as_json:
        print_json(asdict(rule) | {"seed": seed, "rules": changed})
    else:
        print(f"{rule}\n(category {rule.category}{'' if seed is None else f', seed {seed}'})")


def _list(categories: list[str], as_json: bool) -> None:
    found = [asdict(rule) for rule in HOUSE_RULES.values() if rule.category in categories]
    if as_json:
        print_json({"house_rules": found})
    else:
        rows = [list(rule.values()) for rule in found]
        make_console().print(plain_table(list(found[0]), rows, text_columns=3))
