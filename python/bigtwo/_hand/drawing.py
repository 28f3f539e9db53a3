"""A game and a view, drawn for notebooks."""

from bigtwo import _core
from bigtwo._base.html import backs_html, cards_html, labelled_html
from bigtwo._core import Cards, Move
from bigtwo._rules.rules import Rules


def turn_in_words(seat: int | None, table: Move | None) -> str:
    return f"seat {seat} to " + (f"beat {table}" if table else "lead")


def game_html(game: _core.Game, rules: Rules, caption: str) -> str:
    hands = [_faces(hand, rules) for hand in game.hands]
    return _position(hands, game.table, len(game.stock), rules, caption)


def view_html(view: _core.View, rules: Rules) -> str:
    hands = [_seen_hand(view, seat, rules) for seat in range(rules.players)]
    status = "the hand is over" if view.is_over else turn_in_words(view.to_move, view.table)
    caption = f"as seat {view.seat} sees it: {status}"
    return _position(hands, view.table, view.stock_size, rules, caption)


def _faces(cards: Cards | Move, rules: Rules) -> str:
    return cards_html(rules._native.sorted(cards))


def _seen_hand(view: _core.View, seat: int, rules: Rules) -> str:
    count = view.counts[seat]
    shown = view.hand if seat == view.seat else view.known[seat]
    faces = _faces(shown, rules) if shown else ""
    passed = ", passed" if seat in view.passed else ""
    return f"{faces}{backs_html(count - len(shown))} {count}{passed}"


def _position(
    hands: list[str], table: Move | None, stock_size: int, rules: Rules, caption: str
) -> str:
    rows = [(f"seat {seat}", hand) for seat, hand in enumerate(hands)]
    rows.append(("table", _faces(table or Cards(), rules)))
    if stock_size:
        rows.append(("stock", f"{stock_size} face down"))
    return labelled_html(rows, caption)
