"""Bare bombs, instant wins, penalties by rank, the lowest card's finish, and a match's target."""

import random
from collections import Counter

import pytest
from helpers import legal, played

import bigtwo as bt
from bigtwo import Counts, Outcome, Rules
from bigtwo._match import HandEnded
from bigtwo._match.events import events_of
from bigtwo._rules import apply_settings, payoff_range

BARE = {"quads": "bare", "bombs": "quads"}
EIGHTS = "8D 8C 8H 8S"


@pytest.mark.parametrize(
    ("table", "beats"),
    [
        ("2S", True),
        ("2H 2S", True),
        ("3D 4C 5H 6S 7D", True),
        ("2D 2C 2H AD AS", True),
        ("7D 7C 7H 7S", True),
        ("9D 9C 9H 9S", False),
        ("3D 4D 5D 6D 7D", False),
    ],
)
def test_four_of_a_kind_alone_is_a_bomb(table, beats):
    rules = Rules(**BARE)
    assert rules.beats(EIGHTS, table) == beats
    assert rules.beats(table, EIGHTS) != beats
    assert [move.kind for move in rules.moves(EIGHTS, table)] == ["bare_quads"] * beats


def test_a_bare_bomb_takes_the_place_of_quads_among_the_honour_hands():
    royal_only = Rules(straight_flush="royal_above_quads", **BARE)
    assert royal_only.beats(EIGHTS, "3D 4D 5D 6D 7D")
    assert not royal_only.beats(EIGHTS, "TD JD QD KD AD")
    assert royal_only.classify(f"{EIGHTS} 3D") is None
    assert not Rules(quads="both", bombs="quads").beats(EIGHTS, "2S")
    assert not Rules(quads="bare", bombs="straight_flush").beats(EIGHTS, "2S")


def test_a_bare_bomb_is_listed_by_its_size_and_greedy_follows_the_list():
    game = played(["3D 4C 5H 6S 7D 3C", f"{EIGHTS} 9D 9C"], "3D+4C+5H+6S+7D", **BARE)
    assert [len(move) for move in game.legal_moves()] == [0, 4, 5, 5, 5, 5]
    assert str(bt.bot("greedy")(game.view())) == EIGHTS


def test_a_bare_bomb_may_come_out_of_turn():
    game = played(["3D 4D", "5D 6D", EIGHTS], "3D", bombs_out_of_turn=True, **BARE)
    assert (game.to_move, legal(game)) == (2, ["pass", EIGHTS])


def test_a_bare_bomb_scores_as_an_honour_hand():
    doubled = {"scoring": {"double_for_finish": ["honour_hand"]}}
    finish = Counts([0, 1, 2, 3], last_play=EIGHTS)
    assert Rules(**BARE, **doubled).score(finish).points == (0, 2, 4, 6)
    assert Rules(quads="bare", **doubled).score(finish).points == (0, 1, 2, 3)
    held = Outcome(["", EIGHTS, "2S", "3D"], last_play="4D")
    assert Rules(**BARE, scoring={"method": "single_loser"}).score(held).points == (0, 1, 0, 0)


def test_between_tied_losers_five_cards_are_a_larger_play_than_a_bare_bomb():
    hands = ["", "3D 4C 5H 6S 7D", f"{EIGHTS} KD", "9D"]
    assert bt.ScoreSheet(Rules(**BARE)).add(Outcome(hands, last_play="2S")).loser == 2


@pytest.mark.parametrize(
    ("options", "wins"), [({}, False), ({"straight_flush": "royal_above_quads"}, True)]
)
def test_the_solver_knows_what_a_bare_bomb_beats(options, wins):
    game = played(["3D 4D 5D 6D 7D 3C", f"{EIGHTS} 9C"], "3D+4D+5D+6D+7D", **BARE, **options)
    assert bt.solve(game).wins == wins


def dealt_around(hand, rules):
    """Seat 1 has the hand, and the others have the rest in turn."""
    rest = list(bt.Cards(2**52 - 1) - hand)
    return bt.Game(rules, hands=[rest[0::3], hand, rest[1::3], rest[2::3]])


def test_four_twos_win_before_any_move():
    hand = "3D 4D 5D 6D 7D 8D 9D TD JD 2D 2C 2H 2S"
    game = dealt_around(hand, Rules(instant_wins=["four_twos"]))
    assert (game.is_over, game.history, game.payoffs) == (True, (), (-39, 117, -39, -39))
    assert game.outcome.unplayed == (0, 2, 3)
    assert not dealt_around(hand, Rules(instant_wins=["six_pairs"], dragon=True)).is_over


DRAGON = "3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS 2S"
LOW_PAIRS = "3D 3C 4D 4C 5D 5C 6D 6C 7D 7C 8D 8C"
HIGH_PAIRS = "3H 3S 4H 4S 5H 5S 6H 6S 7H 7S 8H 8S"


