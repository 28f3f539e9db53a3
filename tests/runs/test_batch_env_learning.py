"""Histories, resets from given positions, finished tables, `out=` and `as_step`."""

import copy
import pickle
import random
import signal
from dataclasses import asdict, replace

import numpy as np
import pytest
from env_helpers import arrays
from helpers import play_randomly, played
from random_rules import random_rules

import bigtwo as bt

RULES = [
    bt.Rules(bombs="both", bombs_out_of_turn=True, jokers=True),
    bt.Rules(players=3, hand_size=15, draw_on_pass="one", reshuffle=True),
    *(random_rules(random.Random(seed)) for seed in range(20)),
]
EXTRAS = {"move_features": True, "history": 12}


def random_actions(step, rng):
    return rng.integers(np.maximum(np.diff(step.offsets), 1))


def walk(env, step, count, reuse=False):
    rng, seen = np.random.default_rng(0), []
    for _ in range(count):
        step = env.step(random_actions(step, rng), out=step if reuse else None)
        seen.append(arrays(step))
    return seen


def begun(rules, turns, seed=0):
    return play_randomly(bt.Game(rules, seed), random.Random(seed), turns)


@pytest.mark.parametrize("rules", RULES)
def test_a_view_as_a_step_is_what_the_environment_gives(rules):
    env = bt.BatchEnv(rules, skip_forced=True, bots={1: "greedy"}, **EXTRAS)
    step, rng = env.reset(), np.random.default_rng(0)
    for _ in range(100):
        view = env.game(0).view()
        cleared = replace(step, rewards=0 * step.rewards, done=np.zeros(1, bool))
        assert arrays(view.as_step(**EXTRAS)) == arrays(cleared)
        seen = [(turn.seat, int(turn.move)) for turn in view.history]
        history = zip(step.history_seats[0].tolist(), step.history_moves[0].tolist(), strict=True)
        assert list(history) == ([(-1, 0)] * 12 + seen)[-12:]
        for mask, plays in zip(step.moves[:20], step.move_features[:20, 66], strict=True):
            fewest = bt.partition(view.hand - mask, rules)
            assert plays == (255 if fewest is None else len(fewest))
        step = env.step(random_actions(step, rng))


def test_a_declined_bomb_is_in_no_other_seats_history():
    game = played(
        ["4D 9D", "JD 5C", "8D 8C 8H 8S 3C TD"], "4D", bombs="both", bombs_out_of_turn=True
    )
    env = bt.BatchEnv(game.rules, history=3)
    step = env.reset(games=[game])
    assert step.seat.tolist() == [2]
    assert env.step([len(step.moves) - 1]).history_seats.tolist() == [[-1, -1, 0]]
    assert env.step([0]).history_seats.tolist() == [[0, 2, 1]]


def test_a_step_keeps_its_history_when_copied():
    step = bt.BatchEnv(history=2).reset()
    assert asdict(step)["history_moves"].shape == (1, 2)
    for twin in pickle.loads(pickle.dumps(step)), copy.deepcopy(step), replace(step):
        assert arrays(twin) == arrays(step)
    assert bt.BatchEnv().reset().history_moves is None


def test_moves_come_in_the_documented_order():
    step = played(["4D 4C 4H 9D", "JD 5C 2S"]).view().as_step()
    assert [len(bt.Cards(mask)) for mask in step.moves] == [1, 1, 1, 1, 2, 2, 2, 3]
    step = played(["4D 9D", "JD 5C 2S"], "4D").view().as_step()
    assert [str(bt.Cards(mask)) for mask in step.moves] == ["5C", "JD", "2S", ""]


def test_tables_are_dealt_from_the_documented_seeds():
    def derive(seed, index):
        return bt.simulate(games=index + 1, seed=seed).game_seed(index)

    env = bt.BatchEnv(bt.Rules(hand_size=1), 3, seed=5)
    env.reset()
    env.step([0, 0, 0])
    assert [env.game(i).seed for i in range(3)] == [derive(derive(5, i), 1) for i in range(3)]


