"""`bigtwo rules` and `bigtwo house-rule`."""

import secrets
from dataclasses import asdict
from typing import Annotated

import typer
from rich.padding import Padding
from rich.text import Text

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed
from bigtwo._rules.explain import explain_by_topic
from bigtwo._rules.house_rules import CATEGORIES, draw_house_rule
from bigtwo._rules.presets import PRESET_TABLE
from bigtwo.cli._rules_arguments import chosen_rules
from bigtwo.cli._shared import (
    JsonOption,
    RulesOption,
    SetOption,
    make_console,
    plain_table,
    print_json,
    split_list,
)

_TomlOption = Annotated[bool, typer.Option("--toml", help="Print the rules as a rules file.")]


def rules(
    source: Annotated[
        str | None, typer.Argument(metavar="NAME|FILE", help="A preset or a rules file.")
    ] = None,
    settings: SetOption = None,
    as_toml: _TomlOption = False,
    as_json: JsonOption = False,
) -> None:
    """List the presets, or explain one set of rules."""
    _check_one_format(as_toml, as_json)
    if source is None and not settings and not as_toml:
        _list_presets(as_json)
        return
    chosen = chosen_rules("standard" if source is None else source, settings)
    if as_toml:
        print(chosen.to_toml(), end="")
    elif as_json:
        print_json(chosen.to_dict())
    else:
        console = make_console()
        for topic, sentences in explain_by_topic(chosen).items():
            console.print(Text(topic, "bold"))
            for sentence in sentences:
                console.print(Padding(sentence, (0, 0, 0, 2), expand=False))


def house_rule(
    rules: RulesOption = "standard",
    settings: SetOption = None,
    categories: Annotated[
        list[str] | None,
        typer.Option(
            "--category", metavar="NAME", help=f"Draw from {listed(CATEGORIES)}. May be repeated."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeat a draw. By default each is fresh.")
    ] = None,
    as_toml: _TomlOption = False,
    as_json: JsonOption = False,
) -> None:
    """Draw a house rule that would make a difference to your rules."""
    _check_one_format(as_toml, as_json)
    base = chosen_rules(rules, settings)
    if seed is None:
        seed = secrets.randbelow(10**9)  # Short enough to read out, and for any JSON tool.
    drawn = draw_house_rule(base, categories and split_list(*categories), seed)
    if as_toml:
        print(f"# With the house rule {drawn}\n{drawn.apply(base).to_toml()}", end="")
    elif as_json:
        print_json(asdict(drawn) | {"seed": seed, "rules": drawn.apply(base).to_dict()})
    else:
        print(f"{drawn}\n(category {drawn.category}, seed {seed})")


def _list_presets(as_json: bool) -> None:
    rows = [(name, preset.summary) for name, preset in PRESET_TABLE.items()]
    if as_json:
        print_json({"presets": [{"name": name, "summary": summary} for name, summary in rows]})
    else:
        make_console().print(plain_table(("preset", "summary"), rows, text_columns=2))


def _check_one_format(as_toml: bool, as_json: bool) -> None:
    if as_toml and as_json:
        raise BigTwoError("give --toml or --json, not both")
