"""`take`, `put`, `current`, `where=`, `views=` and `keys=True`."""

import dataclasses
import pickle
import random

import numpy as np
import pytest
from helpers import play_randomly
from outside_players import mask_logits, zeros
from random_rules import random_rules

import bigtwo as bt

ARRAYS = {"all_hands": True, "move_features": True, "history": 6, "keys": True}
BY_MOVE = "moves", "move_features"


def rows_of(step, without=("tables",)):
    """All that the step says of each table."""
    names = {field.name for field in dataclasses.fields(step)} - {"offsets", *without}
    arrays = {name: getattr(step, name) for name in names if getattr(step, name) is not None}
    return [
        {
            name: array[slice(*step.offsets[row : row + 2]) if name in BY_MOVE else row].tobytes()
            for name, array in arrays.items()
        }
        for row in range(len(step.seat))
    ]


def any_actions(step, rng):
    return (rng.random(len(step.seat)) * np.diff(step.offsets)).astype(int)


def any_env(seed, tables=70):
    """An environment with random rules and settings, some way into its hands."""
    choice, rng = random.Random(seed), np.random.default_rng(seed)
    options = {name: choice.random() < 0.5 for name in ("skip_forced", "auto_reset")}
    bots = choice.choice([None, {1: "random"}, {0: "neural"}, {1: bt.Network(mask_logits)}])
    env = bt.BatchEnv(random_rules(choice), tables, seed, bots=bots, **options, **ARRAYS)
    step = env.reset()
    if choice.random() < 0.5:
        step = env.reset(games=[env.game(row) for row in range(tables)])
    for _ in range(choice.randrange(40)):
        step = env.step(any_actions(step, rng))
    return env, step, rng


@pytest.mark.parametrize("seed", range(25))
def test_a_copy_plays_on_as_its_table_does(seed):
    env, step, rng = any_env(seed)
    assert rows_of(env.current(), ()) == rows_of(step, ())
    rows = np.repeat(rng.integers(70, size=50), rng.integers(1, 4, 50))
    child = env.take(rows)
    numbers = child.current().tables.tolist()
    assert len({*numbers, *step.tables.tolist()}) == len(rows) + 70
    for turn in range(30):
        if turn % 11 == 5:
            child = pickle.loads(pickle.dumps(child.take(np.arange(len(rows)))))
        expected = rows_of(step)
        assert rows_of(child.current()) == [expected[row] for row in rows]
        child.step((actions := any_actions(step, rng))[rows])
        step = env.step(actions)
    for place, row in enumerate(rows[:9]):
        copy, game = child.game(place), env.game(row)
        assert (copy.history, copy.hands, copy.seed) == (game.history, game.hands, game.seed)


@pytest.mark.parametrize("seed", range(12))
def test_put_overwrites_those_tables_alone(seed):
    env, step, rng = any_env(seed, 150)
    before, other = env.take(np.arange(150)), env.take(rng.integers(150, size=40))
    other.step(any_actions(other.current(), rng))
    rows = rng.permutation(150)[:40]
    env.put(rows, other)
    kept = np.setdiff1d(np.arange(150), rows)
    assert (env.current().tables[kept] == step.tables[kept]).all()
    assert not {*env.current().tables.tolist()} & {*other.current().tables.tolist()}
    for _ in range(10):
        expected = rows_of(before.current())
        for row, its_row in zip(rows, rows_of(other.current()), strict=True):
            expected[row] = its_row
        step = env.current()
        assert rows_of(step) == expected
        env.step(actions := any_actions(step, rng))
        other.step(actions[rows])
        before.step(actions, where=np.isin(np.arange(150), kept))


def test_an_environment_can_be_put_into_itself():
    env = bt.BatchEnv(num_envs=3)
    first = rows_of(env.reset())
    env.put([2, 0, 1], env)
    assert rows_of(env.current()) == [first[1], first[2], first[0]]


