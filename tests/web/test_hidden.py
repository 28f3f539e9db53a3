"""No answer holds a hidden card or the seed while a hand is in play."""

import json
import random
import re

import pytest
from match_helpers import DRAGON_SECOND
from random_rules import random_rules
from web_helpers import after_a_hand, any_action, record

import bigtwo as bt
from bigtwo._match import without_seed
from bigtwo._records import Record, records_as_bytes
from bigtwo._study import Controller
from bigtwo.web.calls import Call
from bigtwo.web.routes import ROUTES
from bigtwo.web.shown import table_state
from bigtwo.web.tables import Table, Tables


class Visitor:
    """One table, through the handlers, with the true match at hand."""

    def __init__(self, played, bots=None):
        self.tables = Tables()
        call = Call({"with": json.dumps({"bots": bots})}, record(played, bots))
        self.state = ROUTES["POST", "/api/records"](self.tables, call)

    @property
    def match(self):
        return self.tables.get(self.state["id"]).table.match

    def ask(self, method, path, **fields):
        call = Call({"table": self.state["id"]}, json.dumps(fields).encode())
        return ROUTES[method, "/api/tables/{table}" + path](self.tables, call)

    def act(self, **fields):
        self.state = self.ask("POST", "/actions", version=self.state["version"], **fields)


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
    visitor = Visitor(bt.Match(rules, 10**15 + seed), bots)
    while not (state := visitor.state)["is_over"]:
        match = visitor.match
        assert str(match.seed) not in json.dumps(state)
        if state["phase"] in ("move", "waiting", "handover", "asking", "no_bomb") and match.game:
            assert cards_in(state) <= cards_seen(match, state["viewer"])
        if bots.count(None) > 1:
            is_deciding = state["phase"] in ("move", "give_back")
            assert state["viewer"] == match.to_move if is_deciding else not state.get("plays")
            assert state["phase"] not in ("waiting", "handover", "asking") or not state.get("cards")
        if state["phase"] == "asking" and match.game.out_of_turn:
            assert match.to_move in state["to_ask"] or bots[match.to_move]
        visitor.act(**any_action(state, rng))
    assert state["sheet"]["totals"] == list(visitor.match.totals)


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


def test_no_one_is_seen_to_wait_for_a_bot_that_could_bomb():
    hands = ["3D 4D 5D", "6D 7D", "9D 9C 9H 9S 3C 4C", "8D 8C"]
    visitor = Visitor(bt.Game("bu-bu-gao-sheng", hands=hands))
    visitor.act(action="choose", cards="3D")
    assert [turn.seat for turn in visitor.match.game.history] == [0, 2]


BOMB, NO_BOMB = "9D 9C 9H 9S 3C 4C", "9D 9C 9H TS 3C 4C"


@pytest.mark.parametrize("holder", [2, 3])
@pytest.mark.parametrize("bots", [[None] * 4, ["greedy", None, None, None], [None, "greedy"] * 2])
def test_people_at_one_screen_cannot_tell_who_holds_a_bomb(holder, bots):
    def shared_screens(cards):
        hands = ["3D 4D 5D", "6D 7D", "8D 8C"]
        hands.insert(holder, cards)
        visitor, states = Visitor(bt.Game("bu-bu-gao-sheng", hands=hands), bots), []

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


def test_a_person_can_bomb_after_a_later_seat_has_looked_and_take_it_back():
    hands = ["3D 4D 5D", "6D 7D", BOMB, "8D 8C"]
    game = bt.Game("bu-bu-gao-sheng", hands=hands)
    game.play("3D")
    visitor = Visitor(game, [None] * 4)
    visitor.act(action="look", seat=3)
    visitor.act(action="hide")
    visitor.act(action="look", seat=2)
    visitor.act(action="choose", cards="9D 9C 9H 9S 3C")
    assert (visitor.state["owner"], visitor.state["to_ask"]) == (2, [0, 1])
    visitor.act(action="undo")
    assert (visitor.state["phase"], visitor.state["to_ask"]) == ("asking", [2, 3])


def test_the_next_hand_stays_hidden_until_it_is_asked_for():
    match = bt.Match(*DRAGON_SECOND).run(["greedy"] * 3, hands=1)
    last_move = match.undo()
    visitor = Visitor(match, [None] * 3)
    visitor.act(action="reveal")
    visitor.act(action="choose", cards=str(last_move))
    assert (len(visitor.match.sheet), len(visitor.state["sheet"]["rows"])) == (2, 1)
    visitor.act(action="next")
    assert (visitor.state["phase"], len(visitor.state["sheet"]["rows"])) == ("ended", 2)


def test_the_hand_in_play_cannot_be_reviewed_or_played_from():
    visitor = Visitor(after_a_hand())
    for path in ("/review", "/branch"):
        for hand in (1, -1):
            with pytest.raises(bt.BigTwoError, match="that hand is not over"):
                visitor.ask("POST", path, hand=hand, seat=1, turn=1, coach="expert")


def test_a_record_has_the_seed_only_once_play_has_stopped(tmp_path):
    match, path = after_a_hand(10**15), tmp_path / "saved.jsonl"
    visitor = Visitor(match)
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
def test_finished_hands_leave_with_their_draws_but_nothing_else_from_the_seed(seed, tmp_path):
    rules = bt.Rules(players=2, hand_size=13, draw_on_pass="play_size", reshuffle=True)
    match = bt.Match(rules, seed).run(["random", "greedy"], hands=3)
    visitor, path = Visitor(match), tmp_path / "saved.jsonl"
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


def test_playing_from_a_turn_does_not_lead_to_the_hands_still_to_come():
    visitor = Visitor(after_a_hand(10**15))
    visitor.state = visitor.ask("POST", "/branch", hand=0, turn=6)
    assert visitor.state["phase"] == "move"
    while not visitor.state["is_over"]:
        visitor.act(**any_action(visitor.state, random.Random(0)))
    assert str(10**15).encode() not in visitor.ask("GET", "/record")
    assert len(visitor.match.games) == 1
