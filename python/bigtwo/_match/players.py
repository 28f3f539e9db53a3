"""Asking a player for whichever decision a match is waiting for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bigtwo._core import Cards
from bigtwo._hand.search import partition
from bigtwo._match.dealing import bot_seed
from bigtwo._players.bots import Bot, Player, bot
from bigtwo._rules.rules import Rules

if TYPE_CHECKING:
    from bigtwo._match.match import Match


def decide(match: Match, player: Player | str) -> None:
    """Have `player` make the match's next decision."""
    hand, ledger = match._hands[-1], match._ledger
    if match.decision == "give_back":
        cards = match._hand_with_tribute()
        own = getattr(player, "give_back", None)
        match.give_back(own(cards, hand.tribute) if own else card_to_give_back(match.rules, cards))
    elif match.decision == "halve":
        own = getattr(player, "halve", None)
        match.halve(own(ledger.run_of_hands, match.to_move) if own else ledger.best_halving())
    else:
        view = match.view()
        if isinstance(player, str):
            player = bot(player, bot_seed(match.seed, ledger.hands, len(view.history)))
        stream = vars(player).copy() if isinstance(player, Bot) else None
        try:
            match.play(player(view))
        except BaseException:
            # A bot whose move was not made must choose the same one when it is asked again.
            if stream and match._hands[-1] is hand:
                vars(player).update(stream)
            raise


def card_to_give_back(rules: Rules, hand: Cards) -> Cards:
    """Of the weaker half of the hand, the card whose loss leaves the fewest plays."""
    names = rules._native.sorted(hand)

    def plays_without(card: str) -> int:
        plays = partition(hand - card, rules)
        return len(hand) if plays is None else len(plays)

    return Cards(min(names[: (len(names) + 1) // 2], key=plays_without))
