"""A saved sheet holds its rules and all that was noted, and those of 0.2.0 still open."""

import io
import random
import shutil
from pathlib import Path

import pytest
from command_line import data, mistake, output
from helpers import play_randomly
from random_rules import random_rules

import bigtwo as bt
from bigtwo._sheets import SheetFile, sheet_as_csv

NAMES = ["=Ann", "Bo, Jr", "Cy: 3", "Cy: 3"]
DATA = Path(__file__).parent.parent / "data"
TAIWAN = [35, 16, -34, -17]


def read_back(sheet):
    file = SheetFile(sheet_as_csv(sheet))
    assert file.rules == sheet.rules
    return file.read(file.rules).sheet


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
    read = read_back(sheet)
    assert read.names == sheet.names
    assert [row.payoffs for row in read.rows] == [game.score().payoffs for game in games]


PARTS_OF_NAMES = [
    *"\t;,|\x0b\x00\n\r\"' -/:、，\u200d\u0301\ud800\ufeff\x1c",
    *["\t\t\t\n", ";;;\x0b", " / ", "Ann", "Bo", "AS", "3", "2D", "none", "no", "total", "hand"],
    *[
        "seat 1",
        "(seat 0)",
        "twos",
        " 2s",
        "a " * 13,
        "x" * 200,
        "bigtwo-sheet-1",
        "payoff of ",
        "007",
    ],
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
        assert read_back(sheet).rows == sheet.rows, names


def test_facts_call_players_by_name_unless_a_name_could_be_misread():
    for names, called in (["Mary Ann", "Bo"], b",Bo,"), (["Ann, Bo", "Bo"], b",'(seat 1),"):
        sheet = bt.ScoreSheet("two-player", names)
        sheet.add(bt.Outcome.from_counts([0, 3], liable=1))
        assert called in sheet_as_csv(sheet).splitlines()[1]


@pytest.fixture
def typed(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


@pytest.fixture
def saved(typed):
    typed("0 3 9 8\n2 0 8 1\n")
    output("score --rules taiwan --names Ann,Bo,Cy,Di --save s.csv")
    return Path("s.csv")


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def test_a_sheet_is_scored_and_resumed_under_the_rules_that_it_holds(saved, typed):
    assert data("score s.csv")["totals"] == data("score s.csv --rules taiwan")["totals"] == TAIWAN
    assert "under the rules saved in the sheet (taiwan)" in output("score s.csv")
    typed("0 1 1 8\n")
    output("score --resume s.csv --set limit=500")
    result = data("score s.csv")
    assert result["totals"] == [53, 15, -35, -33]
    assert result["rules"] == bt.Rules.preset("taiwan", match={"limit": 500}).to_dict()


def test_other_rules_may_not_change_the_saved_payoffs(saved):
    reason = mistake("score s.csv --rules standard")
    assert "row 2: the sheet has '37' as the payoff of Ann, but the counts give 20" in reason
    assert "saved under the taiwan rules" in reason


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b"2,2,0,8,1", b"2,2,0,7,1", "row 3: the sheet has '19' as the payoff of Bo"),
        (b"35,16", b"36,15", "row 4: the sheet has '36' as the payoff of Ann"),
        (b"sheet-1", b"sheet-2", "format 2, from a newer release"),
        (b"{", b"[", "the rules in the sheet's header are damaged"),
        (b"CDHS", b"CDHH", "the rules in the sheet's header: suit_order"),
    ],
)
def test_an_edit_that_contradicts_the_rest_is_refused(saved, old, new, reason):
    edit(saved, old, new)
    assert reason in mistake("score s.csv")


def test_hands_may_be_added_in_a_spreadsheet(saved):
    edit(saved, b"total", b"3,0,1,1,8\r\ntotal")
    assert data("score s.csv")["totals"] == [53, 15, -35, -33]
    assert "--save to a new file" in mistake("score --resume s.csv")


def test_a_sheet_that_was_saved_before_a_halving_opens():
    sheet = bt.ScoreSheet(bt.Rules(match={"halve_every": 1}))
    sheet.add(bt.Counts([0, 1, 2, 8]))
    assert read_back(sheet).points == (0, 1, 2, 4)


def test_a_sheet_keeps_its_rules_through_libreoffice():
    result = data(f"score '{DATA}/sheets/libreoffice/resaved.xlsx'")
    assert (result["names"], result["totals"]) == (["Ann", "007", "=Cy", "Di"], TAIWAN)


def test_a_sheet_with_no_rules_is_never_scored_against_its_payoffs():
    line = f"score '{DATA}/sheets/saved-under-taiwan.csv'"
    assert data(f"{line} --rules taiwan")["totals"] == TAIWAN
    assert "payoffs fit other rules, so open it under hong-kong-jqka2, taiwan or" in mistake(line)
    assert "saved for 3 players" in mistake(f"score '{DATA}/0.2.0/sheets/three-player.csv'")


@pytest.mark.parametrize(
    ("name", "flags", "last_player", "totals"),
    [
        ("standard", "", "Di", [65, 61, -11, -115]),
        ("unnamed", "", "seat 3", [38, -2, -2, -34]),
        ("empty", "", "Di", [0, 0, 0, 0]),
        ("odd-names", "", "JC", [9, 17, -27, 1]),
        ("three-player", "--rules three-player", "志偉", [-2, 4, -2]),
        ("cards", "--set card_values=faces", "Di", [19, 11, -17, -13]),
        ("twos", "--set double_per_two=true", "Di", [31, 19, -1, -49]),
        (
            "halved",
            "--set halve_every=2 --set announce=last_card --set announce_fine=5",
            "Di",
            [10, 17, -3, -34],
        ),
    ],
)
def test_a_sheet_of_0_2_0_opens_whole_and_gains_its_rules(typed, name, flags, last_player, totals):
    shutil.copyfile(DATA / "0.2.0" / "sheets" / f"{name}.csv", "s.csv")
    before = data(f"score s.csv {flags}")
    assert (before["names"][-1], before["totals"]) == (last_player, totals)
    typed("")
    output(f"score --resume s.csv {flags}")
    assert data("score s.csv") == before
