import copy
import dataclasses
import importlib.util
import multiprocessing
import pickle
import random
import signal
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from helpers import play_randomly
from outside_players import highest_mask, highest_masks, mask_logits, zeros
from random_rules import random_rules

import bigtwo as bt

VIEW = bt.Game(seed=1).view()


def noting(steps, function=mask_logits):
    def noted(step):
        steps.append(step)
        return function(step)

    return noted


def env_run(player, rules="standard", threads=1):
    bots = dict.fromkeys(range(1, bt.Game(rules).rules.players), player)
    env = bt.BatchEnv(rules, 70, seed=2, threads=threads, bots=bots, skip_forced=True)
    steps = [env.reset()]
    steps += [env.step(np.zeros(70, int)) for _ in range(15)]
    return [(step.observation.tobytes(), step.rewards.tolist()) for step in steps]


SEATS = {
    "simulate": lambda p: bt.simulate(games=40, bots=[p, "random", p, "neural"]).payoffs.tolist(),
    "recorded": lambda p: bt.simulate("three-player", 40, p, record=True).moves.tolist(),
    "rollout": lambda p: bt.rollout(VIEW, 20, p, moves=VIEW.legal_moves()[:2]).tolist(),
    "game": lambda p: bt.rollout(bt.Game(seed=1), 9, [p, p, "random", "greedy"]).tolist(),
    "env": env_run,
    "arena": lambda p: bt.arena([p, "random", "heuristic"], "three-player", 9).payoffs.tolist(),
    "match": lambda p: bt.Match(seed=1).run([p, p, "greedy", p], hands=2).totals,
}


@pytest.mark.parametrize("place", SEATS)
@pytest.mark.parametrize("tables", [1, 7, 2048])
def test_a_network_and_a_batched_player_play_as_their_plain_twin_does(place, tables):
    expected = SEATS[place](highest_mask)
    assert SEATS[place](bt.Network(mask_logits, tables=tables)) == expected
    assert SEATS[place](bt.Batched(highest_masks, tables=tables)) == expected


def test_a_step_shows_what_the_views_of_its_rows_would_under_any_rules():
    rng, arrays = random.Random(0), {"move_features": True, "history": 5}

    def check(step):
        for row in range(0, len(step.seat), 3):
            alone, moves = step.view(row).as_step(**arrays), slice(*step.offsets[row : row + 2])
            assert len(alone.moves) > 1
            for name in "moves", "move_features":
                assert np.array_equal(getattr(alone, name), getattr(step, name)[moves])
            for name in "seat", "observation", "history_moves", "history_seats", "tables":
                assert np.array_equal(getattr(alone, name)[0], getattr(step, name)[row])
            assert sorted(alone.moves) == sorted(map(int, step.view(row).legal_moves()))
        return zeros(step)

    net = bt.Network(check, temperature=1, **arrays)
    for seed in range(40):
        rules = random_rules(rng)
        bt.simulate(rules, 3, net, seed)
        game = play_randomly(bt.Game(rules, seed), rng, 12)
        if not game.is_over:
            bt.search([game.view()], bot=net, simulations=2)


@pytest.mark.parametrize("place", SEATS)
def test_a_tables_number_lasts_for_its_hand_and_is_never_used_again(place):
    steps, histories = [], {}
    for _ in range(2):
        SEATS[place](bt.Network(noting(steps), tables=8))
    for step in steps:
        assert len(set(step.tables)) == len(step.tables)
        for row, number in enumerate(step.tables):
            history, before = step.view(row).history, histories.get(number, ())
            assert history[: len(before)] == before
            assert len(history) > len(before) or number not in histories
            histories[number] = history
    assert len(histories) < sum(len(step.tables) for step in steps) / 3


def test_an_environments_numbers_change_just_when_a_hand_ends():
    env = bt.BatchEnv("two-player", 5)
    step, seen = env.reset(), set()
    for _ in range(200):
        before, step = step, env.step(np.zeros(5, int))
        seen |= {*before.tables}
        assert np.array_equal(before.tables != step.tables, step.done)
        assert not seen & {*step.tables[step.done]}
    assert len(seen) > 10
    with pytest.raises(bt.BigTwoError, match=r"use env.game\(i\).view\(\)"):
        step.view(0)


