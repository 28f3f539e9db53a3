import pickle
import random

import numpy as np
import pettingzoo as library
import pytest
from env_helpers import ALL_RULES, dragon_seed
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import TerminateIllegalWrapper

import bigtwo as bt
from bigtwo.envs import pettingzoo
from bigtwo.envs.pettingzoo import BigTwoEnv

RULES = ALL_RULES | {"reshuffle": ALL_RULES["drawing"].replace(reshuffle=True)}


def finish(env, seed=0):
    """Plays the rest of an episode at random, and gives what each seat was paid in all."""
    rng, paid = random.Random(seed), dict.fromkeys(env.possible_agents, 0)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        paid[agent] += reward
        legal = np.flatnonzero(observation["action_mask"])
        env.step(None if terminated or truncated else rng.choice(legal))
    return tuple(paid.values())


# PettingZoo warns of any mask that is empty, as those of a finished hand are.
# Before 1.28 it also warns of a dict of observation and mask, though its own card games use one.
@pytest.mark.filterwarnings(
    "error",
    "ignore:Action mask numpy array is all zeros",
    "ignore:Observation space for each agent probably",
    "ignore:Observation is not a NumPy array",
)
@pytest.mark.parametrize("name", RULES)
def test_pettingzoos_own_checks_pass(name):
    api_test(BigTwoEnv(RULES[name]))
    seed_test(lambda: pettingzoo.env(RULES[name]))


@pytest.mark.parametrize("name", RULES)
def test_every_seat_gets_the_rules_own_payoff(name):
    env, game = BigTwoEnv(RULES[name]), bt.Game(RULES[name], seed=7)
    env.reset(seed=7)
    paid = finish(env)
    for turn in env.game.history:
        game.play(turn.move)
    assert paid == game.score().payoffs


def test_each_agent_observes_its_own_view_even_while_a_bomb_is_offered():
    env, rng, offers = BigTwoEnv("bu-bu-gao-sheng"), random.Random(0), 0
    for seed in range(20):
        env.reset(seed=seed)
        while not (game := env.game).is_over:
            assert env.agent_selection == f"player_{game.to_move}"
            offers += game.out_of_turn
            for seat, agent in enumerate(env.agents):
                seen, view = env.observe(agent), game.view(seat)
                assert (seen["observation"] == view.encode()).all()
                assert (seen["action_mask"] == env.actions.mask(view)).all()
            env.step(env.actions.number(rng.choice(game.legal_moves())))
    assert offers


def test_an_illegal_action_raises_and_changes_nothing():
    env = BigTwoEnv()
    env.reset(seed=0)
    agent = env.agent_selection
    with pytest.raises(bt.IllegalMoveError):
        env.step(0)
    with pytest.raises(bt.BigTwoError, match="cannot be None"):
        env.step(None)
    assert (env.agent_selection, env.game.history) == (agent, ())
    assert not any(env.terminations.values())


def test_a_dragon_is_paid_after_one_pass():
    env = BigTwoEnv("hong-kong")
    env.reset(seed=dragon_seed())
    assert not any(env.terminations.values())
    assert np.flatnonzero(env.last()[0]["action_mask"]).tolist() == [0]
    with pytest.raises(bt.IllegalMoveError, match="can only pass"):
        env.step(1)
    assert finish(env) == bt.Game("hong-kong", dragon_seed()).score().payoffs


def test_a_seed_fixes_the_later_deals_too():
    def deals():
        env = BigTwoEnv()
        for seed in (4, None, None):
            env.reset(seed=seed)
            yield env.game.hands

    assert list(deals()) == list(deals())
    assert len(set(deals())) == 3


def test_a_pickled_environment_goes_on_alike():
    env = BigTwoEnv(render_mode="ansi")
    env.reset(seed=2)
    twin = pickle.loads(pickle.dumps(env))
    assert finish(env) == finish(twin)
    assert env.render() == twin.render() == str(env.game)


def test_calls_out_of_order_are_refused():
    env = BigTwoEnv()
    with pytest.raises(bt.BigTwoError, match=r"reset\(\) first"):
        env.step(0)
    env.reset(seed=0)
    with pytest.raises(bt.BigTwoError, match="no agent 'player_4'"):
        env.observe("player_4")
    while not env.game.is_over:
        env.step(env.actions.number(env.game.legal_moves()[-1]))
    with pytest.raises(bt.BigTwoError, match="must step with None"):
        env.step(0)
    finish(env)
    with pytest.raises(bt.BigTwoError, match="episode has ended"):
        env.step(None)


@pytest.mark.skipif(not hasattr(library, "make"), reason="this PettingZoo has no registry")
def test_the_registry_makes_it():
    env = library.make("aec", "bigtwo_v0", rules="taiwan", max_cycles=100)
    env.reset(seed=0)
    assert finish(env) == env.game.score().payoffs
    assert env.rules == bt.PRESETS["taiwan"]


def test_max_cycles_truncates_every_agent_and_pays_nothing():
    env = BigTwoEnv(max_cycles=2)
    env.reset(seed=0)
    for _ in range(8):
        env.step(env.last()[0]["action_mask"].argmax())
    assert [*env.truncations.values(), *env.terminations.values()] == [True] * 4 + [False] * 4
    assert (finish(env), env.agents) == ((0, 0, 0, 0), [])
    api_test(BigTwoEnv(max_cycles=2))
    with pytest.raises(bt.BigTwoError, match="max_cycles must be from 1"):
        BigTwoEnv(max_cycles=0)


@pytest.mark.parametrize("agents", [1, 4])
def test_a_wrapper_may_truncate_the_episode(agents):
    env = BigTwoEnv()
    env.reset(seed=0)
    for agent in sorted(env.agents, key=lambda agent: agent != env.agent_selection)[:agents]:
        env.truncations[agent] = True
    assert not env.last()[0]["action_mask"].any()
    assert (finish(env), env.agents, env.game.history) == ((0, 0, 0, 0), [], ())


def test_pettingzoos_wrapper_may_end_it_at_an_illegal_action():
    env = TerminateIllegalWrapper(BigTwoEnv(), illegal_reward=-200)
    env.reset(seed=0)
    env.step(0)
    assert sorted(finish(env)) == [-200, 0, 0, 0]