@pytest.mark.parametrize("seed", range(25))
def test_tables_that_stand_still_lose_nothing(seed):
    env, step, rng = any_env(seed, 66)
    alone = [env.take([row]) for row in range(0, 66, 5)]
    for turn in range(40):
        actions, moving = any_actions(step, rng), rng.random(66) < rng.choice([0, 0.1, 0.9])
        before = rows_of(step, ("rewards", "done"))
        step = env.step(np.where(moving, actions, -7), where=moving, out=step if turn % 4 else None)
        assert rows_of(step, ()) == rows_of(env.current(), ())
        assert not step.rewards[~moving].any()
        after, found = rows_of(step, ("rewards", "done")), rows_of(step)
        assert all(after[row] == before[row] for row in np.flatnonzero(~moving))
        for row, table in zip(range(0, 66, 5), alone, strict=True):
            if moving[row]:
                assert rows_of(table.step(actions[row : row + 1])) == [found[row]]


def test_an_out_that_is_not_the_latest_step_is_written_whole():
    env, other = bt.BatchEnv(num_envs=9), bt.BatchEnv(num_envs=9, seed=1)
    actions, some = np.zeros(9, int), np.arange(9) < 2

    def check(out):
        assert rows_of(env.step(actions, where=some, out=out)) == rows_of(env.current())

    old = env.reset()
    env.step(actions)
    check(old)
    check(other.reset())
    latest = env.current()
    other.step(actions, out=latest)
    check(latest)
    latest = env.current()
    env.put(range(9), other)
    check(latest)
    latest = env.current()
    latest.observation = np.zeros_like(latest.observation)
    check(latest)


def test_a_failed_step_leaves_the_present_step_with_its_rewards():
    fails = []
    net = bt.Network(lambda step: 1 / 0 if fails else zeros(step))
    env = bt.BatchEnv(bt.Rules(players=2, hand_size=3), 50, bots={1: net})
    step = env.reset()
    while not step.rewards.any():
        step = env.step(np.zeros(50, int))
    fails.append(True)
    with pytest.raises(ZeroDivisionError):
        env.step(np.zeros(50, int))
    with pytest.raises(ZeroDivisionError):
        env.reset(where=np.arange(50) < 40)
    assert rows_of(env.current(), ()) == rows_of(step, ())


GAMES = [play_randomly(bt.Game(seed=seed), random.Random(seed), seed) for seed in range(8)]
RESETS = [
    {},
    {"seed": 5},
    {"seeds": [*range(8)]},
    {"games": GAMES},
    {"view": GAMES[7].view()},
    {"views": [game.view() for game in GAMES]},
]


@pytest.mark.parametrize("given", RESETS)
def test_any_kind_of_reset_can_be_of_some_tables(given):
    envs = whole, some, brief = [bt.BatchEnv(num_envs=8, keys=True) for _ in range(3)]
    for env in envs:
        env.reset()
        before = env.step(np.zeros(8, int))
    where = np.arange(8) % 3 == 1
    picked = {
        name: [value[row] for row in (1, 4, 7)] if isinstance(value, list) else value
        for name, value in given.items()
    }
    expected = np.where(where, rows_of(whole.reset(**given)), rows_of(before)).tolist()
    assert rows_of(some.reset(**given, where=where)) == expected
    step = brief.reset(**picked, where=where)
    assert rows_of(step) == expected
    assert ((step.tables == before.tables) == ~where).all()
    assert rows_of(brief.reset(where=np.zeros(8, bool))) == expected


def test_each_table_gets_a_deal_of_its_own_that_fits_its_view():
    views = [view for game in GAMES for view in [game.view()] * 3]
    env = bt.BatchEnv(num_envs=24)
    env.reset(views=views)
    games = [env.game(row) for row in range(24)]
    assert [game.view() for game in games] == views
    assert len({game.hands for game in games}) == 24


