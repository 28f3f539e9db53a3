"""The commands that answer a question: rules, house-rule, moves, analyze, solve and bench."""

import re

import pytest
from command_line import data, mistake, output

import bigtwo as bt
from bigtwo import _core
from bigtwo.cli import _workloads

HAND = "4D 4S 5H 6C 7D 8S 9H 9S JC QD KH AS 2C"


def test_rules_lists_every_preset():
    assert [preset["name"] for preset in data("rules")["presets"]] == list(bt.PRESETS)
    assert set(output("rules").split()) >= set(bt.PRESETS)


def test_rules_explains_in_sentences():
    explained = " ".join(output("rules singapore --set direction=clockwise").split())
    assert "A flush is no play." in explained
    assert "Play goes clockwise." in explained


@pytest.mark.parametrize("form", ["toml", "json"])
def test_printed_rules_read_back_the_same(form, tmp_path):
    path = tmp_path / f"table.{form}"
    path.write_text(output(f"rules indonesia --set jokers=true --{form}"))
    assert bt.Rules.from_dict(data(f"rules '{path}'")) == bt.Rules.preset("indonesia", jokers=True)


def test_house_rule_draws_as_the_library_does(tmp_path):
    line = "house-rule --rules taiwan-basic --category play --category scoring,forfeits --seed 5"
    drawn = bt.draw_house_rule("taiwan-basic", ["play", "scoring", "forfeits"], seed=5)
    assert output(line).startswith(str(drawn))
    assert data(line)["name"] == drawn.name
    (tmp_path / "table.toml").write_text(output(f"{line} --toml"))
    assert bt.Rules.from_file(tmp_path / "table.toml") == drawn.apply("taiwan-basic")


def test_a_fresh_draw_shows_the_seed_that_repeats_it():
    first = data("house-rule")
    assert data(f"house-rule --seed {first['seed']}") == first
    assert data("house-rule")["seed"] != first["seed"]


def test_moves_lists_the_plays_and_the_fewest_that_empty_the_hand():
    report = data("moves 3♠ 3d '10 h'")
    assert [each["move"] for each in report["moves"]] == ["3D", "3S", "TH", "3D 3S"]
    assert sorted(each["kind"] for each in report["partition"]) == ["pair", "single"]


def test_moves_answers_a_table_in_the_rules_own_order():
    lines = output("moves '3D 3C 9D 9C' --table '4H 4S' --rules taiwan").splitlines()
    assert lines[:2] == ["1 play to beat 4H 4S", "  pair  9C 9D"]
    assert lines[3] == "Fewest plays that empty the hand: 2"


def test_moves_says_when_no_plays_empty_the_hand():
    assert data("moves joker --set jokers=true")["partition"] is None
    assert "No plays empty" in output("moves joker --set jokers=true")


def advice(view, **arguments):
    ranked = bt.analyze(view, simulations=200, **arguments)
    return [(str(each.move), each.payoff, each.win_chance) for each in ranked]


def advice_of(line):
    ranked = data(f"analyze {line} --simulations 200")["advice"]
    return [(each["move"], each["payoff"], each["win_chance"]) for each in ranked]


def test_analyze_ranks_the_options_after_the_moves_so_far():
    view = bt.View("standard", HAND, ["3D 3C", "pass"], seat=1)
    line = f"'{HAND}' '3D 3C' pass --seat 1 --seed 4 --aim win"
    assert advice_of(line) == advice(view, seed=4, aim="win")
    shown = output(f"analyze {line} --simulations 200").splitlines()
    assert shown.pop(1).startswith("Your cards are better than ")
    assert shown[:2] == [f"Seat 1 to beat 3D 3C, with {HAND}", "Cards by seat: 13, 13, 13, 11"]
    assert shown[4].startswith(advice_of(line)[0][0])


