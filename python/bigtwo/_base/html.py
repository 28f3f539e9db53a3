"""Drawings for notebooks.

Styles are inline, since some viewers drop style sheets. Cards have fixed colours. Everything else
inherits the page's colours, so it is legible on light and dark themes.
"""

from collections.abc import Iterable, Sequence
from html import escape

from bigtwo._base.text import card_face, printable
from bigtwo._core import Move

_CARD = (
    "display:inline-block;box-sizing:border-box;width:2.4em;margin:1px;border:1px solid #888;"
    "border-radius:4px;font:bold 14px/2.2 sans-serif;text-align:center;white-space:nowrap"
)
_BACK = (
    "display:inline-block;box-sizing:border-box;width:10px;height:32px;margin:1px 0;"
    "border:1px solid #dde;border-radius:3px;background:#46a;vertical-align:middle"
)
_CELL = "padding:3px 10px;border-bottom:1px solid rgba(128,128,128,.35)"
_INKS = {"D": "#c00", "H": "#c00", "C": "#111", "S": "#111", "X": "#72a"}
_NO_EMOJI = "\ufe0e"


def cards_html(cards: Iterable[str]) -> str:
    """The cards' faces in the order given, or a dash for none."""
    return "".join(map(_face, cards)) or "&ndash;"


def backs_html(count: int) -> str:
    return f'<span style="{_BACK}"></span>' * count


def labelled_html(rows: Iterable[tuple[str, str]], caption: str) -> str:
    """A table of drawings, each after its label. Labels and caption are text."""
    return _table([_row("td", (_text(label), drawn), "left") for label, drawn in rows], caption)


def table_html(
    headers: Sequence[object],
    rows: Iterable[Sequence[object]],
    caption: str = "",
    align: str = "right",
) -> str:
    """A table of text, with moves drawn as their cards. `align` is for all but the first column."""
    lines = [_row("td", map(_text_or_cards, row), align) for row in rows]
    return _table([_row("th", map(_text, headers), align), *lines], caption)


def _text_or_cards(cell: object) -> str:
    return cards_html(cell) if isinstance(cell, Move) and cell else _text(cell)


def _face(name: str) -> str:
    is_joker = name[0] == "X"
    shown, ink = (name, _INKS["X"]) if is_joker else (card_face(name) + _NO_EMOJI, _INKS[name[1]])
    return f'<span title="{name}" style="{_CARD};background:#fff;color:{ink}">{shown}</span>'


def _text(value: object) -> str:
    return escape(printable(str(value)))


def _row(tag: str, cells: Iterable[str], alignment: str) -> str:
    drawn = (
        f'<{tag} style="{_CELL};text-align:{alignment if column else "left"}">{cell}</{tag}>'
        for column, cell in enumerate(cells)
    )
    return f"<tr>{''.join(drawn)}</tr>"


def _table(rows: list[str], caption: str) -> str:
    below = f'<div style="padding:3px 10px">{_text(caption)}</div>' if caption else ""
    # The classes stop Jupyter from typesetting a name with dollar signs as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f'<table style="border-collapse:collapse;color:inherit">{"".join(rows)}</table>'
        f"{below}</div>"
    )
