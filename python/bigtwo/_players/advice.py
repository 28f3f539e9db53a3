"""`analyze`: what each legal move is worth."""

from dataclasses import dataclass

from bigtwo import _core
from bigtwo._base.checks import checked_seed
from bigtwo._core import Move
from bigtwo._hand.view import View
from bigtwo._players.bots import Aim, checked_aim, checked_budget, view_to_move
from bigtwo._players.payoffs import payoff_table

_USUAL_DEALS = 500
_MOST_USUAL_SIMULATIONS = 40_000


@dataclass(frozen=True)
class Advice:
    """What a move is worth, as means over sampled deals, with their standard errors."""

    __module__ = "bigtwo"

    move: Move
    payoff: float
    win_chance: float
    payoff_error: float
    win_error: float


def analyze(
    view: View,
    *,
    simulations: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    aim: Aim = "payoff",
) -> list[Advice]:
    """Each legal move with its expected payoff and chance to win, the best for `aim` first.

    Every move is played out over the same deals: some 500, or what the budget allows, but two at
    least.
    """
    rules, chosen_aim = view_to_move(view).rules, checked_aim(aim)
    simulations, seconds = checked_budget(simulations, seconds)
    if simulations is None and seconds is None:
        simulations = min(_USUAL_DEALS * len(view.legal_moves()), _MOST_USUAL_SIMULATIONS)
    tables = payoff_table(rules, chosen_aim), payoff_table(rules, "payoff")
    rows = _core.analyze(view, *tables, simulations, seconds, checked_seed(seed))
    advice = [Advice(*row) for row in rows]
    if chosen_aim == "win":
        return sorted(advice, key=lambda item: (-item.win_chance, -item.payoff))
    return sorted(advice, key=lambda item: (-item.payoff, -item.win_chance))
