"""How steady, quick and telling the default advice is: `python scripts/advice.py`.

Hints are asked for in the middle of hands between `heuristic` bots, with several seeds. Reviews are
of seat 0 against three `heuristic` bots: first it always makes its first legal move, and then it is
a weak bot and a strong one. Costs are processor time, in Y: one game of benches/yardstick.rs.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import permutations
from pathlib import Path
from statistics import mean, stdev
from typing import TypeVar

import bigtwo as bt

REVIEWED = ("first legal move", "greedy", "neural")
T = TypeVar("T")


def yardstick_microseconds() -> float:
    source = Path(__file__).parents[1] / "benches" / "yardstick.rs"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "yardstick"
        subprocess.run(["rustc", "-O", "--edition", "2021", source, "-o", program], check=True)
        return 1e6 / float(json.loads(subprocess.check_output([program, "200000"]))["games_per_s"])


def timed(work: Callable[[], T], costs: list[float]) -> T:
    began = time.process_time()
    result = work()
    costs.append(1e6 * (time.process_time() - began))
    return result


def in_y(costs: list[float], y: float) -> str:
    return f"mean {mean(costs) / y:,.0f} Y, most {max(costs) / y:,.0f} Y"


def played(rules: str, deal: int, seat_0: str) -> bt.Game:
    game = bt.Game(rules, deal)
    while (seat := game.to_move) is not None:
        if (name := "heuristic" if seat else seat_0) in bt.BOTS:
            game.play(bt.bot(name, len(game.history))(game.view()))
        else:
            game.play(game.legal_moves()[0])
    return game


def mid_hand(rules: str, deal: int) -> bt.View:
    """The last choice before a point from a quarter to three quarters of the way through."""
    game = played(rules, deal, "heuristic")
    turn = len(game.history) * (2 + deal % 5) // 8
    while game.history and (len(game.history) > turn or len(game.legal_moves()) < 2):
        game.undo()
    return game.view()


def measure_hints(rules: str, positions: int, seeds: int, y: float) -> None:
    costs: list[float] = []
    of_move, as_shown, regrets, has_reason = [], [], [], []
    for deal in range(positions):
        view = mid_hand(rules, deal)
        runs = [timed(partial(bt.analyze, view, seed=seed), costs) for seed in range(seeds)]
        by_move = [{advice.move: advice for advice in run} for run in runs]
        [(usual_best, _)] = Counter(run[0].move for run in runs).most_common(1)
        of_move.append(100 * stdev(run[usual_best].win_chance for run in by_move))
        as_shown.append(100 * stdev(run[0].win_chance for run in runs))
        for one, other in permutations(range(seeds), 2):
            regrets.append(runs[other][0].payoff - by_move[other][runs[one][0].move].payoff)
        has_reason += [bool(run[0].reasons) for run in runs]
    print(f"Hints under {rules}: {positions} positions, {seeds} seeds")
    print("  standard deviation of the chance to win, in points (target 2.5):")
    for name, spreads in ("of the best move", of_move), ("of each seed's first move", as_shown):
        root_mean_square = mean(spread**2 for spread in spreads) ** 0.5
        print(f"    {name}: mean {mean(spreads):.1f}, root mean square {root_mean_square:.1f}")
    print(f"  another seed's move is a point better: {mean(r >= 1 for r in regrets):.1%} (3%)")
    print(f"  with a reason: {mean(has_reason):.0%} (90%)")
    print(f"  cost: {in_y(costs, y)} (400,000)", flush=True)


def measure_reviews(rules: str, hands: int, y: float) -> None:
    print(f"Reviews under {rules}: {hands} hands for each player")
    for name in REVIEWED:
        costs: list[float] = []
        games = [played(rules, deal, name) for deal in range(hands)]
        found = [timed(partial(bt.review, game), costs) for game in games]
        grades = sum((Counter(each.grades) for each in found), Counter[str]())
        caught = sum(bool(each.grades["mistake"] + each.grades["blunder"]) for each in found)
        print(f"  {name}: {dict(grades.most_common())}")
        print(
            f"    a mistake or blunder in {caught} hands, any fault in"
            f" {sum(bool(each.faults) for each in found)};"
            f" {sum(each.loss for each in found) / grades.total():.2f} points lost a decision"
        )
        print(f"    cost: {in_y(costs, y)} (2,000,000)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--hands", type=int, default=12)
    parser.add_argument("--y", type=float, help="Y in microseconds; by default it is measured")
    given = parser.parse_args()
    y = given.y or yardstick_microseconds()
    print(f"Y is {y:.2f} microseconds")
    if given.positions:
        measure_hints(given.rules, given.positions, given.seeds, y)
    if given.hands:
        measure_reviews(given.rules, given.hands, y)


if __name__ == "__main__":
    main()
