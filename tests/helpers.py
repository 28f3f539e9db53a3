import json
from pathlib import Path

import pytest

import bigtwo as bt

DATA = Path(__file__).parent / "data"

# For a process under a cap on memory. OpenBLAS and free-threaded Python each reserve much of it.
FEW_RESERVES = {"OPENBLAS_NUM_THREADS": "1", "MIMALLOC_ARENA_RESERVE": "0"}


def cases(name):
    """Each line of a file of right answers, named by its number."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [pytest.param(json.loads(line), id=str(number)) for number, line in enumerate(lines, 1)]


def played(hands, moves="", *, leader=0, stock=(), **options):
    """A game after some moves, with "+" between the cards of one."""
    game = bt.Game(bt.Rules(players=len(hands), **options), hands=hands, leader=leader, stock=stock)
    for move in moves.split():
        game.play(move.replace("+", " "))
    return game


def legal(game):
    return [str(move) for move in game.legal_moves()]


def play_randomly(game, rng, turns=10_000):
    for _ in range(turns):
        if game.is_over:
            break
        game.play(rng.choice(game.legal_moves()))
    return game
