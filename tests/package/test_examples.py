import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from outside_players import zeros

import bigtwo as bt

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


def test_the_tree_search_beats_greedy():
    flags = "--deals", "8", "--iterations", "25", "--against", "greedy"
    [payoff] = payoffs(r"ismcts +(\S+)", "ismcts.py", *flags)
    assert payoff > 4


@pytest.mark.parametrize("guide", [bt.bot("heuristic"), bt.Network(zeros)])
def test_the_tree_search_improves_on_its_guide_where_no_card_is_hidden(guide):
    ismcts = runpy.run_path(EXAMPLES / "ismcts.py")["ismcts"]
    rules, views, gains = bt.Rules(players=2, hand_size=26), [], []
    for seed in range(60):
        dealt = bt.Game(rules.replace(hand_size=7), seed)
        views.append(bt.View.from_position(rules, dealt.hands[0], [7, 7], gone=dealt.stock))
    for view, action in zip(views, ismcts(views, guide, 100, 0), strict=True):
        moves = [view.as_step().moves[action], guide(view)]
        searched, guided = bt.rollout(view, 1, guide, moves=moves)[:, 0, 0]
        gains.append(searched - guided)
    assert sum(gains) > 5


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


def test_cfr_plus_nearly_solves_the_tiny_game():
    [gain] = payoffs(r"exploitability (\S+)", "cfr_plus.py", "--iterations", "30")
    assert gain < 0.02


def test_a_network_of_ones_own_learns_and_its_search_beats_it():
    flags = (
        "--imitation-steps",
        "300",
        "--search-steps",
        "1",
        "--simulations",
        "30",
        "--deals",
        "25",
    )
    [gain] = payoffs(r"difference +(\S+)", "own_network.py", *flags)
    assert gain > 0
