"""`review`: which of a seat's moves cost what."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bigtwo._base.checks import checked_progress, checked_seat, checked_seed, whole
from bigtwo._base.html import table_html
from bigtwo._base.text import counted, listed, text_table
from bigtwo._core import Move
from bigtwo._hand.game import Game, View
from bigtwo._match.match import Match
from bigtwo._players.advice import Advice, Weighed, advice_on, weigh
from bigtwo._players.batched import Network
from bigtwo._players.bots import Bot, as_adviser
from bigtwo._rules.rules import Rules
from bigtwo._rules.score_outcome import Scorer
from bigtwo._runs.simulate import Batch
from bigtwo._study.dealt import HandRating, is_dealt_size, rate_hand, usual_stake

GRADES = ("good", "mistake", "blunder")
MAX_REVIEW_SIMULATIONS = 10**7

_MOST_ALTERNATIVES = 7
_GAMES_FOR_OWN_STAKE = 300
_STAKES_LOST = (0.2, 0.6)
"""A mistake and a blunder lose at least these shares of the rules' usual stake."""
_ERRORS_OF_NOISE = 2.5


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
    """How much more payoff `best` could expect than `played`; 0 if they are the same."""
    error: float
    """The standard error of `loss`."""
    grade: str
    """It is "good" unless the loss is both large and beyond the noise: "mistake" or "blunder"."""
    alternatives: tuple[Advice, ...]
    """The seven best moves and the one played, best first."""
    view: View = field(compare=False)
    """All that the judgement rests on."""

    @property
    def payoff(self) -> float:
        """What the seat could expect here, with the best move."""
        return self.alternatives[0].payoff

    @property
    def reasons(self) -> tuple[str, ...]:
        """Those of the move that was played."""
        return next(each.reasons for each in self.alternatives if each.move == self.played)

    def __repr__(self) -> str:
        better = f", {self.best} gains {self.loss:.1f} ± {self.error:.1f}" if self.loss else ""
        return f"<Decision at turn {self.turn}: {self.played}, {self.grade}{better}>"


class HandSummary(NamedTuple):
    """One hand of a review."""

    rating: HandRating | None
    """Of the seat's dealt cards; None if they are not as many as the rules deal."""
    payoff: int | None
    """By the rules' scoring, or by the match's own function; None if the hand is not over."""
    loss: float
    """The sum of the losses of its mistakes and blunders."""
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
        """The sum of the losses of all mistakes and blunders."""
        return sum(hand.loss for hand in self.hands)

    @property
    def grades(self) -> dict[str, int]:
        """How many decisions got each grade."""
        return {grade: sum(hand.grades[grade] for hand in self.hands) for grade in GRADES}

    @property
    def summary(self) -> str:
        """The whole review in a sentence."""
        faults = listed((counted(self.grades[grade], grade) for grade in GRADES[1:]), "and")
        cost = f", which cost about {self.loss:.1f} points" if self.loss else ""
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


_HEADERS = ("hand", "turn", "played", "best", "loss", "grade", "about the move")
HAND_HEADERS = ("hand", "deal beats", "payoff", "mistakes", "blunders", "loss")


def _cells(decision: Decision) -> tuple[object, ...]:
    loss = f"{decision.loss:.1f} ± {decision.error:.1f}" if decision.loss else ""
    moves = decision.played, decision.best if decision.loss else ""
    reasons = ", ".join(decision.reasons)
    return decision.hand + 1, decision.turn, *moves, loss, decision.grade, reasons


def hand_cells(found: Review) -> Iterator[list[str]]:
    for number, (rating, payoff, loss, grades) in enumerate(found.hands, 1):
        yield [
            str(number),
            f"{rating.better_than:.0%}" if rating else "",
            "" if payoff is None else f"{payoff:+}",
            *(str(grades[grade]) for grade in GRADES[1:]),
            f"{loss:.1f}",
        ]


def review(
    game: Game | Match,
    seat: int = 0,
    *,
    seed: int = 0,
    simulations: int | None = None,
    bot: str | Bot | Network = "expert",
    progress: Callable[[float], object] | None = None,
) -> Review:
    """Judge each decision of a seat, in a game or in every hand of a match.

    A decision is judged only on what the seat could see, so a sound move that turned out badly is
    still good. With the usual budget, the best move is the one that `analyze` puts first.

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
    stake = usual_stake(rules) if scorer is None else _own_stake(rules, scorer)
    thresholds = [share * stake for share in _STAKES_LOST]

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
            for turn, weighed in zip(part, weigh(views, moves, adviser, seed), strict=True):
                found.append(_judged(number, *turn, weighed, thresholds))
            advance(len(part) / len(turns))
        if not turns:
            advance(1.0)
        dealt = start.hands[seat]
        hands.append(
            HandSummary(
                rate_hand(dealt, rules) if is_dealt_size(dealt, rules) else None,
                played.score(scorer).payoffs[seat] if played.is_over else None,
                sum(each.loss for each in found if each.grade != "good"),
                {grade: sum(each.grade == grade for each in found) for grade in GRADES},
            )
        )
        decisions += found
    return Review(seat, tuple(decisions), tuple(hands))


def _rewind(game: Game, seat: int, scorer: Scorer | None) -> list[tuple[int, View, Move]]:
    """Undo every move, and give the turn, the view and the move of each decision of the seat."""
    turns = []
    for turn in range(len(game.history), 0, -1):
        move = game.undo()
        if game.to_move == seat and len(game.legal_moves()) > 1:
            turns.append((turn, View._of(game, seat, scorer), move))
    return turns[::-1]


def _judged(
    hand: int, turn: int, view: View, move: Move, weighed: list[Weighed], thresholds: list[float]
) -> Decision:
    played = next(each for each in weighed if each.move == move)
    loss, error = max(played.loss, 0.0), played.loss_error
    is_noise = loss <= _ERRORS_OF_NOISE * error
    grade = GRADES[0 if is_noise else sum(loss >= threshold for threshold in thresholds)]
    shown = weighed[:_MOST_ALTERNATIVES]
    advice = advice_on(view, shown if played in shown else [*shown, played])
    return Decision(hand, turn, move, weighed[0].move, loss, error, grade, (*advice,), view)


def _own_stake(rules: Rules, scorer: Scorer) -> float:
    """`usual_stake` for a user's scoring function."""
    played = Batch.checked(rules, "heuristic", 0, 1, record=True).play(0, _GAMES_FOR_OWN_STAKE)
    payoffs = np.array([game.score(scorer).payoffs for game in played.games(rules, 0, 0)])
    return float(np.abs(payoffs - payoffs.mean()).mean())
