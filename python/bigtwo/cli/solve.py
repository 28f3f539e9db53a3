"""`bigtwo solve`: what a seat can force, with every hand open."""

from collections.abc import Iterable
from typing import Annotated

import typer

import bigtwo as bt
from bigtwo._base import counted
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules
from bigtwo.cli._output import attributes, card_text, make_console, plain_table, print_json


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
    objective: Annotated[
        str, typer.Option(metavar="NAME", help="win, or payoff for each move's exact payoff.")
    ] = "win",
    nodes: Annotated[
        int | None, typer.Option(metavar="N", help="Give up after this many positions.")
    ] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="Give up after this long.")] = 60,
    memory_mb: Annotated[int, typer.Option(metavar="N", help="The most memory to use.")] = 256,
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
    as_json: _flags.Json = False,
) -> None:
    """Find whether a seat can force a win, or what payoff, with all hands open."""
    if not 2 <= len(hands) <= 4:
        raise bt.BigTwoError(f"give 2 to 4 hands, each in quotes, not {len(hands)}")
    chosen = chosen_rules(rules, [f"players={len(hands)}", *(settings or ())])
    game = bt.Game(chosen, hands=hands, stock=stock, leader=leader)
    for move in moves or ():
        game.play(move)
    seat = game.to_move if seat is None else seat
    if game.is_over:
        raise bt.BigTwoError("the hand is over already, so there is nothing to solve")
    solution = bt.solve(
        game, seat, objective=objective, nodes=nodes, seconds=seconds, memory_mb=memory_mb
    )
    line = _with_seats(game, solution.line)
    if as_json:
        report = {"seat": seat, "to_move": game.to_move} | attributes(solution, "wins move")
        report["line"] = [{"seat": mover, "move": move} for mover, move in line]
        report["nodes"] = solution.nodes
        if solution.values is not None:
            by_move = [{"move": move, "value": value} for move, value in solution.values.items()]
            report |= {"value": solution.value, "values": by_move}
        print_json(report)
        return
    searched = counted(solution.nodes, "position")
    if solution.wins is None:
        print(f"Unknown for seat {seat}: the budget ran out after {searched}.")
        return
    verdict = "can" if solution.wins else "cannot"
    print(f"Seat {seat} {verdict} force going out first ({searched} searched).")
    console = make_console()
    if solution.values is not None:
        print(f"The payoff that it can force is {_shown(solution.value)}.\n")
        values = solution.values.items()
        rows = [(card_text(move, chosen, console), _shown(value)) for move, value in values]
        console.print(plain_table((f"move of seat {game.to_move}", "payoff"), rows))
    if line:
        print()
        turns = [(str(mover), card_text(move, chosen, console)) for mover, move in line]
        console.print(plain_table(("seat", "move"), turns, text_columns=2))


def _shown(payoff: int | None) -> str:
    return "unknown" if payoff is None else f"{payoff:+}"


def _with_seats(game: bt.Game, line: Iterable[bt.Move]) -> list[tuple[int, bt.Move]]:
    replay = game.copy()
    for move in line:
        replay.play(move)
    return [(turn.seat, turn.move) for turn in replay.history[len(game.history) :]]
