import gc
import io
import json
import os
import pickle
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from command_line import data, mistake, output, started
from helpers import play_randomly
from outside_players import LAST_MOVE, have_ended, last_move, program
from random_rules import random_rules

import bigtwo as bt
from bigtwo._players import protocol

BIGTWO_BOT = [sys.executable, "-m", "bigtwo", "bot"]
NOTE_PID = "open(f'pids/{os.getpid()}', 'w').close()"
HANG = f"{NOTE_PID}; time.sleep(60)"
HANG_IN_A_CHILD = f"import subprocess; subprocess.run({program(first=HANG)!r})"
IS_WINDOWS = sys.platform == "win32"

posix_only = pytest.mark.skipif(IS_WINDOWS, reason="Windows has neither fork nor these signals")
windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows has batch files")


@pytest.fixture(autouse=True)
def pids(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pids").mkdir()
    return tmp_path / "pids"


def count(folder):
    return len(os.listdir(folder))


def as_player(command):
    """As one argument of a command line for `run`."""
    return shlex.quote(f"cmd:{shlex.join(command)}")


def duel(player, deals=3, **options):
    return bt.arena([player, "random"], "two-player", deals, **options)


def test_a_program_gets_the_numbers_of_its_python_twin_and_then_ends(pids):
    result = duel(bt.Program(program(first=NOTE_PID)), 10)
    assert result.payoffs.tolist() == duel(last_move, 10).payoffs.tolist()
    assert have_ended(pids)


def test_threads_run_programs_side_by_side(pids):
    result = duel(bt.Program(program(first=NOTE_PID)), 20, threads=2)
    assert result.mean_payoff == duel(last_move, 20).mean_payoff
    assert count(pids) > 1
    assert have_ended(pids)


def test_the_example_in_c_plays_as_it_says():
    source = Path(__file__).parents[2] / "examples" / "shedder.c"
    strict = "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"
    if built := os.environ.get("SHEDDER"):  # Under an emulator, by the host's cross-compiler.
        shutil.copy(built, ".")
    else:
        subprocess.run(
            ["gcc" if IS_WINDOWS else "cc", *strict, "-o", "shedder", source], check=True
        )
    twin = bt.arena([lambda view: max(view.legal_moves(), key=len), *["greedy"] * 3], deals=10)
    report = data("arena cmd:./shedder greedy greedy greedy --deals 10")["players"][0]
    assert (report["name"], report["mean_payoff"]) == ("cmd:./shedder", twin.mean_payoff[0])


def test_bigtwo_bot_speaks_from_the_other_side():
    player = bt.Program([*BIGTWO_BOT, "greedy"], timeout=60)
    assert duel(player).mean_payoff == duel("greedy").mean_payoff


def heard(view):
    listener = protocol.Listener()
    assert listener.hear(protocol.rules_message(view.rules).encode()) is None
    return listener.hear(protocol.move_message(view, [], 1).encode())


def positions_in_matches():
    """With tributes, spares, named leaders and both directions."""
    for seed, face_up in enumerate([True, False] * 2):
        options = {"tribute": True, "leader": "winner" if seed < 2 else "lowest_card"}
        rules = bt.Rules(players=3, spare_face_up=face_up, direction="alternate", match=options)
        for game in bt.Match(rules, seed).run(["random"] * 3, hands=3).games:
            for _ in range(len(game.history)):
                game.undo()
                if len(game.history) in (0, 1, 2, 20):
                    yield game.copy()


def test_a_message_holds_the_whole_view_and_no_hidden_card():
    rng = random.Random(0)
    games = (
        play_randomly(bt.Game(random_rules(rng), n), rng, rng.randrange(60)) for n in range(200)
    )
    short = bt.Game("two-player", hands=["4D 5D", "9C"], leader=0)
    for game in [*(each for each in games if not each.is_over), short, *positions_in_matches()]:
        view, spares = game.view(), game._deal.spares
        shown = spares[1] if spares and game.rules.spare_face_up else ""
        assert heard(view) == view
        message = protocol.move_message(view, [], 1)
        named = bt.Cards(set(re.findall(r"\b(?:[2-9TJQKA][DCHS]|X[12])\b", message)))
        for seen in shown, *view.known, *(turn.move for turn in view.history):
            named -= seen
        assert not named & view.unseen
        assert "seed" not in message


def test_no_process_sees_two_hands_of_a_table():
    log = "log = open(f'{os.urandom(8).hex()}.log', 'w', 1)"
    logger = bt.Program(program(first=f"{log}; sys.stdin = filter(log.write, sys.stdin)"))
    bt.compare("greedy", "random", logger, "three-player", deals=1)
    logs = [[*map(json.loads, log.read_text().splitlines())] for log in Path().glob("*.log")]
    assert len(logs) == 12
    for rules, *messages in logs:
        assert (rules["type"], rules["protocol"]) == ("rules", 1)
        assert sum(message["type"] == "end" for message in messages) == 1
        assert len({message["view"]["seat"] for message in messages}) == 1


def test_an_answer_may_be_in_any_notation():
    view = bt.Game("two-player", hands=["TH TS", "9C"], leader=0).view()
    with bt.Program(program(r"os.write(1, '10♠, ten of hearts\r\n'.encode())")) as player:
        assert str(player(view)) == "TH TS"


def test_a_program_plays_a_match_and_ends_with_its_object(pids):
    player = pickle.loads(pickle.dumps(bt.Program(program(first=NOTE_PID))))
    totals = [bt.Match("two-player", 1).run([p, p], hands=2).totals for p in (player, last_move)]
    assert totals[0] == totals[1]
    del player
    gc.collect()
    assert count(pids) == 2
    assert have_ended(pids)


@pytest.mark.parametrize(
    ("on_move", "error", "reason"),
    [
        ("sys.exit(3)", bt.BigTwoError, "ended with code 3"),
        pytest.param("os.kill(os.getpid(), 9)", bt.BigTwoError, "of signal 9", marks=posix_only),
        ("os.close(1); time.sleep(60)", bt.BigTwoError, "closed its standard output"),
        (HANG_IN_A_CHILD, bt.BigTwoError, "gave no answer in 3 s"),
        ("while True: print(end='x' * 999)", bt.BigTwoError, "wrote a line of over 4096 bytes"),
        ("while True: print('pass')", bt.BigTwoError, "when no move was due|answered 'pass'"),
        ("print('banana')", bt.IllegalMoveError, "answered 'banana'"),
        (r"os.write(1, b'\377\n')", bt.IllegalMoveError, "answered"),
        ("print()", bt.IllegalMoveError, "an empty line"),
    ],
    ids=range(9),
)
def test_a_program_that_fails_is_reported_with_its_last_words_and_killed(
    on_move, error, reason, pids
):
    words = r"'\n'.join([*map(str, range(100_001)), 'last\033[2J words'])"
    no_traceback = "sys.excepthook = lambda *_: os._exit(1)"  # When a flood's pipe is closed.
    first = f"{NOTE_PID}; {no_traceback}; print({words}, file=sys.stderr)"
    player = bt.Program(program(on_move, first), timeout=3 if "no answer" in reason else 20)
    with pytest.raises(error, match=reason) as caught:
        duel(player)
    assert str(caught.value).endswith("100000\nlast\\x1b[2J words")
    assert len(str(caught.value).replace(player.name, "")) < 2000
    assert have_ended(pids)


@pytest.mark.parametrize(
    ("lapse", "limit", "counts"), [("time.sleep(60)", 0.5, (1, 0)), ("sys.exit()", 10, (0, 1))]
)
def test_with_a_time_limit_a_lapse_is_counted_and_the_program_starts_again(
    lapse, limit, counts, pids
):
    once = f"""if began and not os.path.exists('over'): os.mkdir('over'); {lapse}
        began = True; {LAST_MOVE}"""
    result = duel(bt.Program(program(once, f"{NOTE_PID}; began = False")), move_seconds=limit)
    assert (result.overruns[0], result.faults[0]) == counts
    assert result.payoffs[1:].tolist() == duel(last_move).payoffs[1:].tolist()
    assert have_ended(pids)


def test_a_program_that_fails_at_once_stops_even_a_run_with_a_time_limit():
    with pytest.raises(bt.BigTwoError, match="ended with code 1"):
        duel(bt.Program(program(first="sys.exit(1)")), move_seconds=1)


@pytest.mark.parametrize(
    ("name", "threads", "code"),
    [
        pytest.param("SIGINT", 2, 130, marks=posix_only),
        pytest.param("SIGTERM", 1, 143, marks=posix_only),
        pytest.param("SIGHUP", 1, 129, marks=posix_only),
        ("kill", 2, 1 if IS_WINDOWS else -9),
    ],
)
def test_a_signal_ends_the_command_and_its_programs(name, threads, code, pids):
    hung = as_player(program(HANG))
    process = started(f"arena {hung} random --rules two-player --threads {threads}")
    while not count(pids):
        assert process.poll() is None
        time.sleep(0.02)
    if name == "kill":
        process.kill()
    else:
        process.send_signal(signal.Signals[name])
    assert (process.communicate(timeout=5), process.returncode) == ((b"", b""), code)
    assert have_ended(pids)


@posix_only
def test_a_forked_child_leaves_the_program_of_its_parent_alone(pids):
    script = f"""
import os, sys, bigtwo as bt
view = bt.Game(seed=0).view()
player = bt.Program({program(first=NOTE_PID)!r})
move = player(view)
for child_plays in False, True:
    if not os.fork():
        sys.exit(child_plays and player(view) != move)
    assert os.wait()[1] == 0
    assert player(view) == move
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert count(pids) == 2
    assert have_ended(pids)


@posix_only
def test_a_program_sees_its_input_close_while_a_forked_child_lives():
    script = f"""
import os, bigtwo as bt
with bt.Program({program(first="import atexit; atexit.register(os.mkdir, 'left')")!r}) as player:
    player(bt.Game(seed=0).view())
    reader, writer = os.pipe()
    if not os.fork():
        os.close(writer)
        os.read(reader, 1)  # Until the parent ends.
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert Path("left").exists()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_that_wakes_no_wait_still_ends_a_run(threads, pids):
    def interrupt():
        while not count(pids):
            time.sleep(0.02)
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)  # To this thread, not to the one that waits.

    hung = bt.Program(program(HANG), timeout=30)
    threading.Thread(target=interrupt, daemon=True).start()
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        duel(hung, threads=threads)
    assert time.monotonic() - began < 15
    assert have_ended(pids)


