"""`review`: which of a seat's moves cost what."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from bigtwo._base.checks import checked_progress, checked_seat, checked_seed, whole
from bigtwo._base.html import table_html
from bigtwo._base.text import counted, listed, text_table
from bigtwo._base.types import CardsLike
from bigtwo._core import Move
from bigtwo._hand.game import Game, View, view_to_move
from bigtwo._match.match import Match
from bigtwo._players.advice import DEFAULT_ADVISER, Advice, Analysis, weigh
from bigtwo._players.batched import Network
from bigtwo._players.bots import Bot, as_adviser
from bigtwo._players.figures import decimals, loss_text
from bigtwo._players.reasons import gains_of
from bigtwo._rules.rules import Rules
from bigtwo._rules.score_outcome import Scorer
from bigtwo._runs.simulate import Batch
from bigtwo._study.dealt import HandRating, is_dealt_size, rate_hand, usual_stake
from bigtwo._study.grades import FAULTS, GRADES, grade_of

MAX_REVIEW_SIMULATIONS = 10**7

_MOST_ALTERNATIVES = 7
_GAMES_FOR_OWN_STAKE = 300


@dataclass(frozen=True, repr=False)
class Decision:
    """One turn at which the seat had more than one legal move."""

    hand: int
    """The hand of the match, from 0."""
    turn: int
    """Its place in that hand's history, from 1, as `replay` and `analyze` number it."""
    played: Move
    best: Move
    loss: float
    """How much more payoff `best` could expect than `played`; never below 0."""
    error: float
    """The standard error of `loss`."""
    grade: str
    """One of "best", "good", "unclear", "inaccuracy", "mistake" and "blunder"."""
    alternatives: tuple[Advice, ...]
    """Up to seven best moves and the move played, best first. Equivalent suits appear once."""
    view: View = field(compare=False)
    """What the seat knew. The judgement uses nothing else."""
    gains: tuple[str, ...] = ()
    """What `best` keeps or gains that `played` does not; empty if it is no better."""

    @property
    def payoff(self) -> float:
        """What the seat could expect here, with the best move."""
        return self.alternatives[0].payoff

    @property
    def reasons(self) -> tuple[str, ...]:
        """The `Advice.reasons` of the move that was played."""
        return next(each.reasons for each in self.alternatives if each.move == self.played)

    def __repr__(self) -> str:
        better = f", {self.best} gains {loss_text(self.loss, self.error)}" if self.loss else ""
        return f"<Decision at turn {self.turn}: {self.played}, {self.grade}{better}>"


class HandSummary(NamedTuple):
    """One hand of a review."""

    rating: HandRating | None
    """The rating of the seat's dealt cards; None if the rules do not deal that many."""
    payoff: int | None
    """By the rules' scoring, or by the match's own function; None if the hand is not over."""
    loss: float
    """The sum of the losses of its inaccuracies, mistakes and blunders."""
    grades: dict[str, int]
    """How many decisions got each grade."""


@dataclass(frozen=True, repr=False)
class Review:
    """What `review` found. It prints as a table, and draws as one in a notebook."""

    seat: int
    decisions: tuple[Decision, ...]
    hands: tuple[HandSummary, ...]

    @property
    def loss(self) -> float:
        """The sum of the losses of all inaccuracies, mistakes and blunders."""
        return sum(hand.loss for hand in self.hands)

    @property
    def loss_per_decision(self) -> float:
        """`loss` divided by the number of decisions; 0 if there were none."""
        return self.loss / max(len(self.decisions), 1)

    @property
    def faults(self) -> tuple[Decision, ...]:
        """The inaccuracies, mistakes and blunders, the costliest first."""
        faults = (each for each in self.decisions if each.grade in FAULTS)
        return tuple(sorted(faults, key=lambda each: -each.loss))

    @property
    def grades(self) -> dict[str, int]:
        """How many decisions got each grade."""
        return {grade: sum(hand.grades[grade] for hand in self.hands) for grade in GRADES}

    @property
    def summary(self) -> str:
        """The whole review in a sentence."""
        counts = (counted(self.grades[grade], grade) for grade in FAULTS)
        faults = listed(counts, "and").replace("inaccuracys", "inaccuracies")
        cost = f", which cost about {_total_text(self.faults)} points" if self.loss else ""
        return (
            f"Seat {self.seat} made {faults} in {counted(len(self.decisions), 'decision')}{cost}."
        )

    def __repr__(self) -> str:
        return f"<Review: {self.summary}>"

    def __str__(self) -> str:
        rows = [[*map(str, row)] for row in (_HEADERS, *map(_cells, self.decisions))]
        return f"{text_table(rows)}\n{self.summary}"

    def _repr_html_(self) -> str:
        hands = table_html(HAND_HEADERS, hand_cells(self), self.summary)
        return table_html(_HEADERS, map(_cells, self.decisions), align="left") + hands


_HEADERS = ("hand", "turn", "played", "best", "loss", "grade", "what the best move does")
HAND_HEADERS = ("hand", "deal beats", "payoff", "inaccuracies", "mistakes", "blunders", "loss")


def _cells(decision: Decision) -> tuple[object, ...]:
    loss = loss_text(decision.loss, decision.error) if decision.loss else ""
    moves = decision.played, decision.best if decision.loss else ""
    gains = "; ".join(decision.gains or decision.reasons)
    return decision.hand + 1, decision.turn, *moves, loss, decision.grade, gains


def _total_text(faults: Sequence[Decision]) -> str:
    error = math.hypot(*(each.error for each in faults))
    return f"{sum(each.loss for each in faults):.{decimals(error)}f}"


