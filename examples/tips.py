"""What four tips are worth: a player who follows them all, against itself with one left out.

python examples/tips.py [DEALS]
"""

import sys
from dataclasses import dataclass

import bigtwo as bt

RULES = bt.Rules()
TIPS = ("split the hand first", "keep controls", "count the high cards", "block a short hand")
SPLIT, KEEP, COUNT, BLOCK = TIPS
DECK, TWOS = bt.Cards(2**52 - 1), bt.Cards("2D 2C 2H 2S")
HALF_A_HAND = 7


@dataclass(frozen=True)
class Player:
    """With no tips it makes its weakest play."""

    tips: frozenset[str]

    def __call__(self, view: bt.View) -> bt.Move:
        legal = view.legal_moves()
        plays = [move for move in legal if move]
        if len(legal) == 1 or len(plays[-1]) == len(view.hand):
            return legal[-1]
        split = bt.partition(view.hand) or []

        # Without counting, a play is safe only if no card outside the hand can beat it.
        against = view.unseen if COUNT in self.tips else DECK - view.hand
        safe = [play for play in split if not RULES.moves(against, play)]
        if len(safe) >= len(split) - 1 and (winning := [play for play in safe if play in plays]):
            return winning[0]

        if BLOCK in self.tips and view.counts[(view.seat + 1) % 4] == 1:
            return next((play for play in plays if len(play) > 1), plays[-1])
        controls = view.hand & (TWOS if KEEP in self.tips else "")
        plays = [play for play in plays if len(play) == 1 or not controls & play] or plays
        if SPLIT in self.tips:
            rest = view.hand - controls
            now, *left = bt.partition_batch([int(rest - play) for play in (bt.PASS, *plays)])
            pairs = zip(plays, left, strict=True)
            whole = [play for play, after in pairs if after < now or controls & play]
            can_wait = view.table and min(view.counts) > HALF_A_HAND
            plays = whole if whole or can_wait else plays
            if not view.table:
                plays.sort(key=lambda play: (int(play) & -int(play), -len(play)))  # By lowest card.
        return plays[0] if plays else bt.PASS


def main(deals: int = 1500) -> None:
    follower = Player(frozenset(TIPS))
    for tip in TIPS:
        result = bt.compare(follower, Player(follower.tips - {tip}), "heuristic", RULES, deals)
        low, high = result.interval
        print(f"{tip:<22} {result.difference:+.2f} a hand ({low:+.2f} to {high:+.2f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
