"""Normalising what people type, and quoting it in errors."""

import difflib
import reprlib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

SUIT_SYMBOLS = {"D": "♦♢◆◇◊🔶🔷💎", "C": "♣♧☘🍀", "H": "♥♡❤", "S": "♠♤"}

_KEYCAP = "\u20e3"
_HIRAGANA_TO_KATAKANA = 0x60


@lru_cache(maxsize=4096)
def fold_character(character: str) -> str:
    """Drop a character's case, width and kana script. An invisible one gives no text.

    A character that is not a digit never becomes one. Otherwise 10² would be read as 102.
    """
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    if is_variation_selector or character == _KEYCAP or unicodedata.category(character) == "Cf":
        return ""
    if "ぁ" <= character <= "ゖ":
        character = chr(ord(character) + _HIRAGANA_TO_KATAKANA)
    plain = unicodedata.normalize("NFKD", character).casefold()
    return character if any(map(str.isdecimal, plain)) and not character.isdecimal() else plain


def fold(text: str) -> str:
    # A character at a time: normalising a long run of accents together takes quadratic time.
    return text.lower() if text.isascii() else "".join(map(fold_character, text))


def fold_name(text: str) -> str:
    """The name as the library spells it: " Top-Card" gives "top_card"."""
    return "_".join(fold(text).replace("-", " ").split())


def quoted(value: object) -> str:
    """A short repr of any value, however long or deep."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"


def listed(items: Iterable[object], last_joiner: str = "or") -> str:
    """The items as in a sentence: "a, b or c"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {last_joiner} {last}" if others else last


def nearest(name: object, known: Iterable[str]) -> str | None:
    """The known name that `name` may be a misspelling of."""
    if not isinstance(name, str):
        return None
    by_spelling = {fold_name(each): each for each in known}
    matches = difflib.get_close_matches(fold_name(name[:100]), by_spelling, n=1)
    return by_spelling[matches[0]] if matches else None


def suggestion(name: object, known: Iterable[str]) -> str:
    """The end of an error message that offers the nearest known name, if one is near."""
    match = nearest(name, known)
    return f" (did you mean {match!r}?)" if match else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """A user's text with its control characters escaped, so that no terminal acts on them."""
    return "".join(each if _is_harmless(each) else ascii(each)[1:-1] for each in text)


def _is_harmless(character: str) -> bool:
    # `isprintable` rejects the wide space of Japanese names, and the joiners of emoji and Persian.
    is_part_of_names = unicodedata.category(character) == "Zs" or character in "\u200c\u200d"
    return character.isprintable() or is_part_of_names


def text_table(rows: Sequence[Sequence[str]]) -> str:
    """The rows lined up for a terminal. The columns after the first are aligned as numbers."""
    from rich.cells import cell_len  # Here, so that `import bigtwo` does not load rich.

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        numbers = map(str.__add__, gaps[1:], row[1:])
        lines.append("  ".join([row[0] + gaps[0], *numbers]))
    return "\n".join(lines)


def card_face(name: str) -> str:
    """A card as it is printed on a deck: "TH" gives "10♥". A joker keeps its name."""
    rank, suit = name[0], name[1]
    return name if rank == "X" else rank.replace("T", "10") + SUIT_SYMBOLS[suit][0]