def test_a_step_is_a_dataclass_of_all_its_arrays():
    step = VIEW.as_step(history=2)
    assert {"history_moves", "history_seats", "tables"} < set(dataclasses.asdict(step))
    for twin in copy.copy(step), pickle.loads(pickle.dumps(step)), dataclasses.replace(step):
        assert np.array_equal(twin.history_seats, step.history_seats)


def test_a_slow_function_gets_full_batches():
    sizes = []

    def slow(step):
        sizes.append(len(step.seat))
        time.sleep(0.01)
        return zeros(step)

    bt.arena([bt.Network(slow, tables=8192), *["greedy"] * 3], deals=4000)
    assert max(sizes) == 8192
    assert np.mean(sizes) > 2000


@pytest.mark.parametrize("limit", [None, 60])
def test_batches_stay_large_beside_a_plain_function_and_under_a_time_limit(limit):
    steps = []
    bt.arena([bt.Network(noting(steps)), *[highest_mask] * 3], deals=200, move_seconds=limit)
    assert np.mean([len(step.seat) for step in steps]) > 100


def test_under_a_time_limit_only_the_hands_at_fault_are_forfeited():
    def picky(view):
        return 1 / 0 if len(view.legal_moves()) == 7 else highest_mask(view)

    def picky_batch(step):
        return 1 / 0 if 7 in np.diff(step.offsets) else highest_masks(step)

    plain, batched = (
        bt.arena([player, "greedy"], "two-player", deals=30, move_seconds=60)
        for player in (picky, bt.Batched(picky_batch))
    )
    assert 0 < plain.faults[0] == batched.faults[0] < 60
    assert np.array_equal(plain.payoffs, batched.payoffs)


def test_draws_follow_the_softmax_and_depend_on_neither_threads_nor_batches():
    view = bt.Game("two-player", hands=["3D 4D 5D", "9C"], leader=0).view()

    def net(**settings):
        return bt.Network(lambda step: [0, 2 * np.log(3), -np.inf], temperature=2, **settings)

    player, twin = net(seed=5), net(seed=5)
    moves = [str(player(view)) for _ in range(2000)]
    assert (moves.count("4D"), moves.count("5D")) == (pytest.approx(1500, abs=70), 0)
    assert moves[:50] == [str(twin(view)) for _ in range(50)]
    assert player.policy(view) == pytest.approx([0.1, 0.9, 0], abs=0.002)

    def run(tables, threads):
        player = bt.Network(zeros, tables=tables, temperature=1)
        bots = [player, bt.bot("expert", simulations=8), "neural", player]
        return bt.simulate(games=30, bots=bots, threads=threads).payoffs.tolist()

    assert run(3, 1) == run(64, 1) == run(64, 3)
    assert env_run(bt.Network(mask_logits), threads=3) == env_run(highest_mask)


def test_all_hands_shows_a_sampled_deal_but_never_a_real_one():
    real, sampled = [], []
    for place in "simulate", "game", "env", "arena", "match":
        SEATS[place](bt.Network(noting(real), all_hands=True))
    assert not any(step.all_hands.any() for step in real)
    bt.rollout(VIEW, 5, bt.Network(noting(sampled), all_hands=True))
    assert sampled[0].all_hands.sum(axis=1).tolist() == [sum(sampled[0].view(0).counts)] * 5


def as_torch(logits, values):
    import torch

    return torch.tensor(logits, requires_grad=True), torch.tensor(values).bfloat16()


def as_jax(logits, values):
    import jax.numpy as jnp

    return jnp.asarray(logits), jnp.asarray(values, jnp.bfloat16)


def as_strided(logits, values):
    return np.repeat(logits, 2).astype(">f8")[::2], np.asfortranarray(values)


