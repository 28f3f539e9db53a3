"""The events of a hand, as each seat sees them."""

import random
from dataclasses import astuple

import pytest
from match_helpers import step_randomly, step_until, stepped
from random_rules import random_rules

import bigtwo as bt
from bigtwo._match import (
    Halved,
    HandBegan,
    HandEnded,
    Moved,
    PlayBegan,
    SparesTaken,
    TributePaid,
    as_match,
    events_of,
    hand_count,
    rewound,
)


def moves_in(events):
    return [event for event in events if isinstance(event, Moved)]


@pytest.mark.parametrize("seed", range(25))
def test_a_seat_is_told_the_turns_of_its_view_and_the_same_in_any_game_that_fits_it(seed):
    rng = random.Random(seed)
    match = bt.Match(random_rules(rng), seed)
    for _ in range(rng.randrange(120)):
        if not match.is_over:
            step_randomly(match, rng)
    game = match.games[-1]
    while game.is_over and game.history:
        game.undo()
    for seat in range(match.rules.players):
        view, seen = game.view(seat), events_of(as_match(game), 0, [seat])
        assert [(each.seat, each.move, each.drew) for each in moves_in(seen)] == [
            (turn.seat, turn.move, turn.drew) for turn in view.history
        ]
        assert game.is_over or seen == events_of(as_match(view.sample(seed)), 0, [seat])


def test_a_hand_is_told_from_its_deal_to_its_halving():
    rules = bt.Rules(players=3, spare_face_up=False, match={"tribute": True, "halve_every": 2})
    match = stepped(bt.Match(rules, 0), 2)
    row, halver = match.sheet[1], match.to_move
    match.halve(1)
    began, spares, tribute, play, *moves, ended, halved = events_of(match, 1)
    assert [type(each) for each in (began, spares, tribute, play)] == [
        *(HandBegan, SparesTaken, TributePaid, PlayBegan)
    ]
    assert [each.turn for each in moves] == list(range(1, len(match.games[1].history) + 1))
    assert (ended, halved) == (HandEnded(row), Halved(halver, 1))
    _, spares, tribute, play, *_ = events_of(match, 1, [])
    assert (spares.cards, *astuple(tribute)[2:], *play.hands) == (None,) * 6


def test_no_gap_in_the_numbers_betrays_a_bomb_until_the_hand_is_over():
    match = step_until(bt.Match("bu-bu-gao-sheng", 0), lambda match: match.game.out_of_turn)
    hand, other = hand_count(match) - 1, (match.to_move + 1) % match.rules.players
    declined = len(match.game.history) + 1
    match.play("pass")
    assert {each.turn for each in moves_in(events_of(match, hand, [other]))} == {None}
    numbers = [each.turn for each in moves_in(events_of(stepped(match, hand + 1), hand, [other]))]
    assert (declined - 1 in numbers, declined in numbers) == (True, False)


def test_a_match_is_rewound_to_the_turn_that_an_event_names():
    match = stepped(bt.Match(bt.Rules(players=3, match={"tribute": True, "halve_every": 2}), 0), 3)
    for event in moves_in(events_of(match, 1)):
        earlier = rewound(match, 1, event.turn)
        assert earlier.game.history == match.games[1].history[: event.turn - 1]
        assert (earlier.to_move, earlier.totals) == (event.seat, first_payoffs(match))
    with pytest.raises(bt.BigTwoError, match="turn must be from 1 to"):
        rewound(match, 1, event.turn + 1)


def first_payoffs(match):
    return match.rules.score(match.sheet[0].outcome).payoffs