def test_analyze_takes_a_position_with_short_hands():
    report = data("analyze '5D 2S' --leader 0 --counts 2,1,3,4 --simulations 200")
    assert report["counts"] == [2, 1, 3, 4]
    assert (report["advice"][0]["move"], report["advice"][0]["win_chance"]) == ("2S", 1)


def test_analyze_takes_the_table_and_the_cards_gone_in_the_place_of_the_moves():
    view = bt.View.from_position(
        "taiwan", "5D 2H", [3, 2, 4, 5], "KC", "2S 3D", seat=1, table_owner=3, passed=[0]
    )
    line = "'5d ♥2' --rules taiwan --seat 1 --counts 3,2,4,5 --table 3:kc --gone 2s,3d --passed 0"
    assert advice_of(line) == advice(view)
    lead = "analyze '5D 2H' --counts 2,1,3,4 --simulations 200 --gone"
    assert data(f"{lead} 2S")["advice"][0]["win_chance"] == 1
    assert data(f"{lead} ''")["advice"][0]["win_chance"] < 1


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--table KC", "need --counts"),
        ("--counts 2,3,4,5 --table 5D", "5D is in both the hand and the table"),
        ("--counts 2,3,4,5 --table 'KC 3D'", "is not a play|is no play"),
        ("--counts 3,3,4,5 --gone 2S", "the hand has 2 cards"),
        ("--counts 2,3,4,5 --gone 2S --passed 1", "--passed needs --table"),
        ("--counts 2,3,4,5 --table KC --passed Bo", "--passed takes the numbers of seats"),
        ("3D --counts 2,3,4,5 --table KC", "moves cannot go with --table"),
    ],
)
def test_analyze_says_what_is_wrong_with_a_position(flags, reason):
    assert re.search(reason, mistake(f"analyze '5D 2H' {flags}"))


def test_analyze_shows_one_suiting_of_each_play_and_its_json_has_them_all():
    line = "analyze '4D 4C 5H 6S 7D 8C' --counts 6,9,9,8 --table '3C 4H 5C 6D 7H' --simulations 99"
    shown = output(line)
    assert re.findall("^4. 5H 6S 7D 8C", shown, re.MULTILINE) == ["4D 5H 6S 7D 8C"]
    assert "Not shown: 1 move" in shown
    same_as = {each["move"]: each["same_as"] for each in data(line)["advice"]}
    assert same_as == {"pass": None, "4D 5H 6S 7D 8C": None, "4C 5H 6S 7D 8C": "4D 5H 6S 7D 8C"}


def test_on_a_terminal_the_cards_in_a_reason_have_their_suit_signs(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "200")
    shown = output("analyze 'TD 2H' --counts 2,3,4,5 --table KC --simulations 9")
    assert "leaves one last play, 10♦" in re.sub(r"\x1b\[[\d;]*m", "", shown)


def test_analyze_takes_a_bomb_out_of_turn():
    line = f"analyze '{HAND}' 3D '2:TD TC TH TS 3S' pass --rules bu-bu-gao-sheng --simulations 9"
    assert data(f"{line} --leader 3")["counts"] == [13, 13, 8, 12]


def test_analyze_takes_the_seat_that_got_the_spares():
    line = f"analyze '{HAND} 2D 2H TD TS' 3H --rules three-player --leader 2 --simulations 9"
    assert "who took the spare cards" in mistake(line)
    assert data(f"{line} --spares 1:3C")["counts"] == [17, 18, 16]
    assert data(f"{line} --spares 2: --set spare_face_up=false")["counts"] == [17, 17, 17]


def test_analyze_takes_a_stock_with_short_hands():
    line = "analyze '5D 2S' 4D pass 6D --leader 1 --counts 2,4 --drawn 7S --stock-size 3"
    assert data(f"{line} --set players=2 --set draw_on_pass=one")["hand"] == "5D 7S 2S"


def test_analyze_asks_for_quotes_around_a_hand():
    assert "whole hand in quotes" in mistake(f"analyze {HAND}")


