"""The one place where a file's bytes become text."""

import io
import json
from typing import Literal

PADDING = "\ufeff\0\x1a"
"""Not part of the text: a joined file's byte-order mark, NUL, and the end-of-file mark of DOS."""


def open_text(
    source: io.BufferedReader | bytes,
    encoding: str | None = None,
    *,
    errors: Literal["strict", "replace"] = "strict",
    newline: str | None = None,
) -> io.TextIOWrapper:
    """The text, as `open` would give it. With no `encoding` it must be UTF-8, UTF-16 or UTF-32."""
    file = io.BufferedReader(io.BytesIO(source)) if isinstance(source, bytes) else source
    encoding = encoding or json.detect_encoding(file.peek(4)[:4])
    return io.TextIOWrapper(file, encoding, errors, newline)
