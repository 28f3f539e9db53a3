import pickle
import random

import numpy as np
import pyspiel
import pytest
from env_helpers import ALL_RULES, dragon_seed
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import cfr, exploitability, ismcts, mcts
from open_spiel.python.observation import make_observation

import bigtwo as bt
from bigtwo._hand import deck_of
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
    assert state.game.hands == game.hands
    if not game.rules.deck:
        assert state.game.stock == game.stock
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


def test_openspiels_mcts_bot_finds_a_move_that_wins():
    rules, rng = bt.Rules(players=2, hand_size=3), np.random.RandomState(0)
    checked = 0
    for seed in range(20):
        state = dealt(rules, seed)
        state.apply_action(state.legal_actions()[0])
        seat = state.current_player()
        children = {action: state.child(action).game for action in state.legal_actions()}
        wins = [action for action, game in children.items() if bt.solve(game, seat).wins]
        if 0 < len(wins) < len(children):
            evaluator = mcts.RandomRolloutEvaluator(1, rng)
            bot = mcts.MCTSBot(state.get_game(), 10, 200, evaluator, random_state=rng)
            assert bot.step(state) in wins
            checked += 1
    assert checked >= 6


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
                    "information_state_tensor",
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


@pytest.mark.parametrize(
    "rules",
    [
        bt.Rules(players=2, hand_size=3),
        bt.Rules(players=2, hand_size=2, draw_on_pass="play_size"),
        bt.Rules(hand_size=2, passing="locked", play_to_last=True),
        *(ALL_RULES[name] for name in ["hidden-spare", "bu-bu-gao-sheng"]),
    ],
)
def test_the_information_tensor_tells_apart_exactly_what_the_text_does(rules):
    rng, start, pairs, observations = random.Random(3), dealt(rules, 0), set(), set()
    for _ in range(40 if len(start.game.hands[0]) < 4 else 2):
        state = start.clone()
        while not state.is_terminal():
            seat = state.current_player()
            tensor, observation = state.information_state_tensor(seat), state.observation_tensor()
            assert tensor[: bt.OBSERVATION_SIZE] == observation
            pairs.add((state.information_state_string(seat), tuple(tensor)))
            observations.add(tuple(observation))
            state.apply_action(rng.choice(state.legal_actions()))
    texts, tensors = map(set, zip(*pairs, strict=True))
    assert len(texts) == len(tensors) == len(pairs) >= len(observations)


def test_the_information_tensor_recalls_the_order_that_the_observation_forgets():
    start = dealt(bt.Rules(players=2, hand_size=5), 0)
    seat, number = start.current_player(), start.get_game().actions.number
    first, second, third, *_ = sorted(start.game.hands[seat], key=number)

    def after(*cards):
        state = start.clone()
        for card in cards:
            state.apply_action(number(card))
            state.apply_action(0)
        return state

    one, other = after(first, second, third), after(first, third, second)
    assert one.observation_tensor() == other.observation_tensor()
    assert one.information_state_tensor() != other.information_state_tensor()
    observer = make_observation(start.get_game(), pyspiel.IIGObservationType(perfect_recall=True))
    observer.set_from(other, seat)
    played_at = [observer.dict["played_at"][number(card) - 1] for card in (first, second, third)]
    assert played_at == pytest.approx([0.01, 0.05, 0.03])
    assert observer.tensor.shape == (734,)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_players_parameter_changes_any_rules(players):
    game = pyspiel.load_game("python_bigtwo", {"players": players, "rules": "taiwan"})
    assert game.rules == pyspiel.load_game(str(game)).rules
    assert game.rules == bt.Rules.preset("taiwan", players=players)
    assert game.num_players() == game.get_parameters()["players"] == players


def test_during_the_deal_a_seat_sees_only_its_own_cards():
    state = BigTwoGame().new_initial_state()
    for card in range(14):
        state.apply_action(card)
    assert state.information_state_string(1) == "seat 1 is dealt 6C"
    assert state.chance_outcomes() == [(card, 1 / 38) for card in range(14, 52)]
    with pytest.raises(bt.BigTwoError, match="still being dealt"):
        state.resample_from_infostate(0, random.random)


def test_a_dragon_is_paid_after_one_pass():
    game = bt.Game("hong-kong", dragon_seed())
    deck = iter(deck_of(game))
    env = rl_environment.Environment(BigTwoGame("hong-kong"), 1.0, lambda state: next(deck))
    step = env.reset()
    assert (step.current_player(), step.observations["legal_actions"]) == (0, [[0], [], [], []])
    with pytest.raises(bt.IllegalMoveError, match="can only pass"):
        env.step([1])
    step = env.step([0])
    assert (step.last(), tuple(step.rewards)) == (True, game.score().payoffs)
    assert env.get_state.clone().is_terminal()
    assert env.get_state.resample_from_infostate(1, random.random).is_terminal()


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


