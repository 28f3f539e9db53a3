import math
import pickle
import re
import sys
from statistics import fmean, stdev

import numpy as np
import pytest
from command_line import data, mistake, output, run

import bigtwo as bt
from bigtwo._runs.arena_result import Sums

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
    result = bt.arena(line_up, "three-player", deals=30, seed=8)
    assert (result.deals, result.hands, result.names) == (30, 90, tuple(line_up))
    for player in range(3):
        seats = [(run, (player + shift) % 3) for shift, run in enumerate(runs)]
        payoffs = np.mean([run.payoffs[:, seat] for run, seat in seats], axis=0).tolist()
        wins = np.mean([run.winner == seat for run, seat in seats], axis=0).tolist()
        for by_deal, mean, (_, high) in (
            (payoffs, result.mean_payoff[player], result.payoff_interval[player]),
            (wins, result.win_rate[player], result.win_interval[player]),
        ):
            assert mean == pytest.approx(fmean(by_deal))
            assert high - mean == pytest.approx(2.0452 * stdev(by_deal) / 30**0.5, rel=1e-4)


def test_the_luck_of_the_deal_cancels_between_equal_players():
    result = bt.arena(["greedy"] * 4, deals=40)
    assert numbers(result) == ((0,) * 4, ((0, 0),) * 4, (0.25,) * 4, ((0.25, 0.25),) * 4)


@pytest.mark.parametrize(("deals", "t"), [(2, 12.706), (5, 2.776), (6, 2.571), (1001, 1.962)])
def test_intervals_follow_students_t_even_for_huge_payoffs(deals, t):
    values = [10**13 * (deal % 2) for deal in range(deals)]
    low, high = Sums.of(np.array(values)).interval(1)
    assert (high - low) / 2 / (stdev(values) / deals**0.5) == pytest.approx(t, abs=0.001)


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
        "def low(view): return next(filter(None, view.legal_moves()), 'pass')\n"
        "def chatty(view): print('hmm'); return low(view)\n"
        "def broken(view): raise KeyError('[red]oops')\n"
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
