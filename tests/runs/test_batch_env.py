import pickle
import random

import numpy as np
import pytest
from env_helpers import arrays
from helpers import played
from random_rules import random_rules

import bigtwo as bt

RULES = [*bt.PRESETS.values(), *(random_rules(random.Random(seed)) for seed in range(25))]
EXTRAS = {"all_hands": True, "move_features": True}


def cards_of(plane):
    return bt.Cards(sum(1 << int(card) for card in plane.nonzero()[0]))


def moves_of(step, table):
    return step.moves[step.offsets[table] : step.offsets[table + 1]]


def steps(env, count, step=None):
    rng, step = np.random.default_rng(0), step or env.reset()
    for _ in range(count):
        step = env.step(rng.integers(np.diff(step.offsets)))
        yield step


def as_lists(some_steps):
    return list(map(arrays, some_steps))


@pytest.mark.parametrize("rules", RULES)
def test_each_table_replays_move_for_move_in_a_game(rules):
    env, rng = bt.BatchEnv(rules, 2, seed=1), np.random.default_rng(0)
    step = env.reset()
    games = [bt.Game(rules, env.game(table).seed) for table in range(2)]
    hands_ended = 0
    while hands_ended < 3:
        actions = rng.integers(np.diff(step.offsets))
        for table, game in enumerate(games):
            assert step.seat[table] == game.to_move
            assert sorted(moves_of(step, table)) == sorted(map(int, game.legal_moves()))
            assert np.array_equal(step.observation[table], game.view().encode())
            game.play(moves_of(step, table)[actions[table]])
        step = env.step(actions)
        for table, game in enumerate(games):
            assert step.done[table] == game.is_over
            rewards = game.score().payoffs if game.is_over else [0] * rules.players
            assert np.array_equal(step.rewards[table], np.float32(rewards))
            if game.is_over:
                games[table], hands_ended = bt.Game(rules, env.game(table).seed), hands_ended + 1


def test_the_observation_has_the_documented_layout():
    game = played(["4D 9D", "JD 5C", "2C 6D 8D"], "4D pass", direction="clockwise")
    observation = game.view().encode()
    assert (bt.OBSERVATION_VERSION, bt.OBSERVATION_SIZE, len(observation)) == (1, 567, 567)
    planes = [cards_of(plane) for plane in observation[:540].reshape(10, 54)]
    assert planes[2] == game.view().unseen
    del planes[2]
    assert list(map(str, planes)) == ["5C JD", "4D", "", "4D", "", "", "", "", ""]
    counts, owner, passed = observation[540:552].reshape(3, 4).tolist()
    assert (counts, owner, passed) == ([2, 1, 3, 0], [0, 1, 0, 0], [0, 0, 1, 0])
    assert observation[552:].tolist() == [0, 1, *[0] * 9, 0, 1, 0, 0]


def test_the_observation_shows_the_spare_and_the_opening():
    game = bt.Game("three-player", seed=5)
    view = game.view((game.to_move + 1) % 3)
    assert cards_of(view.encode()[8 * 54 : 9 * 54]) == view.known[game.to_move] != bt.Cards()
    assert (view.encode()[-3:].tolist(), game.view().encode()[-3:].tolist()) == ([0] * 3, [1, 0, 1])


def test_all_hands_and_move_features_come_on_request():
    plain = bt.BatchEnv().reset()
    assert plain.all_hands is plain.move_features is plain.keys is None
    env = bt.BatchEnv(bt.Rules(jokers=True), 1, **EXTRAS)
    kinds = "pass single pair triple two_pair bare_quads straight flush full_house quads"
    for step in steps(env, 80):
        game = env.game(0)
        hands = [game.hands[(game.to_move + later) % 4] for later in range(4)]
        assert [cards_of(plane) for plane in step.all_hands.reshape(4, 54)] == hands
        assert step.move_features.shape == (len(step.moves), bt.MOVE_FEATURE_SIZE)
        for mask, features in zip(step.moves, step.move_features, strict=True):
            left, kind = hands[0] - mask, (env.rules.classify(mask) or bt.PASS).kind
            plays = bt.partition(left, env.rules)
            assert cards_of(features[:54]) == bt.Cards(mask)
            assert [*kinds.split(), "straight_flush"][features[54:65].argmax()] == kind
            assert features[65:].tolist() == [len(left), 255 if plays is None else len(plays)]


def test_forced_turns_and_bots_are_played_within_a_step():
    env = bt.BatchEnv("standard", 50, skip_forced=True, bots={0: "greedy", 2: "heuristic"})
    seen = list(steps(env, 40))
    assert all(np.diff(step.offsets).min() > 1 for step in seen)
    assert {int(seat) for step in seen for seat in step.seat} == {1, 3}
    assert sum(step.done.sum() for step in seen) > 50
    replay = bt.Game(seed=env.game(0).seed)
    for turn in env.game(0).history:
        assert turn.seat != 0 or turn.move == bt.bot("greedy")(replay.view())
        replay.play(turn.move)


def test_rules_that_force_every_move_still_give_steps():
    env = bt.BatchEnv(bt.Rules(hand_size=1), 3, skip_forced=True, bots={0: "random"})
    assert all(step.done.all() for step in steps(env, 5))


def test_any_number_of_threads_gives_the_same_arrays():
    def run(threads):
        env = bt.BatchEnv("taiwan", 600, 3, threads, bots={1: "random"}, **EXTRAS)
        return as_lists(steps(env, 45))

    assert run(1) == run(3)


def test_arrays_are_safe_to_keep_and_to_change():
    env = bt.BatchEnv(num_envs=4)
    first = env.reset()
    before = as_lists([first])
    list(steps(env, 3, first))
    assert as_lists([first]) == before


def test_a_seed_repeats_a_reset_and_no_seed_moves_on():
    env = bt.BatchEnv(num_envs=4, seed=9)
    first, second, again = as_lists([env.reset(), env.reset(), env.reset(seed=9)])
    assert first == again != second


def test_an_environment_pickles_in_mid_hand():
    env = bt.BatchEnv(num_envs=5, bots={1: "random"})
    *_, step = steps(env, 70)
    twin = pickle.loads(pickle.dumps(env))
    assert as_lists(steps(twin, 70, step)) == as_lists(steps(env, 70, step))


@pytest.mark.parametrize(
    ("actions", "error", "reason"),
    [
        ([0, 0, 5000], bt.IllegalMoveError, "table 2 is 5000, but its moves are numbered 0 to"),
        ([0, -1, 0], bt.IllegalMoveError, "table 1 is -1"),
        ([0, 10**30, 0], bt.BigTwoError, "huge"),
        (np.array([0, 2**64 - 1, 0], np.uint64), bt.BigTwoError, "huge"),
        ([0, 0], bt.BigTwoError, r"shape \(3,\)"),
        ([[0, 0, 0]], bt.BigTwoError, r"shape \(3,\)"),
        ([0.0, 0.0, 0.0], TypeError, "whole numbers"),
    ],
)
def test_a_bad_action_steps_no_table(actions, error, reason):
    env = bt.BatchEnv(num_envs=3)
    env.reset()
    with pytest.raises(error, match=reason):
        env.step(actions)
    assert [env.game(table).history for table in range(3)] == [(), (), ()]


def test_misuse_is_refused():
    with pytest.raises(bt.BigTwoError, match="reset"):
        bt.BatchEnv().step([0])
    with pytest.raises(bt.BigTwoError, match="every seat has a bot"):
        bt.BatchEnv("two-player", bots={0: "random", 1: "random"})