@pytest.mark.parametrize(
    ("hands", "winner"),
    [
        ([LOW_PAIRS, "9D"], 0),
        (["3D 3C 3H 3S 4D 4C 4H 4S 5D 5C 6D 6C", "9D"], 0),
        (["3D 3C 3H 4D 4C 4H 5D 5C 5H 6D 6C 6H 7D 7C", "9D"], None),
        (["3D 3C 4D 4C 5D 5C 6D 6C 7D 7C 8D X1 X2", "9D"], None),
        (["2D 2C 2H X1", "9D"], None),
        ([LOW_PAIRS, HIGH_PAIRS], 1),
        ([f"{LOW_PAIRS} 9D", f"{HIGH_PAIRS} X2"], 0),
        ([LOW_PAIRS, "2D 2C 2H 2S"], 1),
        ([DRAGON, f"{LOW_PAIRS} AD"], 0),
    ],
)
def test_who_wins_on_the_deal(hands, winner):
    game = played(hands, instant_wins=["four_twos", "six_pairs"], dragon=True, jokers=True)
    assert (game.outcome and game.outcome.winner) == winner


@pytest.mark.parametrize("win", ["four_twos", "six_pairs"])
def test_sampled_deals_have_an_instant_win_exactly_when_the_view_does(win):
    rules = Rules(instant_wins=[win])
    games = (bt.Game(rules, seed) for seed in range(2000))
    ended = next(game for game in games if game.is_over)
    view = ended.view((ended.outcome.winner + 1) % 4)
    worlds = [view.sample(seed) for seed in range(20)]
    assert {world.outcome.winner for world in worlds} == {ended.outcome.winner}
    assert len({world.hands for world in worlds}) == 20
    view = next(game for game in games if not game.is_over).view()
    assert not any(view.sample(seed).is_over for seed in range(1000))


def test_no_spares_are_taken_after_an_instant_win():
    rules = Rules(players=3, instant_wins=["six_pairs"])
    ended = next(game for seed in range(50) if (game := bt.Game(rules, seed)).is_over)
    assert ([len(hand) for hand in ended.hands], len(ended.stock)) == ([17] * 3, 1)


def test_a_match_tells_what_won_on_the_deal_and_its_record_opens(tmp_path):
    match = bt.Match(Rules(players=3, instant_wins=["six_pairs"]), seed=0).run(["greedy"] * 3, 6)
    ends = [e for n in range(6) for e in events_of(match, n) if isinstance(e, HandEnded)]
    assert {(end.instant_win, end.row.outcome.last_play is None) for end in ends} <= {
        ("six_pairs", True),
        (None, False),
    }
    assert any(end.instant_win for end in ends)
    bt.save(match, tmp_path / "match.jsonl")
    assert bt.load(tmp_path / "match.jsonl").sheet == match.sheet


@pytest.mark.parametrize("start", [bt.Match, lambda rules: bt.BatchEnv(rules, 2).reset()])
def test_dealing_on_stops_where_every_deal_is_won_at_once(start):
    with pytest.raises(bt.BigTwoError, match="won on the deal"):
        start(Rules(players=2, hand_size=26, instant_wins=["six_pairs"]))


def test_an_instant_win_at_a_real_table():
    rules = Rules(players=2, instant_wins=["four_twos"], scoring={"unplayed_multiplier": 2})
    assert rules.score(Counts([0, 17], dragon=True)).points == (0, 102)
    assert rules.score(Outcome(["2D 2C 2H 2S", "3D"], order=[0])).points == (0, 2)
    assert rules.score(Outcome(["", "3D"])).points == (0, 1)
    with pytest.raises(bt.BigTwoError, match="no instant win 'six_pairs'"):
        rules.score(Outcome([LOW_PAIRS, "9D"], order=[0]))


def by_rank(**scoring):
    return Rules(scoring={"rank_penalties": [100, 200, 300], **scoring})


@pytest.mark.parametrize(
    ("counts", "payoffs"),
    [
        ([0, 2, 5, 7], (600, -100, -200, -300)),
        ([0, 5, 5, 7], (500, -100, -100, -300)),
        ([13, 13, 0, 1], (-200, -200, 500, -100)),
        ([4, 4, 4, 0], (-100, -100, -100, 300)),
    ],
)
def test_losers_pay_by_their_rank(counts, payoffs):
    rules = by_rank(settlement="winner_takes", card_values="faces", starter_only=True)
    assert rules.score(Counts(counts)).payoffs == payoffs


def test_doublings_apply_to_rank_penalties_and_no_winner_means_none():
    rules = by_rank(double_per_two=True)
    assert rules.score(Counts([0, 2, 5, 7], twos=[0, 2, 0, 1])).points == (0, 400, 200, 600)
    assert rules.score(Counts([1, 1, 1, 2], twos=[0] * 4)).points == (0, 0, 0, 0)


def test_the_bounds_of_payoffs_hold_where_cards_are_settled_and_not_the_rank_penalties():
    rules = by_rank(rank_penalties=[1, 1, 1], settlement="card_difference")
    assert rules.score(Counts([0, 13, 13, 13])).payoffs[0] == 117 <= payoff_range(rules)[1]


