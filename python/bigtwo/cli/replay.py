"""`bigtwo replay`."""

from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from bigtwo import BigTwoError, Match
from bigtwo._base import whole
from bigtwo._match import as_match, events_of, hand_count
from bigtwo._records import Record, read_records
from bigtwo._rules import matching_preset
from bigtwo.cli._output import make_console, plain_table
from bigtwo.cli._story import Story


def replay(
    path: Annotated[str, typer.Argument(metavar="FILE", help="A file of records.")],
    only: Annotated[
        int | None,
        typer.Option("--record", metavar="N", help="Show only this record of the file, from 1."),
    ] = None,
) -> None:
    """Show saved hands and matches move by move, with open cards."""
    if only is not None:
        whole("--record", only, 1, 2**63 - 1)
    console, number = make_console(), 0
    for number, record in enumerate(read_records(path), 1):
        if only is None and number > 1:
            console.print()
        if only in (None, number):
            _show(record, number, console)
        if only == number:
            return
    if only is not None:
        raise BigTwoError(f"there is no record {only}: the last in {path} is record {number}")


def _show(record: Record, number: int, console: Console) -> None:
    played, match = record.played, as_match(record.played, record.names)
    story = Story(match, console, is_open=True)
    kind = "match" if isinstance(played, Match) else "hand"
    preset = matching_preset(played.rules)
    rules = repr(played.rules) if preset is None else f"{preset} rules"
    seed = "" if played.seed is None else f", seed {played.seed}"
    console.print(Text(f"Record {number}: a {kind} under {rules}{seed}", "bold"))
    for hand in range(hand_count(match)):
        story.tell(events_of(match, hand))
    if match.winners and kind == "match":
        story.show_sheet(match)
        story.show_verdict(match)
    elif match.winners:
        rows = [("points", *map(str, match.points)), ("payoff", *map(str, match.totals))]
        console.print(plain_table(("", *story.labels), rows))
    if match.to_move is not None:
        console.print(f"Unfinished, with {story.labels[match.to_move]} to move.")
