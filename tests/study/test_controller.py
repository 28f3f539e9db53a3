"""People at a match, through the controller."""

import pytest
from helpers import played
from match_helpers import DRAGON_FIRST, state, step_until, stepped

import bigtwo as bt
from bigtwo._match import HandEnded, PlayBegan, hand_count, rewound
from bigtwo._study import Controller

EVERY_DECISION = bt.Rules(players=3, match={"tribute": True, "halve_every": 2, "hands": 4})


def advance(controller):
    """Step until a person must decide or a hand ends."""
    finished = len(controller.match.sheet)
    while len(controller.match.sheet) == finished and controller.step():
        pass


def last_choice(controller):
    advance(controller)
    if controller.seat is not None:
        controller.choose(controller.match.choices()[-1])


def test_the_news_of_a_match_are_its_events_each_once():
    controller, news = Controller(bt.Match(EVERY_DECISION, 0), [None, "random", None]), []
    while not controller.match.is_over:
        last_choice(controller)
        news += controller.news()
    assert news == [event for hand in range(4) for event in controller.events(hand)]
    assert {event.hands for event in news if isinstance(event, PlayBegan)} == {(None,) * 3}


def test_a_dragon_in_the_first_hand_is_news():
    news = Controller(bt.Match(*DRAGON_FIRST), [None] * 4).news()
    assert [event.row.number for event in news if isinstance(event, HandEnded)] == [0]


def test_bots_wait_at_the_end_of_a_hand():
    match = stepped(bt.Match(seed=0), 1)
    opener = match.to_move
    match.undo()
    person = min({0, 1, 2, 3} - {opener, match.to_move})
    controller = Controller(match, [None if seat == person else "heuristic" for seat in range(4)])
    advance(controller)
    assert (hand_count(controller.match), controller.match.game.history) == (2, ())
    with pytest.raises(bt.IllegalMoveError, match="a bot's turn"):
        controller.choose("pass")
    advance(controller)
    assert controller.seat == person


@pytest.mark.parametrize("decision", ["move", "give_back", "halve"])
def test_a_hint_can_be_chosen_and_undone(decision):
    match = step_until(bt.Match(EVERY_DECISION, 0), lambda match: match.decision == decision)
    bots = [None if seat == match.to_move else "greedy" for seat in range(3)]
    controller = Controller(match, bots)
    hint = controller.hint()
    controller.choose(choice := getattr(hint, "move", hint))
    advance(controller)
    assert controller.undo() == choice
    assert (state(controller.match), controller.news()) == (state(match), [])


def test_a_check_says_why_a_move_is_illegal_or_what_it_needs_and_makes_none():
    controller = Controller(played(["3D 4D", "5D 6D"], announce="last_card"), [None, None])
    with pytest.raises(bt.IllegalMoveError, match="may not pass"):
        controller.check("pass")
    assert controller.check("3d").must_announce
    assert controller.match.game.history == ()


@pytest.mark.parametrize(
    ("last_card", "risky"),
    [("liable", ["4D", "4C", "KD"]), ("liable_singles", ["4D", "4C"]), ("off", [])],
)
def test_the_moves_that_break_the_last_card_rule_are_marked(last_card, risky):
    game = played(["3D 3C 4D 4C KD", "9D"], "3D+3C pass", last_card=last_card)
    controller = Controller(game, [None, "greedy"])
    checks = map(controller.check, game.legal_moves())
    assert [str(check.move) for check in checks if check.risks_liability] == risky


def test_a_forced_pass_can_be_made_by_itself_and_undo_goes_back_beyond_it():
    controller = Controller(played(["3D 4D 5D", "6D 7D 8D"]), [None, "greedy"])
    controller.auto_pass = True
    controller.choose("3D")
    advance(controller)
    assert controller.match.winners == (1,)
    assert str(controller.undo()) == "3D"


def test_a_recorded_game_is_played_on_from_a_turn_and_saved_as_a_game(tmp_path):
    game = stepped(bt.Match(bt.Rules(match={"halve_every": 1}), 0), 1).games[0]
    controller = Controller(rewound(game, 0, 9), [None, "greedy", "greedy", "greedy"], list("NESW"))
    while not controller.match.is_over:
        last_choice(controller)
    bt.save(controller.match, tmp_path / "game.jsonl")
    loaded = bt.load(tmp_path / "game.jsonl")
    assert loaded.history[:8] == game.history[:8]
    assert loaded.history != game.history
    assert loaded.score().payoffs == controller.match.totals


@pytest.mark.parametrize(
    ("bots", "message"),
    [(["greedy"] * 4, "leave one"), ([None], "need 4"), ([None, *"abc"], "'a'")],
)
def test_a_bad_line_up_is_refused(bots, message):
    with pytest.raises(bt.BigTwoError, match=message):
        Controller(bt.Match(), bots)
