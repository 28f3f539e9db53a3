"""Benchmarks, not tests: nothing here fails for being slow. `conftest.py` prints the ratios."""

import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor

import pyspiel
import pytest

import bigtwo as bt
from bigtwo.cli import _workloads as work

RULES = {**bt.PRESETS, "jokers": bt.Rules(jokers=True)}


def dou_dizhu_loop(games=200):
    """The Python loop on OpenSpiel's nearest game. As in ours, dealing is timed but not counted."""
    game = pyspiel.load_game("dou_dizhu")
    state, deal_actions = game.new_initial_state(), 0
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
        deal_actions += 1

    def run():
        choice, actions = random.Random(0).choice, 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))
                actions += 1
        return actions - games * deal_actions

    return work.Workload(run, "turns")


def reading(read, source, size, times):
    return work.Workload(lambda: size * len([read(source) for _ in range(times)]), "bytes")


def card_text(scale, _):
    text = ", ".join(f"{rank} of hearts".ljust(scale * 70) for rank in "3456789TJQKA2")
    return reading(bt.Cards, text, len(text), 200)


def rules_file(scale, folder):
    path = folder / f"{scale}.toml"
    path.write_text("# A note on our table's rules.\n" * 300 * scale + bt.Rules().to_toml())
    return reading(bt.Rules.from_file, path, path.stat().st_size, 20)


def records(scale, folder):
    path = folder / f"{scale}.jsonl"
    bt.save(bt.Match(seed=0).run(["greedy"] * 4, hands=50 * scale), path)
    return reading(bt.load, path, path.stat().st_size, 1)


def simulation(scale, _):
    return work.simulate(games=100_000 * scale)


def test_simulate(compare):
    compare("simulate / yardstick games", work.simulate(games=200_000), "games", 2.6, rounds=15)


def test_simulate_without_pdep(compare, monkeypatch):
    monkeypatch.setenv("BIGTWO_CPU", "avx2-no-pdep")
    with processes(1) as pool:
        workload = work.Workload(lambda: pool.submit(simulated, 1).result(), "games")
        workload.run()
        compare("simulate, without pdep / yardstick games", workload, "games", 2.0)


def simulated(threads):
    return len(bt.simulate(games=400_000 * threads, threads=threads))


def rolled_out(threads):
    return len(bt.rollout(bt.Game(seed=1).view(), 400_000 * threads, threads=threads))


def processes(count):
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize(("name", "play"), [("simulate", simulated), ("rollout", rolled_out)])
def test_two_threads(compare, name, play):
    with processes(2) as pool:
        apart = work.Workload(lambda: sum(pool.map(play, [1, 1])), "games")
        apart.run()
        threads = work.Workload(lambda: play(2), "games")
        compare(f"{name} on two threads / in two processes", threads, apart, 0.95, rounds=15)


def test_moves_batch(compare):
    compare("moves_batch / yardstick leads", work.moves_batch(), "leads", 1.3)


def test_beats_batch(compare):
    compare("beats_batch / yardstick games", work.beats_batch(), "games", 250)


def test_python_loop(compare):
    compare("Python loop / the same on dou_dizhu", work.python_loop(), dou_dizhu_loop(), 2.5)


def test_batch_env(compare):
    compare("BatchEnv, 4,096 tables / yardstick turns", work.batch_env(4096, 150), "turns", 0.4)


def test_large_batch_env(compare):
    large, usual = work.batch_env(40_960, 40), work.batch_env(4096, 150)
    compare("BatchEnv, 40,960 tables / 4,096 tables", large, usual, 0.85, rounds=5)


@pytest.mark.parametrize("sized", [card_text, rules_file, records, simulation])
def test_ten_times_the_size(compare, sized, tmp_path):
    large, usual = sized(10, tmp_path), sized(1, tmp_path)
    compare(f"{sized.__name__}, ten times the size / usual", large, usual, 0.5, rounds=5)


def test_partition(compare):
    compare("partition_batch / yardstick games", work.partition_batch(), "games", 1 / 2)


def test_sample(compare):
    compare("sample_batch / yardstick games", work.sample_batch(), "games", 10)


@pytest.mark.parametrize("name", RULES)
def test_turns(compare, name):
    workload = work.simulate(RULES[name], 60_000, unit="turns")
    target = 0.5 if RULES[name].jokers or RULES[name].deck else 1.3
    compare(f"{name} / yardstick turns", workload, "turns", target, rounds=5)
