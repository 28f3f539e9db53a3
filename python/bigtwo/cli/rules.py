"""`bigtwo rules`."""

import json
from typing import Annotated

import typer
from rich.padding import Padding
from rich.text import Text

from bigtwo import BigTwoError, Rules
from bigtwo._base import printable, quoted
from bigtwo._rules import (
    PRESET_DEFINITIONS,
    differences,
    explain_by_topic,
    options_about,
    sentences_only_in,
)
from bigtwo.cli import _flags
from bigtwo.cli._arguments import check_one_format, chosen_rules
from bigtwo.cli._output import make_console, plain_table, print_json


def rules(
    source: Annotated[
        str | None, typer.Argument(metavar="NAME|FILE", help="A preset or a rules file.")
    ] = None,
    other: Annotated[
        str | None, typer.Argument(metavar="NAME|FILE", help="Other rules, to compare with.")
    ] = None,
    settings: _flags.Set = None,
    as_toml: _flags.Toml = False,
    as_json: _flags.Json = False,
    word: Annotated[
        str | None, typer.Option("--find", metavar="WORD", help="List the options about a word.")
    ] = None,
) -> None:
    """List the presets, explain one set of rules, compare two, or find an option."""
    check_one_format(as_toml, as_json)
    if sum([as_toml, other is not None, word is not None]) > 1:
        raise BigTwoError("give only one of --toml, --find and rules to compare with")
    if source is None and word is None and not settings and not as_toml:
        _list_presets(as_json)
        return
    if source is not None and other is not None:
        _compare(source, other, settings, as_json)
        return
    chosen = chosen_rules("standard" if source is None else source, settings)
    if word is not None:
        _find(word, chosen, as_json)
    elif as_toml:
        print(chosen.to_toml(), end="")
    elif as_json:
        print_json(chosen)
    else:
        for topic, sentences in explain_by_topic(chosen).items():
            _print_under(topic, sentences)


def _compare(source: str, other: str, settings: list[str] | None, as_json: bool) -> None:
    first, second = chosen_rules(source), chosen_rules(other, settings)
    found = differences(first, second)
    if as_json:
        print_json({"differences": [difference._asdict() for difference in found]})
    elif not found:
        print("These are the same rules.")
    else:
        names = printable(source), printable(other) + " with --set" * bool(settings)
        rows = [(option, _shown(ours), _shown(theirs)) for option, ours, theirs in found]
        make_console().print(plain_table(("option", *names), rows, text_columns=3))
        for name, ours, theirs in zip(names, (first, second), (second, first), strict=True):
            if sentences := sentences_only_in(ours, theirs):
                print()
                _print_under(f"Only in {name}", sentences)


def _find(word: str, chosen: Rules, as_json: bool) -> None:
    found = options_about(word, chosen)
    if as_json:
        print_json({"options": [option._asdict() for option in found]})
    elif not found:
        print(f"No option is about {quoted(word)}. `bigtwo rules --toml` lists them all.")
    else:
        for option, value, allowed, about in found:
            _print_under(f"{option} = {_shown(value)}", [f"It may be {allowed}.", *about])


def _shown(value: object) -> str:
    return "unset" if value is None else json.dumps(value)


def _print_under(heading: str, sentences: list[str]) -> None:
    console = make_console()
    console.print(Text(heading, "bold"))
    for sentence in sentences:
        console.print(Padding(sentence, (0, 0, 0, 2), expand=False))


def _list_presets(as_json: bool) -> None:
    rows = [(name, preset.summary) for name, preset in PRESET_DEFINITIONS.items()]
    if as_json:
        print_json({"presets": [{"name": name, "summary": summary} for name, summary in rows]})
    else:
        make_console().print(plain_table(("preset", "summary"), rows, text_columns=2))
