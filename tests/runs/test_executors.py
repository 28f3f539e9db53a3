import multiprocessing
import os
import socket
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from command_line import data, mistake, started
from outside_players import highest_masks, program

import bigtwo as bt
from bigtwo._runs.executors import MOST_IN_FLIGHT, in_chunks
from bigtwo.cli import _cluster

LINE_UP = ["heuristic", "random", "greedy", "random"]


def assert_same_as_here(executor):
    assert bt.arena(LINE_UP, deals=60, executor=executor) == bt.arena(LINE_UP, deals=60)
    there, here = (
        (
            bt.compare("greedy", "random", "random", sequential=True, executor=each),
            bt.tournament(["random", "greedy", "heuristic"], deals=12, executor=each),
            bt.arena([bt.Program(program()), "random"], "two-player", deals=12, executor=each),
            bt.arena([bt.Batched(highest_masks), *LINE_UP[1:]], deals=300, executor=each),
        )
        for each in (executor, None)
    )
    assert there == here
    there, here = (bt.simulate(games=5000, seed=6, executor=each) for each in (executor, None))
    for name in "turns", "winner", "payoffs":
        assert np.array_equal(getattr(there, name), getattr(here, name))


def test_a_thread_pool_gives_the_same_numbers():
    with ThreadPoolExecutor(3) as executor:
        assert_same_as_here(executor)


def test_a_process_pool_gives_the_same_numbers():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert_same_as_here(executor)


class AtOnce(Executor):
    """The quickest of executors, which would let unread results pile up."""

    submitted = 0

    def submit(self, function, *arguments):
        self.submitted += 1
        future = Future()
        future.set_result(function(*arguments))
        return future


def test_chunks_cover_the_items_in_order_with_few_in_flight():
    executor, items, ahead = AtOnce(), [], []
    for read, chunk in enumerate(in_chunks(range, range(5, 9000), largest=3, executor=executor)):
        assert len(chunk) <= 3
        items += chunk
        ahead.append(executor.submitted - read)
    assert items == list(range(5, 9000))
    assert max(ahead) == MOST_IN_FLIGHT


def test_results_that_wait_to_be_read_are_bounded():
    executor = AtOnce()
    chunks = in_chunks(range, range(9000), largest=1, executor=executor, items_in_flight=20)
    assert max(executor.submitted - read for read, _ in enumerate(chunks)) == 20


def test_a_failure_on_an_executor_is_the_one_met_here():
    def fragile(view):
        return "pass" if "2S 2H 2C" in view.hand else view.legal_moves()[-1]

    messages = []
    with ThreadPoolExecutor(2) as pool:
        for executor in None, pool:
            with pytest.raises(bt.IllegalMoveError) as caught:
                bt.arena([fragile, *LINE_UP[1:]], deals=10**9, executor=executor)
            messages.append(str(caught.value))
    assert messages[0] == messages[1]


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        # The scheduler and workers serve a few HTTP routes even with no dashboard.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
    )
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def test_a_dask_cluster_gives_the_same_numbers(client):
    assert_same_as_here(client.get_executor())


def test_a_dask_client_is_told_from_its_executor(client):
    with pytest.raises(TypeError, match="get_executor"):
        bt.simulate(executor=client)


