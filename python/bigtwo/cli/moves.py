"""`bigtwo moves`: the plays in a hand, and the fewest that empty it."""

from typing import Annotated

import typer
from rich.text import Text

import bigtwo as bt
from bigtwo._base import counted
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules
from bigtwo.cli._output import card_text, make_console, print_json


def moves(
    hand: Annotated[list[str], typer.Argument(metavar="CARDS", help="The hand.")],
    table: Annotated[
        str | None, typer.Option(metavar="CARDS", help="List only the plays that beat this.")
    ] = None,
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
    as_json: _flags.Json = False,
) -> None:
    """List the plays in a hand, and its split into the fewest plays."""
    chosen, cards = chosen_rules(rules, settings), bt.Cards(" ".join(hand))
    if not cards:
        raise bt.BigTwoError("the hand has no cards")
    plays, split = chosen.moves(cards, table), bt.partition(cards, chosen)
    to_beat = None if table is None else chosen.classify(table)
    if as_json:
        print_json(
            {
                "hand": str(cards),
                "table": to_beat and str(to_beat),
                "moves": list(map(_data, plays)),
                "partition": split and list(map(_data, split)),
            }
        )
        return

    console = make_console()

    def show(heading: Text, listed: list[bt.Move]) -> None:
        # Not a table: laying one out takes seconds for the largest hands.
        width = max((len(move.kind) for move in listed), default=0)
        console.print(heading)
        for move in listed:
            kind = move.kind.replace("_", " ").ljust(width)
            console.print(Text(f"  {kind}  ") + card_text(move, chosen, console), soft_wrap=True)

    if to_beat:
        heading = Text(f"{counted(len(plays), 'play')} to beat ")
        show(heading + card_text(to_beat, chosen, console), plays)
    else:
        show(Text(f"{counted(len(plays), 'play')} in ") + card_text(cards, chosen, console), plays)
    print()
    if split is None:
        print("No plays empty this hand.")
    else:
        show(Text(f"Fewest plays that empty the hand: {len(split)}"), split)


def _data(move: bt.Move) -> dict[str, str]:
    return {"move": str(move), "kind": move.kind}