@pytest.mark.parametrize("convert", [as_torch, as_strided, lambda *a: [*map(list, a)]])
def test_an_answer_may_be_any_librarys_arrays(convert):
    def answer(step):
        return mask_logits(step), step.observation[:, :4].astype(np.float32)

    plain, converted = (
        bt.search([VIEW], bot=bt.Network(function), simulations=8).values
        for function in (answer, lambda step: convert(*answer(step)))
    )
    assert np.array_equal(plain, converted, equal_nan=True)


def test_an_answer_may_be_jaxs_arrays():
    # In a process of its own, since JAX's threads would make other tests' forks unsafe.
    if importlib.util.find_spec("jax") is None:
        pytest.skip("jax is not installed")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(test_an_answer_may_be_any_librarys_arrays, as_jax).result()


def values_of(value, seats=None):
    return lambda step: (zeros(step), np.full(step.rewards[:, :seats].shape, value))


@pytest.mark.parametrize(
    ("function", "error", "reason"),
    [
        (lambda step: 1 / 0, ZeroDivisionError, "in the function of mine"),
        (lambda step: zeros(step)[1:], bt.BigTwoError, "mine gave logits of shape"),
        (lambda step: zeros(step)[:, None], bt.BigTwoError, "one for each of step.moves"),
        (lambda step: zeros(step) + np.nan, bt.BigTwoError, "mine gave a logit that is NaN"),
        (lambda step: zeros(step) + np.inf, bt.BigTwoError, r"\+inf"),
        (lambda step: zeros(step) - np.inf, bt.BigTwoError, "all -inf"),
        (lambda step: None, TypeError, "array of numbers"),
        (lambda step: ["1"] * len(step.moves), TypeError, "array of numbers"),
        (values_of(0, seats=1), bt.BigTwoError, "gave values of shape"),
        (values_of(np.nan), bt.BigTwoError, "a value that is NaN"),
    ],
)
def test_a_bad_answer_stops_the_call_and_says_why(function, error, reason):
    net, game = (
        bt.Network(function, name="mine"),
        play_randomly(bt.Game(seed=1), random.Random(1), 9),
    )
    for call in (
        *(lambda place=place: SEATS[place](net) for place in SEATS.keys() - {"arena"}),
        lambda: bt.search([VIEW], bot=net),
        lambda: bt.analyze(VIEW, bot=net),
        lambda: bt.bot("master", network=net)(VIEW),
        lambda: bt.review(game, bot=net),
        lambda: game.view().sample_weighted(5, model=net),
    ):
        with pytest.raises(error, match=reason):
            call()
    with pytest.raises(bt.BigTwoError, match=r"mine in seat \d raised .* Game\(rules, seed="):
        SEATS["arena"](net)


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_environment_is_as_it_was_after_its_network_fails(error):
    calls = iter(range(10**6))

    def flaky(step):
        if is_flaky and next(calls) % 7 == 6:
            raise error
        return zeros(step)

    def run():
        net = bt.Network(flaky, temperature=1)
        env, steps, failures = bt.BatchEnv("two-player", 4, bots={0: net}), [], 0
        while len(steps) < 60:
            try:
                steps.append(env.step([0] * 4) if steps else env.reset())
            except error:
                failures += 1
        return [(step.observation.tobytes(), step.rewards.tolist()) for step in steps], failures

    is_flaky = False
    expected, _ = run()
    is_flaky = True
    steps, failures = run()
    assert (steps, failures > 3) == (expected, True)


def test_ctrl_c_in_the_function_ends_even_a_run_that_counts_faults():
    def interrupted(step):
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        bt.arena([bt.Network(interrupted), "greedy"], "two-player", deals=9, move_seconds=60)


