"""`bigtwo score`."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command_line import data, mistake, output, run, started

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


def scores(line):
    """The result, apart from what was left out of the file."""
    return data(line) | {"left_out": []}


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
        ("0 3 4 5 --save s.xlsx", "--save writes CSV"),
        ("0 3 4 5 --encoding big5", "need a sheet to read"),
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
    assert scores(f"{line} s.csv") == first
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
    assert scores("score s.csv") == saved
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
    assert scores(sheet(content)) == scores(sheet(CLEAN))


def test_a_sheet_needs_no_header_and_names_pick_its_columns():
    clean = scores(sheet(CLEAN))
    assert scores(f"{sheet('0,3,10,13' + chr(10) + '2,,1,1')} {NAMES}") == clean
    assert scores(f"{sheet(CLEAN.replace('hand', 'Spiel'))} {NAMES}") == clean


def test_the_twos_may_have_a_column_for_each_player():
    content = "A,B,C,D,D 2s,C 2s,B 2s,A 2s\n0,3,4,5,2,1\n"
    assert data(f"{sheet(content)} {TWOS}")["points"] == [0, 3, 8, 20]


@pytest.mark.parametrize(
    ("content", "flags", "reason"),
    [
        (CLEAN + "\n3,,,4,5\n", "", "row 5: only the winner has no cards, but Ann and Bo"),
        (CLEAN + ",2,3,11,15\n", "", "row 4: the winner's count must be 0"),
        (CLEAN + "3,0,-1,4,5\n", "", "row 4: Bo has '-1'"),
        (CLEAN + "3,0,1,4,5,6\n", "", "column E 'Di' and column F"),
        (CLEAN, TWOS, "row 2: this scoring needs more than the counts"),
        (CLEAN, "--set hands=1", "row 3: the match is over"),
        (CLEAN, "--set players=3", "row 1: the rules have 3 players, but there are counts of"),
        (CLEAN.replace("Ann", "阿明").encode("big5"), "", "CSV UTF-8"),
        ("", "", "no row has the cards left of 4 players"),
        ("\n" * 2_000_001, "", "2,000,000 bytes"),
        ("x\n" * 25_001, "", "25,000 rows and 100 columns"),
        ("x," * 101, "", "25,000 rows and 100 columns"),
        (CLEAN, "--encoding rot13", "there is no text encoding 'rot13'"),
        (b"\xff", "--encoding big5", "not text in the encoding 'big5'"),
        (CLEAN, "--worksheet Friday", "this file has no worksheets"),
    ],
    ids=range(15),
)
def test_a_bad_sheet_is_refused_by_its_row(content, flags, reason):
    assert reason in mistake(f"{sheet(content)} {flags}")


def wait_for_hands(hands):
    deadline = time.monotonic() + 30
    while not (os.path.exists("s.csv") and Path("s.csv").read_bytes().count(b"\n") == hands + 2):
        assert time.monotonic() < deadline, f"s.csv never had {hands} hands"
        time.sleep(0.02)


def test_hands_from_a_pipe_are_saved_while_it_is_still_open():
    with started("score --save s.csv", stdin=subprocess.PIPE) as process:
        try:
            process.stdin.write(b"0 1 2 3\n" * 150)
            process.stdin.flush()
            wait_for_hands(150)
        finally:
            process.kill()
    assert data("score s.csv")["points"] == [0, 150, 300, 450]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_settles_up():
    with started(f"score {NAMES}", {"PYTHONUNBUFFERED": "1"}, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"0 1 2 3\nscore\n")
        process.stdin.flush()
        next(line for line in process.stdout if line.startswith(b"total"))
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().endswith(b"Cy pays Bo 2.\nDi pays Ann 6.\n")
    assert process.returncode == 130


@pytest.fixture
def evening(monkeypatch):
    """Runs an evening whose input is a generator, which may hold s.csv open as Excel would."""
    held_open, replace = set(), os.replace

    def replace_unless_open(source, target):
        if os.path.basename(target) in held_open:
            raise PermissionError(13, "Permission denied", source)
        replace(source, target)

    def play(person):
        lines = person(held_open)
        monkeypatch.setattr("builtins.input", lambda prompt: next(lines, "quit"))
        return run(f"score {NAMES} --save s.csv")

    monkeypatch.setattr(os, "replace", replace_unless_open)
    monkeypatch.setattr("bigtwo._sheets.autosave._RETRY_SECONDS", 0.05)
    return play


def test_a_sheet_that_is_open_elsewhere_is_saved_once_it_is_closed(evening):
    def person(held_open):
        held_open.add("s.csv")
        yield from ("0 1 2 3", "0 1 2 3")
        held_open.clear()
        wait_for_hands(2)

    code, _, err = evening(person)
    assert (code, err.count("s.csv cannot be saved just now")) == (0, 1)
    assert err.endswith("s.csv is saved.\n")


def test_a_sheet_that_stays_open_elsewhere_is_settled_and_saved_to_a_new_file(evening):
    def person(held_open):
        held_open.add("s.csv")
        yield "0 1 2 3"

    code, out, err = evening(person)
    [spare] = Path().glob("s-*.csv")
    assert (code, data(f"score {spare}")["points"]) == (2, [0, 1, 2, 3])
    assert out.endswith("Di pays Ann 6.\n")
    assert err.endswith(f"the sheet is in {spare}\n")


def test_what_another_program_saved_meanwhile_is_kept(evening):
    def person(held_open):
        Path("s.csv").write_text(CLEAN)
        yield "0 1 2 3"

    assert "Another program has changed s.csv" in evening(person)[2]
    [spare] = Path().glob("s-*.csv")
    assert (Path("s.csv").read_text(), data(f"score {spare}")["points"]) == (CLEAN, [0, 1, 2, 3])
