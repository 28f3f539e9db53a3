import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def payoffs(pattern, script, *flags):
    """What an example reports against random and against greedy."""
    command = [sys.executable, EXAMPLES / script, *flags]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [float(payoff) for payoff in re.findall(pattern, output)]


def test_the_monte_carlo_bot_beats_both_baselines():
    flags = "--deals", "4", "--samples", "5"
    random, greedy = payoffs(r"monte_carlo +(\S+)", "monte_carlo.py", *flags)
    assert min(random, greedy) > 0


def test_the_move_scorer_learns_to_beat_both_baselines():
    def after(steps):
        return payoffs(r": (\S+)", "move_scorer.py", "--steps", steps, "--hands", "500")

    (_, untrained), (random, greedy) = after("0"), after("100")
    assert min(random, greedy) > max(untrained + 3, 0)
