"""Rules files: TOML and JSON in, as people's editors save them, and TOML out."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from bigtwo._base.errors import RulesError
from bigtwo._base.text import fold, fold_name, quoted
from bigtwo._rules.option_kinds import UNSET
from bigtwo._rules.options import FULL_NAMES, KINDS

FORMAT = 1
MAX_FILE_BYTES = 100_000
MAX_NESTING = 16

# Word processors and East Asian keyboards put these in for plain quotes and hyphens.
_PLAIN_PUNCTUATION = str.maketrans("“”„‘’‐‑–—", '"""\'\'----')
# An unclosed string runs to the end of its line, so that the search stays linear.
_STRINGS_AND_COMMENTS = re.compile(
    r"""\"\"\"(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|'''.*?(?:'{3,5}|\Z)"""
    r"""|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|\#[^\n]*""",
    re.DOTALL,
)


def read_file(path: str) -> dict[str, Any]:
    """The file's contents, with its options not yet checked."""
    text = _decoded(_read_bytes(path))
    if not text.strip():
        # More likely a save that failed than a wish for the standard game.
        raise RulesError('the file is empty (for the standard game, write preset = "standard")')
    is_json = text.lstrip().startswith("{") or path.lower().endswith(".json")
    try:
        return _parsed(text, is_json)
    except RulesError:
        # No name or value depends on case or width, so `True` and “off” have one meaning.
        return _parsed(fold(text).translate(_PLAIN_PUNCTUATION), is_json)


def check_format(version: object) -> None:
    if type(version) is not int or version < 1:
        raise RulesError(f"format must be the whole number {FORMAT}, not {quoted(version)}")
    if version > FORMAT:
        raise RulesError(
            f"these rules are in format {quoted(version)}, from a newer release of bigtwo;"
            f" this one reads format {FORMAT}"
        )


def as_toml(options: Mapping[str, Any]) -> str:
    lines = [f"format = {FORMAT}", ""]
    for name, value in options.items():
        if isinstance(value, dict):
            lines += ["", f"[{name}]", *(_toml_line(*entry) for entry in value.items())]
        else:
            lines.append(_toml_line(name, value))
    return "\n".join(lines) + "\n"


def _toml_line(name: str, value: object) -> str:
    # JSON and TOML write booleans, whole numbers, ASCII strings and lists alike.
    return f"{name} = {json.dumps(UNSET if value is None else value)}"


def _read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise RulesError(f"cannot read the file: {error.strerror or error}") from None
    except ValueError as error:
        raise RulesError(f"cannot read the file: {error}") from None
    if len(data) > MAX_FILE_BYTES:
        raise RulesError(f"a rules file may hold {MAX_FILE_BYTES:,} bytes at most")
    return data


def _decoded(data: bytes) -> str:
    # Bytes of a legacy encoding do no harm in a comment, and match no name anywhere else.
    text = data.decode(json.detect_encoding(data), errors="replace")
    text = text.lstrip("\ufeff").rstrip("\0\x1a")  # A second byte-order mark; DOS's end of file.
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _parsed(text: str, is_json: bool) -> dict[str, Any]:
    _check_nesting(text)
    try:
        data = json.loads(text, object_pairs_hook=unique_keys) if is_json else tomllib.loads(text)
    except RulesError:
        raise
    except (ValueError, RecursionError) as error:
        raise _syntax_error(text, "JSON" if is_json else "TOML", str(error)) from None
    if not isinstance(data, dict):
        raise RulesError(f"the file must hold an object of options, not {quoted(data)}")
    return data


def _check_nesting(text: str) -> None:
    """Both parsers recurse on brackets, and TOML's takes quadratic time over a dotted key."""
    depth = dots = 0
    for mark in re.findall(r"[][{}.=,\n]", _STRINGS_AND_COMMENTS.sub("", text)):
        depth = max(0, depth + (mark in "[{") - (mark in "]}"))
        dots = dots + 1 if mark == "." else 0
        if max(depth, dots) > MAX_NESTING:
            raise RulesError(f"a rules file may nest {MAX_NESTING} levels deep at most")


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise RulesError(f"{quoted(key)} is given twice")
        result[key] = value
    return result


def _syntax_error(text: str, language: str, reason: str) -> RulesError:
    """The parser's complaint, with the line that it is about and what that option takes."""
    lines = text.rstrip().split("\n")
    numbered = re.search(r"line (\d+)", reason)
    line = lines[min(int(numbered[1]), len(lines)) - 1 if numbered else -1].strip()
    message = f"not valid {language}: {reason[:200]}"
    if line and (numbered or "end of document" in reason):
        message += f": {line[:80]!r}"
        option = FULL_NAMES.get(fold_name(re.split("[=:]", line)[0].strip("\"' ")))
        if option:
            message += f" ({option} must be {KINDS[option].allowed})"
    return RulesError(message)
