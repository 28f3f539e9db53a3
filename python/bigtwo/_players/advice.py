"""`analyze`: what each legal move is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bigtwo import _core
from bigtwo._base.checks import checked_seed
from bigtwo._base.html import table_html
from bigtwo._core import Move
from bigtwo._hand.game import View, view_to_move
from bigtwo._players.batched import Network
from bigtwo._players.bots import Aim, Bot, as_adviser, checked_budget
from bigtwo._players.reasons import reasons_for

# The usual budget is the least of so many deals for each move, a base and some for each, and a cap.
_USUAL_DEALS = 500
_BASE_SIMULATIONS, _SIMULATIONS_A_MOVE = 2000, 32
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
    bot: str | Bot | Network = "expert",
) -> list[Advice]:
    """Each legal move with its expected payoff and chance to win, the best for `aim` first.

    The moves are played to the end over the same deals. One that falls far behind gets no more of
    them, so the best moves have the smallest errors.

    Args:
        view: Its seat must be to move.
        simulations: The hands to play out: by default about 2,000. Each move gets two at least.
        seconds: A budget in time, in the place of that.
        seed: Fixes the sampled deals.
        aim: "payoff", or "win" to rank the moves by their chance to go out first.
        bot: Whose network plays the hands out: "expert", "neural", "master", such a `Bot`, of
            which only the weights or the network count, or a `Network`.

    Raises:
        BigTwoError: Unless the view's seat is to move, or for another bot.
    """
    view_to_move(view)
    adviser = as_adviser(bot, aim, checked_budget(simulations, seconds))
    [weighed] = weigh([view], [None], adviser, checked_seed(seed))
    return _Ranking(advice_on(view, weighed))


class Weighed(NamedTuple):
    """The fields of `Advice` but its reasons, and the payoff lost against the best move."""

    move: Move
    payoff: float
    win_chance: float
    payoff_error: float
    win_error: float
    loss: float
    loss_error: float


def weigh(
    views: Sequence[View], watched: Sequence[Move | None], adviser: Bot, seed: int
) -> list[list[Weighed]]:
    """Each view's moves, the best first. The views are of one table.

    A watched move gets every deal, on top of the budget. That changes nothing for the others.
    """
    (simulations, seconds), roots = adviser._budget, []
    for view, move in zip(views, watched, strict=True):
        usual = _usual_simulations(_core.count_moves(view)) if seconds is None else None
        roots.append((view, simulations or usual, None if move is None else int(move)))
    found = _core.analyze(adviser._native(views[0].rules, views[0]._scorer), roots, seed)

    def worth(each: Weighed) -> tuple[float, float]:
        by_payoff = each.payoff, each.win_chance
        return by_payoff[::-1] if adviser._aim == "win" else by_payoff

    rankings = ([Weighed(*row) for row in rows] for rows in found)
    return [[best, *sorted(rest, key=worth, reverse=True)] for best, *rest in rankings]


def advice_on(view: View, weighed: Sequence[Weighed]) -> list[Advice]:
    reasons = reasons_for(view, [each.move for each in weighed])
    return [Advice(*each[:5], found) for each, found in zip(weighed, reasons, strict=True)]


def _usual_simulations(moves: int) -> int:
    shared = _BASE_SIMULATIONS + _SIMULATIONS_A_MOVE * moves
    return min(_USUAL_DEALS * moves, shared, _MOST_USUAL_SIMULATIONS)
