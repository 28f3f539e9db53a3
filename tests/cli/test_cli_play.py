"""`bigtwo play` and `bigtwo replay`."""

import io
import re
import subprocess
import sys

import pytest
from command_line import data, mistake, output, started
from helpers import DATA
from match_helpers import DRAGON_FIRST, state, step_until, stepped, winner_takes_one

import bigtwo as bt

SAMPLES = DATA / "records"
TRIBUTE = bt.Rules(players=3, match={"tribute": True})


@pytest.fixture(autouse=True)
def typed(monkeypatch, tmp_path):
    """Runs a command with some lines of input, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(line, *answers, at_keyboard=False):
        stdin = io.StringIO("".join(f"{each}\n" for each in answers))
        stdin.isatty = lambda: at_keyboard
        monkeypatch.setattr("sys.stdin", stdin)
        return output(line)

    return run


@pytest.fixture
def resumed(typed):
    """Plays on, by default in the seat that must decide. Gives the text and the new match."""

    def run(match, *answers, seat=None, flags="", at_keyboard=False):
        bt.save(match, "m.jsonl")
        seat = match.to_move if seat is None else seat
        line = f"play --resume m.jsonl --bots greedy --seat {seat} {flags}"
        return typed(line, *answers, at_keyboard=at_keyboard), bt.load("m.jsonl")

    return run


def turns_after(before, after):
    return after.games[len(before.games) - 1].history[len(before.game.history) :]


@pytest.mark.parametrize("preset", bt.PRESETS)
def test_a_whole_match_can_be_played_and_replayed_under_each_preset(typed, preset):
    size = 3 if preset == "tiny" else 6
    line = f"play --rules {preset} --set hands=1 --set hand_size={size} --seed 1 --save m.jsonl"
    text = typed(line, *["2", "1", "y"] * 100)
    verdict = text.splitlines()[-1]
    assert verdict.endswith("won the match.")
    assert bt.load("m.jsonl").is_over
    assert output("replay m.jsonl").splitlines()[-1] == verdict.replace("You", "player")


def test_the_screen_has_the_hand_the_table_the_counts_and_the_passes_but_no_hidden_card(resumed):
    match = bt.Match("taiwan", 3)
    opener, opening = match.to_move, match.choices()[0]
    match.play(opening)
    match.play("pass")
    text, _ = resumed(match)
    seats = [(opener + step) % 4 for step in range(4)]
    hand = " ".join(match.rules._native.sorted(match.view().hand))
    assert f"greedy {seats[3]}: 13, greedy {opener}: 12, greedy {seats[1]}: 13 (passed)" in text
    assert f"Table:      {opening} from greedy {opener}\nYour hand:  {hand}\n" in text
    shown = bt.Cards(" ".join(set(re.findall(r"\b[2-9TJQKA][DCHS]\b", text.split("Hand 1")[1]))))
    assert shown == match.view().hand | opening | match.exposed_card


def test_a_move_is_cards_in_any_notation_or_its_number(resumed):
    match = bt.Match(bt.Rules(opening="free"), 3)
    assert turns_after(match, resumed(match, " ♦3 ")[1])[0].move == match.choices()[0]
    assert turns_after(match, resumed(match, "２")[1])[0].move == match.choices()[1]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("pass", "may not pass"),
        ("0", "type cards, or a number"),
        ("9" * 5000, "type cards, or a number"),
        ("KK", "you do not hold 'KK'"),
        ("3D 2S", "you do not hold 2S"),
        ("review", "no hand is over yet"),
        ("55", "must include 3D"),
        ("hnit", "did you mean 'hint'"),
        ("[red]\x1b[2J", "is not a card"),
        ("undo", "nothing yet"),
        ("", "Type cards"),
    ],
    ids=lambda value: value[:10],
)
def test_a_refused_answer_says_why_and_asks_again(resumed, answer, reason):
    match = bt.Match(seed=3)
    text, after = resumed(match, answer, "3D")
    assert reason in text.split("\n> ")[1]
    assert "\x1b" not in text
    assert str(turns_after(match, after)[0].move) == "3D"


@pytest.mark.parametrize(
    ("answers", "at_keyboard", "move"),
    [
        (["55"], False, "5C 5H"),
        (["9 8 7 5 j"], False, "5C 7C 8C 9C JC"),
        (["J", "2"], False, "JH"),
        (["J", "j♣"], False, "JC"),
        (["J", "", "K", "34", "3D"], False, "3D"),
        (["3"], False, "5H"),
        (["3", "1"], True, "3D"),
        (["3", "2"], True, "5H"),
        (["#3"], True, "5H"),
        (["4"], True, "7C"),
        (["q", "", "2"], True, "QH"),
    ],
)
def test_ranks_alone_are_played_and_a_person_is_asked_if_they_could_mean_more(
    resumed, answers, at_keyboard, move
):
    match = bt.Match(bt.Rules(opening="free"), 3)
    assert str(match.view().hand) == "3D 5C 5H 7C 7S 8C 9C JC JH QD QH AC AH"
    after = resumed(match, *answers, at_keyboard=at_keyboard)[1]
    assert str(turns_after(match, after)[0].move) == move


def test_the_menu_is_grouped_by_kind(resumed):
    text, _ = resumed(bt.Match(bt.Rules(opening="free"), 3))
    assert re.findall(r"(?m)^ *([a-z]+) +(\d+)\) ", text) == [
        *[("single", "1"), ("pair", "14"), ("flush", "19")]
    ]


@pytest.mark.parametrize(("flags", "answers"), [("--auto-pass", []), ("", ["auto"])])
def test_a_forced_pass_can_be_made_by_itself(resumed, flags, answers):
    forced = step_until(bt.Match(seed=3), lambda match: match.choices() == [bt.PASS])
    after = resumed(forced, *answers, flags=flags)[1]
    assert turns_after(forced, after)[0].move == bt.PASS
    assert after.choices() != [bt.PASS]


def test_enter_passes_only_when_there_is_no_play(resumed):
    forced = step_until(bt.Match(seed=3), lambda match: match.choices() == [bt.PASS])
    assert turns_after(forced, resumed(forced, "")[1])[0].move == bt.PASS
    free = step_until(forced, lambda match: match.game.table and len(match.choices()) > 1)
    assert turns_after(free, resumed(free, "")[1]) == ()


def test_a_long_list_of_moves_is_cut_until_it_is_asked_for(resumed):
    match = bt.Match(bt.Rules(players=2, hand_size=26, opening="free"), 0)
    count = len(match.choices())
    before, after, _ = resumed(match, "moves")[0].split("\n> ")
    assert f"and {count - 40:,} more" in before
    assert sorted(map(int, re.findall(r"(\d+)\) ", after))) == list(range(1, count + 1))


def test_a_hint_is_the_best_move_of_an_analysis_and_plays_nothing(resumed):
    match = bt.Match(seed=3)
    text, after = resumed(match, "hint")
    best = bt.analyze(match.view())[0]
    assert f"Hint: {best.move}" in text
    assert f"  - {best.reasons[0]}\n" in text
    assert f"After the move: {' / '.join(map(str, best.split))}\n" in text
    assert state(after) == state(match)


def test_review_goes_over_the_last_hand_and_plays_nothing(resumed):
    match = step_until(bt.Match(bt.Rules(hand_size=6), 3), lambda it: len(it.games) == 3)
    text, after = resumed(match, "review")
    expected = bt.review(match.games[1], match.to_move)
    assert expected.decisions
    assert "Hand 2: your cards were better than" in text
    assert expected.summary in text
    assert state(after) == state(match)


def test_at_a_keyboard_the_last_hand_of_a_match_can_be_reviewed_too(resumed):
    match = bt.Match(bt.Rules(hand_size=4, match={"hands": 1}), 3).run(["greedy"] * 4)
    expected = bt.review(match, match.sheet[0].winner)
    text, _ = resumed(match, match.undo(), "review", at_keyboard=True)
    assert text.index("won the match") < text.index(expected.summary)


def test_undo_goes_back_to_the_persons_last_decision_even_across_a_deal(resumed):
    match = stepped(bt.Match(seed=3), 1)
    last = match.undo()
    text, after = resumed(match, last, "undo")
    assert "Hand 2" in text
    assert f"Took back {last} in hand 1." in text
    assert state(after) == state(match)


def test_quitting_stops_reading_and_shows_the_sheet(resumed):
    match = stepped(bt.Match(bt.Rules(match={"forfeits": ["drinks"]}), 3), 1)
    text, after = resumed(match, "QUIT", "1")
    assert state(after) == state(match)
    assert re.search(r"> QUIT\n.*total.*must buy the drinks.*--resume m.jsonl\n$", text, re.S)


@pytest.mark.parametrize(("answer", "is_missed"), [("", False), ("y", False), ("No", True)])
def test_the_person_is_asked_whether_to_announce(resumed, answer, is_missed):
    match = bt.Match(bt.Rules(hand_size=2, announce="last_card"), 0)
    text, after = resumed(match, "pass", "1", "what", answer)
    assert text.count("Announce your last card?") == 2
    assert turns_after(match, after)[0].missed_announcement == is_missed


@pytest.mark.parametrize(
    ("answers", "at_keyboard", "is_made"),
    [([], False, True), (["y"], True, True), ([""], True, False)],
)
def test_a_move_that_risks_liability_warns_and_asks_a_person_but_not_a_script(
    resumed, answers, at_keyboard, is_made
):
    def may_hold_back(match):
        view = match.view()
        singles = [move for move in match.choices() if len(move) == 1]
        return view.counts[(view.seat + 1) % 4] == 1 and len(singles) > 1

    match = step_until(bt.Match(bt.Rules(last_card="liable"), 0), may_hold_back)
    text, after = resumed(
        match, next(filter(None, match.choices())), *answers, at_keyboard=at_keyboard
    )
    assert "you are liable" in text
    assert bool(turns_after(match, after)) == is_made


def test_a_fresh_seed_is_shown_only_once_the_match_cannot_go_on(typed):
    line, answers = "play --set hands=1 --set hand_size=3", ["2", "1"] * 20
    *before, last = typed(line, *answers).splitlines()
    seed = re.fullmatch(r"The seed was (\d+)\.", last)[1]
    assert seed not in "".join(before)
    assert typed(f"{line} --seed {seed}", *answers).splitlines()[1:] == before[1:]

    text = typed("play --set hands=1 --save m.jsonl") + typed("play --resume m.jsonl")
    seed = bt.load("m.jsonl").seed
    assert str(seed) not in text
    assert typed("play --resume m.jsonl", *answers * 5).endswith(f"The seed was {seed}.\n")


def offered_a_bomb():
    match = bt.Match("bu-bu-gao-sheng", 0)
    return step_until(match, lambda match: match.game.out_of_turn)


def test_a_bomb_is_offered_out_of_turn(resumed):
    match = offered_a_bomb()
    text, after = resumed(match, "2")
    assert "You may play a bomb out of turn" in text
    assert turns_after(match, after)[0][:3] == (match.to_move, match.choices()[1], True)


def test_a_bomb_held_back_is_told_to_no_other_seat(resumed):
    match = offered_a_bomb()
    holder = match.to_move
    match.play("pass")
    assert "held back" in resumed(match, seat=holder)[0]
    assert "held back" not in resumed(match)[0]


def test_the_person_chooses_the_card_given_back(resumed):
    match = stepped(bt.Match(TRIBUTE, 0), 1)
    card = match.choices()[2]
    for answer in (card, 3):
        text, after = resumed(match, "hint", "pass", answer)
        assert f"You got {match.tribute} as tribute" in text
        assert "Hint: give back" in text
        assert f"a tribute of {match.tribute} and got {card} back" in text
        assert after.games[1]._deal.tribute[3] == card


def test_the_third_seat_is_not_shown_the_tribute(resumed):
    match = stepped(bt.Match(TRIBUTE, 0), 1)
    text, _ = resumed(match, seat=3 - match.sheet[0].winner - match.sheet[0].loser)
    assert "a tribute of one card and got one back" in text


@pytest.mark.parametrize("is_face_up", [True, False])
def test_a_spare_is_shown_to_others_only_if_it_is_face_up(resumed, is_face_up):
    match = bt.Match(bt.Rules(players=3, spare_face_up=is_face_up), 0)
    text, _ = resumed(match, seat=(match.to_move + 1) % 3)
    assert ("took the spare" in text) == is_face_up


def test_only_the_persons_own_draws_are_shown(typed):
    text = typed(
        "play --rules two-player --set draw_on_pass=one --bots random --seed 1", *"12" * 10
    )
    assert re.search(r"You +pass, drew \w[DCHS]\n", text)
    assert set(re.findall(r"random 1 +pass, drew (\w+)", text)) == {"1"}


def test_the_person_chooses_the_hand_to_halve(resumed):
    match = stepped(bt.Match(bt.Rules(match={"halve_every": 2}), 0), 2)
    text, after = resumed(match, "hint", "3", "2")
    assert "Hint: halve hand" in text
    assert "a hand's number from 1 to 2" in text
    assert [row.halved for row in after.sheet] == [None, match.to_move]


def test_a_dragon_is_told(typed):
    text = typed(f"play --set dragon=true --seed {DRAGON_FIRST[1]}")
    assert re.search("won the hand with a dragon.*total.*Hand 2", text, re.S)


def test_a_house_rule_is_drawn_by_the_seed(typed):
    drawn = bt.draw_house_rule("taiwan-basic", ["play"], seed=4)
    assert str(drawn) in typed("play --rules taiwan-basic --category play --seed 4 --save m.jsonl")
    assert bt.load("m.jsonl").rules == drawn.apply("taiwan-basic")
    assert str(bt.draw_house_rule(seed=4)) in typed("play --house-rule --seed 4")


def test_a_resumed_match_goes_on_as_if_it_had_never_stopped(typed):
    line = "play --seed 2 --seat 2 --bots random,greedy,heuristic --names Me --save"
    typed(f"{line} whole.jsonl", *"1" * 30)
    typed(f"{line} parts.jsonl", *"1" * 11)
    assert "Me" in typed("play --resume parts.jsonl", *"1" * 19)
    assert state(bt.load("parts.jsonl")) == state(bt.load("whole.jsonl"))
    assert bt.load("parts.jsonl").names == ("random 0", "greedy 1", "Me", "heuristic 3")


def test_a_kill_loses_no_move():
    seat = bt.Match(seed=3).to_move
    with started(f"play --seed 3 --seat {seat} --save m.jsonl", stdin=subprocess.PIPE) as process:
        process.stdin.write(b"3D\n")
        process.stdin.flush()
        prompts = 0
        while prompts < 2 and (line := process.stdout.readline()):
            prompts += line.startswith(b"Your hand")
        process.kill()
    assert len(bt.load("m.jsonl").game.history) == 4


@pytest.mark.parametrize("second", ["play --resume m.jsonl", "play --save ./m.jsonl"])
def test_a_match_has_one_writer_and_sigterm_leaves_only_its_file(tmp_path, second):
    with started("play --seed 3 --save m.jsonl", stdin=subprocess.PIPE) as process:
        next(line for line in process.stdout if line.startswith(b"Your hand"))
        assert "m.jsonl is being written by another process" in mistake(second)
        process.terminate()
        process.communicate()  # Ends the read too, which a signal just before it would not wake.
    if sys.platform != "win32":  # There `terminate` kills at once.
        assert [path.name for path in tmp_path.iterdir()] == ["m.jsonl"]


def test_an_ascii_pipe_takes_any_name_and_any_bytes():
    line = "play --seed 3 --names 阿明"
    with started(line, {"PYTHONIOENCODING": "ascii"}, stdin=subprocess.PIPE) as process:
        out, err = process.communicate(b"\xff\xfe\n")
    assert (process.returncode, err, out.isascii()) == (0, b"", True)


def test_names_stay_text(typed):
    text = typed("play --seed 3 --names '[bold]a[/b],:smile:,\x1b[2J,d' --save m.jsonl", *"1" * 30)
    for shown in (text, output("replay m.jsonl")):
        assert re.search(r"hand +\[bold\]a\[/b\] +:smile: +\\x1b\[2J +d", shown)
        assert "\x1b" not in shown


def test_names_that_look_alike_stay_apart_when_they_are_shortened(typed):
    text = typed(f"play --seed 3 --names Al,Al,{'x' * 30}a,{'x' * 30}b", *"1" * 30)
    assert re.search(r"hand +Al \(seat 0\) +Al \(seat 1\) +x+\.\.\. \(seat 2\)", text)


def test_a_loaded_match_keeps_its_players(typed):
    typed("play --seed 3 --bots greedy --save m.jsonl")
    bt.save(match := bt.load("m.jsonl"), "again.jsonl")
    assert re.match("hand +player +greedy 1", str(match))
    assert output("replay again.jsonl") == output("replay m.jsonl")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("play --seat 4", "--seat must be from 0 to 3"),
        ("play --bots gredy", "gredy"),
        ("play --bots greedy,random", "one for each of the other seats"),
        ("play --names a,b", "need 4 names, not 2"),
        ("play --category fun", "a category must be"),
        ("play --save no/folder.jsonl", "bigtwo: no/folder.jsonl: "),
        ("play --save newdir/", "newdir/: Is a directory"),
        ("play --save match.jsonl", "match.jsonl exists"),
        ("play --resume match.jsonl --save game.jsonl", "game.jsonl exists"),
        ("play --resume match.jsonl --rules standard", "--rules cannot go with --resume"),
        ("play --resume game.jsonl", "a single hand"),
        ("play --resume scored.jsonl", "only Python can resume"),
        ("play --resume missing.jsonl", "cannot read"),
        ("replay missing.jsonl", "cannot read"),
        ("replay game.jsonl --record 2", "there is no record 2"),
    ],
)
def test_a_mistake_changes_no_file(tmp_path, line, reason):
    bt.save(bt.Match(seed=0), "match.jsonl")
    bt.save(bt.Match(seed=0, scorer=winner_takes_one), "scored.jsonl")
    bt.save(bt.Game(seed=0), "game.jsonl")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert reason in mistake(line)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_replay_shows_the_deal_each_move_and_the_score():
    path = SAMPLES / "1-game.jsonl"
    game, names, text = (
        bt.load(path),
        ["East", "North", "West", "South"],
        output(f"replay '{path}'"),
    )
    deal, moves = re.split("Moves:|East won the hand", text)[:2]
    assert all(str(hand) in deal for hand in bt.Game(seed=7).hands)
    lines = [
        " ".join(re.sub(r" \(.*|, out", "", line).split()) for line in moves.strip().split("\n")
    ]
    turns = enumerate(game.history, 1)
    assert lines == [f"{number} {names[turn.seat]} {turn.move}" for number, turn in turns]
    assert text.split()[-5:] == ["payoff", "4", "-4", "0", "0"]


def test_replay_and_analyze_number_the_turns_alike():
    match = offered_a_bomb()
    match.play("pass")
    hand, declined = len(match.games), len(match.game.history)
    match.play(move := match.choices()[-1])
    bt.save(match, "m.jsonl")
    turn, seat = re.findall(r"(?m)^ +(\d+)  seat (\d)", output("replay m.jsonl"))[-1]
    advice = data(f"analyze m.jsonl --hand {hand} --turn {turn} --simulations 2")
    assert (int(turn), int(seat)) == (declined + 1, advice["seat"])
    assert str(move) in [each["move"] for each in advice["advice"]]


def test_replay_shows_every_record_or_one():
    path = SAMPLES / "1-many.jsonl"
    assert re.findall(r"Record (\d)", output(f"replay '{path}'")) == list("1234")
    third = output(f"replay '{path}' --record 3")
    assert re.findall(r"Record (\d)", third) == ["3"]
    assert third.endswith("a bomb out of turn\nUnfinished, with seat 0 to move.\n")
