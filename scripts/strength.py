"""The strength of the bots: one against copies of another, with the seats rotated.

A row is named RULES/BOT/OPPONENT/AIM. What has been played is kept in a file, so a run that was
stopped goes on from there, and a row is played afresh once its bots play differently.
"""

import argparse
import json
import math
import os
from fnmatch import fnmatch
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple, TypedDict

import bigtwo as bt
from bigtwo._base.files import written_whole
from bigtwo._players import SEARCHING_BOTS, Aim

SEED = 20_261_231_000
"""Tuning and training drew their deals from other streams."""
OPPONENTS = ("random", "greedy", "heuristic", "expert")
RELEASED = "neural-0.2.0"
RELEASED_WEIGHTS = Path(__file__).parents[1] / "tests/data/0.2.0/neural.safetensors"
FEWEST_BLOCKS = 10
DEALS_CHECKED = 4


class Block(TypedDict):
    payoffs: list[float]
    """For each deal, the bot's mean over its seats."""
    win_rate: float


class Row(NamedTuple):
    rules: str
    bot: str
    opponent: str
    aim: Aim = "payoff"

    @property
    def seats(self) -> int:
        return bt.PRESETS[self.rules].players

    @property
    def deals_in_block(self) -> int:
        if self.bot in SEARCHING_BOTS or self.opponent in SEARCHING_BOTS:
            return 25
        return 1000 if self.rules in ("patwa-2026", "charlesworth-2018") else 250

    def play(self, block: int, deals: int, threads: int) -> Block:
        is_released = self.opponent == RELEASED
        other = bt.bot("neural", weights=RELEASED_WEIGHTS) if is_released else bt.bot(self.opponent)
        players = [bt.bot(self.bot, aim=self.aim), *[other] * (self.seats - 1)]
        result = bt.arena(players, self.rules, deals, SEED + block, threads)
        assert result.payoffs is not None
        # Less the table's mean, since the payoffs of some rules do not add up to 0.
        payoffs = (result.payoffs[:, :, 0] - result.payoffs.mean(axis=2)).mean(axis=1).tolist()
        return Block(payoffs=payoffs, win_rate=result.win_rate[0])

    def still_plays_as(self, first: Block, threads: int) -> bool:
        deals = max(DEALS_CHECKED, self.deals_in_block // 25)
        return self.play(0, deals, threads)["payoffs"] == first["payoffs"][:deals]


def all_rows() -> list[Row]:
    pairs = [(bot, other) for index, bot in enumerate(bt.BOTS) for other in OPPONENTS[:index]]
    rows = [Row("patwa-2026", bot, other) for bot, other in pairs]
    rows += [Row("patwa-2026", "neural", other, "win") for other in OPPONENTS[:3]]
    rows += [Row(name, "neural", RELEASED) for name, rules in bt.PRESETS.items() if not rules.deck]
    rows.append(Row("charlesworth-2018", "master", RELEASED))
    return rows


def payoff(blocks: list[Block]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    payoffs = [payoff for block in blocks for payoff in block["payoffs"]]
    return fmean(payoffs), 1.96 * stdev(payoffs) / math.sqrt(len(payoffs))


def is_enough(row: Row, blocks: list[Block], options: argparse.Namespace) -> bool:
    if options.hands is not None:
        return bool(len(blocks) * row.deals_in_block * row.seats >= max(options.hands, 1))
    return len(blocks) >= FEWEST_BLOCKS and payoff(blocks)[1] <= options.margin


def report(row: Row, blocks: list[Block]) -> str:
    hands, (mean, margin) = len(blocks) * row.deals_in_block * row.seats, payoff(blocks)
    wins = fmean(block["win_rate"] for block in blocks)
    digits = 2 if margin >= 0.01 else 3
    return (
        f"| `{row.rules}` | `{row.bot}` | {row.aim} | `{row.opponent}` | {hands:,}"
        f" | {mean:+.{digits}f} ± {margin:.{digits}f}"
        f" | {wins:.1%} ± {1.96 * math.sqrt(wins * (1 - wins) / hands):.1%} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=["*"], help="such as 'patwa*/master/*/payoff'")
    parser.add_argument("--margin", type=float, default=0.2, help="play until the payoff is ± this")
    parser.add_argument("--hands", type=int, help="play this many hands a row instead")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--file", type=Path, default=Path("target/strength.json"))
    options = parser.parse_args()
    rows = [row for row in all_rows() if any(fnmatch("/".join(row), p) for p in options.rows)]
    if not rows:
        parser.error("no row matches; a row is named like patwa-2026/master/expert/payoff")

    options.file.parent.mkdir(parents=True, exist_ok=True)
    played = json.loads(options.file.read_text()) if options.file.exists() else {}
    print("| rules | bot | aim | against | hands | payoff a hand | wins |")
    print("|---|---|---|---|---|---|---|")
    for row in rows:
        blocks = played.setdefault("/".join(row), [])
        if blocks and not row.still_plays_as(blocks[0], options.threads):
            blocks.clear()
        while not is_enough(row, blocks, options):
            blocks.append(row.play(len(blocks), row.deals_in_block, options.threads))
            with written_whole(options.file) as file:
                file.write(json.dumps(played).encode())
        print(report(row, blocks), flush=True)


if __name__ == "__main__":
    main()
