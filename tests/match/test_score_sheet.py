"""`ScoreSheet`, the standings, and who pays whom."""

import copy
import pickle
import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from match_helpers import step_randomly, stepped
from random_rules import random_rules

import bigtwo as bt
from bigtwo._match.score_sheet import fewest_payments


def sheet_of(*hands, **options):
    sheet = bt.ScoreSheet(bt.Rules(**options), ["Ann", "Bo", "Cy", "Di"])
    for counts in hands:
        sheet.add(bt.Outcome.from_counts(counts))
    return sheet


@pytest.mark.parametrize("seed", range(20))
def test_a_sheet_keeps_the_score_as_a_match_does(seed):
    rng = random.Random(seed)
    match = bt.Match(random_rules(rng), seed)
    for _ in range(250):
        if not match.is_over:
            step_randomly(match, rng)
    sheet, halved = bt.ScoreSheet(match.rules), [r for r in match.sheet if r.halved is not None]
    for row in match.sheet:
        sheet.add(row.outcome)
        if sheet.to_halve is not None and halved:
            sheet.halve(halved.pop(0).number)
    assert [row._replace(dealer=None) for row in match.sheet] == list(sheet.rows)
    for name in ("totals", "points", "winners", "forfeits", "is_over"):
        assert getattr(sheet, name) == getattr(match, name)


def test_hands_are_added_up_and_taken_back():
    sheet = sheet_of([0, 3, 10, 13], [2, 0, 1, 1])
    assert (sheet.points, sheet.totals) == ((2, 3, 21, 40), (58, 54, -18, -94))
    assert copy.copy(sheet).undo().points == sheet.undo().points == (2, 0, 1, 1)
    assert (sheet.points, sheet.undo().loser, sheet.rows) == ((0, 3, 20, 39), 3, ())
    with pytest.raises(bt.BigTwoError, match="no hand to undo"):
        sheet.undo()


def test_counts_that_tie_name_no_loser():
    assert sheet_of([0, 5, 5, 1]).rows[0].loser is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"match": {"hands": 1}}, "reached match.hands with hand 1"),
        ({"match": {"limit": 10}}, "reached match.limit"),
        ({"match": {"halve_every": 1}}, "Di must first choose"),
        ({"scoring": {"starter_only": True}}, "starter="),
    ],
)
def test_a_refused_hand_changes_nothing(options, message):
    sheet = sheet_of([0, 1, 2, 9], **options)
    with pytest.raises(bt.BigTwoError, match=message):
        sheet.add(bt.Outcome.from_counts([0, 1, 2, 10]))
    assert sheet.points == (0, 1, 2, 9)


def test_the_worst_seat_halves_by_default_the_hand_that_gains_most():
    sheet = sheet_of([0, 1, 2, 9], [0, 1, 2, 3], match={"halve_every": 2})
    assert (sheet.to_halve, sheet.halve(), sheet.points) == (3, 0, (0, 2, 4, 8))
    with pytest.raises(bt.IllegalMoveError, match="not the time"):
        sheet.halve()
    assert (sheet.undo().halved, sheet.to_halve, sheet.points[3]) == (3, 3, 12)


def test_standings_by_points_decide_the_end_the_winner_the_halving_and_the_drinks():
    hands = [0, 9, 1, 1], [0, 1, 9, 9], [9, 1, 1, 0], [9, 1, 0, 1]
    scoring, match = {"settlement": "winner_takes"}, {"limit": 18, "forfeits": ["drinks"]}
    by_payoffs = sheet_of(*hands, scoring=scoring, match=match)
    assert (by_payoffs.is_over, by_payoffs.winners) == (False, (0,))
    assert by_payoffs.forfeits == {"drinks": (1,)}
    match["standings"] = "points"
    by_points = sheet_of(*hands, scoring=scoring, match=match)
    assert (by_points.points, by_points.totals) == ((18, 12, 11, 11), by_payoffs.totals)
    assert (by_points.is_over, by_points.winners) == (True, (2, 3))
    assert by_points.forfeits == {"drinks": (0,)}
    assert "total  (18) +12" in str(by_points)
    assert sheet_of(*hands, scoring=scoring, match=match | {"halve_every": 4}).to_halve == 0


def test_where_high_points_are_good_the_first_to_the_limit_wins():
    rules = bt.Rules(scoring={"method": "pusoy_dos"}, match={"standings": "points", "limit": 3})
    match = stepped(bt.Match(rules, 0), 100)
    assert [points >= 3 for points in match.points] == [n in match.winners for n in range(4)]


def test_a_long_sheet_pickles():
    sheet = sheet_of(*[[0, 1, 2, 3]] * 1200)
    assert pickle.loads(pickle.dumps(sheet)).rows == sheet.rows


def test_each_call_on_a_shared_sheet_happens_whole():
    def scorer(counts):
        time.sleep(0.0001)  # Lets another thread in.
        return [6, -1, -2, -3]

    def add_two_and_undo_one(_):
        sheet.add(bt.Counts([0, 1, 2, 3]))
        sheet.add(bt.Counts([0, 1, 2, 3]))
        sheet.undo()

    sheet = bt.ScoreSheet(scorer=scorer)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_two_and_undo_one, range(200)))
    assert (len(sheet.rows), sheet.totals) == (200, (1200, -200, -400, -600))


def most_groups_that_cancel(sums):
    parts = (part for size in range(1, len(sums)) for part in combinations(range(len(sums)), size))
    rests = (
        [each for place, each in enumerate(sums) if place not in part]
        for part in parts
        if not sum(sums[place] for place in part)
    )
    return 1 + max(map(most_groups_that_cancel, rests), default=0)


def test_the_payments_settle_the_totals_and_none_could_be_saved():
    rng = random.Random(0)
    for _ in range(500):
        totals = [rng.randint(-6, 6) for _ in range(3)]
        totals.append(-sum(totals) - rng.choice([0, 0, 1, 2, 5]))
        payments = fewest_payments(totals)
        assert len(payments) == 5 - most_groups_that_cancel([*totals, -sum(totals)])
        for seat, total in enumerate(totals):
            assert total == sum(paid * ((b == seat) - (a == seat)) for a, b, paid in payments)


def test_nothing_is_paid_where_points_are_only_kept():
    assert sheet_of([0, 1, 2, 3], scoring={"settlement": "none"}).payments is None
