"""The strength of the bots: one against three copies of another, with the seats rotated."""

import argparse
import os
from typing import Literal

import bigtwo as bt

SEED = 20_261_225
"""Tuning drew its deals from other streams."""

PAIRINGS = [
    ("greedy", "random"),
    ("heuristic", "random"),
    ("heuristic", "greedy"),
    ("expert", "heuristic"),
    ("expert", "greedy"),
    ("expert", "random"),
]


def report(
    name: str, opponent: str, aim: Literal["payoff", "win"], preset: str, hands: int, threads: int
) -> None:
    players = bt.PRESETS[preset].players
    line_up = [bt.bot(name, aim=aim), *[bt.bot(opponent)] * (players - 1)]
    result = bt.arena(line_up, preset, deals=-(-hands // players), seed=SEED, threads=threads)
    (low, high), (fewest, most) = result.payoff_interval[0], result.win_interval[0]
    print(
        f"| {preset} | {name} | {aim} | {opponent} | {result.hands:,}"
        f" | {result.mean_payoff[0]:+.2f} ± {(high - low) / 2:.2f}"
        f" | {result.win_rate[0]:.1%} ± {(most - fewest) / 2:.1%}"
        f" | {1000 * result.seconds_per_move[0]:.3g} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=10_000, help="for each of the expert's rows")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()

    print("| rules | bot | aim | against | hands | payoff | wins | ms a move |")
    print("|---|---|---|---|---|---|---|---|")
    for preset in bt.PRESETS:
        report("heuristic", "greedy", "payoff", preset, options.hands, options.threads)
    for aim in ("payoff", "win"):
        for name, opponent in PAIRINGS[aim == "win" :]:
            hands = options.hands * (1 if name == "expert" else 10)
            report(name, opponent, aim, "patwa-2026", hands, options.threads)


if __name__ == "__main__":
    main()