def test_a_program_whose_threads_cannot_start_is_killed(monkeypatch):
    children, start = [], subprocess.Popen.__init__

    def noted(child, *arguments, **options):
        start(child, *arguments, **options)
        children.append(child)

    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(subprocess.Popen, "__init__", noted)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.raises(bt.BigTwoError, match="no memory for another thread"):
        bt.Program(program(first=HANG))(bt.Game(seed=0).view())
    killed = [1] if IS_WINDOWS else [-signal.SIGKILL] * 2  # With its watchdog.
    assert [child.returncode for child in children] == killed


def test_no_shell_reads_a_command():
    assert "cannot start" in mistake("arena 'cmd:true; touch made' random --rules two-player")
    Path("echo.py").write_text("import sys; print(*sys.argv[1:])")
    words = ["~", "*.py", "$PATH", "%PATH%", ">", "made"]
    echo = shlex.quote(f"cmd:{shlex.quote(sys.executable)} echo.py {' '.join(words)}")
    # In a process of its own, since Typer would expand only a real command line.
    _, errors = started(f"arena {echo} random --rules two-player").communicate()
    # The program's line is quoted, whether it came before or after the request for a move.
    assert f" '{' '.join(words)}'" in errors.decode()
    assert not Path("made").exists()


def launcher(path, command):
    """A script that runs the command, as npm and Maven install them."""
    path.parent.mkdir(exist_ok=True)
    *python, _, script = command
    path.with_suffix(".py").write_text(script)
    words = [*python, str(path.with_suffix(".py").absolute())]
    path.write_text(f"#!/bin/sh\n{shlex.join(words)}\n")
    path.chmod(0o755)
    path.with_suffix(".cmd").write_text(f"@{subprocess.list2cmdline(words)}\n")


