"""How much a move lost: its alternatives, played out over the same deals as itself."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from bigtwo._core import Move, derive_seed
from bigtwo._hand.game import View
from bigtwo._players.advice import Advice
from bigtwo._players.bots import Bot, native_bot
from bigtwo._players.reasons import reasons_for

# These are tuned, so that grades repeat with another seed.
_MOST_ALTERNATIVES = 7
_MOST_RUNNING = 3
_ERRORS_BEHIND = 2.5
_EVEN_SHARE = 0.3
_ROUNDS = 60
_FEWEST_DEALS = 8


class Trial:
    """The evidence on one decision. Column 0 is the move that was played."""

    def __init__(self, view: View, played: Move, adviser: Bot, seed: int) -> None:
        self.view, self._adviser, self._seed = view, native_bot(adviser), seed
        legal, chances = view.legal_moves(), adviser.policy(view)
        likely = (legal[index] for index in np.argsort(-chances, kind="stable"))
        self.moves = [played, *[move for move in likely if move != played][:_MOST_ALTERNATIVES]]
        self.running = list(range(len(self.moves)))
        self.simulations = 0
        self._weights = np.empty(0)
        # By payoff or win, deal and move. It is NaN where a move was not played out.
        self._results = np.empty((2, 0, len(self.moves)))

    def extend(self, simulations: int) -> None:
        """Play the running moves out over more deals, and then pick those still worth running."""
        deals = max(simulations // len(self.running), _FEWEST_DEALS)
        masks = [int(self.moves[column]) for column in self.running]
        seed = derive_seed(self._seed, self.simulations)
        *results, weights = self._adviser.playouts(self.view, masks, deals, seed)
        block = np.full((2, deals, len(self.moves)), np.nan)
        block[..., self.running] = np.reshape(results, (2, deals, -1))
        self._results = np.concatenate([self._results, block], axis=1)
        self._weights = np.concatenate([self._weights, weights])
        self.simulations += deals * len(masks)

        payoffs = self._results[0]
        self.gains, self.errors = _means(payoffs - payoffs[:, :1], self._weights)
        self.best = int(self.gains.argmax())
        hopes = (self.gains + _ERRORS_BEHIND * self.errors)[1:]
        hopeful = (1 + np.argsort(-hopes, kind="stable")[:_MOST_RUNNING]).tolist()
        rivals = [column for column in hopeful if hopes[column - 1] > self.gains[self.best]]
        self.running = sorted({0, self.best, *(rivals or hopeful[:1])})

    def doubt(self, thresholds: Sequence[float]) -> float:
        """How much one more simulation would do to settle which thresholds the loss has passed."""
        loss, errors = self.gains[self.best], np.maximum(self.errors, 1e-9)
        distance = min(
            ((bar - self.gains) / errors).min() if bar > loss else (loss - bar) / errors[self.best]
            for bar in thresholds
        )
        return math.exp(-(distance**2) / 2) / self.simulations

    def advice(self) -> list[Advice]:
        """Every move tried, best first. Its gap to the played one is from their shared deals."""
        columns = []
        for results in self._results:
            means, errors = _means(results, self._weights)
            columns += [means[0] + _means(results - results[:, :1], self._weights)[0], errors]
        payoffs, payoff_errors, wins, win_errors = columns
        numbers = np.column_stack([payoffs, wins.clip(0, 1), payoff_errors, win_errors]).tolist()
        rows = zip(self.moves, numbers, reasons_for(self.view, self.moves), strict=True)
        advice = [
            Advice(move, payoff, wins, error, win_error, reasons)
            for move, (payoff, wins, error, win_error), reasons in rows
        ]
        return [advice[column] for column in np.argsort(-self.gains, kind="stable")]


def run_trials(
    trials: Sequence[Trial],
    simulations: int,
    thresholds: Sequence[float],
    advance: Callable[[float], object],
) -> None:
    """Share out a budget: some to every decision, and the rest where a grade is most in doubt."""
    spent = 0

    def extend(trial: Trial, share: float) -> None:
        nonlocal spent
        before = trial.simulations
        trial.extend(int(simulations * share))
        added = min(trial.simulations - before, simulations - spent)
        spent += added
        advance(added / simulations)

    for _ in range(2):
        for trial in trials:
            extend(trial, _EVEN_SHARE / 2 / len(trials))
    while trials and spent < simulations * (1 - 1 / _ROUNDS):
        extend(max(trials, key=lambda trial: trial.doubt(thresholds)), 1 / _ROUNDS)
    advance(1 - spent / simulations)


def _means(
    values: NDArray[np.float64], weights: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each column's weighted mean over the rows that it has, and its standard error."""
    is_known = ~np.isnan(values)
    shares = is_known * weights[:, None]
    shares /= shares.sum(axis=0)
    means = np.nansum(shares * values, axis=0)
    squares = np.nan_to_num(values - means) ** 2
    # A deal that outweighs the rest hides its own scatter, so the plain scatter is a floor.
    plain = squares.sum(axis=0) / is_known.sum(axis=0) * (shares**2).sum(axis=0)
    return means, np.sqrt(np.maximum((shares**2 * squares).sum(axis=0), plain))
