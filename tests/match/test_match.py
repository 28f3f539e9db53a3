"""Stepping, running, copying and printing a match."""

import copy
import pickle
import random
import re

import pytest
from match_helpers import DRAGON_SECOND, state, step_randomly, step_until, stepped, winner_takes_one
from random_rules import random_rules

import bigtwo as bt
from bigtwo._match.match import card_to_give_back

EVERY_DECISION = bt.Rules(players=3, match={"tribute": True, "halve_every": 2, "hands": 4})


def first_play(view):
    return next(filter(None, view.legal_moves()), bt.PASS)


def at(decision):
    return step_until(bt.Match(EVERY_DECISION, 0), lambda match: match.decision == decision)


@pytest.mark.parametrize("seed", range(25))
def test_undo_copy_and_pickle_restore_a_match_under_random_rules(seed):
    rng = random.Random(seed)
    match, past = bt.Match(random_rules(rng), seed), []
    while not match.is_over and len(match.sheet) < 4 and len(past) < 150:
        past.append((state(match), rng.choice([bt.Match.copy, copy.copy, copy.deepcopy])(match)))
        step_randomly(match, rng)
    assert state(pickle.loads(pickle.dumps(match))) == state(match)
    for before, twin in reversed(past):
        assert match.undo() in match.choices()
        assert state(match) == state(twin) == before


def test_undo_goes_back_through_a_dragon():
    match = stepped(bt.Match(*DRAGON_SECOND), 1)
    assert len(match.sheet) == 2
    match.undo()
    assert (match.sheet, match.totals, len(match.games)) == ((), (0, 0, 0), 1)


def test_a_match_with_no_seed_is_fresh_and_can_be_repeated():
    match = bt.Match()
    assert match.seed != bt.Match().seed
    assert state(bt.Match(seed=match.seed)) == state(match)


def test_playing_on_a_game_taken_from_a_match_leaves_the_match_alone():
    match = bt.Match(seed=0)
    before = state(match)
    for game in (match.game, *match.games):
        game.play(game.legal_moves()[0])
    assert state(match) == before


@pytest.mark.parametrize(
    ("decision", "method", "choice", "message"),
    [
        ("move", "play", "pass", "pass"),
        ("move", "give_back", "3D", "not the time to give a card back: hand 1, seat . to move"),
        ("move", "halve", 0, "not the time to choose a hand to halve"),
        ("give_back", "play", "pass", "not the time to move"),
        ("give_back", "give_back", "3D 4D", "exactly one card"),
        ("give_back", "give_back", "X1", "does not hold X1"),
        ("halve", "halve", 2, "from 0 to 1, not 2"),
        ("halve", "halve", -1, "from 0 to 1, not -1"),
        (None, "play", "pass", "the match is over"),
    ],
)
def test_a_refused_decision_says_why_and_changes_nothing(decision, method, choice, message):
    match = at(decision)
    before = state(match)
    with pytest.raises(bt.IllegalMoveError, match=message):
        getattr(match, method)(choice)
    assert state(match) == before


def test_there_is_no_view_until_the_card_is_given_back():
    with pytest.raises(bt.BigTwoError, match="to give a card back"):
        at("give_back").view()


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"seed": -1}, bt.BigTwoError, "seed"),
        ({"names": "abcd"}, TypeError, "names must be a list"),
        ({"names": ["a", "b"]}, bt.BigTwoError, "need 4 names, not 2"),
        ({"names": ["a", "b", "c", 4]}, TypeError, "must be a str"),
        ({"names": ["a", "b", "c", " "]}, bt.BigTwoError, "blank"),
        ({"names": ["a", "b", "c", "d" * 1001]}, bt.BigTwoError, "1,000 characters"),
        ({"scorer": 3}, TypeError, "scorer must be a function"),
        ({"rules": EVERY_DECISION, "scorer": winner_takes_one}, bt.BigTwoError, "halve_every"),
    ],
)
def test_bad_arguments_are_refused(keywords, error, message):
    with pytest.raises(error, match=message):
        bt.Match(**keywords)


def test_a_scorer_takes_the_place_of_the_rules_scoring():
    match = stepped(bt.Match(seed=0, scorer=winner_takes_one), 5)
    winners = [row.winner for row in match.sheet]
    assert match.totals == tuple(map(winners.count, range(4)))


