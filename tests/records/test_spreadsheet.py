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


PARTS_OF_NAMES = [
    *"\t;,|\x0b\x00\n\r\"' -/:、，\u200d\u0301\ud800\ufeff\x1c",
    *["\t\t\t\n", ";;;\x0b", " / ", "Ann", "Bo", "AS", "3", "2D", "none", "no", "total", "hand"],
    *["seat 1", "(seat 0)", "twos", " 2s", "a " * 13, "x" * 200],
]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_sheet_is_read_back_whatever_the_names(players):
    rng, rules = random.Random(players), bt.Rules(players=players)
    for _ in range(300):
        names = []
        while len(names) < players:
            name = "".join(rng.choices(PARTS_OF_NAMES, k=rng.choice([1, 1, 2, 4])))
            names += [name] if name.strip() else []
        sheet, seats = bt.ScoreSheet(rules, names), rng.sample(range(players), players)
        for _ in range(rng.randrange(3)):
            facts = {"liable": seats[1], "order": seats, "quads": [], "unbeaten": [(1, "2S")] * 2}
            counts = [seats.index(seat) for seat in range(players)]
            sheet.add(bt.Outcome.from_counts(counts, **facts))
        assert read_sheet(sheet_as_csv(sheet), rules).rows == sheet.rows, names


def test_facts_call_players_by_name_unless_a_name_could_be_misread():
    for names, called in (["Mary Ann", "Bo"], b",Bo,"), (["Ann, Bo", "Bo"], b",'(seat 1),"):
        sheet = bt.ScoreSheet("two-player", names)
        sheet.add(bt.Outcome.from_counts([0, 3], liable=1))
        assert called in sheet_as_csv(sheet).splitlines()[1]
