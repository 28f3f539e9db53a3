import json
import math
import pickle
import re
import sys
import time
from statistics import fmean, stdev

import numpy as np
import pytest
from command_line import data, mistake, output, run, started

import bigtwo as bt

GREEDY = ["greedy"] * 3


def first_play(view):
    """What "greedy" does."""
    return next(filter(None, view.legal_moves()), bt.PASS)


def numbers(result):
    return result.mean_payoff, result.payoff_interval, result.win_rate, result.win_interval


def test_every_player_takes_every_seat_of_every_deal():
    line_up = ["heuristic", "greedy", "random"]
    runs = [
        bt.simulate("three-player", 30, line_up[-shift:] + line_up[:-shift], seed=8)
        for shift in range(3)
    ]
    result = bt.arena(line_up, "three-player", deals=30, seed=8, seating="rotate")
    assert (result.deals, result.hands, result.names) == (30, 90, tuple(line_up))
    for player in range(3):
        seats = [(run, (player + shift) % 3) for shift, run in enumerate(runs)]
        payoffs = np.mean([run.payoffs[:, seat] for run, seat in seats], axis=0).tolist()
        wins = np.mean([run.winner == seat for run, seat in seats], axis=0).tolist()
        assert result.payoffs[:, :, player].mean(axis=1).tolist() == payoffs
        assert result.mean_payoff[player] == pytest.approx(fmean(payoffs))
        assert result.win_rate[player] == pytest.approx(fmean(wins))
        margin = result.payoff_interval[player][1] - result.mean_payoff[player]
        assert 1 < margin / (2.0452 * stdev(payoffs) / 30**0.5) < 1.1  # Student's t, and skew.


def test_seeded_figures_are_those_of_the_first_release():
    result = bt.arena(["random", *GREEDY], deals=300, seed=5)
    assert [each[0] for each in numbers(result)] == [
        -5.086666666666667,
        pytest.approx((-5.4001, -4.7732), abs=0.01),  # The allowance for skew came later.
        0.058333333333333334,
        (0.045859044720997694, 0.07080762194566897),
    ]


def test_payoffs_are_kept_by_deal_line_up_and_player():
    line_up = ["heuristic", "greedy", "random"]
    result = bt.arena(line_up, "three-player", deals=6, seating="all")
    assert (result.payoffs.shape, result.hands, len(set(result.line_ups))) == ((6, 6, 3), 36, 6)
    for number, by_seat in enumerate(result.line_ups):
        run = bt.simulate("three-player", 6, [line_up[player] for player in by_seat])
        assert np.array_equal(result.payoffs[:, number, by_seat], run.payoffs)


def test_copies_of_a_bot_score_alike_only_in_all_orders():
    line_up = ["heuristic", "heuristic", "random", first_play]
    rotated, fair = (bt.arena(line_up, deals=3, seating=each) for each in ("rotate", "all"))
    assert rotated.mean_payoff[0] != rotated.mean_payoff[1]
    assert fair.mean_payoff[0] == fair.mean_payoff[1]
    assert numbers(fair) == numbers(bt.arena([*line_up[:3], "greedy"], deals=3, seating="all"))


def test_a_run_too_long_to_keep_its_payoffs_keeps_its_figures(monkeypatch):
    kept = bt.arena(["random", *GREEDY], deals=10)
    monkeypatch.setattr(sys.modules["bigtwo._runs.arena"], "MAX_PAYOFFS_KEPT", 159)
    result = bt.arena(["random", *GREEDY], deals=10)
    assert (result.payoffs, result) == (None, kept)


def test_a_player_with_no_wins_may_yet_win():
    def shy(view):
        moves = view.legal_moves()
        return bt.PASS if bt.PASS in moves else moves[0]

    result = bt.arena([shy, "greedy"], "two-player", deals=10)
    assert result.win_rate == (0, 1)
    assert result.win_interval[0] == pytest.approx((0, 1 - 0.025**0.1))
    assert result.win_interval[1] == pytest.approx((0.025**0.1, 1))