def test_openspiels_dqn_learns_from_the_information_state():
    from open_spiel.python.pytorch import dqn

    env = rl_environment.Environment("python_bigtwo", players=2, rules='{"hand_size": 3}')
    env.seed(0)
    size, actions = env.game.information_state_tensor_size(), env.game.num_distinct_actions()
    sizes = {"batch_size": 4, "min_buffer_size_to_learn": 4, "replay_buffer_capacity": 50}
    agents = [dqn.DQN(seat, size, actions, [4], learn_every=3, **sizes) for seat in range(2)]
    for _ in range(5):
        step = env.reset()
        while not step.last():
            step = env.step([agents[step.current_player()].step(step).action])
        for agent in agents:
            agent.step(step)
    assert all(np.isfinite(float(agent.loss)) for agent in agents)


def test_what_the_game_cannot_express_is_refused_by_name():
    with pytest.raises(bt.RulesError, match="reshuffle"):
        BigTwoGame(ALL_RULES["drawing"].replace(reshuffle=True))
    with pytest.raises(bt.RulesError, match="not valid JSON"):
        pyspiel.load_game("python_bigtwo", {"rules": "{"})
    with pytest.raises(bt.RulesError, match=r'only parameters .* "rules"'):
        BigTwoGame({"jokers": True})
    with pytest.raises(bt.RulesError, match="players"):
        pyspiel.load_game("python_bigtwo(players=5)")


def test_an_observer_is_of_one_seat_by_default_and_none_for_another_type():
    state = dealt("standard", 0)
    game = state.get_game()
    for observer in game.make_py_observer(None), make_observation(game):
        observer.set_from(state, 1)
        assert observer.tensor.tolist() == state.game.view(1).encode().tolist()
    public = pyspiel.IIGObservationType(True, False, pyspiel.PrivateInfoType.NONE)
    assert make_observation(game, public) is None
    with pytest.raises(bt.BigTwoError, match="no parameters"):
        make_observation(game, params={"open": True})


def dealt_states(state, chance=1.0):
    if not state.is_chance_node():
        yield state, chance
        return
    for card, share in state.chance_outcomes():
        yield from dealt_states(state.child(card), chance * share)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"hand_size": 1, "deck": "3D 4D 5D 2S", "draw_on_pass": "one"},
        {"players": 3, "hand_size": 1},
    ],
)
def test_chance_reaches_each_deal_of_a_small_deck_once(changes):
    rules = bt.Rules.preset("tiny", **changes)
    states = list(dealt_states(BigTwoGame(rules).new_initial_state()))
    ours = {(game.hands, game.stock): chance for game, chance in bt.deals(rules)}
    assert len(states) == len(ours)
    assert {(s.game.hands, s.game.stock): chance for s, chance in states} == pytest.approx(ours)


def test_a_card_that_chance_cannot_deal_next_is_refused():
    state = BigTwoGame("tiny").new_initial_state().child(4)
    for card in 0, 2, 51:
        with pytest.raises(bt.IllegalMoveError, match="cannot be dealt next"):
            state.apply_action(card)


def test_openspiel_finds_the_known_exploitability_of_uniform_play_on_tiny():
    game = pyspiel.load_game("python_bigtwo", {"rules": "tiny"})
    uniform = policy.UniformRandomPolicy(game)
    assert exploitability.exploitability(game, uniform) == pytest.approx(1.0155754, abs=1e-7)


def test_openspiels_cfr_plus_and_exploitability_agree_with_ours():
    game = BigTwoGame(bt.Rules.preset("tiny", deck="3D 3C 4D 4C 5D 2S"))
    solver = cfr.CFRPlusSolver(game)
    for _ in range(5):
        solver.evaluate_and_update_policy()
    average = solver.average_policy()

    def strategy(view):
        world, state = view.sample(seed=0), game.new_initial_state()
        for action in deck_of(world) + [game.actions.number(turn.move) for turn in world.history]:
            state.apply_action(action)
        chances = average.action_probabilities(state)
        return [chances[game.actions.number(move)] for move in view.legal_moves()]

    theirs = exploitability.exploitability(game, average)
    assert bt.exploitability(strategy, game.rules) == pytest.approx(theirs, abs=1e-9)
    assert 0 < theirs < 0.2
