"""Solve a small game for two by CFR+, and measure how exploitable the result is."""

import argparse
from dataclasses import dataclass

import bigtwo as bt


class InfoState:
    def __init__(self, moves: int) -> None:
        self.regrets, self.total = [0.0] * moves, [0.0] * moves
        self.policy = scaled(self.regrets)


@dataclass
class Node:
    seat: int
    info: InfoState
    children: "list[Node | int]"


def scaled(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]


def tree(game: bt.Game, infos: dict[bytes, InfoState]) -> Node | int:
    """The play from here, without its forced moves. A leaf is the payoff of seat 0."""
    if game.to_move is None:
        return game.score().payoffs[0]
    children = []
    for move in game.legal_moves():
        game.play(move)
        children.append(tree(game, infos))
        game.undo()
    if len(children) == 1:
        return children[0]
    info = infos.setdefault(game.view().info_key(), InfoState(len(children)))
    return Node(game.to_move, info, children)


def update(node: Node | int, seat: int, own: float, others: float) -> float:
    """The seat's expected payoff. `own` is its reach weight; `others` is that of everyone else."""
    if isinstance(node, int):
        return -node if seat else node
    info, branches = node.info, zip(node.info.policy, node.children, strict=True)
    if node.seat != seat:
        return sum(p * update(child, seat, own, others * p) for p, child in branches)
    values = [update(child, seat, own * p, others) for p, child in branches]
    mean = sum(p * value for p, value in zip(info.policy, values, strict=True))
    for move, value in enumerate(values):
        info.regrets[move] += others * (value - mean)
        info.total[move] += own * info.policy[move]
    return mean


def expected(node: Node | int) -> float:
    """The payoff of seat 0 when both seats play the average policy."""
    if isinstance(node, int):
        return node
    branches = zip(scaled(node.info.total), node.children, strict=True)
    return sum(p * expected(child) for p, child in branches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=200)
    iterations = parser.parse_args().iterations
    infos: dict[bytes, InfoState] = {}
    deals = [(tree(game, infos), chance, game.to_move) for game, chance in bt.deals("tiny")]

    for iteration in range(1, iterations + 1):
        for seat in (0, 1):
            for root, chance, _ in deals:
                update(root, seat, iteration, chance)  # Later policies count more in the average.
            for info in infos.values():
                info.regrets = [max(regret, 0.0) for regret in info.regrets]
                info.policy = scaled(info.regrets)

    gain = bt.exploitability(lambda view: scaled(infos[view.info_key()].total), "tiny")
    value = sum(chance * expected(root) * (-1 if opener else 1) for root, chance, opener in deals)
    print(f"{len(infos):,} information states, exploitability {gain:.7f}")
    print(f"value for the opener {value:+.5f}")


if __name__ == "__main__":
    main()