def test_players_with_one_name_stay_apart(tmp_path):
    def third(view):
        return first_play(view)

    third.name, path = "greedy#2", tmp_path / "hands.jsonl"
    result = bt.arena(["greedy", "greedy", third, "greedy"], deals=2, save=path)
    names = ["greedy", "greedy#3", "greedy#2", "greedy#4"]
    assert list(result.names) == result.to_dict()["name"] == names
    assert [row.split()[0] for row in str(result).splitlines()[1:]] == names
    assert json.loads(path.read_text().splitlines()[0])["names"] == names
    report = data("arena greedy Greedy --rules two-player --deals 2")
    assert [player["name"] for player in report["players"]] == ["greedy", "greedy#2"]


def test_a_subclass_of_bot_plays_its_own_moves():
    class Lowest(bt.Bot):
        def __call__(self, view):
            return first_play(view)

    player = bt.bot("random")
    player.__class__ = Lowest
    result = bt.arena([player, "heuristic"], "two-player", deals=5)
    assert numbers(result) == numbers(bt.arena(["greedy", "heuristic"], "two-player", deals=5))


def test_with_a_time_limit_a_fault_forfeits_the_hand_and_is_counted():
    def shy(view):
        moves = view.legal_moves()
        return bt.PASS if bt.PASS in moves else moves[0]

    expected = bt.arena([shy, "greedy"], "two-player", deals=3)
    for broken, reason in (lambda view: 1 / 0, "ZeroDivision"), (lambda view: "9Z", "illegal"):
        result = bt.arena([broken, "greedy"], "two-player", deals=3, move_seconds=60)
        assert (result.faults, result.overruns) == ((6, 0), (0, 0))
        assert numbers(result) == numbers(expected)
        assert "<lambda>: 0 overruns, 6 faults" in str(result)
        assert reason in result.first_fault


def test_a_function_cannot_be_stopped_so_its_late_move_stands():
    def late(view):
        time.sleep(0.02 * (len(view.history) < 2))
        return first_play(view)

    result = bt.arena([late, "random"], "two-player", deals=1, move_seconds=0.01)
    assert result.overruns[0] >= 2
    assert result.mean_payoff == bt.arena(["greedy", "random"], "two-player", deals=1).mean_payoff


def test_a_search_stops_at_the_time_limit():
    endless = bt.bot("expert", simulations=10**9)
    result = bt.arena([endless, "greedy"], "two-player", deals=1, move_seconds=0.005)
    assert result.seconds_per_move[0] < 5


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_results_go_into_data_frames(library):
    frame = pytest.importorskip(library).DataFrame
    arena = bt.arena(["random", *GREEDY], deals=5)
    assert list(frame(arena.to_dict())["mean_payoff"]) == list(arena.mean_payoff)
    comparison = bt.compare("greedy", "random", deals=5)
    assert list(frame(comparison.to_dict())["difference"]) == [comparison.difference]
    rated = bt.tournament(["greedy", "random"], deals=5)
    assert list(frame(rated.to_dict())["vs random"]) == [rated.matrix[0, 1], 0]


def test_the_luck_of_the_deal_cancels_between_equal_players():
    result = bt.arena(["greedy"] * 4, deals=40)
    assert numbers(result) == ((0,) * 4, ((0, 0),) * 4, (0.25,) * 4, ((0.25, 0.25),) * 4)


def test_one_deal_gives_an_unbounded_interval():
    result = bt.arena(["random", *GREEDY], deals=1)
    assert (result.payoff_interval[0], result.win_interval[0]) == ((-math.inf, math.inf), (0, 1))
    report = data("arena random greedy greedy greedy --deals 1")
    assert report["players"][0]["payoff_interval"] == [None, None]


@pytest.mark.parametrize("preset", ["standard", "bu-bu-gao-sheng", "indonesia", "two-player"])
def test_a_python_player_gets_the_numbers_of_its_native_twin(preset):
    others = [bt.bot("expert", simulations=20), "random", "heuristic"]
    others = others[: bt.PRESETS[preset].players - 1]
    in_python = bt.arena([first_play, *others], preset, deals=4, seed=3)
    assert numbers(in_python) == numbers(bt.arena(["greedy", *others], preset, deals=4, seed=3))
    assert in_python.names[0] == "first_play"
    assert min(in_python.seconds_per_move) > 0


