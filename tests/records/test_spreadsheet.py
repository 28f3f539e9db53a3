"""A score sheet as CSV holds all that was noted."""

import random

import pytest
from helpers import play_randomly
from random_rules import random_rules

import bigtwo as bt
from bigtwo._records import read_sheet, sheet_as_csv

NAMES = ["=Ann", "Bo, Jr", "Cy: 3", "Cy: 3"]


@pytest.mark.parametrize("seed", range(30))
def test_a_sheet_of_played_hands_is_read_back_with_the_scores_of_the_games(seed):
    rng = random.Random(seed)
    rules = random_rules(rng).replace(match={"hands": None, "limit": None, "halve_every": None})
    games = [play_randomly(bt.Game(rules, rng.getrandbits(32)), rng) for _ in range(4)]
    games = [game for game in games if game.history]
    sheet = bt.ScoreSheet(rules, NAMES[-rules.players :])
    for game in games:
        facts = dict(vars(game.outcome))
        sheet.add(
            bt.Outcome.from_counts(game.outcome.counts, cards=facts.pop("remaining"), **facts)
        )
    read = read_sheet(sheet_as_csv(sheet), rules)
    assert read.names == sheet.names
    assert [row.payoffs for row in read.rows] == [game.score().payoffs for game in games]
