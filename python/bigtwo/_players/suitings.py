"""Which moves differ only in suits that do not matter, so that advice treats them as one."""

from collections.abc import Hashable
from functools import cache

from bigtwo import _core
from bigtwo._core import Cards, Move
from bigtwo._hand.game import View
from bigtwo._rules.rules import weakest_first

_HIGH_CARDS = 8
"""A card is high if fewer unseen cards than this are above it."""
_SHORT_HAND = 2
_SUITS = [0x1111111111111 << suit for suit in range(4)]
_JOKERS = int(Cards("X1 X2"))


def plainest_suitings(view: View) -> dict[Move, Move]:
    """For each legal move, the lowest move of its kind and ranks whose suits make no difference.

    Suits make a difference if they change a flush that the hand keeps, whether the play can be
    beaten, which unseen cards beat a high card, or a card that the rules name. They always do
    under a user's own scoring, and in a single or a pair once another seat is nearly out.
    """
    rules, moves, hand = view.rules, view.legal_moves(), int(view.hand)
    if view._scorer is not None:
        return {move: move for move in moves}
    standings = _standings(view)
    strengths = {card: place for place, card in enumerate(weakest_first(view.hand, rules))}
    others = (count for seat, count in enumerate(view.counts) if seat != view.seat)
    is_endgame = any(0 < count <= _SHORT_HAND for count in others)

    @cache
    def if_flush(cards: int) -> int:
        has_five = cards.bit_count() >= 5 and any(len(play) >= 5 for play in rules.moves(cards))
        return cards * has_five

    def effects(move: Move, is_control: bool) -> Hashable:
        if is_endgame and len(move) <= _SHORT_HAND:
            return move
        kept = hand & ~int(move)
        flushes = tuple(if_flush(kept & (suit | _JOKERS)) for suit in _SUITS)
        return move.kind, tuple(sorted(standings[card] for card in move)), flushes, is_control

    groups: dict[Hashable, list[Move]] = {}
    for move, is_control in zip(moves, _core.unbeatable(view, [*map(int, moves)]), strict=True):
        groups.setdefault(effects(move, is_control), []).append(move)
    plainest: dict[Move, Move] = {}
    for group in groups.values():
        lowest = min(group, key=lambda move: sum(strengths[card] for card in move))
        plainest |= dict.fromkeys(group, lowest)
    return {move: plainest[move] for move in moves}


def _standings(view: View) -> dict[str, tuple[str, int]]:
    """For each card of the hand, a key that is equal for cards of the same practical strength."""
    rules = view.rules
    named = rules._top_card | rules.banned_last_singles
    if "lowest_card" in rules.scoring.double_for_finish:
        named |= weakest_first(rules._cards, rules)[0]
    standings, above = {}, 0
    for card in reversed(weakest_first(view.hand | view.unseen, rules)):
        if card in view.hand:
            standings[card] = card if card in named else card[0], min(above, _HIGH_CARDS)
        else:
            above += 1
    return standings