def test_threads_do_not_change_the_result():
    alone = bt.arena(["random", *GREEDY], deals=500)
    assert bt.arena(["random", *GREEDY], deals=500, threads=3) == alone
    assert bt.arena(["random", *GREEDY], deals=500, seed=1).mean_payoff != alone.mean_payoff
    assert min(alone.seconds_per_move) > 0


def test_the_error_of_a_player_that_raises_repeats_the_hand():
    seen = []

    def fragile(view):
        seen.append(view)
        return 1 / 0 if len(seen) == 150 else first_play(view)

    with pytest.raises(bt.BigTwoError, match=r"fragile in seat \d raised ZeroDivision") as caught:
        bt.arena(["random", fragile, "random", "random"])
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    turn, seed, seats = re.search(
        r"turn (\d+).*seed=(\d+)\).*seats (.*)", str(caught.value)
    ).groups()
    players, game = eval(seats, {"bot": bt.bot, "fragile": first_play}), bt.Game(seed=int(seed))
    for _ in range(int(turn) - 1):
        game.play(players[game.to_move](game.view()))
    assert game.view() == seen[-1]


@pytest.mark.parametrize("move", ["pass", None, "nonsense"])
def test_an_illegal_move_stops_the_run(move):
    with pytest.raises(bt.IllegalMoveError, match=rf"illegal move {move!r}.*Game\(rules, seed=\d"):
        bt.arena([lambda view: move, *GREEDY])


@pytest.mark.parametrize(
    ("players", "arguments", "error", "reason"),
    [
        (GREEDY, {}, bt.BigTwoError, "need 4 players, not 3"),
        ("greedy", {}, TypeError, "players must be a list"),
        ([3, *GREEDY], {}, TypeError, "name or a function, not int"),
        (["expret", *GREEDY], {}, bt.BigTwoError, "expret"),
        (["greedy"] * 4, {"deals": 0}, bt.BigTwoError, "deals must be from 1"),
        (["greedy"] * 4, {"seed": 2**64}, bt.BigTwoError, "seed"),
        (["greedy"] * 4, {"threads": -1}, bt.BigTwoError, "threads"),
        (["greedy"] * 4, {"seating": "al"}, bt.BigTwoError, "did you mean 'all'"),
        (["greedy"] * 4, {"move_seconds": 0}, bt.BigTwoError, "move_seconds must be above 0"),
        (["greedy"] * 4, {"move_seconds": "1"}, TypeError, "move_seconds must be a number"),
        (["greedy"] * 4, {"progress": True}, TypeError, "progress must be a function"),
    ],
)
def test_bad_arguments_are_named(players, arguments, error, reason):
    with pytest.raises(error, match=reason):
        bt.arena(players, **arguments)


def test_a_bots_repr_makes_one_that_plays_on_alike():
    view, player = bt.Game(seed=1).view(), bt.bot("random", seed=5, aim="win")
    assert repr(player) == "bot('random', seed=5, aim='win')"
    player(view)
    twin = eval(repr(player), {"bot": bt.bot})
    assert [twin(view) for _ in range(20)] == [player(view) for _ in range(20)]


def test_a_result_pickles_and_shows_names_as_text():
    def player(view):
        return first_play(view)

    player.name = "<b>Ann\x1b[2J"
    result = bt.arena([player, "random"], "two-player", deals=5)
    assert pickle.loads(pickle.dumps(result)) == result
    assert "&lt;b&gt;Ann" in result._repr_html_()
    row = str(result).splitlines()[1].split()
    assert row[:2] == ["<b>Ann\\x1b[2J", f"{result.mean_payoff[0]:+.2f}"]
    assert repr(result).startswith("<ArenaResult: 5 deals")


