"""`bigtwo bot`: any player as a program that speaks the protocol."""

import sys
from functools import partial
from typing import Annotated

import typer

import bigtwo as bt
from bigtwo._base import checked_seed
from bigtwo._core import legal_move
from bigtwo._players import (
    MAX_MESSAGE_BYTES,
    PLAYER_FORMS,
    Listener,
    load_players,
    seeded_for_seat,
)
from bigtwo.cli import _flags
from bigtwo.cli._measuring import players_running, stdout_to_stderr


def bot(
    name: Annotated[str, typer.Argument(metavar="PLAYER", help=f"{PLAYER_FORMS}.")],
    seed: _flags.Seed = 0,
    aim: _flags.Aim = "payoff",
    simulations: _flags.Simulations = None,
) -> None:
    """Be a player over standard input and output, for another program to run."""
    with players_running(keeps_stdout_clean=False):
        with stdout_to_stderr():
            (player,) = load_players([name], aim=aim, simulations=simulations)
        seed, listener = checked_seed(seed), Listener()
        lines = iter(partial(sys.stdin.buffer.readline, MAX_MESSAGE_BYTES + 1), b"")
        for number, line in enumerate(lines, 1):
            try:
                view = listener.hear(line) if line.strip() else None
            except bt.BigTwoError as error:
                raise bt.BigTwoError(f"line {number}: {error}") from None
            if view is not None:
                # Seeded by the position, so that no answer depends on what was asked before it.
                seeded = seeded_for_seat(player, seed ^ int(view.hand), len(view.history))
                with stdout_to_stderr():
                    move = seeded(view)
                print(legal_move(view, move), flush=True)
