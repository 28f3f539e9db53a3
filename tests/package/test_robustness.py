"""Ctrl-C, threads, processes, limits and leaks. Most run in a process of their own."""

import multiprocessing
import os
import platform
import random
import re
import subprocess
import sys
import sysconfig
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from helpers import FEW_RESERVES

import bigtwo as bt

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")


def run_python(code, **environment):
    program = "import numpy as np, bigtwo as bt\n" + textwrap.dedent(code)
    environment = os.environ | FEW_RESERVES | environment
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=environment,
        cwd=os.path.dirname(os.path.dirname(__file__)),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


# Each would run for hours, so a call that ignores Ctrl-C fails by the timeout.
ENDLESS = """
import random, signal
slow = bt.bot("expert", simulations=10**9)
big = bt.Game(bt.Rules(players=2, hand_size=26, jokers=True), 1)
env = bt.BatchEnv(num_envs=2000, bots={seat: "expert" for seat in range(3)})
calls = {
    "simulate": lambda: bt.simulate(games=10**7, bots="heuristic"),
    "simulate on threads": lambda: bt.simulate(games=10**6, bots=slow, threads=3),
    "arena": lambda: bt.arena([slow] * 4, deals=10**6, threads=2),
    "perft": lambda: bt.perft(bt.Game(seed=0), 50),
    "solve": lambda: [bt.solve(bt.Game(big.rules, seed)) for seed in range(10**4)],
    "analyze": lambda: bt.analyze(big.view(), seconds=10**6),
    "partition_batch": lambda: bt.partition_batch([big.hands[0]] * 10**6, big.rules),
    "BatchEnv": lambda: [env.reset() for _ in range(100)],
}
signal.signal(signal.SIGALRM, signal.default_int_handler)
for name, call in calls.items():
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        call()
    except KeyboardInterrupt:
        print(name)
"""


@linux_only
def test_ctrl_c_ends_every_long_call():
    assert len(run_python(ENDLESS).splitlines()) == 8


@linux_only
def test_an_interrupted_step_moves_no_table():
    code = """
        import signal
        env = bt.BatchEnv(num_envs=2000, bots={1: bt.bot("expert", simulations=20)})
        env.reset()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        before = env._ready().snapshots()
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            env.step(np.zeros(2000, int))
        except KeyboardInterrupt:
            print(env._ready().snapshots() == before)
    """
    assert run_python(code) == "True"


def test_threads_on_one_game_make_legal_moves_or_get_a_clear_error():
    game = bt.Game("two-player", seed=0)

    def meddle(seed):
        rng = random.Random(seed)
        for _ in range(1500):
            try:
                game.play(str(rng.choice([*game.legal_moves(), "pass"])).lower())
                bt.perft(game, 1), game.history, game.view(0), game.outcome
            except bt.IllegalMoveError:
                try:
                    game.undo()
                except bt.BigTwoError:
                    continue

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(meddle, range(4)))
    finally:
        sys.setswitchinterval(interval)
    replay = bt.Game("two-player", seed=0)
    for turn in game.history:
        replay.play(turn.move)
    assert replay.hands == game.hands


def test_threads_may_read_a_game_in_any_way_while_one_moves():
    game, env = bt.Game("two-player", seed=0), bt.BatchEnv("two-player", num_envs=50)
    move = game.legal_moves()[0]
    hands = {game.hands}
    game.play(move)
    hands.add(game.hands)

    def read():
        for _ in range(200):
            env.reset(games=[game] * 50)
            assert {game.hands, game.copy().hands, env.game(49).hands} <= hands
            assert not game.is_over
            game.key(), game.table, game.stock, game.payoffs, game.view(0)

    with ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(read) for _ in range(2)]
        while not all(reader.done() for reader in readers):
            game.play(game.undo())
    assert [reader.result() for reader in readers] == [None, None]


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_free_threaded_python_keeps_its_gil_off():
    assert run_python("import sys; print(sys._is_gil_enabled())") == "False"


def test_threads_on_one_environment_take_turns():
    shared, alone = bt.BatchEnv(num_envs=300), bt.BatchEnv(num_envs=300)
    shared.reset(), alone.reset()
    first_moves = np.zeros(300, int)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(shared.step, [first_moves] * 200))
    for _ in range(200):
        alone.step(first_moves)
    assert np.array_equal(shared.step(first_moves).observation, alone.step(first_moves).observation)


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_work_after_a_threaded_call(method):
    arguments = (bt.Rules.preset("taiwan"), 3000, "random", 1, 2)
    here = bt.simulate(*arguments)
    with multiprocessing.get_context(method).Pool(1) as pool:
        there = pool.apply_async(bt.simulate, arguments).get(timeout=120)
    assert np.array_equal(here.payoffs, there.payoffs)


