"""Times each workload beside the baselines, and prints the ratios of this one run."""

import json
import subprocess
from pathlib import Path

import pytest

ROUNDS = 7
RATES = {}
"""The best rate of each workload, in its own units a second."""
YARDSTICK = {"games": 0.0, "turns": 0.0, "leads": 0.0}

# What is measured, what it is divided by, and the target.
TARGETS = [
    ("simulate, games", "yardstick games", 2),
    ("simulate on two threads", "simulate, games", 1.8),
    ("moves_batch", "yardstick leads", 0.8),
    ("beats_batch", "yardstick games", 100),
    ("Python loop", "dou_dizhu loop", 2.5),
    ("BatchEnv, 4096 tables", "yardstick turns", 0.2),
    ("BatchEnv, 40960 tables", "BatchEnv, 4096 tables", 0.5),
    ("partition_batch", "yardstick games", 1 / 2),
    ("sample_batch", "yardstick games", 10),
    ("solve", "yardstick games", 1 / 20_000),
]


@pytest.fixture(scope="session")
def yardstick(tmp_path_factory):
    program = tmp_path_factory.mktemp("yardstick") / "yardstick"
    source = Path(__file__).with_name("yardstick.rs")
    subprocess.run(["rustc", "-O", "--edition", "2021", source, "-o", program], check=True)
    return program


@pytest.fixture
def measure(benchmark, yardstick):
    """Times a workload, just after the yardstick. Each keeps its best round of the whole run."""

    def run(name, workload, rounds=ROUNDS):
        figures = json.loads(subprocess.check_output([yardstick, "60000"]))
        games, leads = figures["games_per_s"], figures["leads_per_s"]
        rates = {"games": games, "turns": games * figures["turns_per_game"], "leads": leads}
        YARDSTICK.update({unit: max(rate, YARDSTICK[unit]) for unit, rate in rates.items()})
        units = benchmark.pedantic(workload.run, rounds=rounds)
        RATES[name] = units / benchmark.stats["min"]

    return run


def pytest_terminal_summary(terminalreporter):
    rates = RATES | {f"yardstick {unit}": rate for unit, rate in YARDSTICK.items()}
    presets = [name for name in RATES if name.startswith("turns, ")]
    turns = [(name, "yardstick turns", 0.25 if "jokers" in name else 0.6) for name in presets]
    write = terminalreporter.write_line
    write("")
    write(
        f"{'work':<28}{'a second':>13}  {'baseline':<24}{'a second':>12}{'ratio':>10}{'target':>9}"
    )
    for name, baseline, target in TARGETS + turns:
        if name in rates and baseline in rates:
            ratio = rates[name] / rates[baseline]
            write(
                f"{name:<28}{rates[name]:>13,.0f}  {baseline:<24}{rates[baseline]:>12,.0f}"
                f"{ratio:>10.3g}{target:>9.3g}{'' if ratio >= target else '  short'}"
            )
