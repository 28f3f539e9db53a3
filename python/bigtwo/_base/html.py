"""Drawings for notebooks.

Styles are inline, since some viewers drop style sheets. Cards bring their own colours and all else
takes the page's, so that it reads on a light theme and on a dark one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from bigtwo._base.text import card_face, printable

if TYPE_CHECKING:
    from bigtwo._core import Cards, Move
    from bigtwo._hand.game import Game
    from bigtwo._hand.view import View
    from bigtwo._rules.rules import Rules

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


def game_html(game: Game) -> str:
    rows = [
        (f"seat {seat}", _sorted_html(hand, game.rules)) for seat, hand in enumerate(game.hands)
    ]
    return _position(rows, game.table, len(game.stock), game.rules, game._status())


def view_html(view: View) -> str:
    rows = [(f"seat {seat}", _seat_html(view, seat)) for seat in range(view.rules.players)]
    if view.is_over:
        status = "the hand is over"
    elif view.to_move is None:
        status = "waiting"
    else:
        status = f"seat {view.to_move} to " + (f"beat {view.table}" if view.table else "lead")
    caption = f"as seat {view.seat} sees it: {status}"
    return _position(rows, view.table, view.stock_size, view.rules, caption)


def table_html(
    headers: Sequence[object], rows: Iterable[Sequence[object]], caption: str = ""
) -> str:
    """A table in which every cell is text. The columns after the first are aligned as numbers."""
    lines = [_row("th", map(_text, headers), "right")]
    lines += [_row("td", map(_text, row), "right") for row in rows]
    return _table(lines, caption)


def _face(name: str) -> str:
    is_joker = name[0] == "X"
    shown, ink = (name, _INKS["X"]) if is_joker else (card_face(name) + _NO_EMOJI, _INKS[name[1]])
    return f'<span title="{name}" style="{_CARD};background:#fff;color:{ink}">{shown}</span>'


def _sorted_html(cards: Cards | Move, rules: Rules) -> str:
    return cards_html(rules._native.sorted(cards))


def _seat_html(view: View, seat: int) -> str:
    count = view.counts[seat]
    shown = view.hand if seat == view.seat else view.known[seat]
    faces = _sorted_html(shown, view.rules) if len(shown) else ""
    backs = f'<span style="{_BACK}"></span>' * (count - len(shown))
    return f"{faces}{backs} {count}" + (", passed" if seat in view.passed else "")


def _position(
    seats: list[tuple[str, str]], table: Move | None, stock_size: int, rules: Rules, caption: str
) -> str:
    rows = [*seats, ("table", _sorted_html(table, rules) if table else cards_html(()))]
    if stock_size:
        rows.append(("stock", f"{stock_size} face down"))
    return _table([_row("td", row, "left") for row in rows], caption)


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
