"""`analyze`: what each legal move is worth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bigtwo import _core
from bigtwo._base.checks import checked_progress, checked_seed
from bigtwo._base.html import table_html
from bigtwo._core import Move
from bigtwo._hand.game import View, view_to_move
from bigtwo._players.batched import Network
from bigtwo._players.bots import Aim, Bot, as_adviser, checked_budget
from bigtwo._players.facts import Facts
from bigtwo._players.figures import chance_text, payoff_text
from bigtwo._players.reasons import Tried, reasons_for
from bigtwo._players.suitings import plainest_suitings

DEFAULT_ADVISER = "master"

# The default budget, for hints and reviews alike. scripts/advice.py measures what it achieves.
# A search stops when all three hold: it has sampled enough deals, the standard error of the best
# move's chance to win is small enough, and no other move is likely to be better by more than this
# share of the gap between a win and a loss.
_FEWEST_DEALS, _WIN_ERROR, _NEGLIGIBLE_GAIN = 256, 0.022, 0.03
# It also stops at the smallest of three limits on simulations: see `_most_simulations`.
_MOST_DEALS = 640
_BASE_SIMULATIONS, _SIMULATIONS_A_CANDIDATE = 2400, 64
_MOST_SIMULATIONS = 20_000


@dataclass(frozen=True, repr=False)
class Advice:
    """What a move is worth, as means over sampled deals, with their standard errors."""

    move: Move
    payoff: float
    win_chance: float
    payoff_error: float
    win_error: float
    reasons: tuple[str, ...] = ()
    """What the move does, such as "takes the hand from 5 plays to 4" or "breaks a flush"."""
    holds_lead: float | None = None
    """The chance that no other seat beats it; None for a pass, or a move that goes out."""
    split: tuple[Move, ...] = ()
    """The fewest plays that empty the hand after it."""
    same_as: Move | None = None
    """The equivalent move in other suits, if any, whose figures this one shares."""

    def __repr__(self) -> str:
        _, payoff, wins, reasons = _cells(self)
        return f"<Advice: {self.move}, payoff {payoff}, wins {wins}{reasons and f' ({reasons})'}>"

    def _repr_html_(self) -> str:
        return table_html(_HEADERS, [_cells(self)], align="left")


class _Ranking(list[Advice]):
    """A list that draws as a table in a notebook."""

    def _repr_html_(self) -> str:
        rows = (_cells(advice) for advice in self if advice.same_as is None)
        return table_html(_HEADERS, rows, align="left")


_HEADERS = "move", "payoff", "wins", "about the move"


def _cells(advice: Advice) -> tuple[Move, str, str, str]:
    payoff = payoff_text(advice.payoff, advice.payoff_error)
    wins = chance_text(advice.win_chance, advice.win_error)
    return advice.move, payoff, wins, "; ".join(advice.reasons)


def analyze(
    view: View,
    *,
    simulations: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    aim: Aim = "payoff",
    bot: str | Bot | Network = DEFAULT_ADVISER,
    progress: Callable[[float], object] | None = None,
) -> list[Advice]:
    """Each legal move with its expected payoff and chance to win, the best for `aim` first.

    The moves are played to the end over the same deals. A move that falls far behind is dropped
    early, so the best moves have the smallest errors. Moves that differ only in suits are evaluated
    as one, unless the suits matter.

    Args:
        view: Its seat must be to move.
        simulations: The hands to play out. Each move gets at least two. By default it searches
            until the best move is clear and its `win_error` is about 0.02.
        seconds: A budget in time, instead of `simulations`.
        seed: Fixes the sampled deals.
        aim: "payoff", or "win" to rank the moves by their chance to go out first.
        bot: The player of the rollouts: "expert", "neural", "master", one of those as a `Bot`, or a
            `Network`. Of a `Bot`, only its name and its weights or network are used.
        progress: Called often, with the share of the work that has been done since the last call.

    Raises:
        BigTwoError: Unless the view's seat is to move, or for another bot.
    """
    view_to_move(view)
    adviser = as_adviser(bot, aim, checked_budget(simulations, seconds))
    [found] = weigh([view], [None], adviser, checked_seed(seed), checked_progress(progress))
    places = {move: place for place, move in enumerate(found.ranked)}
    ranked = sorted(
        found.plainest, key=lambda move: (places[found.plainest[move]], move not in places)
    )
    return _Ranking(map(found.advice, ranked))


class Weighed(NamedTuple):
    """What the search found of one candidate."""

    move: Move
    payoff: float
    win_chance: float
    payoff_error: float
    win_error: float
    loss: float
    """The payoff lost against the best move."""
    loss_error: float
    holds_lead: float
    deals: int


class Analysis:
    """The search's results for the candidate moves of one position."""

    def __init__(self, view: View, plainest: dict[Move, Move], ranked: list[Weighed]) -> None:
        self.facts, self.plainest = Facts(view), plainest
        self.ranked = {each.move: each for each in ranked}

    def weighed(self, move: Move) -> Weighed:
        """For any legal move, the candidate that stands for it."""
        return self.ranked[self.plainest[move]]

    def tried(self, move: Move) -> Tried:
        return Tried(move, self.weighed(move).holds_lead, self.weighed(move).deals)

    def advice(self, move: Move) -> Advice:
        candidate, facts = self.weighed(move), self.facts
        return Advice(
            move,
            *candidate[1:5],
            reasons_for(facts, self.tried(move)),
            candidate.holds_lead if 0 < len(move) < len(facts.view.hand) else None,
            facts.split_after(move),
            None if move == candidate.move else candidate.move,
        )


def weigh(
    views: Sequence[View],
    watched: Sequence[Move | None],
    adviser: Bot,
    seed: int,
    advance: Callable[[float], object],
) -> list[Analysis]:
    """Search views that have the same rules. The shares given to `advance` add up to 1.

    A view's `watched` move is played in every sampled deal, on top of the budget. The other moves'
    results are unaffected.
    """
    (simulations, seconds), positions = adviser._budget, []
    is_default = simulations is None and seconds is None
    suitings = [plainest_suitings(view) for view in views]
    for view, move, plainest in zip(views, watched, suitings, strict=True):
        candidates = [*map(int, dict.fromkeys(plainest.values()))]
        budget = _most_simulations(len(candidates)) if is_default else simulations
        positions.append((view, candidates, None if move is None else int(plainest[move]), budget))
    reported = 0.0

    def report(views_done: float) -> None:
        nonlocal reported
        share, reported = (views_done - reported) / len(views), views_done
        advance(share)

    native = adviser._native(views[0].rules, views[0]._scorer)
    precision = (_FEWEST_DEALS, _WIN_ERROR, _NEGLIGIBLE_GAIN) if is_default else None
    found = _core.analyze(native, positions, precision, seed, report)
    report(len(views))

    def worth(each: Weighed) -> tuple[float, float]:
        by_payoff = each.payoff, each.win_chance
        return by_payoff[::-1] if adviser._aim == "win" else by_payoff

    rankings = ([Weighed(*row) for row in rows] for rows in found)
    return [
        Analysis(view, plainest, [best, *sorted(rest, key=worth, reverse=True)])
        for view, plainest, (best, *rest) in zip(views, suitings, rankings, strict=True)
    ]


def _most_simulations(candidates: int) -> int:
    shared = _BASE_SIMULATIONS + _SIMULATIONS_A_CANDIDATE * candidates
    return min(_MOST_DEALS * candidates, shared, _MOST_SIMULATIONS)
