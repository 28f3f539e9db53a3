"""Small outside players: programs in the shell, and their twins in Python."""

import os
import time

import numpy as np

LAST_MOVE = """set -f; IFS='"'; set -- $line; shift $(($# - 2)); echo $1"""


def shell_bot(on_move=LAST_MOVE, first=":"):
    """A command that runs `first`, then `on_move` for each move, with its message in `$line`."""
    loop = f"""while read -r line; do case $line in *legal_moves*) {on_move};; esac; done"""
    return ["sh", "-c", f"{first}; {loop}"]


SHELL_BOT = shell_bot()


def last_move(view):
    """What `SHELL_BOT` does."""
    return view.legal_moves()[-1]


def highest_mask(view):
    return max(view.legal_moves(), key=int)


def highest_masks(step):
    """The same at many tables."""
    return [moves.argmax() for moves in np.split(step.moves, step.offsets[1:-1])]


def have_ended(pid_file):
    """Whether the processes listed there are gone. One that init has yet to reap counts as gone."""
    pids = pid_file.read_text().split()
    assert pids
    for _ in range(100):
        states = os.popen(f"ps -o stat= -p {','.join(pids)}").read().split()
        if all(state.startswith("Z") for state in states):
            return True
        time.sleep(0.05)
    return False


def mask_logits(step):
    """The same as a network. Masks are too wide for floats, so it gives their order."""
    order = np.unique(step.moves, return_inverse=True)[1]
    return order.astype(np.float32)


def zeros(step):
    return np.zeros(len(step.moves), np.float32)