def test_seeds_deal_and_seat_bots_as_simulate_does():
    run = bt.simulate(games=40, bots=["greedy", "random", "heuristic", "random"], seed=3)
    seeds = [run.game_seed(game) for game in range(40)]
    bots = {1: "random", 2: "heuristic", 3: "random"}
    env, greedy = bt.BatchEnv(num_envs=40, bots=bots, auto_reset=False), bt.bot("greedy")
    step = env.reset(seeds=seeds)
    totals = step.rewards.copy()
    while not step.done.all():
        actions = np.full(40, -1)
        for table in np.flatnonzero(~step.done):
            moves = step.moves[step.offsets[table] : step.offsets[table + 1]].tolist()
            actions[table] = moves.index(int(greedy(env.game(table).view())))
        step = env.step(actions)
        totals += step.rewards
    assert totals.tolist() == run.payoffs.tolist()
    assert [env.game(table).seed for table in range(40)] == seeds


def test_a_hand_that_ends_before_the_first_turn_is_paid_at_the_reset():
    games = [played(["4D", "5D 6D"]), played(["4D", "5D 6D"], leader=1)]
    env = bt.BatchEnv(games[0].rules, 2, bots={0: "greedy"}, auto_reset=False, history=2)
    step = env.reset(games=games)
    assert (step.seat.tolist(), step.done.tolist()) == ([-1, 1], [True, False])
    assert (step.rewards.tolist(), step.offsets.tolist()) == ([[2, -2], [0, 0]], [0, 0, 2])
    assert (step.observation[0].any(), step.history_seats[0].tolist()) == (False, [-1, -1])
    step = env.step([99, 0])
    assert (step.done.tolist(), step.rewards.any()) == ([True, False], False)


@pytest.mark.parametrize("rules", RULES[:8])
def test_tables_go_on_from_copies_of_games_and_then_deal(rules):
    games = [begun(rules, 0), begun(rules, 0 if begun(rules, 3, 3).is_over else 3, 3)]
    env, rng = bt.BatchEnv(rules, 2), np.random.default_rng(0)
    step = env.reset(games=games)
    game = games[1].copy()
    assert env.game(1).seed == 3
    while not game.is_over:
        assert env.game(1).history == game.history
        assert np.array_equal(step.observation[1], game.view().encode())
        actions = random_actions(step, rng)
        game.play(step.moves[step.offsets[1] + actions[1]])
        step = env.step(actions)
    assert step.rewards[1].tolist() == np.float32(game.score().payoffs).tolist()
    assert env.game(1).hands == bt.Game(rules, env.game(1).seed).hands
    assert not games[1].is_over


def test_a_view_gives_each_table_a_deal_that_fits_it():
    view, env = begun("standard", 9).view(), bt.BatchEnv(num_envs=20)
    step = env.reset(1, view=view)
    games = [env.game(table) for table in range(20)]
    assert all(game.view() == view and game.seed is None for game in games)
    assert len({game.hands for game in games}) == 20
    assert (step.observation == view.encode()).all()
    env.reset(1, view=view)
    assert env.game(19).hands == games[19].hands


@pytest.mark.parametrize("auto_reset", [True, False])
@pytest.mark.parametrize(
    "start",
    [{"seeds": [1, 2**64 - 1]}, {"games": [begun("standard", 5)] * 2}, {"view": bt.Game().view()}],
)
def test_any_start_pickles_in_mid_hand(start, auto_reset):
    env = bt.BatchEnv(num_envs=2, bots={1: "random"}, auto_reset=auto_reset, history=5)
    step = env.step(0 * env.reset(**start).seat)
    twin = pickle.loads(pickle.dumps(env))
    assert twin.game(1).seed == env.game(1).seed
    assert walk(twin, step, 120) == walk(env, step, 120)


def test_out_gives_the_same_steps_in_the_same_arrays():
    env = bt.BatchEnv(num_envs=30, all_hands=True, **EXTRAS)
    expected, first = walk(env, env.reset(0), 90), env.reset(0)
    assert walk(env, first, 90, reuse=True) == expected
    step, buffers = env.reset(), []
    for _ in range(200):
        last, step = step, env.step([0] * 30, out=step)
        assert step.observation is last.observation
        assert step.history_moves is last.history_moves
        buffers.append(np.shares_memory(step.move_features, last.move_features))
    assert sum(buffers) > 190


