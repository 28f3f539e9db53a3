"""`analyze`: what each legal move is worth."""

from dataclasses import dataclass

from bigtwo._base.checks import checked_seed
from bigtwo._base.html import table_html
from bigtwo._core import Move
from bigtwo._hand.game import View, view_to_move
from bigtwo._players.bots import Aim, Bot, as_adviser, checked_aim, checked_budget, native_bot
from bigtwo._players.reasons import reasons_for

_USUAL_DEALS = 500
_MOST_USUAL_SIMULATIONS = 40_000


@dataclass(frozen=True, repr=False)
class Advice:
    """What a move is worth, as means over sampled deals, with their standard errors."""

    move: Move
    payoff: float
    win_chance: float
    payoff_error: float
    win_error: float
    reasons: tuple[str, ...] = ()
    """What is true of the move, such as "breaks a straight" or "cannot be beaten"."""

    def __repr__(self) -> str:
        _, payoff, wins, reasons = _cells(self)
        return f"<Advice: {self.move}, payoff {payoff}, wins {wins}{reasons and f' ({reasons})'}>"

    def _repr_html_(self) -> str:
        return _Ranking([self])._repr_html_()


class _Ranking(list[Advice]):
    """A plain list, but for drawing itself in a notebook."""

    def _repr_html_(self) -> str:
        headers = "move", "payoff", "wins", "about the move"
        return table_html(headers, map(_cells, self), align="left")


def _cells(advice: Advice) -> tuple[Move, str, str, str]:
    payoff = f"{advice.payoff:+.2f} ± {advice.payoff_error:.2f}"
    return advice.move, payoff, f"{advice.win_chance:.0%}", ", ".join(advice.reasons)


def analyze(
    view: View,
    *,
    simulations: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    aim: Aim = "payoff",
    bot: str | Bot = "expert",
) -> list[Advice]:
    """Each legal move with its expected payoff and chance to win, the best for `aim` first.

    Every move is played out over the same deals: some 500, or what the budget allows, but two at
    least. `bot` is the one whose network plays them out: "expert", "neural" or "master", or such a
    `Bot`, of which only the weights count.

    Raises `BigTwoError` unless the view's seat is to move, or for another bot.
    """
    moves = len(view_to_move(view).legal_moves())
    if simulations is None and seconds is None:
        simulations = min(_USUAL_DEALS * moves, _MOST_USUAL_SIMULATIONS)
    adviser = as_adviser(bot, aim, checked_budget(simulations, seconds))
    rows = native_bot(adviser).analyze(view, checked_seed(seed))
    reasons = reasons_for(view, [move for move, *_ in rows])
    advice = _Ranking(Advice(*row, found) for row, found in zip(rows, reasons, strict=True))
    advice.sort(key=lambda item: (-item.payoff, -item.win_chance))
    if checked_aim(aim) == "win":
        advice.sort(key=lambda item: -item.win_chance)
    return advice
