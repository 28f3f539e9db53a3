"""Reading a person's answers, from a keyboard or from a script."""

import sys
from collections.abc import Mapping

from rich.console import Console
from rich.text import Text

from bigtwo._base import fold, printable


def is_at_keyboard() -> bool:
    """Whether someone is there to answer a question that a script would not expect."""
    return sys.stdin.isatty()


def read_line(console: Console, prompt: str) -> str:
    """A line of input. Raises `EOFError` at the end of the input."""
    try:
        text = input(prompt).strip()
    except EOFError:
        console.print()
        raise
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        # No terminal has echoed it, and the transcript would make no sense without it.
        console.print(printable(text[:200]))
    return text


def as_word(text: str, short_forms: Mapping[str, str]) -> str:
    word = fold(text).strip()
    return short_forms.get(word, word)


def complain(console: Console, reason: object) -> None:
    console.print(Text(printable(str(reason)), "yellow"))
