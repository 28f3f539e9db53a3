"""Hints and reviews in words, for `play` and `review`."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from bigtwo import Advice, Decision, Move, Review, Rules, View, partition
from bigtwo._players import chance_text, loss_text, payoff_text
from bigtwo._study import FAULTS, HAND_HEADERS, hand_cells
from bigtwo.cli._output import card_text, plain_table, with_cards_drawn

_STYLES = {
    "best": "green",
    "good": "",
    "unclear": "dim",
    "inaccuracy": "cyan",
    "mistake": "yellow",
    "blunder": "bold red",
}


def show_hint(console: Console, view: View, best: Advice) -> None:
    rules = view.rules
    payoff = payoff_text(best.payoff, best.payoff_error)
    wins = chance_text(best.win_chance, best.win_error)
    move = card_text(best.move, rules, console)
    console.print(Text.assemble("Hint: ", move, f", for a payoff of {payoff}. It wins {wins}."))
    for reason in best.reasons:
        console.print(with_cards_drawn(f"  - {reason}", console))
    if best.split:
        before = partition(view.hand, rules) or ()
        console.print(Text("  Your plays now: ") + _split(console, before, rules))
    if best.split and best.move:
        console.print(Text("  After the move: ") + _split(console, best.split, rules))


def show_review(console: Console, found: Review, first_hand: int, rules: Rules) -> None:
    """`first_hand` is the number of its first hand, from 1."""
    rows: list[list[tuple[str | Text, ...]]] = [[] for _ in found.hands]
    for decision in found.decisions:
        rows[decision.hand].append(_row(console, decision, rules))
    for number, hand in enumerate(found.hands):
        rating = f": your cards were {hand.rating}" if hand.rating else ""
        console.print(Text(f"Hand {first_hand + number}{rating}", "bold"))
        headers = ("turn", "grade", "played", "best", "by", "why")
        table = plain_table(headers, rows[number], text_columns=len(headers))
        for column in table.columns[:-1]:
            column.no_wrap = True
        console.print(table if rows[number] else "No decision.")
        console.print()
    if len(found.hands) > 1:
        console.print(plain_table(HAND_HEADERS, hand_cells(found)))
    console.print(found.summary)


def _row(console: Console, decision: Decision, rules: Rules) -> tuple[str | Text, ...]:
    grade = Text(decision.grade, _STYLES[decision.grade])
    start = str(decision.turn), grade, card_text(decision.played, rules, console)
    if not decision.loss:
        return *start, "", "", ""
    why = "; ".join(decision.gains) if decision.grade in FAULTS else ""
    loss = loss_text(decision.loss, decision.error)
    return *start, card_text(decision.best, rules, console), loss, with_cards_drawn(why, console)


def _split(console: Console, plays: Iterable[Move], rules: Rules) -> Text:
    return Text(" / ").join(card_text(play, rules, console) for play in plays)
