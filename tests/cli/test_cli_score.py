"""`bigtwo score`."""

import csv
import io
import json
from pathlib import Path

import pytest
from command_line import data, mistake, output, run

CLEAN = "hand,Ann,Bo,Cy,Di\n1,0,3,10,13\n2,2,0,1,1\n"
NAMES = "--names Ann,Bo,Cy,Di"
TWOS = "--set double_per_two=true"


@pytest.fixture(autouse=True)
def typed(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def answer(line, *answers):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in answers)))
        code, out, err = run(f"{line} --json")
        assert code == 0
        return json.loads(out), err

    return answer


def sheet(content):
    Path("s.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "score s.csv"


def test_one_hand_is_settled_in_points_or_in_money():
    assert output(f"score 0 1 2 3 {NAMES}").endswith("Ahead: Ann.\nCy pays Bo 2.\nDi pays Ann 6.\n")
    assert output(f"score 0 1 2 3 {NAMES} --per-point 0.10").endswith("Di pays Ann 0.60.\n")
    assert data("score 0,1,2,3 --per-point .1")["payments"] == [
        {"payer": 2, "payee": 1, "points": 2, "amount": 0.2},
        {"payer": 3, "payee": 0, "points": 6, "amount": 0.6},
    ]


@pytest.mark.parametrize(
    ("arguments", "points"),
    [
        (f"0 3 4 5 twos=0,0,1,2 {TWOS}", [0, 3, 8, 20]),
        (f"- 3C '4H 2H' 2S {TWOS}", [0, 1, 4, 2]),
        ("0 1 2 1 'cards=3C/4H AH/2S' --set card_values=faces", [0, 1, 4, 4]),
        (f"0 3 4 5 liable=bo {NAMES}", [0, 12, 0, 0]),
        ("0 3 4 5 liable=2", [0, 0, 12, 0]),
        ("0 3 4 5 last-play=2D 2S --set double_on_twos_finish=true", [0, 6, 8, 10]),
        ("1 1 1 1 order=none", [1, 1, 1, 1]),
    ],
)
def test_facts_are_noted_beside_the_counts(arguments, points):
    assert data(f"score {arguments}")["points"] == points


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("0 3 4", "each of 4 players, not 3"),
        ("1 3 4 5", "the winner's count must be 0"),
        (f"0 0 4 5 {NAMES}", "Ann and Bo have none"),
        ("0 3 4 x", "seat 3 has 'x'"),
        ("0 3 4 2S", "not a mix"),
        ("0 3 4 14", "no seat holds more than 13"),
        (f"0 3 4 5 {TWOS}", "add twos=... for how many 2s"),
        (f"0 1 4 5 twos=0,2,0,0 {NAMES}", "Bo cannot hold 2 2s"),
        ("0 3 4 5 tows=0,0,1,2", "did you mean 'twos'"),
        (f"0 3 4 5 liable=2 {NAMES}", "'2' is not a player: choose Ann, Bo"),
        ("0 3 4 5 liable=A --names A,A,B,C", "several players: choose A (seat 0), A (seat 1)"),
        ("0 3 4 5 --per-point 1,000", "such as 5 or 0.25"),
        ("0 3 4 5 --save newdir/", "newdir/: Is a directory"),
        ("missing.csv", "missing.csv: No such file"),
    ],
)
def test_a_mistake_names_its_cause(arguments, reason):
    assert reason in mistake(f"score {arguments}")


def test_an_evening_asks_for_what_the_scoring_needs_and_survives_mistakes(typed):
    hands = ["0 3 4 5", "9 9 9 9", "0 0 1 2", "0 1 2", "0 9 9 9 twos=none", "undo", ",1,1,1", "0"]
    result, talk = typed(f"score {NAMES} {TWOS}", *hands, "quit", "0 1 1 1")
    assert [hand["points"] for hand in result["hands"]] == [[0, 3, 8, 20], [0, 1, 1, 1]]
    assert talk.count("How many 2s") == 3


