"""Asking a player for whichever decision a match is waiting for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bigtwo._core import Cards
from bigtwo._hand.search import partition
from bigtwo._match.dealing import bot_seed
from bigtwo._match.sheet import SheetRow, halved_row
from bigtwo._players.bots import Player, bot
from bigtwo._rules.rules import Rules

if TYPE_CHECKING:
    from bigtwo._match.match import Match


def decide(match: Match, player: Player | str) -> None:
    """Have `player` make the match's next decision."""
    seat = match.to_move
    assert seat is not None
    if match.decision == "give_back":
        hand = match._hand_with_tribute()
        own = getattr(player, "give_back", None)
        match.give_back(own(hand, match.tribute) if own else card_to_give_back(match.rules, hand))
    elif match.decision == "halve":
        rows = match._run_of_hands()
        own = getattr(player, "halve", None)
        match.halve(own(rows, seat) if own else hand_to_halve(match.rules, rows, seat))
    else:
        view = match.view()
        if isinstance(player, str):
            player = bot(player, bot_seed(match.seed, len(match._sheet), len(view.history)))
        match.play(player(view))


def card_to_give_back(rules: Rules, hand: Cards) -> Cards:
    """Of the weaker half of the hand, the card whose loss leaves the fewest plays."""
    names = rules._native.sorted(hand)

    def plays_without(card: str) -> int:
        plays = partition(hand - card, rules)
        return len(hand) if plays is None else len(plays)

    return Cards(min(names[: (len(names) + 1) // 2], key=plays_without))


def hand_to_halve(rules: Rules, rows: Sequence[SheetRow], seat: int) -> int:
    """The number of the hand where halving gains the seat most."""

    def gain(row: SheetRow) -> int:
        return halved_row(rules, row, seat).payoffs[seat] - row.payoffs[seat]

    return max(rows, key=gain).number
