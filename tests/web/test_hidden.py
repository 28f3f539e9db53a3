"""No answer holds a hidden card or the seed while a hand is in play."""

import json
import random
import re
import time
from functools import partial

import pytest
from match_helpers import DRAGON_SECOND
from random_rules import random_rules
from web_helpers import Visitor, after_a_hand, any_action

import bigtwo as bt
from bigtwo._match import as_match, without_seed
from bigtwo._records import Record, records_as_bytes
from bigtwo._study import Controller
from bigtwo.web.calls import Fields
from bigtwo.web.routes import ROUTES
from bigtwo.web.shown import table_state
from bigtwo.web.store import Store
from bigtwo.web.tables import Table


@pytest.fixture
def visit(store):
    return partial(Visitor, store)


def cards_in(state):
    # The dealer's card is shown before the shuffle, and the rules may name cards too.
    events = [event for event in state["events"] if event["type"] != "HandBegan"]
    text = json.dumps(state | {"rules": None, "events": events})
    return set(re.findall(r'"([2-9TJQKA][DCHS]|X[12])"', text))


def cards_seen(match, seat):
    game = match.game
    played = [card for turn in game.history for card in turn.move]
    if seat is None:
        return set.intersection(*(cards_seen(match, each) for each in range(match.rules.players)))
    view = game.view(seat)
    return {*played, *view.hand, *(card for cards in view.known for card in cards)}


@pytest.mark.parametrize("seed", range(30))
def test_a_match_under_any_rules_shows_only_what_the_viewer_has_seen(seed):
    rng = random.Random(seed)
    rules = random_rules(rng).replace(match={"hands": 3})
    bots = [None, *rng.choices([None, "greedy", "greedy"], k=rules.players - 1)]
    table = Table(Controller(bt.Match(rules, 10**15 + seed), bots), hand=0)
    while not (state := table_state(table))["is_over"]:
        match = table.match
        assert str(match.seed) not in json.dumps(state)
        if state["phase"] in ("move", "waiting", "handover", "asking", "no_bomb") and match.game:
            assert cards_in(state) <= cards_seen(match, state["viewer"])
        if bots.count(None) > 1:
            is_deciding = state["phase"] in ("move", "give_back")
            assert state["viewer"] == match.to_move if is_deciding else not state.get("plays")
            assert state["phase"] not in ("waiting", "handover", "asking") or not state.get("cards")
        if state["phase"] == "asking" and match.game.out_of_turn:
            assert match.to_move in state["to_ask"] or bots[match.to_move]
        table.act(Fields(any_action(state, rng)))
    assert state["sheet"]["totals"] == list(table.match.totals)


@pytest.mark.parametrize("seed", range(30))
def test_the_state_is_the_same_whatever_the_others_hold(seed):
    rng = random.Random(seed)
    game = bt.Game(random_rules(rng).replace(dragon=False, instant_wins=[]), seed)
    for _ in range(rng.randrange(25)):
        if not game.is_over:
            game.play(rng.choice(game.legal_moves()))
    while game.is_over:
        game.undo()
    bots = [None if seat == game.to_move else "greedy" for seat in range(game.rules.players)]
    games = game, game.view().sample(seed)
    true, other = (table_state(Table(Controller(each, bots))) | {"id": 0} for each in games)
    assert true == other


def test_no_one_is_seen_to_wait_for_a_bot_that_could_bomb(visit):
    hands = ["3D 4D 5D", "6D 7D", "9D 9C 9H 9S 3C 4C", "8D 8C"]
    visitor = visit(bt.Game("bu-bu-gao-sheng", hands=hands))
    visitor.act(action="choose", cards="3D")
    assert [turn.seat for turn in visitor.match.game.history] == [0, 2]


BOMB, NO_BOMB = "9D 9C 9H 9S 3C 4C", "9D 9C 9H TS 3C 4C"


@pytest.mark.parametrize("holder", [2, 3])
@pytest.mark.parametrize("bots", [[None] * 4, ["greedy", None, None, None], [None, "greedy"] * 2])
def test_people_at_one_screen_cannot_tell_who_holds_a_bomb(visit, holder, bots):
    def shared_screens(cards):
        hands = ["3D 4D 5D", "6D 7D", "8D 8C"]
        hands.insert(holder, cards)
        visitor, states = visit(bt.Game("bu-bu-gao-sheng", hands=hands), bots), []

        def act(action, **fields):
            visitor.act(action=action, **fields)
            if visitor.state["viewer"] is None:
                states.append(visitor.state | {"id": 0})

        if bots[0]:
            act("step")
        else:
            act("reveal")
            act("choose", cards="3D")
        for seat in reversed(visitor.state["to_ask"]):
            act("look", seat=seat)
            act("choose", cards="pass") if visitor.state["phase"] == "move" else act("hide")
        if bots[holder] is None:
            act("decline_bombs")
        if visitor.state["can_undo"]:
            act("undo")
        return states

    assert shared_screens(BOMB) == shared_screens(NO_BOMB)


def test_a_person_can_bomb_after_a_later_seat_has_looked_and_take_it_back(visit):
    hands = ["3D 4D 5D", "6D 7D", BOMB, "8D 8C"]
    game = bt.Game("bu-bu-gao-sheng", hands=hands)
    game.play("3D")
    visitor = visit(game, [None] * 4)
    visitor.act(action="look", seat=3)
    visitor.act(action="hide")
    visitor.act(action="look", seat=2)
    visitor.act(action="choose", cards="9D 9C 9H 9S 3C")
    assert (visitor.state["owner"], visitor.state["to_ask"]) == (2, [0, 1])
    visitor.act(action="undo")
    assert (visitor.state["phase"], visitor.state["to_ask"]) == ("asking", [2, 3])