@pytest.mark.parametrize(
    ("call", "error", "reason"),
    [
        (lambda: bt.Network(3), TypeError, "must be callable"),
        (lambda: bt.Network(zeros, tables=0), bt.BigTwoError, "tables must be from 1"),
        (lambda: bt.Network(zeros, temperature=np.nan), bt.BigTwoError, "temperature must be"),
        (lambda: bt.Network(zeros, temperature="1"), TypeError, "temperature must be a number"),
        (lambda: bt.Batched(zeros, name=3), TypeError, "name must be a str"),
        (lambda: bt.bot("expert", network=bt.Network(zeros)), bt.BigTwoError, "only master"),
        (lambda: bt.bot("master", network=zeros), TypeError, "must be a Network"),
        (lambda: bt.analyze(VIEW, bot=bt.Batched(zeros)), TypeError, "needs a Network"),
        (lambda: VIEW.sample_weighted(1, model=zeros), TypeError, "model must be"),
        (lambda: VIEW.as_step().view(1), bt.BigTwoError, "row must be from 0 to 0"),
        (lambda: bt.bot("neural").evaluate(VIEW), TypeError, "takes a BatchEnv"),
        (lambda: bt.bot("neural").evaluate(bt.BatchEnv()), bt.BigTwoError, "call reset"),
    ],
)
def test_bad_arguments_are_named(call, error, reason):
    with pytest.raises(error, match=reason):
        call()


@pytest.mark.parametrize("name", bt.BOTS)
def test_a_bot_evaluates_an_environment_as_it_does_each_view(name):
    env, bot, rng = (
        bt.BatchEnv("taiwan", 40, auto_reset=False),
        bt.bot(name),
        np.random.default_rng(0),
    )
    step = env.reset()
    for _ in range(55):
        step = env.step(rng.integers(np.diff(step.offsets).clip(1)))
    logits, values = bot.evaluate(env)
    assert (logits.shape, values is None) == (step.moves.shape, name not in ("neural", "master"))
    assert 0 < step.done.sum() < 40
    for table in np.flatnonzero(~step.done):
        view, moves = env.game(table).view(), slice(*step.offsets[table : table + 2])
        weights = np.exp(logits[moves] - logits[moves].max())
        expected = dict(zip(map(int, view.legal_moves()), bot.policy(view), strict=True))
        chances = [expected[move] for move in step.moves[moves]]
        assert weights / weights.sum() == pytest.approx(chances, abs=0.01)


def test_the_built_in_values_predict_each_seats_payoff():
    env, bot = bt.BatchEnv("standard", 400, auto_reset=False), bt.bot("neural")
    step, payoffs, turn = env.reset(), 0, 0
    while not step.done.all():
        logits, values = bot.evaluate(env)
        if (turn := turn + 1) == 10:
            early = values
        tables = np.split(logits, step.offsets[1:-1])
        step = env.step([table.argmax() if len(table) else 0 for table in tables])
        payoffs += step.rewards
    assert np.corrcoef(early.ravel(), payoffs.ravel())[0, 1] > 0.5
    assert np.polyfit(early.ravel(), payoffs.ravel(), 1)[0] == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize("kind", [bt.Network, lambda function: function])
@pytest.mark.parametrize("place", ["simulate", "rollout", "env"])
def test_a_lack_of_memory_in_the_function_is_raised_as_it_is(place, kind):
    def hungry(_):
        raise MemoryError("the layer is too wide")

    with pytest.raises(MemoryError, match="the layer is too wide"):
        SEATS[place](kind(hungry))


@pytest.mark.parametrize(
    ("function", "error"), [(lambda step: [0], bt.BigTwoError), (lambda step: None, TypeError)]
)
def test_a_batched_players_wrong_answer_names_it(function, error):
    with pytest.raises(error, match="mine gave a wrong answer: actions must"):
        SEATS["simulate"](bt.Batched(function, name="mine"))


@pytest.mark.parametrize("use", [bt.BatchEnv.reset, bt.BatchEnv.current, lambda env: env.game(0)])
def test_a_player_cannot_use_the_environment_that_asks_it(use):
    def meddling(step):
        for each in uses:
            each(env)
        return zeros(step)

    uses, net = [], bt.Network(meddling)
    env = bt.BatchEnv("two-player", 20, bots={1: net})
    before = env.reset()
    uses.append(use)
    for call in lambda: env.step([0] * 20), lambda: net.evaluate(env):
        with pytest.raises(bt.BigTwoError, match=r"is asking it: use step.view\(i\)"):
            call()
    assert np.array_equal(env.current().observation, before.observation)
