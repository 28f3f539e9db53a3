"""Arguments that would be misread if they were accepted."""

from itertools import repeat

import numpy as np
import pytest

import bigtwo as bt

HANDS = ["3D", "4D", "5D", "6D"]


@pytest.mark.parametrize("unordered", [set, dict.fromkeys])
@pytest.mark.parametrize(
    ("call", "values"),
    [
        (lambda hands: bt.Game(hands=hands), HANDS),
        (lambda stock: bt.Game(hands=HANDS, stock=stock), ["7D", "8D"]),
        (lambda players: bt.arena(players, "two-player", deals=1), ["greedy", "random"]),
        (lambda bots: bt.simulate("two-player", 1, bots), ["greedy", "random"]),
        (lambda moves: bt.View("two-player", "9D", moves, counts=[1, 2]), ["3D"]),
        (lambda counts: bt.View("two-player", "3D", counts=counts), [1, 2]),
    ],
)
def test_where_order_matters_a_set_or_a_dict_is_refused(call, values, unordered):
    call(values)
    with pytest.raises(TypeError, match="list"):
        call(unordered(values))


def test_an_endless_list_is_refused():
    with pytest.raises(bt.BigTwoError, match="players has more than 10,000 items"):
        bt.arena(repeat("greedy"))


@pytest.mark.parametrize("name", ["all_hands", "move_features", "skip_forced"])
def test_a_switch_is_true_or_false(name):
    with pytest.raises(TypeError, match=f"{name} must be True or False"):
        bt.BatchEnv(**{name: "no"})


def test_an_array_for_a_number_names_the_argument():
    with pytest.raises(TypeError, match="seed must be a whole number, not ndarray"):
        bt.Game(seed=np.arange(2))


def test_ragged_actions_are_refused():
    env = bt.BatchEnv(num_envs=2)
    with pytest.raises(bt.BigTwoError, match="one number for each table"):
        env.step([[0], [0, 1]])


def test_a_functions_illegal_move_in_native_play_is_named():
    with pytest.raises(bt.IllegalMoveError, match="<lambda> made the illegal move PASS"):
        bt.simulate(bots=lambda view: bt.PASS)


def test_more_unbeaten_plays_than_a_hand_has_are_refused():
    with pytest.raises(bt.BigTwoError, match="unbeaten has 256 plays"):
        bt.Outcome(["", "3C"], unbeaten=[(0, "9D 9C 9H 9S 4D")] * 256)


def test_categories_are_names():
    with pytest.raises(TypeError, match="categories must be a list of names, not int"):
        bt.draw_house_rule(categories=1)
