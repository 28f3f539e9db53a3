"""Output for people and for programs."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bigtwo import Cards, Move, Rules
from bigtwo._base import CardsLike, card_face, printable
from bigtwo._rules import weakest_first

# Black suits keep the terminal's own colour, which shows on any background.
_STYLES = {"D": "bold red", "H": "bold red", "C": "bold", "S": "bold", "X": "bold magenta"}
_CARD_NAME = re.compile(r"\b([2-9TJQKA][DCHS]|X[12])\b")


def make_console(*, stderr: bool = False) -> Console:
    """A console that prints a `str` as it is. Style comes from `Text` objects alone."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def card_text(cards: CardsLike, rules: Rules, console: Console) -> Text:
    """Cards in colour, weakest first, or "pass" for none. Pipes get the canonical names."""
    names = weakest_first(cards, rules)
    return Text(" ").join(_card(name, console) for name in names) if names else Text("pass")


def with_cards_drawn(sentence: str, console: Console) -> Text:
    """One of the engine's sentences, with its cards as `card_text` draws them."""
    parts = enumerate(_CARD_NAME.split(sentence))
    return Text.assemble(*(_card(part, console) if place % 2 else part for place, part in parts))


def _card(name: str, console: Console) -> Text:
    with_symbols = console.is_terminal and console.encoding.startswith("utf")
    style = _STYLES["X" if name[0] == "X" else name[1]]
    return Text(card_face(name) if with_symbols else name, style)


def plain_table(
    headers: Sequence[str], rows: Iterable[Sequence[str | Text]], *, text_columns: int = 1
) -> Table:
    """A table with no borders. The columns after the first `text_columns` hold numbers."""
    table = Table(box=None, pad_edge=False)
    for column, header in enumerate(headers):
        table.add_column(
            header, justify="left" if column < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(printable(cell) if isinstance(cell, str) else cell for cell in row))
    return table


def figure(rate: float) -> str:
    """A measured rate, with decimals only where it is small."""
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}"


def print_json(data: object) -> None:
    """One line of ASCII, which is right in any encoding. Cards become text, and rules a dict."""
    print(json.dumps(data, allow_nan=False, default=_as_json))


def _as_json(value: object) -> object:
    if isinstance(value, Cards | Move):
        return str(value)
    return value.to_dict() if isinstance(value, Rules) else vars(value)


def attributes(value: object, names: str) -> dict[str, object]:
    """Some of an object's attributes, for JSON."""
    return {name: getattr(value, name) for name in names.split()}


@contextmanager
def progress_bar(description: str, total: int) -> Iterator[Callable[[float], None]]:
    """Gives a function that advances a bar, drawn only if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.progress import Progress

    bar = Progress(
        console=make_console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    )
    with bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.advance(task, done)