def test_out_may_be_part_of_a_larger_array_of_the_callers():
    env, store = bt.BatchEnv(num_envs=2), np.full((6, bt.OBSERVATION_SIZE), 99, np.uint8)
    env.step([0, 0], out=replace(env.reset(), observation=store[2:4]))
    assert (store == 99).all(axis=1).tolist() == [True, True, False, False, True, True]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda step: {"seat": step.seat.astype(int)}, "out.seat must be a int8 array"),
        (lambda step: {"rewards": np.zeros((2, 3), np.float32)}, r"shaped like \(2, 4\)"),
        (lambda step: {"done": np.zeros(4, bool)[::2]}, "writable and contiguous"),
        (lambda step: {"done": step.seat.view(bool)}, "overlap"),
    ],
)
def test_an_unusable_out_moves_no_table(change, reason):
    env = bt.BatchEnv(num_envs=2)
    step = env.reset()
    with pytest.raises(bt.BigTwoError, match=reason):
        env.step([0, 0], out=replace(step, **change(step)))
    assert env.game(1).history == ()


@pytest.mark.parametrize("rules", RULES[:6])
def test_a_failed_step_is_undone_even_where_it_ended_a_hand(rules):
    env, twin = (bt.BatchEnv(rules, 3, bots={0: "random"}, history=9) for _ in range(2))
    step, rng = env.reset(), np.random.default_rng(0)
    twin.reset()
    for _ in range(150):
        with pytest.raises(bt.BigTwoError, match=r"out\.seat"):
            env.step(random_actions(step, rng), out=replace(step, seat=[]))
        actions = random_actions(step, rng)
        step = env.step(actions)
        assert arrays(step) == arrays(twin.step(actions))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer")
def test_ctrl_c_leaves_the_tables_as_they_were():
    env = bt.BatchEnv(num_envs=64, threads=2, bots={1: bt.bot("expert", simulations=10**9)})
    env.reset(games=[bt.Game(seed=seed, leader=0) for seed in range(64)])
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            env.step([0] * 64)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert all(env.game(table).history == () for table in range(64))


@pytest.mark.parametrize(
    ("start", "error", "reason"),
    [
        ({"seeds": [1]}, bt.BigTwoError, r"shape \(2,\)"),
        ({"seeds": [1, -1]}, bt.BigTwoError, "each seed must be from 0"),
        ({"seeds": [1, 2**64]}, bt.BigTwoError, "each seed must be from 0"),
        ({"seeds": [1.0, 2.0]}, TypeError, "whole numbers"),
        ({"seeds": [1, 2], "seed": 1}, bt.BigTwoError, "not both"),
        ({"seeds": [1, 2], "view": bt.Game().view()}, bt.BigTwoError, "only one of"),
        ({"games": [bt.Game()]}, bt.BigTwoError, "each of 2 tables, not 1"),
        ({"games": [bt.Game(), bt.Game("taiwan")]}, bt.BigTwoError, r"games\[1\] has"),
        ({"games": bt.Game()}, TypeError, "list of games"),
        ({"view": bt.Game("taiwan").view()}, bt.BigTwoError, "the view has"),
        ({"view": bt.Game()}, TypeError, "View"),
    ],
)
def test_a_bad_reset_changes_nothing(start, error, reason):
    env = bt.BatchEnv(num_envs=2)
    env.reset()
    seed = env.game(0).seed
    with pytest.raises(error, match=reason):
        env.reset(**start)
    assert env.game(0).seed == seed


def test_only_the_seat_to_move_has_a_step():
    with pytest.raises(bt.BigTwoError, match="seat 1 has no move to make"):
        played(["4D", "5D"]).view(1).as_step()


@pytest.mark.parametrize(
    "call",
    [
        lambda array: bt.BatchEnv(num_envs=2).step(array),
        lambda array: bt.BatchEnv(num_envs=2).reset(seeds=array),
        bt.partition_batch,
        bt.Rules().moves_batch,
        lambda array: bt.Rules().beats_batch(array, array),
    ],
)
def test_an_array_of_objects_is_told_what_to_be(call):
    with pytest.raises(TypeError, match=r"object: pass .*numpy\.u?int64"):
        call(np.array([1, 2], object))