def test_the_next_hand_stays_hidden_until_it_is_asked_for(visit):
    match = bt.Match(*DRAGON_SECOND).run(["greedy"] * 3, hands=1)
    last_move = match.undo()
    visitor = visit(match, [None] * 3)
    visitor.act(action="reveal")
    visitor.act(action="choose", cards=str(last_move))
    assert (len(visitor.match.sheet), len(visitor.state["sheet"]["rows"])) == (2, 1)
    visitor.act(action="next")
    assert (visitor.state["phase"], len(visitor.state["sheet"]["rows"])) == ("ended", 2)


def test_the_hand_in_play_cannot_be_reviewed_or_played_from(visit):
    visitor = visit(after_a_hand())
    for path in ("/review", "/branch", "/story", "/retry", "/attempt", "/dismiss"):
        for hand in (1, -1):
            with pytest.raises(bt.BigTwoError, match="that hand is not over"):
                visitor.ask("POST", path, hand=hand, seat=1, turn=1, coach="expert", cards="pass")


def test_a_record_has_the_seed_only_once_play_has_stopped(visit, tmp_path):
    match, path = after_a_hand(10**15), tmp_path / "saved.jsonl"
    visitor = visit(match)
    path.write_bytes(visitor.ask("GET", "/record"))
    assert str(match.seed) not in path.read_text()
    assert [game.history for game in bt.load_all(path)] == [match.games[0].history]

    visitor.act(action="close")
    path.write_bytes(visitor.ask("GET", "/record"))
    assert bt.load(path).seed == match.seed
    for action in ("step", "undo", "next"):
        with pytest.raises(bt.BigTwoError, match="cannot be done now"):
            visitor.act(action=action)


@pytest.mark.parametrize("seed", range(6))
def test_finished_hands_leave_with_their_draws_but_nothing_else_from_the_seed(
    visit, seed, tmp_path
):
    rules = bt.Rules(players=2, hand_size=13, draw_on_pass="play_size", reshuffle=True)
    match = bt.Match(rules, seed).run(["random", "greedy"], hands=3)
    visitor, path = visit(match), tmp_path / "saved.jsonl"
    path.write_bytes(visitor.ask("GET", "/record"))
    assert "seed" not in path.read_text()
    for saved, true in zip(bt.load_all(path), match.games[:3], strict=True):
        assert (saved.history, saved.score()) == (true.history, true.score())
        assert sorted(saved.stock) == sorted(true.stock)
        assert saved.stock != true.stock or len(true.stock) < 12

    visitor.state = visitor.ask("POST", "/branch", hand=0, turn=1)
    visitor.act(action="close")
    assert b"seed" not in visitor.ask("GET", "/record")


@pytest.mark.parametrize("seed", range(30))
def test_a_finished_hand_is_saved_as_it_was_played_under_any_rules(seed, tmp_path):
    rules = random_rules(random.Random(seed)).replace(match={"hands": 3})
    match = bt.Match(rules, seed).run(["random"] * rules.players, hands=2)
    (path := tmp_path / "saved.jsonl").write_bytes(
        records_as_bytes(Record(without_seed(game)) for game in match.games[: len(match.sheet)])
    )
    assert "seed" not in path.read_text()
    for saved, true in zip(bt.load_all(path), match.games[: len(match.sheet)], strict=True):
        assert (saved.history, saved.score()) == (true.history, true.score())


def test_playing_from_a_turn_does_not_lead_to_the_hands_still_to_come(visit):
    visitor = visit(after_a_hand(10**15))
    visitor.state = visitor.ask("POST", "/branch", hand=0, turn=6)
    assert visitor.state["phase"] == "move"
    while not visitor.state["is_over"]:
        visitor.act(**any_action(visitor.state, random.Random(0)))
    assert str(10**15).encode() not in visitor.ask("GET", "/record")
    assert len(visitor.match.games) == 1


def test_all_that_is_told_of_a_match_in_play_is_the_same_whatever_its_seed(visit, monkeypatch):
    """Two matches with the same finished hand and the same cards for the person in the next."""
    rules = bt.Rules(players=2, hand_size=4)
    true = bt.Match(rules, 10**15).run(["greedy"] * 2, hands=1)
    other = true.copy()
    other._seed += 1
    hidden = true.game.view(0).sample(1)
    assert hidden.hands[1] != true.game.hands[1]
    other._hands[-1] = other._hands[-1]._replace(game=hidden)
    monkeypatch.setattr(time, "time", lambda: 1e9)

    def told(match):
        visitor = visit(true)
        with visitor.store.changing(visitor.state["id"], 0) as table:
            table.controller.match = as_match(match, bots=table.controller.bots)
        turn = visitor.awaited("/review", hand=0, seat=0, coach="master")["decisions"][0]["turn"]
        answers = [
            visitor.ask("GET", ""),
            visitor.ask("POST", "/story", hand=0),
            visitor.ask("POST", "/review", hand=0, seat=0, coach="master"),
            visitor.ask("POST", "/retry", hand=0, turn=turn) | {"id": 0},
            *(ROUTES["GET", f"/api/{path}"](visitor.store, None) for path in ("history", "tables")),
        ]
        visitor.ask("DELETE", "")
        return json.dumps(answers).replace(visitor.state["id"], "")

    assert told(true) == told(other)


def test_a_stopped_table_stays_stopped_when_the_server_starts_again(visit, store):
    visitor = visit(after_a_hand())
    visitor.act(action="close")
    visitor.store = Store(store.folder)
    with pytest.raises(bt.BigTwoError, match="cannot be done now"):
        visitor.act(action="step")
