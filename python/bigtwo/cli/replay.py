"""`bigtwo replay`."""

from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from bigtwo._base.checks import whole
from bigtwo._base.errors import BigTwoError
from bigtwo._hand.game import Game
from bigtwo._match.match import Match
from bigtwo._records.format import Record
from bigtwo._records.reader import read_records
from bigtwo._rules.rules import matching_preset
from bigtwo.cli._shared import make_console, plain_table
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
    played, story = record.played, Story(record, console)
    kind = "match" if isinstance(played, Match) else "hand"
    preset = matching_preset(played.rules)
    rules = repr(played.rules) if preset is None else f"{preset} rules"
    seed = "" if played.seed is None else f", seed {played.seed}"
    console.print(Text(f"Record {number}: a {kind} under {rules}{seed}", "bold"))
    if isinstance(played, Match):
        _show_match(played, story)
    else:
        _show_game(played, story)
    if played.to_move is not None:
        console.print(f"Unfinished, with {story.labels[played.to_move]} to move.")


def _show_match(match: Match, story: Story) -> None:
    for number in range(len(match._hands)):
        story.console.print(Text("\n").join(story.hand_of_match(match, number)))
    if match.sheet:
        story.show_sheet(match)
    for line in story.verdict(match):
        story.console.print(line)


def _show_game(game: Game, story: Story) -> None:
    story.console.print(Text("\n").join(story.game(game)))
    if game.is_over:
        score = game.score()
        rows = [("points", *map(str, score.points)), ("payoff", *map(str, score.payoffs))]
        story.console.print(plain_table(("", *story.labels), rows))
