"""What a move does to a hand, and what could beat it. The sentences are in `reasons`."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from bigtwo import _core
from bigtwo._base.types import Masks
from bigtwo._core import Cards, Move
from bigtwo._hand.game import View
from bigtwo._hand.search import partition
from bigtwo._rules.rules import turn_order, weakest_first

_FIVES = ("straight_flush", "quads", "bare_quads", "full_house", "flush", "straight")
_BREAKABLE = (*_FIVES, "triple", "pair")
# Breaking one of these implies breaking its parts, so the parts are not mentioned.
_PARTS = {
    "straight_flush": ("flush", "straight"),
    "quads": ("bare_quads", "full_house", "triple", "pair"),
    "bare_quads": ("full_house", "triple", "pair"),
}


class Threats(NamedTuple):
    """What the other seats could answer with, if they held the right unseen cards."""

    cards: Cards
    """For a single, a pair or a triple, the cards of the higher plays of its kind."""
    plays: list[Move]
    """The strongest play of each kind that beats it."""


class Facts:
    """Facts about the hand of a view whose seat is to move."""

    def __init__(self, view: View) -> None:
        self.view, self._rules = view, view.rules
        self.split = tuple(partition(view.hand, view.rules) or ())
        plays = view.rules.moves(view.hand)
        is_control = _core.unbeatable(view, [*map(int, plays)])
        self.controls = {play for play, holds in zip(plays, is_control, strict=True) if holds}
        self._control_masks = _masks([*self.controls])
        by_kind = {kind: [play for play in plays if play.kind == kind] for kind in _BREAKABLE}
        self._plays = {kind: _masks(found) for kind, found in by_kind.items() if found}
        self.bombs = {kind for kind, found in by_kind.items() if found and self.is_bomb(found[0])}
        self._splits_after: dict[Move, tuple[Move, ...]] = {}

    def split_after(self, move: Move) -> tuple[Move, ...]:
        """The fewest plays that empty the rest of the hand; none if no plays do."""
        if move not in self._splits_after:
            self._splits_after[move] = tuple(partition(self.view.hand - move, self._rules) or ())
        return self._splits_after[move]

    def is_bomb(self, play: Move) -> bool:
        return len(play) > 1 and self._rules.beats(play, self._rules._top_card)

    def keeps(self, move: Move, kind: str) -> bool:
        """Whether the rest of the hand has a play of that kind."""
        return kind in self._plays and bool(_untouched(self._plays[kind], move).size)

    def broken_by(self, move: Move) -> list[str]:
        """The kinds of play that the move takes apart, the strongest first."""
        kinds = [kind for kind in self._plays if move and self._breaks(move, kind)]
        implied = {part for kind in kinds for part in _PARTS.get(kind, ())}
        return [kind for kind in kinds if kind not in implied]

    def spends_last_control(self, move: Move) -> bool:
        return bool(self.controls) and not _untouched(self._control_masks, move).size

    def controls_after(self, move: Move) -> list[Move]:
        """The unbeatable plays in `split_after`, the smallest first."""
        return sorted((play for play in self.split_after(move) if play in self.controls), key=len)

    def threats_to(self, play: Move) -> Threats:
        beats, cards = self._rules.beats, 0
        if len(play) <= 3:
            for other in self._unseen_plays.get(play.kind, ()):
                cards |= int(other) * beats(other, play)
        strongest = (plays[-1] for plays in self._unseen_plays.values())
        return Threats(Cards(cards), [other for other in strongest if beats(other, play)])

    def in_order(self, cards: Cards | Move) -> list[str]:
        return weakest_first(cards, self._rules)

    @cached_property
    def next_count(self) -> int:
        """How many cards the next seat to act holds; 0 if all the others are out or locked."""
        view = self.view
        locked = () if view.rules.passing == "free" else view.passed
        _, *others = turn_order(view.rules, view.seat, view.clockwise)
        return next(
            (view.counts[seat] for seat in others if view.counts[seat] and seat not in locked), 0
        )

    @cached_property
    def every_answer_breaks(self) -> bool:
        """Whether the seat has a play, but none that leaves it fewer plays to make."""
        after = [len(self.split_after(move)) for move in self.view.legal_moves() if move]
        return bool(after and self.split) and min(after) >= len(self.split)

    @cached_property
    def _unseen_plays(self) -> dict[str, list[Move]]:
        """By kind and weakest first, the plays that another seat has enough cards to hold."""
        view, by_kind = self.view, dict[str, list[Move]]()
        most = max(count for seat, count in enumerate(view.counts) if seat != view.seat)
        for play in self._rules.moves(view.unseen):
            if len(play) <= most:
                by_kind.setdefault(play.kind, []).append(play)
        return by_kind

    def _breaks(self, move: Move, kind: str) -> bool:
        is_same_quads = (move.kind, kind) == ("bare_quads", "quads")
        if is_same_quads or kind in (move.kind, *_PARTS.get(move.kind, ())):
            return False
        left = _untouched(self._plays[kind], move)
        if kind in _FIVES and not left.size:
            return True
        # Otherwise only the plays of the split count, and only if the move does not shorten it.
        if 0 < len(self.split_after(move)) < len(self.split):
            return False
        rests = (int(play) & ~int(move) for play in self.split if play.kind == kind)
        return any(rest and not (left & rest == rest).any() for rest in rests)


def _masks(plays: list[Move]) -> Masks:
    return np.array([*map(int, plays)], np.uint64)


def _untouched(plays: Masks, move: Move) -> Masks:
    untouched: Masks = plays[plays & int(move) == 0]
    return untouched
