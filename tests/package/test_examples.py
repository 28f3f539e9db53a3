import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def payoffs(pattern, script, *flags):
    """What an example reports against random and against greedy."""
    command = [sys.executable, EXAMPLES / script, *flags]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [float(payoff) for payoff in re.findall(pattern, output)]


def test_the_monte_carlo_bot_beats_both_baselines():
    flags = "--deals", "25", "--samples", "3"
    random, greedy = payoffs(r"monte_carlo +(\S+)", "monte_carlo.py", *flags)
    # A seat that plays as the others do makes 0, give or take 2 over these 100 hands.
    assert random > 6
    assert greedy > 2


def test_the_move_scorer_learns_to_beat_both_baselines():
    def after(steps):
        return payoffs(r": (\S+)", "move_scorer.py", "--steps", steps, "--hands", "500")

    (_, untrained), (random, greedy) = after("0"), after("100")
    assert min(random, greedy) > max(untrained + 3, 0)


def test_maskable_ppo_learns_from_the_gymnasium_adapter():
    pytest.importorskip("sb3_contrib")
    random, _ = payoffs(r"ppo +(\S+)", "maskable_ppo.py", "--steps", "2048", "--deals", "25")
    assert random > 2


def test_splitting_the_hand_is_worth_more_than_nothing():
    split, *others = payoffs(r"a hand \((\S+) to", "tips.py", "40")
    assert split > 0
    assert len(others) == 3