def test_a_scorer_that_fails_leaves_the_match_before_the_last_move():
    expected = stepped(bt.Match(seed=0), 1)
    expected.undo()
    match = bt.Match(seed=0, scorer=lambda outcome: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        stepped(match, 1)
    assert state(match) == state(expected)


def test_plain_functions_are_enough_to_play_every_decision():
    match = bt.Match(EVERY_DECISION, 0).run([first_play] * 3)
    assert match.is_over
    assert sum(row.halved is not None for row in match.sheet) == 2
    assert state(match) == state(bt.Match(EVERY_DECISION, 0).run(["greedy"] * 3))


def test_each_player_is_shown_its_own_seat():
    seen = set()

    def player(seat):
        return lambda view: seen.add((seat, view.seat)) or first_play(view)

    bt.Match(seed=0).run(map(player, range(4)), hands=1)
    assert seen == {(seat, seat) for seat in range(4)}


def test_a_player_may_choose_the_card_and_the_hand_itself():
    class Proud:
        __call__ = staticmethod(first_play)

        def give_back(self, hand, tribute):
            assert tribute <= hand
            return tribute

        def halve(self, rows, seat):
            return rows[-1].number

    match = bt.Match(EVERY_DECISION, 0).run([Proud()] * 3)
    assert [row.halved is not None for row in match.sheet] == [False, True, False, True]
    assert all(game._deal.tribute[2] == game._deal.tribute[3] for game in match.games[1:])


def test_by_default_the_card_given_back_is_low_and_breaks_no_play():
    hand = bt.Cards("3D 4C 5H 6S 7D 9C JS KD KC AD AC AH")
    assert card_to_give_back(bt.Rules(), hand) == bt.Cards("9C")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_by_default_the_hand_halved_is_the_one_that_gains_most(seed):
    match = stepped(bt.Match(bt.Rules(match={"halve_every": 4}), seed), 4)
    seat, totals = match.to_move, []
    for number in match.choices():
        match.halve(number)
        totals.append(match.totals[seat])
        match.undo()
    assert match.run([first_play] * 4, hands=4).totals[seat] == max(totals) > min(totals)


def test_named_bots_play_the_same_match_in_one_run_or_in_several():
    bots = ["random", "heuristic", "random", "greedy"]
    whole = bt.Match(seed=5).run(bots, hands=3)
    parts = bt.Match(seed=5).run(bots, hands=2)
    for _ in range(7):
        parts.undo()
    assert len(whole.sheet) == 3
    assert state(parts.run(bots, hands=3)) == state(whole)


@pytest.mark.parametrize(
    ("players", "hands", "error", "message"),
    [
        (["greedy"] * 4, None, bt.BigTwoError, "say how many hands"),
        (["greedy"] * 4, -1, bt.BigTwoError, "hands must be from"),
        (["greedy"] * 3, 1, bt.BigTwoError, "need 4 players, not 3"),
        (["greedy"] * 3 + ["gredy"], 1, bt.BigTwoError, "gredy"),
        (["greedy"] * 3 + [None], 1, TypeError, "a player must be"),
        ("greedy", 1, TypeError, "players must be a list"),
    ],
)
def test_a_bad_run_is_refused_before_any_move(players, hands, error, message):
    match = bt.Match(seed=0)
    with pytest.raises(error, match=message):
        match.run(players, hands)
    assert match.game.history == ()


def test_an_illegal_move_stops_the_run_with_the_seed_and_the_seat():
    with pytest.raises(bt.IllegalMoveError, match=r"seed 7: hand 1, seat \d to move"):
        bt.Match(seed=7).run([lambda view: "pass"] * 4, hands=1)


def test_a_match_prints_its_sheet_with_names_as_text():
    rules = bt.Rules(players=2, match={"hands": 1})
    match = bt.Match(
        rules, 0, names=["North", "\x1b[2J"], scorer=lambda _: bt.Score([0, 3], [3, -3])
    )
    assert str(stepped(match, 1)).splitlines() == [
        "hand    North  \\x1b[2J",
        "1      (0) +3   (3) -3",
        "total      +3       -3",
        "won by North",
    ]
    assert repr(match) == "<Match: won by North, totals 3/-3>"


def test_the_sheet_lines_up_names_of_any_width():
    match = bt.Match("three-player", seed=0, names=["阿明", "山田\u3000花", "Re\u200cne\u0301"])
    assert str(match).splitlines()[:2] == [
        "hand   阿明  山田\u3000花  Re\u200cne\u0301",
        "total     0         0     0",
    ]


def test_players_with_one_name_stay_apart():
    match = bt.Match(seed=0, names=["Al", "al ", "Al (seat 0)", "Bo"])
    labels = re.split(r"  +", str(match).splitlines()[0].replace(" (", "("))[1:]
    assert labels == ["Al(seat 0)(seat 0)", "al (seat 1)", "Al(seat 0)(seat 2)", "Bo"]


def test_a_long_match_pickles():
    match = stepped(bt.Match(bt.Rules(players=2, hand_size=1), 0), 1200)
    assert pickle.loads(pickle.dumps(match)).sheet == match.sheet
