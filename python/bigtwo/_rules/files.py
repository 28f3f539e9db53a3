"""Rules files: TOML and JSON in, as people's editors save them, and TOML out."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from bigtwo._base.decoding import PADDING, open_text
from bigtwo._base.errors import RulesError
from bigtwo._base.text import fold, fold_name, quoted
from bigtwo._rules.option_kinds import UNSET
from bigtwo._rules.options import FULL_NAMES, KINDS

FORMAT = 1
MAX_FILE_BYTES = 100_000
MAX_DOTS_IN_LINE = 250

# Word processors and East Asian keyboards put these in for plain quotes and hyphens.
_PLAIN_PUNCTUATION = str.maketrans("“”„‘’‐‑–—", '"""\'\'----', PADDING)


def read_file(path: str) -> dict[str, Any]:
    """The file's contents, with its options not yet checked."""
    # No name or value depends on case or width, so `True` and “off” have one meaning.
    text = fold(_read_text(path)).translate(_PLAIN_PUNCTUATION)
    if not text.strip():
        # An empty file is more likely a failed save than a request for the standard game.
        raise RulesError('the file is empty (for the standard game, write preset = "standard")')
    is_json = text.lstrip().startswith("{") or path.lower().endswith(".json")
    # TOML's parser takes quadratic time over a dotted key.
    if any(len(re.findall(r"\.[^.]", line)) > MAX_DOTS_IN_LINE for line in text.split("\n")):
        raise RulesError(f"a line with over {MAX_DOTS_IN_LINE} dots nests too many levels deep")
    try:
        data = json.loads(text, object_pairs_hook=unique_keys) if is_json else tomllib.loads(text)
    except RulesError:
        raise
    except RecursionError:
        raise RulesError("the file nests far too many levels deep") from None
    except ValueError as error:
        raise _syntax_error(text, "JSON" if is_json else "TOML", str(error)) from None
    if not isinstance(data, dict):
        raise RulesError(f"the file must hold an object of options, not {quoted(data)}")
    return data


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


def _read_text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise RulesError(f"cannot read the file: {error.strerror or error}") from None
    except ValueError as error:
        raise RulesError(f"cannot read the file: {error}") from None
    if len(data) > MAX_FILE_BYTES:
        raise RulesError(f"a rules file may hold {MAX_FILE_BYTES:,} bytes at most")
    # Bytes of a legacy encoding do no harm in a comment, and match no name anywhere else.
    with open_text(data, errors="replace") as text:
        return text.read()


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise RulesError(f"{quoted(key)} is given twice")
        result[key] = value
    return result


def _syntax_error(text: str, language: str, reason: str) -> RulesError:
    """The parser's error, with the line at fault and the values that its option allows."""
    lines = text.rstrip().split("\n")
    numbered = re.search(r"line (\d+)", reason)
    line = lines[min(int(numbered[1]), len(lines)) - 1 if numbered else -1].strip()
    message = f"not valid {language}: {reason[:200]}"
    if line and (numbered or "end of document" in reason):
        message += f": {line[:80]!r}"
        key = fold_name(re.split("[=:]", line)[0].strip("\"' "))
        if reason.startswith("Cannot overwrite"):
            message += f" ({key[:80]} is given twice)"
        elif option := FULL_NAMES.get(key):
            message += f" ({option} must be {KINDS[option].allowed})"
    return RulesError(message)
