import pickle
import random
from itertools import islice, repeat

import gymnasium
import numpy as np
import pytest
from env_helpers import ALL_RULES, dragon_seed
from gymnasium.utils.env_checker import check_env
from random_rules import random_rules

import bigtwo as bt
from bigtwo.envs.gymnasium import BigTwoEnv

pytestmark = pytest.mark.filterwarnings("error")
RULES = ALL_RULES | {"reshuffle": ALL_RULES["drawing"].replace(reshuffle=True)}


def finish(env, seed=0):
    """The steps of the rest of an episode, played at random."""
    rng, steps = np.random.default_rng(seed), []
    while not steps or not steps[-1][2]:
        steps.append(env.step(rng.choice(np.flatnonzero(env.action_masks()))))
    return steps


@pytest.mark.parametrize("name", RULES)
def test_gymnasiums_own_check_passes(name):
    check_env(gymnasium.make("BigTwo-v0", rules=RULES[name], opponents="random").unwrapped)


@pytest.mark.parametrize("name", RULES)
def test_an_episode_is_a_hand_with_the_rules_own_payoffs(name):
    env = BigTwoEnv(RULES[name], "random")
    for seed in range(2):
        env.reset(seed=seed)
        *earlier, (observation, reward, _, truncated, info) = finish(env, seed)
        game = bt.Game(RULES[name], seed)
        for turn in env.game.history:
            game.play(turn.move)
        assert tuple(info["payoffs"]) == game.score().payoffs
        assert (reward, truncated) == (game.score().payoffs[0], False)
        assert (observation == game.view(0).encode()).all()
        assert all(step[1] == 0 and step[0] in env.observation_space for step in earlier)


def test_both_masks_are_the_agents_legal_moves():
    env = BigTwoEnv()
    _, info = env.reset(seed=3)
    assert env.action_masks().dtype == bool
    for mask in (env.action_masks(), info["action_mask"]):
        assert list(map(env.actions.move, np.flatnonzero(mask))) == env.game.legal_moves()


def test_our_own_methods_are_reached_through_wrappers_as_gymnasium_says():
    env = gymnasium.make("BigTwo-v0")
    _, info = env.reset(seed=3)
    assert env is not env.unwrapped
    for masks in env.unwrapped.action_masks, env.get_wrapper_attr("action_masks"):
        assert (masks() == info["action_mask"]).all()
    assert env.unwrapped.game.hands[0] == bt.Game(seed=3).hands[0]


def test_a_forfeit_costs_more_than_any_payoff_and_observations_stay_in_their_space():
    rng = random.Random(4)
    for rules in islice((r for r in map(random_rules, repeat(rng)) if not r.jokers), 4):
        env = BigTwoEnv(rules, "heuristic")
        observation, _ = env.reset(seed=0)
        # The weakest action is a pass wherever one is allowed, which leaves the worst of hands.
        terminated = False
        while not terminated:
            assert observation in env.observation_space
            observation, _, terminated, _, info = env.step(env.action_masks().argmax())
        assert env.illegal_reward < min(info["payoffs"])


def test_an_illegal_action_forfeits_and_says_why():
    env = BigTwoEnv()
    env.reset(seed=0)
    history, card = env.game.history, next(iter(env.game.hands[1]))
    _, reward, terminated, _, info = env.step(env.actions.number(card))
    assert (reward, terminated) == (-118, True)
    assert card in info["illegal"]
    assert env.game.history == history
    with pytest.raises(bt.BigTwoError, match="episode has ended"):
        env.step(0)


def test_an_illegal_action_can_raise_instead_and_change_nothing():
    env = BigTwoEnv(on_illegal="raise")
    env.reset(seed=0)
    view = env.game.view(0)
    with pytest.raises(bt.IllegalMoveError):
        env.step(env.actions.number(next(iter(env.game.hands[1]))))
    assert env.game.view(0) == view
    assert "payoffs" in finish(env)[-1][4]


def test_a_dragon_is_paid_after_one_pass():
    env, payoffs = BigTwoEnv("hong-kong"), bt.Game("hong-kong", dragon_seed()).score().payoffs
    env.reset(seed=dragon_seed())
    assert np.flatnonzero(env.action_masks()).tolist() == [0]
    assert env.step(0)[1:3] == (payoffs[0], True)
    env.reset(seed=dragon_seed())
    assert "can only pass" in env.step(1)[4]["illegal"]


def test_a_seed_repeats_the_deals_and_the_bots_whatever_came_before():
    def histories(env):
        for seed in (5, None, None):
            env.reset(seed=seed)
            finish(env)
            yield env.game.history

    env = BigTwoEnv(opponents="random")
    first = list(histories(env))
    assert first == list(histories(env))
    assert len(set(first)) == 3


def test_each_opponent_plays_its_own_seat():
    seats = set()

    def watcher(view):
        seats.add(view.seat)
        return view.legal_moves()[-1]

    env = BigTwoEnv(opponents=["greedy", watcher, bt.bot("random")])
    env.reset(seed=1)
    finish(env)
    assert seats == {2}


def test_an_opponents_illegal_move_is_not_blamed_on_the_agent():
    seed = next(seed for seed in range(99) if bt.Game(seed=seed).to_move == 0)
    env = BigTwoEnv(opponents=lambda view: "3D")
    env.reset(seed=seed)
    with pytest.raises(bt.IllegalMoveError, match="opponent in seat 1"):
        env.step(env.actions.number("3D"))
    assert env.game.history == ()


def test_vector_environments_play_whole_hands():
    envs = gymnasium.make_vec("bigtwo.envs.gymnasium:BigTwo-v0", 3)
    _, info = envs.reset(seed=0)
    ended = 0
    for _ in range(40):
        _, _, terminated, _, info = envs.step(info["action_mask"].argmax(axis=1))
        assert "illegal" not in info
        ended += terminated.sum()
    assert ended >= 3


def test_a_pickled_environment_goes_on_alike():
    env = BigTwoEnv(opponents="random")
    env.reset(seed=2)
    twin = pickle.loads(pickle.dumps(env))
    finish(env), finish(twin)
    assert env.game.history == twin.game.history


def test_rendering_shows_the_game(capsys):
    env = BigTwoEnv(render_mode="ansi")
    env.reset(seed=0)
    assert env.render() == str(env.game)
    BigTwoEnv(render_mode="human").reset(seed=0)
    assert capsys.readouterr().out.strip() == str(env.game)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"opponents": ["greedy"]}, bt.BigTwoError, "need 3 opponents, not 1"),
        ({"opponents": "gredy"}, bt.BigTwoError, "did you mean 'greedy'"),
        ({"opponents": 3}, TypeError, "not int"),
        ({"on_illegal": "ignore"}, bt.BigTwoError, "forfeit or raise"),
        ({"render_mode": "rgb_array"}, bt.BigTwoError, "ansi or human"),
    ],
)
def test_bad_options_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        BigTwoEnv(**options)


def test_bad_calls_are_refused():
    env = BigTwoEnv()
    with pytest.raises(bt.BigTwoError, match=r"reset\(\) first"):
        env.step(0)
    with pytest.raises(bt.BigTwoError, match="seed must be"):
        env.reset(seed=-1)
    env.reset(seed=0)
    with pytest.raises(bt.BigTwoError, match="an action must be from 0"):
        env.step(-1)
