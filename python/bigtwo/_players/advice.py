"""`analyze`: what each legal move is worth."""

from dataclasses import dataclass

from bigtwo._base.checks import checked_seed, one_of
from bigtwo._core import Move
from bigtwo._hand import View, view_to_move
from bigtwo._players import bots
from bigtwo._players.bots import SEARCHING_BOTS, Aim, checked_aim, native_bot

_USUAL_DEALS = 500
_MOST_USUAL_SIMULATIONS = 40_000


@dataclass(frozen=True)
class Advice:
    """What a move is worth, as means over sampled deals, with their standard errors."""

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
    bot: str = "expert",
) -> list[Advice]:
    """Each legal move with its expected payoff and chance to win, the best for `aim` first.

    Every move is played out over the same deals: some 500, or what the budget allows, but two at
    least. `bot` names the search to use.

    Raises `BigTwoError` unless the view's seat is to move, or for a bot that does not search.
    """
    moves = len(view_to_move(view).legal_moves())
    if simulations is None and seconds is None:
        simulations = min(_USUAL_DEALS * moves, _MOST_USUAL_SIMULATIONS)
    name = one_of("bot that searches", bot, SEARCHING_BOTS)
    adviser = bots.bot(name, aim=aim, simulations=simulations, seconds=seconds)
    advice = [Advice(*row) for row in native_bot(adviser).analyze(view, checked_seed(seed))]
    if checked_aim(aim) == "win":
        return sorted(advice, key=lambda item: (-item.win_chance, -item.payoff))
    return sorted(advice, key=lambda item: (-item.payoff, -item.win_chance))
