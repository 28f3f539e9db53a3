"""Short reasons for and against a move. Each is a fact of the position, not an opinion."""

from collections.abc import Iterator, Sequence

from bigtwo import _core
from bigtwo._core import Cards, Move
from bigtwo._hand.game import View
from bigtwo._hand.search import partition, partition_batch

GOES_OUT = "goes out"
UNBEATABLE = "cannot be beaten"
LAST_CONTROL = "spends the last control"
ONE_CARD = "the next seat has one card"
BREAKS = {
    "pair": "breaks a pair",
    "triple": "breaks a triple",
    "bare_quads": "breaks four of a kind",
    "straight": "breaks a straight",
    "flush": "breaks a flush",
    "full_house": "breaks a full house",
    "quads": "breaks four of a kind",
    "straight_flush": "breaks a straight flush",
}
REASONS = tuple(dict.fromkeys([GOES_OUT, UNBEATABLE, *BREAKS.values(), LAST_CONTROL, ONE_CARD]))


def reasons_for(view: View, moves: Sequence[Move]) -> list[tuple[str, ...]]:
    """For each move of the seat that is to move, those of `REASONS` that hold."""
    rules, hand = view.rules, view.hand
    plays = [int(play) for play in rules.moves(hand)]
    is_control = _core.unbeatable(view, plays)
    controls = [play for play, holds in zip(plays, is_control, strict=True) if holds]
    control_set, split = set(controls), partition(hand, rules) or []
    plays_after = partition_batch([int(hand - move) for move in moves], rules)
    next_has_one = _next_seat_count(view) == 1

    def reasons(move: Move, fewest_after: int) -> Iterator[str]:
        cards = int(move)
        if len(move) == len(hand):
            yield GOES_OUT
            return
        if cards in control_set:
            yield UNBEATABLE
        # A play that brings the seat a step nearer to going out has broken nothing that matters.
        if move and not 0 <= fewest_after < len(split):
            yield from dict.fromkeys(
                BREAKS[play.kind] for play in split if _breaks(view, move, play)
            )
        if controls and all(control & cards for control in controls):
            yield LAST_CONTROL
        if next_has_one:
            yield ONE_CARD

    return [tuple(reasons(*pair)) for pair in zip(moves, plays_after, strict=True)]


def _breaks(view: View, move: Move, play: Move) -> bool:
    """Whether the move takes part of the play, and no other cards can take their place."""
    taken, rest = Cards(play) & move, Cards(play) - move
    if play.kind not in BREAKS or not taken or not rest or len(play) == len(move) == 5:
        return False
    left = view.rules.moves(view.hand - move)
    return not any(other.kind == play.kind and rest <= other for other in left)


def _next_seat_count(view: View) -> int:
    """The cards of the seat that would answer a play; 0 if all the others are out or locked."""
    players, step = len(view.counts), -1 if view.clockwise else 1
    locked = () if view.rules.passing == "free" else view.passed
    others = ((view.seat + step * turn) % players for turn in range(1, players))
    return next(
        (view.counts[seat] for seat in others if view.counts[seat] and seat not in locked), 0
    )