def test_analyze_takes_any_turn_of_any_hand_of_a_record(tmp_path):
    match, path = bt.Match(seed=1).run(["greedy"] * 4, hands=2), tmp_path / "record.jsonl"
    unfinished = bt.Game(seed=2)
    unfinished.play(unfinished.legal_moves()[0])
    bt.save([match, unfinished], path)
    assert advice_of(f"'{path}'") == advice(unfinished.view())
    second = match.games[1]
    turns = len(second.history)
    while len(second.history) > 4:
        second.undo()
    assert advice_of(f"'{path}' --hand 2 --turn 5") == advice(second.view())
    assert f"--turn, from 1 to {turns}" in mistake(f"analyze '{path}' --hand 2")
    assert f"from 1 to {turns}," in mistake(f"analyze '{path}' --hand 2 --turn {turns + 1}")
    assert "holds only" in mistake(f"analyze '{path}' --hand 9")
    assert "--rules cannot go with a record" in mistake(f"analyze '{path}' --rules taiwan")


def test_solve_gives_the_move_and_a_line_that_wins():
    line = "solve '3D 9H 9S 2S' '4C 4H KD' --leader 0"
    report = data(line)
    game = bt.Game("two-player", hands=["3D 9H 9S 2S", "4C 4H KD"], leader=0)
    assert (report["seat"], report["wins"], report["move"]) == (0, True, report["line"][0]["move"])
    for turn in report["line"]:
        assert game.to_move == turn["seat"]
        game.play(turn["move"])
    assert game.outcome.winner == 0
    assert output(line).startswith("Seat 0 can force going out first")


def test_solve_starts_after_the_moves_given():
    line = "solve '3D 4D 2S' 'KD' --leader 0 --move 3D"
    assert (data(line)["seat"], data(line)["move"]) == (1, "KD")
    assert output(f"{line} --seat 0").startswith("Seat 0 cannot")


def test_solve_says_unknown_when_its_budget_runs_out():
    hands = " ".join(f"'{hand}'" for hand in bt.Game("two-player", seed=1).hands)
    assert data(f"solve {hands} --nodes 1")["wins"] is None
    assert output(f"solve {hands} --nodes 1").startswith("Unknown")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("rules --toml --json", "not both"),
        ("house-rule --category scorng", "did you mean 'scoring'"),
        ("moves ''", "no cards"),
        ("moves 3D --table '4D 5D'", "4D 5D"),
        ("analyze missing.jsonl", "missing.jsonl: cannot read"),
        ("analyze '3D 4Z'", "4Z"),
        (f"analyze '{HAND}' --turn 2", "only with a record"),
        (f"analyze '{HAND}' --counts a,b", "a number for each seat"),
        (f"analyze '{HAND}' '3D 3C' 5D", "5D"),
        (f"analyze '{HAND}'", "give the moves so far"),
        ("solve 3D", "2 to 4 hands"),
        ("solve 3D 3D", "3D"),
        ("solve 3D 4D --move 3D", "over already"),
        ("solve 3D 4D --seat 2", "seat"),
        ("bench --seconds nan", "seconds must be"),
    ],
)
def test_a_mistake_names_its_cause(line, reason):
    assert reason in mistake(line)


def test_bench_measures_each_kind_of_work():
    report = data("bench --seconds 0 --threads 2")
    assert report["cpu_path"] == _core.cpu_path()
    assert [(each["work"], each["threads"]) for each in report["results"][:2]] == [
        ("simulate", 1),
        ("simulate", 2),
    ]
    assert len(report["results"]) == 9
    assert all(each["per_second"] > 0 for each in report["results"])


def test_a_workload_counts_the_work_that_it_does():
    assert _workloads.simulate("taiwan", 10, unit="turns").run() == sum(
        bt.simulate("taiwan", 10).turns
    )
    assert _workloads.moves_batch(7).run() == 7
    assert _workloads.batch_env(tables=5, steps=3).run() == 15
    assert {len(bt.Cards(hand)) for hand in _workloads._random_hands(9)} == {13}
