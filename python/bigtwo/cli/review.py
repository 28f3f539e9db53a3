"""`bigtwo review`: which moves of a saved hand or match cost what."""

from itertools import islice
from typing import Annotated

import typer

import bigtwo as bt
from bigtwo._base import whole
from bigtwo._match import as_match, hand_count, has_own_scorer, line_up_of
from bigtwo._players import DEFAULT_ADVISER, load_adviser
from bigtwo._records import read_records
from bigtwo.cli import _flags
from bigtwo.cli._coaching import show_review
from bigtwo.cli._output import attributes, make_console, print_json, progress_bar


def review(
    path: Annotated[str, typer.Argument(metavar="FILE", help="A file of records.")],
    seat: Annotated[
        int | None,
        typer.Option("--seat", metavar="SEAT", help="By default the first person's, or 0."),
    ] = None,
    record: Annotated[int, typer.Option(metavar="N", help="Which record of the file, from 1.")] = 1,
    hand: Annotated[
        int | None, typer.Option(metavar="N", help="Only this hand of a match, from 1.")
    ] = None,
    bot: _flags.Adviser = DEFAULT_ADVISER,
    simulations: Annotated[
        int | None, typer.Option(metavar="N", help="The search's budget a hand.")
    ] = None,
    seed: _flags.Seed = 0,
    as_json: _flags.Json = False,
) -> None:
    """Grade each decision of one seat, and show what was better."""
    found = next(islice(read_records(path), whole("--record", record, 1, 2**31) - 1, None), None)
    if found is None:
        raise bt.BigTwoError(f"there is no record {record} in {path}")
    match = as_match(found.played)
    if has_own_scorer(match):
        raise bt.BigTwoError(f"{path} is scored by a Python function, so only Python can review it")
    if seat is None:
        line_up = line_up_of(match) or ()
        seat = line_up.index(None) if None in line_up else 0
    first = 1 if hand is None else whole("--hand", hand, 1, len(match.games))
    played = match if hand is None else match.games[hand - 1]
    with progress_bar("Reviewing", hand_count(match) if hand is None else 1) as advance:
        result = bt.review(
            played,
            seat,
            seed=seed,
            simulations=simulations,
            bot=load_adviser(bot),
            progress=advance,
        )
    if as_json:
        _print_as_json(result, first)
    else:
        show_review(make_console(), result, first, match.rules)


def _print_as_json(result: bt.Review, first_hand: int) -> None:
    names = "turn played best loss error grade gains alternatives"
    decisions = [
        {"hand": first_hand + each.hand} | attributes(each, names) for each in result.decisions
    ]
    hands = [hand._asdict() for hand in result.hands]
    print_json(
        attributes(result, "seat loss loss_per_decision grades")
        | {"hands": hands, "decisions": decisions}
    )