FINGERPRINT = "import fingerprint; fingerprint.main()"


def test_every_cpu_path_gives_the_same_results():
    best, digest = run_python(FINGERPRINT).split()
    for path in "plain", *["avx2-no-pdep"] * (best == "avx2"):
        assert run_python(FINGERPRINT, BIGTWO_CPU=path).split() == [path, digest]


@linux_only
def test_the_cpu_path_is_the_one_that_the_processor_calls_for():
    lines = Path("/proc/cpuinfo").read_text().split("\n\n")[0].splitlines()
    facts = {
        key.strip(): value.strip() for key, _, value in (each.partition(":") for each in lines)
    }
    expected = "neon" if platform.machine() == "aarch64" else "plain"
    if {"avx2", "bmi1", "bmi2", "abm", "popcnt"} <= {*facts.get("flags", "").split()}:
        is_old_amd = facts["vendor_id"] != "GenuineIntel" and int(facts["cpu family"]) < 25
        expected = "avx2-no-pdep" if is_old_amd else "avx2"
    assert run_python("print(bt._core.cpu_path())", BIGTWO_CPU="") == expected


@linux_only
@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("bt.Cards('3D ' * 10**6)", "10,000 characters long at most, not 3,000,000"),
        ("bt.BatchEnv(num_envs=500_001)", "num_envs must be from 1 to 500,000"),
        ("bt.BatchEnv(threads=257)", "threads must be from 1 to 256"),
        ("bt.simulate(threads=257)", "threads must be from 1 to 256"),
        ("bt.simulate(games=10**9 + 1)", "games must be from 0 to 1,000,000,000"),
        ("bt.simulate(games=10**9)", "no memory for the results of 1,000,000,000 games"),
        ("bt.perft(bt.Game(), 201)", "depth must be from 0 to 200"),
        ("bt.Game().view().sample_batch(10**8 + 1)", "count must be from 0 to 100,000,000"),
        ("bt.Rules.from_file(big)", "big.toml: a rules file may hold 100,000 bytes at most"),
        ("bt.load(big)", "big.toml, line 1: a line may be 100,000 characters long"),
        # A newer Python parses as deep as its stack allows, and then finds the brackets unclosed.
        ("bt.Rules.from_file(deep)", "deep.json: (the file nests far too many|not valid JSON)"),
        ("bt.load(deep)", "deep.json, line 1: (a line may nest|each line must be one whole JSON)"),
    ],
)
def test_past_a_limit_the_refusal_is_clear_even_in_one_gigabyte(call, reason, tmp_path):
    (tmp_path / "deep.json").write_text('{"a":' + "[" * 40_000)
    with open(tmp_path / "big.toml", "wb") as sparse:
        sparse.truncate(2 * 10**9)
    code = f"""
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
        big, deep = {str(tmp_path / "big.toml")!r}, {str(tmp_path / "deep.json")!r}
        try:
            {call}
        except bt.BigTwoError as error:
            print(error)
    """
    assert re.search(reason, run_python(code))


@linux_only
@pytest.mark.parametrize(
    "other", ["'greedy'", "bt.Program([sys.executable, '-m', 'bigtwo', 'bot', 'greedy'])"]
)
def test_no_search_goes_on_after_ctrl_c(other):
    code = f"""
        import signal, sys, time
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 1.5)
        players = [*[bt.bot("expert", simulations=10**9)] * 3, {other}]
        try:
            bt.arena(players, threads=2, move_seconds=1000)
        except KeyboardInterrupt:
            time.sleep(0.1)
            began = time.process_time()
            time.sleep(0.5)
            print("interrupted" if time.process_time() - began < 0.05 else "still busy")
    """
    assert run_python(code) == "interrupted"


@linux_only
def test_steps_leak_no_memory():
    code = """
        import resource
        from bigtwo.cli import _workloads as work
        loads = [work.batch_env(4096, 600), work.python_loop(600)]
        peaks = []
        for _ in range(5):
            steps = [load.run() for load in loads]
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        print(4 * sum(steps), peaks[-1] - peaks[0])
    """
    steps, kilobytes = map(int, run_python(code).split())
    assert steps > 10**7
    assert kilobytes < 5000


def test_importing_loads_only_numpy_from_outside():
    code = """
        import sys
        tops = {name.partition(".")[0] for name in sys.modules}
        print(sorted(name for name in tops - sys.stdlib_module_names if not name.startswith("_")))
    """
    assert run_python(code) == "['bigtwo', 'numpy']"