def test_a_saved_evening_is_read_and_resumed_with_its_facts_and_halvings(typed):
    line = "score --set halve_every=2 --set announce=last_card --set announce_fine=5"
    hands = ["0 1 2 9 missed_announcements=Cy,Al Bo", "0 1 2 3 liable=Di", "3", "1"]
    first, _ = typed(f"{line} --names 'Ann,Al Bo,Cy,Di' --save s.csv", *hands)
    assert first["points"] == [0, 6, 7, 11]
    assert data(f"{line} s.csv") == first
    assert typed(f"{line} --resume s.csv", "0 1 1 1")[0]["points"] == [0, 7, 8, 12]
    assert len(data(f"{line} s.csv")["hands"]) == 3
    assert "s.csv exists" in mistake(f"{line} --save s.csv")


def test_a_sheet_of_someone_elses_making_is_never_saved_over():
    sheet(CLEAN)
    assert "--save to a new file" in mistake("score --resume s.csv")
    assert Path("s.csv").read_text() == CLEAN


@pytest.mark.parametrize("names", ["=1+1,@a,-2,007", "twos,Total,'x,阿明", "AS,AS,TRUE,a;b"])
def test_names_stay_text_in_a_saved_sheet(names):
    saved = data(f'score 0 1 2 3 "liable=seat 1" --names "{names}" --save s.csv')
    assert data("score s.csv") == saved
    header, row, _ = csv.reader(Path("s.csv").read_text("utf-8-sig").splitlines())
    assert all(cell[0].isalpha() or cell[0] == "'" for cell in [*header, row[5]])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "sep=;\nFriday, at Ann's, upstairs, table two\n;;;;\n" + CLEAN.replace(",", ";"),
        "Big Two,,,,\nDate,26/12/2026,,,\n\n" + CLEAN + ",,,,\n3,,,,\nTotal,2,3,11,14\n",
        "Ann,Bo,Cy,Di,Notes\n,3,10,13,a dull one\nAnn,Bo,Cy,Di,Notes\n2,-,1,1\n",
        ',,"Ann", Bo,Cy,Di,\n,1,W,3.0,１０,13 ,\n,2,2,0,1,1,\n',
    ],
    ids=range(7),
)
def test_a_sheet_reads_alike_however_it_was_saved(content):
    assert data(sheet(content)) == data(sheet(CLEAN))


def test_a_sheet_needs_no_header_and_names_pick_its_columns():
    clean = data(sheet(CLEAN))
    assert data(f"{sheet('0,3,10,13' + chr(10) + '2,,1,1')} {NAMES}") == clean
    assert data(f"{sheet(CLEAN.replace('hand', 'Spiel'))} {NAMES}") == clean


def test_the_twos_may_have_a_column_for_each_player():
    content = "A,B,C,D,D 2s,C 2s,B 2s,A 2s\n0,3,4,5,2,1\n"
    assert data(f"{sheet(content)} {TWOS}")["points"] == [0, 3, 8, 20]


@pytest.mark.parametrize(
    ("content", "flags", "reason"),
    [
        (CLEAN + "\n3,,,4,5\n", "", "row 5: only the winner has no cards, but Ann and Bo"),
        (CLEAN + ",2,3,11,14\n", "", "row 4: the winner's count must be 0"),
        (CLEAN + "3,0,-1,4,5\n", "", "row 4: Bo has '-1'"),
        (CLEAN + "3,0,1,4,5,6\n", "", "row 4: it has more than the 5 columns"),
        (CLEAN, TWOS, "row 2: this scoring needs more than the counts"),
        (CLEAN, "--set hands=1", "row 3: the match is over"),
        (CLEAN, "--set players=3", "row 1: the rules have 3 players, but this row names 'Ann'"),
        (CLEAN.replace("Ann", "阿明").encode("big5"), "", "CSV UTF-8"),
        ("", "", "no row with the players' names"),
        ("\n" * 2_000_001, "", "2,000,000 bytes"),
    ],
    ids=range(10),
)
def test_a_bad_sheet_is_refused_by_its_row(content, flags, reason):
    assert reason in mistake(f"{sheet(content)} {flags}")
