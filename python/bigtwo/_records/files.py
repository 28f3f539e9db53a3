"""JSON Lines: read in any Unicode encoding, and written with only invisible characters escaped."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias

from bigtwo._base.decoding import PADDING, open_text
from bigtwo._base.errors import BigTwoError, RecordError
from bigtwo._base.text import quoted
from bigtwo._rules.files import unique_keys

MAX_LINE_LENGTH = 100_000

Entry: TypeAlias = dict[str, Any]
"""One line of a record."""

_BLANK = " \t\n\xa0\u3000" + PADDING
_UNDECODABLE = "\ufffd"
_NOT_ASCII = re.compile("[^ -~]")
_DECODER = json.JSONDecoder(object_pairs_hook=unique_keys)


@contextmanager
def numbered_lines(path: str, data: bytes | None) -> Iterator[Iterator[tuple[int, str]]]:
    """The lines that are not blank, each with its number. With `data`, the path is not read."""
    if not path or "\0" in path:
        raise RecordError(f"{quoted(path)} is not a file's name")
    try:
        with open_text(open(path, "rb") if data is None else data, errors="replace") as text:
            lines = enumerate(iter(partial(text.readline, MAX_LINE_LENGTH + 1), ""), 1)
            yield ((n, line) for n, line in lines if line.strip(_BLANK) or _is_long(line))
    except OSError as error:
        raise RecordError(f"{path}: cannot read the file: {error.strerror or error}") from None


def _is_long(line: str) -> bool:
    return len(line.removesuffix("\n")) > MAX_LINE_LENGTH


def parsed(line: str) -> Entry:
    if _is_long(line):
        raise RecordError(f"a line may be {MAX_LINE_LENGTH:,} characters long at most")
    line = line.strip(_BLANK)
    if _UNDECODABLE in line:
        raise RecordError(
            "the text is neither UTF-8 nor UTF-16; if it is a record, save it as UTF-8"
        )
    try:
        entry = _DECODER.decode(line)
    except BigTwoError:
        raise
    except ValueError as error:
        reason = getattr(error, "msg", "a number is too long")
        raise RecordError(
            f"each line must be one whole JSON object, but {quoted(line)} is not ({reason})"
        ) from None
    if not isinstance(entry, dict):
        raise RecordError(f"each line must be a JSON object, not {quoted(entry)}")
    return entry


def encoded(entries: Iterable[Entry]) -> bytes:
    lines = map(json.JSONEncoder(ensure_ascii=False).encode, entries)
    return "".join(_NOT_ASCII.sub(_escaped_unless_visible, line) + "\n" for line in lines).encode()


def _escaped_unless_visible(found: re.Match[str]) -> str:
    character = found[0]
    is_visible = character.isprintable() and character != _UNDECODABLE
    return character if is_visible else json.dumps(character)[1:-1]