@pytest.fixture
def own_bots(tmp_path, monkeypatch):
    """A user's module in the current folder."""
    (tmp_path / "own_bots.py").write_text(
        "import ctypes, os\n"
        "def low(view): return next(filter(None, view.legal_moves()), 'pass')\n"
        "def chatty(view): print('hmm'); return low(view)\n"
        "def broken(view): raise KeyError('[red]oops')\n"
        "def loud(view): os.write(1, b'os '); ctypes.CDLL(None).puts(b'C'); return low(view)\n"
        "number = 3\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("own_bots", None)


def test_the_command_reports_what_the_function_returns():
    report = data("arena Expert random --rules two-player --deals 3 --aim win --simulations 30")
    expert = bt.bot("expert", aim="win", simulations=30)
    result = bt.arena([expert, "random"], "two-player", deals=3)
    first = report["players"][0]
    assert (report["hands"], first["name"]) == (6, "expert")
    assert first["payoff_interval"] == list(result.payoff_interval[0])
    assert first["win_rate"] == result.win_rate[0]


@pytest.mark.usefixtures("own_bots")
@pytest.mark.parametrize("name", ["own_bots:low", "./own_bots.py:low"])
def test_the_command_takes_a_bot_from_the_current_folder(name):
    row = output(f"arena {name} random --rules two-player --deals 9").splitlines()[1].split()
    payoff = bt.arena(["greedy", "random"], "two-player", deals=9).mean_payoff[0]
    assert row[0] in name
    assert row[1] == f"{payoff:+.2f}"


@pytest.mark.usefixtures("own_bots")
def test_what_a_bot_prints_stays_out_of_the_json():
    code, out, err = run("arena own_bots:chatty random --rules two-player --deals 1 --json")
    assert (code, out[0], out.count("\n"), err[:4]) == (0, "{", 1, "hmm\n")


@pytest.mark.usefixtures("own_bots")
def test_what_a_bot_writes_to_descriptor_1_stays_out_of_the_json():
    line = "arena own_bots:loud random --rules two-player --deals 1 --json"
    out, err = started(line).communicate()
    assert json.loads(out)["hands"] == 2
    assert err.count(b"os ") == err.count(b"C\n") > 0


@pytest.mark.usefixtures("own_bots")
@pytest.mark.parametrize(
    ("player", "reason"),
    [
        ("own_bots:broken", "raised KeyError: '[red]oops'"),
        ("own_bots:missing", "no attribute 'missing'"),
        ("own_bots:number", "must be callable"),
        ("absent:low", "No module named 'absent'"),
        ("own_bots:", "module:function"),
        ("exprt", "did you mean 'expert'"),
        ("greedy --aim fun", "aim"),
        ("greedy --simulations 0", "simulations"),
    ],
)
def test_a_bad_player_gets_one_line(player, reason):
    assert reason in mistake(f"arena {player} random --rules two-player")


def test_the_command_saves_every_hand_that_it_counts(tmp_path):
    line, path = "arena heuristic random --rules two-player --deals 20", tmp_path / "hands.jsonl"
    saving = data(f"{line} --save '{path}'")["players"][0]
    assert saving["payoff_interval"] == data(line)["players"][0]["payoff_interval"]
    games = list(bt.load_all(path))
    assert len(games) == 40
    payoffs = [game.score().payoffs[number % 2] for number, game in enumerate(games)]
    assert fmean(payoffs) == saving["mean_payoff"]
    assert '"names": ["random", "heuristic"]' in path.read_text()


@pytest.mark.usefixtures("own_bots")
def test_a_run_that_fails_saves_nothing(tmp_path):
    assert "raised" in mistake("arena own_bots:broken random --rules two-player --save hands.jsonl")
    assert not (tmp_path / "hands.jsonl").exists()


def test_the_command_does_not_save_over_a_file(tmp_path):
    path = tmp_path / "hands.jsonl"
    path.write_text("earlier")
    assert "exists" in mistake(f"arena random random --rules two-player --save '{path}'")
    assert path.read_text() == "earlier"


def test_two_runs_cannot_save_to_one_file(tmp_path):
    path, refusals = tmp_path / "hands.jsonl", []

    def start_another(deals):
        refusals.append(mistake(f"arena greedy greedy --rules two-player --save '{path}'"))

    bt.arena(["random", "random"], "two-player", deals=1, save=path, progress=start_another)
    assert "being written by another process" in refusals[0]
    assert len(list(bt.load_all(path))) == 2
