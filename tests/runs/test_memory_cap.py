"""Running out of memory is an error that can be caught, and never the end of the process."""

import os
import subprocess
import sys
import sysconfig

import pytest
from helpers import FEW_RESERVES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
needs_gil = pytest.mark.skipif(
    bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    reason="free-threaded Python can hang as it starts a thread with no memory left",
)

SCRIPT = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
import numpy as np
import bigtwo as bt

def stepped(start={{}}, **options):
    env = bt.BatchEnv(**options)
    steps = [env.reset(**start)]
    while len(steps) < 3:
        steps.append(env.step(np.zeros(env.num_envs, int)))

try:
    {call}
    print("done")
except bt.BigTwoError as error:
    print(error)
stepped(num_envs=100)
"""


def outcome(call):
    command = [sys.executable, "-c", SCRIPT.format(call=call)]
    return subprocess.check_output(command, text=True, env=os.environ | FEW_RESERVES)


@pytest.mark.parametrize(
    "call",
    [
        "stepped(num_envs=450_000)",
        "stepped(num_envs=150_000, history=1000, threads=64)",
        "bt.rollout(bt.Game(), 10**8)",
        "bt.simulate(games=5 * 10**6, record=True, threads=32)",
    ],
)
def test_work_too_large_for_one_gigabyte_is_refused(call):
    assert outcome(call).startswith("there is no memory for ")


def test_any_number_of_threads_works_in_one_gigabyte():
    calls = [
        "bt.simulate(games=100_000, threads=32)",
        "bt.simulate(games=20_000, bots='greedy', threads=256, record=True)",
        "bt.rollout(bt.Game().view(), 50_000, threads=256)",
        "bt.arena(['greedy'] * 4, deals=3000, threads=256)",
        "stepped(num_envs=20_000, threads=256)",
    ]
    assert outcome("; ".join(calls)) == "done\n"


@needs_gil
def test_more_python_threads_than_fit_in_one_gigabyte_are_refused():
    call = "bt.arena([bt.Program(['cat']), 'greedy'], 'two-player', threads=256, move_seconds=1)"
    assert outcome(call) == "there is no memory for another thread; use fewer threads\n"


@needs_gil
def test_a_command_says_what_there_is_no_memory_for():
    arguments = ["arena", "cmd:cat", *["greedy"] * 3, "--threads=256", "--move-seconds=1"]
    call = f"import sys, bigtwo.cli; sys.stderr = sys.stdout; bigtwo.cli.main({arguments})"
    assert outcome(call).startswith("bigtwo: there is no memory for another thread")