@pytest.mark.parametrize(
    ("penalties", "reason"),
    [
        ([1, 2], "a number for each loser, which is 3"),
        ([3, 2, 1], "later place less"),
        ([0, 1, 2], "from 1 to 10,000"),
        ([], "for each loser"),
    ],
)
def test_bad_rank_penalties_are_refused(penalties, reason):
    with pytest.raises(bt.RulesError, match=reason):
        by_rank(rank_penalties=penalties)


@pytest.mark.parametrize(("text", "value"), [("7", (7,)), ("[7]", (7,)), ("unset", None)])
def test_rank_penalties_as_a_setting(text, value):
    rules = apply_settings(Rules(players=2), [f"rank_penalties={text}"])
    assert rules.scoring.rank_penalties == value


@pytest.mark.parametrize(
    ("options", "last_play", "factor"),
    [
        ({}, "3D", 2),
        ({}, "3D 4C 5H 6S 7D", 2),
        ({}, "3C", 1),
        ({"suit_order": "CDHS"}, "3C", 2),
        ({"suit_order": "CDHS"}, "3D", 1),
    ],
)
def test_going_out_on_the_lowest_card_doubles(options, last_play, factor):
    rules = Rules(scoring={"double_for_finish": ["lowest_card"]}, **options)
    assert rules.score(Counts([0, 1, 2, 3], last_play=last_play)).points == tuple(
        range(0, 4 * factor, factor)
    )
    with pytest.raises(bt.BigTwoError, match="last_play="):
        rules.score(Counts([0, 1, 2, 3]))


def test_the_solver_keeps_the_lowest_card_for_the_finish():
    game = played(["3D 3C 2S", "4D 5C"], scoring={"double_for_finish": ["lowest_card"]})
    solution = bt.solve(game, objective="payoff")
    assert (solution.value, str(solution.move)) == (4, "2S")


@pytest.mark.parametrize("standings", ["payoffs", "points"])
def test_a_match_ends_when_a_total_payoff_reaches_the_target(standings):
    sheet = bt.ScoreSheet(Rules(match={"target": 118, "standings": standings}))
    sheet.add(Counts([0, 13, 13, 13]))
    assert not sheet.is_over
    sheet = bt.ScoreSheet(Rules(match={"target": 100, "standings": standings}))
    sheet.add(Counts([0, 13, 13, 13]))
    assert (sheet.is_over, sheet.totals[0], sheet.winners) == (True, 117, (0,))
    with pytest.raises(bt.BigTwoError, match=r"reached match\.target"):
        sheet.add(Counts([0, 1, 1, 1]))


def test_a_match_runs_to_its_target_if_that_can_be_reached():
    rules = Rules.preset("pusoy-dos", match={"target": 5})
    match = bt.Match(rules, seed=0).run(["greedy"] * 4)
    before = Counter()
    for row in match.sheet[:-1]:
        before.update(dict(enumerate(row.payoffs)))
    assert max(before.values()) < 5 <= max(match.totals)
    with pytest.raises(bt.BigTwoError, match="how many hands"):
        bt.Match(Rules(scoring={"settlement": "none"}, match={"target": 5})).run(["greedy"] * 4)


def app_log(game):
    """The moves as apps write them, with a pass for each locked seat that is skipped."""
    log, replay = [], bt.Game(game.rules, game.seed)
    for turn, following in zip(game.history, game.history[1:], strict=False):
        replay.play(turn.move)
        skipped = range(turn.seat + 1, turn.seat + 1 + (following.seat - turn.seat - 1) % 4)
        log += [(turn.seat, turn.move), *((seat % 4, "pass") for seat in skipped)]
    return log


@pytest.mark.parametrize("names_seats", [False, True])
def test_notes_with_the_passes_of_locked_seats_are_refused_for_that_reason(names_seats):
    rng, refused = random.Random(0), 0
    for seed in range(40):
        game = bt.Game("taiwan-online", seed)
        while not game.is_over and (len(game.history) < 30 or not game.history[-2].move):
            game.play(rng.choice(game.legal_moves()))
        seat, log = game.history[-1].seat, app_log(game)
        moves = log if names_seats else [move for _, move in log]
        if extra := [n for n, (_, move) in enumerate(log, 1) if isinstance(move, str)]:
            with pytest.raises(bt.IllegalMoveError, match=f"move {extra[0]} is a pass .* locked"):
                bt.View(game.rules, bt.Game(game.rules, seed).hands[seat], moves, seat=seat)
            refused += 1
    assert refused > 20


def test_other_faults_in_notes_keep_their_own_reason_under_locking_passes():
    with pytest.raises(bt.IllegalMoveError, match="the leader may not pass"):
        bt.View(Rules(passing="locked"), "3D 4D", ["3D", *["pass"] * 4], starter=0, counts=[2] * 4)
