import copy
import hashlib
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from random_rules import random_rules

import bigtwo as bt
from bigtwo._rules import is_zero_sum, payoff_range
from bigtwo.envs import Actions

TOO_MANY_PLAYS = bt.Rules.preset("taiwan-seven-card", jokers=True)


def test_the_standard_catalogue_is_pass_and_every_play_in_a_fixed_order():
    actions = Actions()
    assert len(actions) == 1 + 52 + 78 + 52 + 10_200 + 5_108 + 3_744 + 624 + 40
    named = {0: "pass", 1: "3D", 52: "2S", 53: "3D 3C", 19_898: "TS JS QS KS AS"}
    assert {number: str(actions.move(number)) for number in named} == named
    # Trained networks depend on this order.
    digest = hashlib.sha256(",".join(map(str, actions)).encode()).hexdigest()
    assert digest[:16] == "0165e4b83373a1fd"


@pytest.mark.parametrize("preset", bt.PRESETS)
def test_numbers_and_moves_go_both_ways(preset):
    actions = Actions(preset)
    assert [actions.number(move) for move in actions] == list(range(len(actions)))


def test_a_move_may_be_given_in_any_form():
    actions = Actions()
    forms = ["3d 3♣", ["3D", "3C"], 0b11, bt.Cards("3D 3C"), actions.move(np.int32(53))]
    assert [actions.number(form) for form in forms] == [53] * 5
    assert actions.number("pass") == actions.number(bt.PASS) == 0


def test_the_mask_is_exactly_the_legal_moves_under_random_rules():
    rng = random.Random(1)
    for seed in range(15):
        rules = random_rules(rng)
        if rules.jokers and rules.straight_flush == "plus_two":
            rules = rules.replace(straight_flush="above_quads")
        actions, game = Actions(rules), bt.Game(rules, seed)
        while not game.is_over:
            moves = [actions.move(number) for number in np.flatnonzero(actions.mask(game.view()))]
            assert moves == game.legal_moves()
            game.play(rng.choice(moves))


def test_what_is_no_action_is_refused():
    actions = Actions()
    for number in (-1, len(actions)):
        with pytest.raises(bt.BigTwoError, match="from 0 to 19,898"):
            actions.move(number)
    with pytest.raises(TypeError, match="whole number"):
        actions.move(1.0)
    with pytest.raises(bt.IllegalMoveError, match="3D 4D is no play"):
        actions.number("3D 4D")
    with pytest.raises(bt.BigTwoError, match="other rules"):
        actions.mask(bt.Game("taiwan", 0).view())
    with pytest.raises(TypeError, match="View"):
        actions.mask(bt.Game())


def test_rules_with_too_many_plays_are_refused_by_name():
    with pytest.raises(bt.RulesError, match=r'jokers .* straight_flush "plus_two"'):
        Actions(TOO_MANY_PLAYS)


def test_actions_pickle_and_print():
    actions = Actions("singapore")
    for twin in (pickle.loads(pickle.dumps(actions)), copy.deepcopy(actions)):
        assert list(twin) == list(actions)
        assert repr(twin) == "Actions(Rules(triples=False, flush='off'))"


def test_payoffs_stay_within_the_range_told_to_the_libraries():
    rng = random.Random(2)
    for rules in [*bt.PRESETS.values(), *(random_rules(rng) for _ in range(150))]:
        payoffs = bt.simulate(rules, games=300).payoffs
        lowest, highest = payoff_range(rules)
        assert lowest <= payoffs.min() <= payoffs.max() <= highest, rules
        assert not (is_zero_sum(rules) and payoffs.sum(axis=1).any()), rules
    assert payoff_range(bt.Rules()) == (-117, 117)


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_the_package_alone_loads_no_library():
    loaded = run_python("import sys, bigtwo.envs; print(*sys.modules)").stdout.split()
    assert "bigtwo.envs" in loaded
    assert not {"gymnasium", "pettingzoo", "pyspiel", "open_spiel"} & set(loaded)


@pytest.mark.parametrize("extra", ["gymnasium", "openspiel", "pettingzoo"])
def test_a_missing_library_names_its_extra(extra):
    code = f"""
import sys
sys.modules.update(gymnasium=None, pettingzoo=None, pyspiel=None)
try:
    import bigtwo.envs.{extra}
except ImportError as error:
    print(error)
"""
    assert f'pip install ".[{extra}]"' in run_python(code).stdout
