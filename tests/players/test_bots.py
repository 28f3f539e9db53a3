import pickle
import random

import pytest
from helpers import play_randomly, played

import bigtwo as bt
from bigtwo._players.bots import SEARCHING_BOTS, within


def test_greedy_makes_its_first_play_and_passes_only_when_it_must():
    greedy, game = bt.bot("greedy"), bt.Game("taiwan", seed=1)
    while not game.is_over:
        move = greedy(game.view())
        assert move == next(filter(None, game.legal_moves()), bt.PASS)
        game.play(move)


def test_random_picks_every_legal_move_pass_included():
    view, player = played(["4D 9D", "3C 5C 6C"], "4D").view(), bt.bot("random")
    picks = [str(player(view)) for _ in range(3000)]
    assert all(900 < picks.count(move) < 1100 for move in ["pass", "5C", "6C"])


@pytest.mark.parametrize("name", bt.BOTS)
def test_a_seed_repeats_a_bot_whatever_the_hidden_cards(name):
    view = play_randomly(bt.Game(seed=2), random.Random(2), 8).view()
    player = bt.bot(name, 5, **{"simulations": 60} if name in SEARCHING_BOTS else {})
    twin, other_view = pickle.loads(pickle.dumps(player)), view.sample(0).view(view.seat)
    assert [player(view) for _ in range(5)] == [twin(other_view) for _ in range(5)]


@pytest.mark.parametrize("name", bt.BOTS[2:])
@pytest.mark.parametrize("aim", ["payoff", "win"])
def test_good_bots_take_a_certain_win(name, aim):
    hands = ["9D 9S 2S", "3D 9C 9H JD KC QS", "3C 4C TH JC KD AS", "3H 5C TS JH QD AH"]
    view, player = bt.Game("hong-kong", hands=hands, leader=0).view(), bt.bot(name, aim=aim)
    assert str(player(view)) == "2S"
    assert player.policy(view)[view.legal_moves().index(player(view))] > 0.9999


def test_heuristic_is_never_liable():
    liable, players = [], [bt.bot("heuristic"), bt.bot("greedy")] * 2
    for seed in range(400):
        game = bt.Game(bt.Rules(last_card="liable"), seed)
        while not game.is_over:
            game.play(players[game.to_move](game.view()))
        liable.append(game.outcome.liable)
    assert set(liable) == {None, 1, 3}


@pytest.mark.parametrize("name", bt.BOTS)
def test_a_policy_has_a_chance_for_each_legal_move(name):
    player, game = bt.bot(name), bt.Game("taiwan", seed=4)
    while not game.is_over:
        view, chances = game.view(), player.policy(game.view())
        assert chances.shape == (len(view.legal_moves()),)
        assert chances.min() >= 0
        assert chances.sum() == pytest.approx(1, abs=1e-12)
        likeliest = view.legal_moves()[chances.argmax()]
        if name == "random":
            assert chances.min() == chances.max()
        elif name not in SEARCHING_BOTS:
            assert chances[view.legal_moves().index(player(view))] == chances.max()
        game.play(likeliest)
    assert repr(player) == repr(bt.bot(name))


@pytest.mark.parametrize("name", SEARCHING_BOTS)
def test_a_search_can_be_given_a_time(name):
    view = bt.Game(seed=3).view()
    assert bt.bot(name, seconds=0.01)(view) in view.legal_moves()
    assert within(bt.bot(name, simulations=10**9), 0.01)(view) in view.legal_moves()


def test_the_bots_come_in_order_of_strength():
    def payoff(player, opponent, deals):
        return bt.arena([player, *[opponent] * 3], "patwa-2026", deals=deals).mean_payoff[0]

    assert payoff("greedy", "random", 200) > 4
    assert payoff("heuristic", "greedy", 200) > 4
    assert payoff(bt.bot("expert", simulations=4), "heuristic", 500) > 0.3


@pytest.mark.parametrize("preset", bt.PRESETS)
def test_heuristic_beats_greedy_under_every_preset(preset):
    others = ["greedy"] * (bt.PRESETS[preset].players - 1)
    result = bt.arena(["heuristic", *others], preset, deals=150)
    assert result.mean_payoff[0] > max(result.mean_payoff[1:])


@pytest.mark.parametrize(
    ("call", "error", "reason"),
    [
        (lambda: bt.bot("exprt"), bt.BigTwoError, "did you mean 'expert'"),
        (lambda: bt.bot("expert", aim="fun"), bt.BigTwoError, "no aim 'fun'"),
        (lambda: bt.bot("expert", simulations=0), bt.BigTwoError, "simulations must be"),
        (lambda: bt.bot("expert", simulations=1, seconds=1), bt.BigTwoError, "not both"),
        (lambda: bt.bot("greedy", simulations=1), bt.BigTwoError, "takes no budget"),
        (lambda: bt.bot("greedy")(bt.Game()), TypeError, "expected a View"),
        (lambda: bt.bot("greedy")(played(["3D", "4D"]).view(1)), bt.BigTwoError, "seat 0 is to"),
        (lambda: bt.bot("expert").policy(bt.Game()), TypeError, "expected a View"),
    ],
)
def test_bad_arguments_are_named(call, error, reason):
    with pytest.raises(error, match=reason):
        call()


class Timid(bt.Bot):
    """It is made as `heuristic`, but plays as `greedy`."""

    def __init__(self):
        super().__init__("heuristic", 0, "payoff", (None, None))

    def __call__(self, view):
        return str(bt.bot("greedy")(view))


@pytest.mark.parametrize(
    "run",
    [
        lambda player: bt.arena([player, "random", "random", "random"], deals=5).mean_payoff,
        lambda player: bt.Match(seed=1).run([player] * 4, hands=3).totals,
    ],
    ids=["arena", "Match"],
)
def test_a_subclass_that_overrides_the_call_is_played_as_itself(run):
    assert run(Timid()) == run("greedy") != run("heuristic")


@pytest.mark.parametrize(
    "run",
    [
        lambda player: bt.simulate("taiwan", 40, bots=player).payoffs,
        lambda player: bt.rollout(bt.Game(seed=1).view(), 20, player),
        lambda player: bt.BatchEnv("taiwan", 40, bots={1: player}).reset().observation,
    ],
    ids=["simulate", "rollout", "BatchEnv"],
)
def test_so_it_is_in_native_runs(run):
    assert run(Timid()).tolist() == run("greedy").tolist() != run("heuristic").tolist()
