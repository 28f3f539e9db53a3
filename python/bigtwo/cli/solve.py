"""`bigtwo solve`: whether a seat can force going out first, with every hand open."""

from collections.abc import Iterable
from typing import Annotated

import typer

import bigtwo as bt
from bigtwo._base.text import counted
from bigtwo.cli._rules_arguments import chosen_rules
from bigtwo.cli._shared import (
    JsonOption,
    RulesOption,
    SetOption,
    card_text,
    make_console,
    plain_table,
    print_json,
)


def solve(
    hands: Annotated[
        list[str], typer.Argument(metavar="HAND", help="A hand in quotes for each seat, from 0.")
    ],
    leader: Annotated[
        int | None,
        typer.Option(metavar="SEAT", help="Who leads. By default the lowest card opens."),
    ] = None,
    moves: Annotated[
        list[str] | None,
        typer.Option("--move", metavar="CARDS", help="A move to make first. May be repeated."),
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option("--seat", metavar="SEAT", help="Solve for it. By default, the seat to move."),
    ] = None,
    stock: Annotated[str, typer.Option(metavar="CARDS", help="The stock, top first.")] = "",
    nodes: Annotated[
        int | None, typer.Option(metavar="N", help="Give up after this many positions.")
    ] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="Give up after this long.")] = 60,
    memory_mb: Annotated[int, typer.Option(metavar="N", help="The most memory to use.")] = 256,
    rules: RulesOption = "standard",
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find whether a seat can force a win, with all hands open."""
    if not 2 <= len(hands) <= 4:
        raise bt.BigTwoError(f"give 2 to 4 hands, each in quotes, not {len(hands)}")
    chosen = chosen_rules(rules, [f"players={len(hands)}", *(settings or ())])
    game = bt.Game(chosen, hands=hands, stock=stock, leader=leader)
    for move in moves or ():
        game.play(move)
    seat = game.to_move if seat is None else seat
    if game.is_over:
        raise bt.BigTwoError("the hand is over already, so there is nothing to solve")
    solution = bt.solve(game, seat, nodes=nodes, seconds=seconds, memory_mb=memory_mb)
    line = _with_seats(game, solution.line)
    if as_json:
        print_json(
            {
                "seat": seat,
                "to_move": game.to_move,
                "wins": solution.wins,
                "move": None if solution.move is None else str(solution.move),
                "line": [{"seat": mover, "move": str(move)} for mover, move in line],
                "nodes": solution.nodes,
            }
        )
        return
    searched = counted(solution.nodes, "position")
    if solution.wins is None:
        print(f"Unknown for seat {seat}: the budget ran out after {searched}.")
        return
    verdict = "can" if solution.wins else "cannot"
    print(f"Seat {seat} {verdict} force going out first ({searched} searched).")
    if line:
        console = make_console()
        print()
        rows = [(str(mover), card_text(move, chosen, console)) for mover, move in line]
        console.print(plain_table(("seat", "move"), rows, text_columns=2))


def _with_seats(game: bt.Game, line: Iterable[bt.Move]) -> list[tuple[int, bt.Move]]:
    replay = game.copy()
    for move in line:
        replay.play(move)
    return [(turn.seat, turn.move) for turn in replay.history[len(game.history) :]]
