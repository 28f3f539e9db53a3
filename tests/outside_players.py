"""Small outside players: programs, and their twins as functions."""

import sys
import time
from contextlib import suppress

import numpy as np

LAST_MOVE = "print(json.loads(line)['legal_moves'][-1])"


def program(on_move=LAST_MOVE, first="pass"):
    """A command that runs `first`, then `on_move` for each move, with its message in `line`."""
    script = f"""
import json, os, sys, time
{first}
for line in sys.stdin:
    if 'legal_moves' in line:
        {on_move}
"""
    # Not the launcher of a virtual environment on Windows, which keeps the pipes open too.
    return [sys._base_executable, "-I", "-S", "-u", "-c", script]


def last_move(view):
    """What `program()` does."""
    return view.legal_moves()[-1]


def highest_mask(view):
    return max(view.legal_moves(), key=int)


def highest_masks(step):
    """The same at many tables."""
    return [moves.argmax() for moves in np.split(step.moves, step.offsets[1:-1])]


def have_ended(pid_folder):
    """Whether the processes that name its files are gone, or wait only for init to reap them."""
    import psutil

    def is_running(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE

    pids = [int(file.name) for file in pid_folder.iterdir()]
    assert pids
    for _ in range(100):
        if not any(map(is_running, pids)):
            return True
        time.sleep(0.05)
    return False


def mask_logits(step):
    """The same as a network. Masks are too wide for floats, so it gives their order."""
    order = np.unique(step.moves, return_inverse=True)[1]
    return order.astype(np.float32)


def zeros(step):
    return np.zeros(len(step.moves), np.float32)
