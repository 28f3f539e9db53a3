import json
import pickle

import numpy as np
import pytest
from command_line import mistake, run

import bigtwo as bt


def test_both_players_take_every_seat_against_the_same_field():
    field = ["greedy", "random", "heuristic"]
    result = bt.compare("heuristic", "greedy", field, deals=31, seed=4)
    a, b = (
        bt.arena([each, *field], deals=31, seed=4, seating="rotate")
        for each in ("heuristic", "greedy")
    )
    differences = (a.payoffs - b.payoffs)[:, :, 0].mean(axis=1)
    deviation, to_bounds = differences.std(ddof=1), 234 + np.array([1, -1]) * differences.mean()
    margin = deviation * (2.0423 / 31**0.5 + np.log1p(to_bounds / deviation) / (4 * 31))
    assert result.mean_payoff == (a.mean_payoff[0], b.mean_payoff[0])
    assert result.difference == pytest.approx(differences.mean())
    assert result.interval == pytest.approx(differences.mean() + np.array([-1, 1]) * margin, 1e-4)
    assert (result.is_better, result.deals, result.hands) == (True, 31, 248)
    assert result.names == ("heuristic", "greedy", "greedy#2", "random", "heuristic#2")


def test_swapping_the_players_turns_the_result_round():
    one, other = (
        bt.compare(*pair, deals=20) for pair in [("greedy", "random"), ("random", "greedy")]
    )
    assert (one.difference, one.p_value) == (-other.difference, other.p_value)
    assert one.interval == (-other.interval[1], -other.interval[0])


def test_a_player_is_no_better_than_itself():
    same = bt.compare("greedy", "greedy", "random", deals=50, sequential=True)
    assert (same.difference, same.interval, same.p_value, same.deals) == (0, (0, 0), 1, 50)
    # A function might part from the bot in a deal that has not come yet.
    twin = bt.compare(lambda view: bt.bot("greedy")(view), "greedy", "random", "two-player", 5)
    assert (twin.difference, twin.p_value, twin.is_better) == (0, 1, False)
    assert twin.interval[0] < 0 < twin.interval[1]


def test_a_sequential_run_stops_when_the_answer_is_clear_on_any_threads():
    done = []
    result = bt.compare(
        "greedy", "random", "random", deals=10**9, sequential=True, progress=done.append
    )
    assert result.is_better
    assert sum(done) == result.deals < 200
    assert result == bt.compare("greedy", "random", "random", threads=2, sequential=True)
    fixed = bt.compare("greedy", "random", "random", deals=result.deals)
    assert fixed.mean_payoff == result.mean_payoff
    assert result.interval[0] < fixed.interval[0]


@pytest.mark.parametrize(
    ("players", "code", "verdict"),
    [
        ("heuristic random", 0, "heuristic is better than random."),
        ("random heuristic", 1, "random is worse than heuristic."),
        ("greedy greedy", 1, "Neither is shown to be better."),
    ],
)
def test_the_exit_code_tells_better_from_not_better(players, code, verdict):
    line = f"compare {players} --field greedy --deals 60 --sequential"
    exit_code, out, err = run(line)
    assert (exit_code, out.splitlines()[-1], err) == (code, verdict, "")
    exit_code, out, _ = run(f"{line} --json")
    result = bt.compare(*players.split(), "greedy", deals=60, sequential=True)
    assert (exit_code, json.loads(out)["interval"]) == (code, list(result.interval))


def test_a_mistake_is_not_taken_for_a_verdict():
    assert "each other seat (3), not 2" in mistake(
        "compare greedy random --field greedy --field random"
    )


def test_a_comparison_pickles_and_shows_names_as_text():
    def player(view):
        return view.legal_moves()[-1]

    player.name = "<b>\x1b"
    result = bt.compare(player, "greedy", deals=3)
    assert pickle.loads(pickle.dumps(result)) == result
    assert "<b>" not in result._repr_html_()
    assert "\x1b" not in str(result) + repr(result)
    assert f"{result.difference:+.2f}<" in result._repr_html_()