@pytest.mark.parametrize("seed", range(30))
def test_keys_are_equal_exactly_where_info_keys_are(seed):
    choice, rng = random.Random(seed), np.random.default_rng(seed)
    rules = "tiny" if seed < 3 else random_rules(choice)
    env = bt.BatchEnv(rules, 40, seed, keys=True, skip_forced=seed % 2 == 0, auto_reset=False)
    step, pairs, rows = env.reset(), set(), 0
    for turn in range(30):
        live = np.flatnonzero(~step.done)
        assert not step.keys[step.done].any()
        views = [env.game(row).view() for row in live]
        pairs |= {(v.info_key(), step.keys[i].tobytes()) for i, v in zip(live, views, strict=True)}
        rows += len(live)
        if turn % 3 == 2 and views:
            # The same views again, in other deals.
            again = env.reset(views=views, where=~step.done)
            assert (again.keys == step.keys).all()
        step = env.step(any_actions(step, rng))
    assert len(pairs) == len({key for key, _ in pairs}) == len({hashed for _, hashed in pairs})
    assert seed >= 3 or len(pairs) < rows


def test_a_networks_evaluation_has_its_own_arrays_and_the_environments_order():
    def function(step):
        assert step.move_features is not None
        assert len(step.seat) <= 16
        return step.moves % 97, np.tile(step.all_hands.sum(1)[:, None], 2)

    env = bt.BatchEnv("tiny", 50, auto_reset=False)
    step = env.reset()
    while not step.done.any():
        step = env.step(np.zeros(50, int))
    assert 0 < step.done.sum() < 50
    net = bt.Network(function, tables=16, move_features=True, all_hands=True)
    logits, values = net.evaluate(env)
    assert logits.tolist() == (step.moves % 97).tolist()
    for row, game in enumerate(map(env.game, range(50))):
        cards = sum(map(len, game.hands))
        assert values[row].tolist() == [*(game.payoffs if game.is_over else (cards, cards))]


@pytest.mark.parametrize(
    ("call", "error", "reason"),
    [
        (lambda env: env.take([4]), bt.BigTwoError, "rows has 4, but the tables are 0 to 3"),
        (lambda env: env.take([0, -1]), bt.BigTwoError, "rows has -1"),
        (lambda env: env.take([]), bt.BigTwoError, "1 to 500,000 tables"),
        (lambda env: env.take(2), bt.BigTwoError, "1 to 500,000 tables"),
        (lambda env: env.take([0.5]), TypeError, "whole numbers"),
        (lambda env: env.take([True]), bt.BigTwoError, r"shape \(4,\)"),
        (lambda env: env.put([0, 0], env.take([1, 2])), bt.BigTwoError, "twice"),
        (lambda env: env.put([0], env), bt.BigTwoError, "each of the other's 4 tables"),
        (lambda env: env.put([0], None), TypeError, "must be a BatchEnv"),
        (lambda env: env.put([0], bt.BatchEnv()), bt.BigTwoError, "call reset"),
        (lambda env: env.put([0], bt.BatchEnv("taiwan")), bt.BigTwoError, "has Rules"),
        (lambda env: env.put([0], bt.BatchEnv(keys=True)), bt.BigTwoError, "keys True"),
        (lambda env: env.put([0], bt.BatchEnv(bots={1: "greedy"})), bt.BigTwoError, "seats"),
        (lambda env: env.step([0] * 4, where=[0, 1, 0, 1]), TypeError, "booleans"),
        (lambda env: env.step([0] * 4, where=[True]), bt.BigTwoError, "shape"),
        (
            lambda env: env.step([999] * 4, where=[False] * 3 + [True]),
            bt.IllegalMoveError,
            "table 3",
        ),
        (lambda env: env.reset(views=[GAMES[0].view()]), bt.BigTwoError, "each of 4 tables"),
        (lambda env: env.reset(views=GAMES[:4]), TypeError, "View"),
        (
            lambda env: env.reset(views=[bt.Game("taiwan").view()] * 4),
            bt.BigTwoError,
            r"views\[0\]",
        ),
        (lambda env: bt.BatchEnv(num_envs=2).reset(where=[True, False]), bt.BigTwoError, "reset"),
        (lambda env: bt.BatchEnv().current(), bt.BigTwoError, "call reset"),
    ],
)
def test_a_bad_argument_is_refused_and_changes_nothing(call, error, reason):
    env = bt.BatchEnv(num_envs=4)
    step = env.reset()
    with pytest.raises(error, match=reason):
        call(env)
    assert rows_of(env.current(), ()) == rows_of(step, ())