def test_the_commands_give_the_same_numbers_on_a_cluster(client, tmp_path, monkeypatch):
    (tmp_path / "far_bots.py").write_text(
        "import os\n"
        "def high(view):\n"
        f"    open(os.path.join({str(tmp_path)!r}, f'{{os.getpid()}}.pid'), 'w').close()\n"
        "    return view.legal_moves()[-1]\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    scheduler = f"--scheduler {client.scheduler.address}"

    there, here = (data(f"simulate --games 5000 {where}") for where in (scheduler, ""))
    for key in "wins", "mean_payoff", "mean_turns":
        assert there[key] == here[key]

    line = "arena far_bots:high random --rules two-player --deals 10"
    there = data(f"{line} --save there.jsonl {scheduler}")["players"][0]
    players = {int(path.stem) for path in tmp_path.glob("*.pid")}
    assert players
    assert players <= set(client.run(os.getpid).values())
    assert (
        there["payoff_interval"]
        == data(f"{line} --save here.jsonl")["players"][0]["payoff_interval"]
    )
    assert (tmp_path / "there.jsonl").read_text() == (tmp_path / "here.jsonl").read_text()


def test_workers_keep_files_of_one_name_apart_and_read_them_afresh(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    line = "arena old/bot.py:play new/bot.py:play --rules two-player --deals 8"
    payoffs = []
    for new in "-1", "0 + 0":
        for folder, index in ("old", "0"), ("new", new):
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder / "bot.py").write_text(f"play = lambda v: v.legal_moves()[{index}]")
        report = data(f"{line} --scheduler {client.scheduler.address}")
        payoffs.append(report["players"][0]["mean_payoff"])
    assert payoffs[0] != 0 == payoffs[1]


def test_dask_does_not_take_two_like_tasks_for_one(client):
    executor = client.get_executor()

    def draw(start, stop):
        return os.urandom(8)

    # Both runs are open at once, so the scheduler still has the first one's tasks.
    runs = [in_chunks(draw, range(4), largest=1, executor=executor) for _ in range(2)]
    assert all(one != other for one, other in zip(*runs, strict=True))


def test_a_worker_killed_midway_changes_no_number(client, tmp_path):
    killed, here = str(tmp_path / "killed"), os.getpid()
    deals = bt.simulate(games=30, seed=9)
    fatal_hand = bt.Game(seed=deals.game_seed(15)).hands[0]

    def doomed(view):
        if view.hand == fatal_hand and os.getpid() != here and not os.path.exists(killed):
            open(killed, "w").close()
            os.kill(os.getpid(), 9)
        return view.legal_moves()[-1]

    line_up = [doomed, *LINE_UP[1:]]
    there = bt.arena(line_up, deals=30, seed=9, executor=client.get_executor())
    assert os.path.exists(killed)
    assert there == bt.arena(line_up, deals=30, seed=9)


def test_a_workers_address_is_told_from_the_schedulers(client, monkeypatch):
    monkeypatch.setattr(_cluster, "CONNECT_SECONDS", 0.5)
    worker = next(iter(client.nthreads()))
    assert "no Dask scheduler answers" in mistake(f"simulate --scheduler {worker}")


def refusal_of_scheduler(address):
    """In its own process: Dask can deadlock when it collects a client that never connected."""
    with started(f"simulate --scheduler {address}") as process:
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, len(errors.splitlines())) == (2, 1)
    return errors.decode()


@pytest.mark.parametrize("accepts_calls", [False, True])
def test_a_scheduler_that_does_not_answer_gets_one_line(accepts_calls):
    pytest.importorskip("distributed")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if accepts_calls:
            deaf.listen()
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in refusal_of_scheduler(address)


def test_a_schedulers_address_must_be_one():
    pytest.importorskip("distributed")
    assert "unknown address scheme" in refusal_of_scheduler("nonsense://")
    assert "needs an address" in mistake("simulate --scheduler ''")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert '".[dask]"' in mistake("simulate --scheduler unused")


def test_a_network_and_a_search_with_it_give_the_same_numbers_on_a_cluster(client):
    net = bt.Network(lambda step: np.bitwise_count(step.moves), tables=8, temperature=1)
    players = [net, bt.bot("master", network=net, simulations=8), "greedy"]
    executor = client.get_executor()
    here = bt.arena(players, "three-player", 6)
    assert np.array_equal(
        bt.arena(players, "three-player", 6, executor=executor).payoffs, here.payoffs
    )
    runs = [bt.simulate(games=99, bots=net, executor=each) for each in (None, executor)]
    assert np.array_equal(runs[0].payoffs, runs[1].payoffs)
