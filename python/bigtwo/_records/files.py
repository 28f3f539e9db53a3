"""JSON Lines on disk: read as people's editors save them, and written whole or not at all."""

import errno
import io
import json
import os
import re
import secrets
import shutil
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import accumulate, count
from typing import Any, TextIO, TypeAlias

from bigtwo._base.errors import BigTwoError, RecordError
from bigtwo._base.text import quoted
from bigtwo._rules.files import unique_keys

MAX_LINE_LENGTH = 100_000
MAX_NESTING = 16

Entry: TypeAlias = dict[str, Any]
"""One line of a record."""

# An unclosed string runs to the end of the line, so that the search stays linear.
_ALL_BUT_BRACKETS = re.compile(r'"(?:\\.|[^"\\])*"?|[^][{}"]+')
# Besides white space: the byte-order mark of each file that was joined on, and DOS's end of file.
_PADDING = " \t\n\xa0\u3000\ufeff\0\x1a"
_UNDECODABLE = "\ufffd"
_NOT_ASCII = re.compile("[^ -~]")
_DECODER = json.JSONDecoder(object_pairs_hook=unique_keys)


def damaged(path: str, line: int, reason: object) -> RecordError:
    return RecordError(f"{path}, line {line}: {reason}")


def read_entries(path: str) -> Generator[tuple[int, Entry], None, None]:
    """Each line that is not blank, with its number."""
    if not path or "\0" in path:
        raise RecordError(f"{quoted(path)} is not a file's name")
    try:
        with open(path, "rb") as file:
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
    if line.count("[") + line.count("{") > MAX_NESTING and _depth(line) > MAX_NESTING:
        raise RecordError(f"a line may nest {MAX_NESTING} levels deep at most")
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


def _depth(line: str) -> int:
    steps = (1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", line))
    return max(accumulate(steps), default=0)


def write_entries(path: str, entries: Iterable[Entry]) -> None:
    if not path or "\0" in path:
        raise BigTwoError(f"{quoted(path)} is not a file's name")
    exists = os.path.exists(path)
    if exists and not os.path.isfile(path):
        # A pipe or a device must be written to, not replaced. A folder gets its usual error.
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            _write(file, entries)
        return
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".bigtwo-{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as file:
            if exists:
                shutil.copymode(target, draft)
            _write(file, entries)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.remove(draft)
        if isinstance(error, OSError) and error.filename == draft:
            raise OSError(error.errno, error.strerror, path) from None
        raise


def _write(file: TextIO, entries: Iterable[Entry]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for entry in entries:
        file.write(_NOT_ASCII.sub(_escaped_unless_visible, encode(entry)) + "\n")


def _escaped_unless_visible(found: re.Match[str]) -> str:
    character = found[0]
    is_visible = character.isprintable() and character != _UNDECODABLE
    return character if is_visible else json.dumps(character)[1:-1]