@pytest.mark.parametrize("name", ["./bot", "bot"])
def test_a_launcher_is_found_in_the_programs_folder_or_on_the_path(name, monkeypatch):
    launcher(Path("my bots/bot"), program())
    if name == "bot":
        monkeypatch.setenv("PATH", os.path.abspath("my bots"), prepend=os.pathsep)
    else:
        launcher(Path("bot"), program("sys.exit('the one in the current folder')"))
    player = bt.Program([name], folder="." if name == "bot" else "my bots")
    assert duel(player).mean_payoff == duel(last_move).mean_payoff


def test_python_is_the_first_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    python = [Path(sys.executable).stem, "-c", "import sys; sys.exit(sys.prefix)"]
    with pytest.raises(bt.BigTwoError) as caught:
        duel(bt.Program(python))
    assert Path(str(caught.value).splitlines()[-1]) == Path(sys.prefix)


@windows_only
def test_a_batch_file_gets_no_argument_that_windows_would_run():
    launcher(Path("bot"), program())
    with pytest.raises(bt.BigTwoError, match="would read the '&' in a batch file's command"):
        duel(bt.Program(["bot", "a&mkdir made"]))
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("command", "options", "error", "reason"),
    [
        ("./bot --flag", {}, TypeError, "must be a list of words"),
        ([], {}, bt.BigTwoError, "not a command"),
        (["a\0"], {}, bt.BigTwoError, "not a command"),
        ([3], {}, TypeError, "not int"),
        (["sh"], {"timeout": 0}, bt.BigTwoError, "timeout must be above 0"),
    ],
)
def test_a_bad_command_is_refused(command, options, error, reason):
    with pytest.raises(error, match=reason):
        bt.Program(command, **options)


def feed(monkeypatch, *lines):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))


def test_bigtwo_bot_answers_moves_alone_and_repeats_itself(monkeypatch):
    view = bt.Game(seed=2).view()
    move = protocol.move_message(view, [], 1)
    feed(monkeypatch, protocol.rules_message(view.rules), '{"type": "new"}', "", *[move] * 5)
    answers = output("bot random").splitlines()
    assert answers == answers[:1] * 5
    assert answers[0] in map(str, view.legal_moves())


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("hello", "line 1: this is not a message"),
        ("[" * 100_000, "not a message"),
        ("{}", "lacks the field 'type'"),
        ('{"type": "rules", "protocol": 2}', "protocol 2"),
        ('{"type": "move", "view": {}}', '"rules" message must come before'),
    ],
    ids=range(5),
)
def test_bigtwo_bot_refuses_what_is_not_the_protocol(line, reason, monkeypatch):
    feed(monkeypatch, line)
    assert reason in mistake("bot greedy")
