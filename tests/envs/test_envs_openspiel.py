import pickle
import random

import numpy as np
import pyspiel
import pytest
from env_helpers import ALL_RULES, dragon_seed
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import ismcts, mcts
from open_spiel.python.observation import make_observation

import bigtwo as bt
from bigtwo.envs._chance import deck_of
from bigtwo.envs.openspiel import BigTwoGame


def dealt(rules, seed):
    """The state with the deal of `bt.Game(rules, seed)`."""
    state = BigTwoGame(rules).new_initial_state()
    for card in deck_of(bt.Game(rules, seed)):
        state.apply_action(card)
    return state


@pytest.mark.parametrize("name", ALL_RULES)
def test_openspiels_own_check_passes(name):
    pyspiel.random_sim_test(BigTwoGame(ALL_RULES[name]), 1, serialize=True, verbose=False)


@pytest.mark.parametrize("name", ALL_RULES)
def test_a_state_follows_the_game_to_every_seats_payoff(name):
    rng, game, state = random.Random(0), bt.Game(ALL_RULES[name], 3), dealt(ALL_RULES[name], 3)
    assert (state.game.hands, state.game.stock) == (game.hands, game.stock)
    while not game.is_over:
        assert state.current_player() == game.to_move
        assert state.observation_tensor() == game.view().encode().tolist()
        names = [state.action_to_string(action) for action in state.legal_actions()]
        assert names == list(map(str, game.legal_moves()))
        action = rng.choice(state.legal_actions())
        game.play(state.action_to_string(action))
        state.apply_action(action)
    assert state.is_terminal()
    assert tuple(state.returns()) == game.score().payoffs


@pytest.mark.parametrize("name", ["standard", "three-player", "bu-bu-gao-sheng", "drawing"])
def test_openspiels_ismcts_bot_finishes_a_hand(name):
    state, rng = dealt(ALL_RULES[name], 0), np.random.RandomState(0)
    evaluator = mcts.RandomRolloutEvaluator(1, rng)
    bot = ismcts.ISMCTSBot(state.get_game(), evaluator, 50, 4, random_state=rng)
    sampler = pyspiel.UniformProbabilitySampler(0, 0.0, 1.0)
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, sampler))
    while not state.is_terminal():
        state.apply_action(bot.step(state))
    assert tuple(state.returns()) == state.game.score().payoffs


@pytest.mark.parametrize(
    "name", ["standard", "three-player", "hidden-spare", "bu-bu-gao-sheng", "drawing", "jokers"]
)
def test_resampling_changes_what_is_hidden_and_no_information_state(name):
    rng, changed = random.Random(1), 0
    for seed in range(2):
        state = dealt(ALL_RULES[name], seed)
        while not state.is_terminal():
            for seat in (state.current_player(), rng.randrange(state.num_players())):
                world = state.resample_from_infostate(seat, rng.random)
                assert world.game.view(seat) == state.game.view(seat)
                for seen in (
                    "information_state_string",
                    "observation_string",
                    "observation_tensor",
                ):
                    assert getattr(world, seen)(seat) == getattr(state, seen)(seat)
                changed += world.game.hands != state.game.hands
            state.apply_action(rng.choice(state.legal_actions()))
    assert changed > 20


@pytest.mark.parametrize("name", ["three-player", "bu-bu-gao-sheng", "drawing"])
def test_information_states_differ_wherever_views_do(name):
    rng, views = random.Random(2), {}
    for seed in [0, 1, 2] * 4:
        state = dealt(ALL_RULES[name], seed)
        while not state.is_terminal():
            view = state.game.view()
            assert views.setdefault(state.information_state_string(), view) == view
            state.apply_action(rng.choice(state.legal_actions()))


def test_during_the_deal_a_seat_sees_only_its_own_cards():
    state = BigTwoGame().new_initial_state()
    for card in range(14):
        state.apply_action(card)
    assert state.information_state_string(1) == "seat 1 is dealt 6C"
    assert state.chance_outcomes() == [(card, 1 / 38) for card in range(14, 52)]
    with pytest.raises(bt.BigTwoError, match="still being dealt"):
        state.resample_from_infostate(0, random.random)


def test_a_dragon_ends_the_game_at_the_deal():
    state = dealt("hong-kong", dragon_seed())
    assert state.is_terminal()
    assert tuple(state.returns()) == bt.Game("hong-kong", dragon_seed()).score().payoffs


def test_an_illegal_action_raises_and_changes_nothing():
    dealing, playing = BigTwoGame().new_initial_state().child(0), dealt("standard", 0)
    for state, action in [(dealing, 0), (dealing, 52), (playing, 0), (playing, 10**6)]:
        before = str(state), state.history()
        with pytest.raises(bt.BigTwoError):
            state.apply_action(action)
        assert (str(state), state.history()) == before


def test_any_rules_survive_a_game_string_and_a_pickle():
    rules = bt.Rules.preset("indonesia", players=3, scoring={"tiers": [[8, 2], [10, 4]]})
    game = BigTwoGame(rules)
    assert pyspiel.load_game(str(game)).rules == pickle.loads(pickle.dumps(game)).rules == rules
    assert pyspiel.load_game("python_bigtwo(rules=taiwan)").rules == bt.PRESETS["taiwan"]
    written = {"rules": '{"preset": "taiwan", "players": 2}'}
    assert pyspiel.load_game("python_bigtwo", written).rules == bt.Rules.preset("taiwan", players=2)


def test_a_pickled_state_goes_on_alike():
    state = dealt("three-player", 0)
    twin = pickle.loads(pickle.dumps(state))
    assert (str(twin), twin.history()) == (str(state), state.history())
    assert twin.resample_from_infostate(0, random.random).game.view(0) == state.game.view(0)


def test_openspiels_learning_environment_plays_a_hand():
    env = rl_environment.Environment("python_bigtwo")
    env.seed(0)
    step = env.reset()
    while not step.last():
        step = env.step([step.observations["legal_actions"][step.current_player()][-1]])
    assert tuple(step.rewards) == env.get_state.game.score().payoffs


def test_what_the_game_cannot_express_is_refused_by_name():
    with pytest.raises(bt.RulesError, match="reshuffle"):
        BigTwoGame(ALL_RULES["drawing"].replace(reshuffle=True))
    with pytest.raises(bt.RulesError, match="not valid JSON"):
        pyspiel.load_game("python_bigtwo", {"rules": "{"})
    with pytest.raises(bt.RulesError, match=r'only parameter .* "rules"'):
        BigTwoGame({"players": 3})
    public = pyspiel.IIGObservationType(True, False, pyspiel.PrivateInfoType.NONE)
    with pytest.raises(bt.BigTwoError, match="what one seat sees"):
        make_observation(BigTwoGame(), public)
