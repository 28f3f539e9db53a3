"""JSON Lines: read as people's editors save them, and written so that every name shows."""

import io
import json
import re
from collections.abc import Generator, Iterable
from itertools import count
from typing import Any, TypeAlias

from bigtwo._base.errors import BigTwoError, RecordError
from bigtwo._base.text import quoted
from bigtwo._rules.files import unique_keys

MAX_LINE_LENGTH = 100_000
TOO_DEEP = "a line may nest 16 levels deep at most"

Entry: TypeAlias = dict[str, Any]
"""One line of a record."""

# Besides white space: the byte-order mark of each file that was joined on, and DOS's end of file.
_PADDING = " \t\n\xa0\u3000\ufeff\0\x1a"
_UNDECODABLE = "\ufffd"
_NOT_ASCII = re.compile("[^ -~]")
_DECODER = json.JSONDecoder(object_pairs_hook=unique_keys)


def damaged(path: str, line: int, reason: object) -> RecordError:
    return RecordError(f"{path}, line {line}: {reason}")


def read_entries(path: str, data: bytes | None = None) -> Generator[tuple[int, Entry], None, None]:
    """Each line that is not blank, with its number. With `data`, the path is only a name for it."""
    if not path or "\0" in path:
        raise RecordError(f"{quoted(path)} is not a file's name")
    try:
        with open(path, "rb") if data is None else io.BufferedReader(io.BytesIO(data)) as file:
            encoding = json.detect_encoding(file.peek(4)[:4])
            with io.TextIOWrapper(file, encoding, errors="replace") as text:
                for number in count(1):
                    if not (line := text.readline(MAX_LINE_LENGTH + 1)):
                        return
                    try:
                        entry = _parsed(line)
                    except BigTwoError as error:
                        raise damaged(path, number, error) from None
                    if entry is not None:
                        yield number, entry
    except OSError as error:
        raise RecordError(f"{path}: cannot read the file: {error.strerror or error}") from None


def _parsed(line: str) -> Entry | None:
    if len(line.removesuffix("\n")) > MAX_LINE_LENGTH:
        raise RecordError(f"a line may be {MAX_LINE_LENGTH:,} characters long at most")
    if not (line := line.strip(_PADDING)):
        return None
    if _UNDECODABLE in line:
        raise RecordError(
            "the text is neither UTF-8 nor UTF-16; if it is a record, save it as UTF-8"
        )
    try:
        entry = _DECODER.decode(line)
    except BigTwoError:
        raise
    except RecursionError:
        raise RecordError(TOO_DEEP) from None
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