def hand_cells(found: Review) -> Iterator[list[str]]:
    faults: list[list[Decision]] = [[] for _ in found.hands]
    for fault in found.faults:
        faults[fault.hand].append(fault)
    for number, (rating, payoff, loss, grades) in enumerate(found.hands):
        yield [
            str(number + 1),
            f"{rating.better_than:.0%}" if rating else "",
            "" if payoff is None else f"{payoff:+}",
            *(str(grades[grade]) for grade in FAULTS),
            _total_text(faults[number]) if loss else "",
        ]


def review(
    game: Game | Match,
    seat: int = 0,
    *,
    seed: int = 0,
    simulations: int | None = None,
    bot: str | Bot | Network = DEFAULT_ADVISER,
    progress: Callable[[float], object] | None = None,
) -> Review:
    """Judge each decision of a seat, in a game or in every hand of a match.

    A decision is judged only on what the seat could see, so a sound move that turned out badly is
    no mistake. With the default budget, the best move and its figures are those of `analyze`.

    Args:
        game: It need not be over, and is not changed.
        seat: Whose decisions to judge.
        seed: Fixes the sampled deals.
        simulations: The rollouts to share among the decisions of each hand. By default each
            decision gets as many as in `analyze`.
        bot: The bot whose network plays the moves out, as in `analyze`.
        progress: Called often, with the share of a hand that has been done since the last call.

    Raises:
        BigTwoError: For a seat that the table lacks, or a bot that gives no advice.
    """
    if not isinstance(game, Game | Match):
        raise TypeError(f"game must be a Game or a Match, not {type(game).__name__}")
    advance, rules, seed = checked_progress(progress), game.rules, checked_seed(seed)
    seat = checked_seat("seat", seat, rules.players)
    if simulations is not None:
        simulations = whole("simulations", simulations, 1, MAX_REVIEW_SIMULATIONS)
    adviser, scorer = as_adviser(bot), game._scorer if isinstance(game, Match) else None
    stake = _stake(rules, scorer)

    decisions: list[Decision] = []
    hands = []
    for number, played in enumerate(game.games if isinstance(game, Match) else [game]):
        start = played.copy()
        turns, found = _rewind(start, seat, scorer), []
        if simulations is not None:
            adviser._budget = max(simulations // max(len(turns), 1), 1), None
        # A network takes a whole hand's decisions in one batch.
        size = max(len(turns), 1) if adviser._network else 1
        for part in (turns[first : first + size] for first in range(0, len(turns), size)):
            _, views, moves = zip(*part, strict=True)
            report = partial(_advance_by_share, advance, len(part) / len(turns))
            analyses = weigh(views, moves, adviser, seed, report)
            for (turn, _, move), analysis in zip(part, analyses, strict=True):
                found.append(_judged(number, turn, move, analysis, stake))
        if not turns:
            advance(1.0)
        dealt = start.hands[seat]
        hands.append(
            HandSummary(
                rate_hand(dealt, rules) if is_dealt_size(dealt, rules) else None,
                played.score(scorer).payoffs[seat] if played.is_over else None,
                sum(each.loss for each in found if each.grade in FAULTS),
                {grade: sum(each.grade == grade for each in found) for grade in GRADES},
            )
        )
        decisions += found
    return Review(seat, tuple(decisions), tuple(hands))


def judge(
    view: View,
    move: CardsLike,
    *,
    bot: str | Bot | Network = DEFAULT_ADVISER,
    progress: Callable[[float], object] | None = None,
) -> Decision:
    """One move of the seat that is to move, as `review` would judge it. Its `hand` is 0."""
    trial = view_to_move(view).sample(seed=0)
    trial.play(move)
    played = trial.history[-1].move
    [analysis] = weigh([view], [played], as_adviser(bot), 0, checked_progress(progress))
    return _judged(0, len(view.history) + 1, played, analysis, _stake(view.rules, view._scorer))


def _advance_by_share(advance: Callable[[float], object], share: float, done: float) -> None:
    advance(share * done)


def _rewind(game: Game, seat: int, scorer: Scorer | None) -> list[tuple[int, View, Move]]:
    """Undo every move, and give the turn, the view and the move of each decision of the seat."""
    turns = []
    for turn in range(len(game.history), 0, -1):
        move = game.undo()
        if game.to_move == seat and len(game.legal_moves()) > 1:
            turns.append((turn, View._of(game, seat, scorer), move))
    return turns[::-1]


def _judged(hand: int, turn: int, move: Move, analysis: Analysis, stake: float) -> Decision:
    best, *others = [*analysis.ranked][:_MOST_ALTERNATIVES]
    played = analysis.weighed(move)
    loss, error = max(played.loss, 0.0), played.loss_error
    is_best = played.move == best or loss == error == 0
    shown = [best, *(move if other == played.move else other for other in others)]
    if move not in shown:
        shown.insert(1 if played.move == best else len(shown), move)
    return Decision(
        hand,
        turn,
        move,
        best,
        loss,
        error,
        "best" if is_best else grade_of(loss, error, stake),
        tuple(map(analysis.advice, shown)),
        analysis.facts.view,
        gains_of(analysis.facts, analysis.tried(best), analysis.tried(move)) if loss else (),
    )


def _stake(rules: Rules, scorer: Scorer | None) -> float:
    """`usual_stake`, also for a user's scoring function."""
    if scorer is None:
        return usual_stake(rules)
    played = Batch.checked(rules, "heuristic", 0, 1, record=True).play(0, _GAMES_FOR_OWN_STAKE)
    payoffs = np.array([game.score(scorer).payoffs for game in played.games(rules, 0, 0)])
    return float(np.abs(payoffs - payoffs.mean()).mean())
