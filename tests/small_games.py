"""Games small enough to search in full."""

import bigtwo as bt

RANKS = "3456789TJQKA2"


def small_deal(rules, rng, cards):
    """The keywords of a `Game` of about so many cards, from few ranks so that they combine."""
    low, width = rng.choice([rng.randrange(13), 10]), rng.choice([3, 3, 5])
    deck = [RANKS[rank % 13] + suit for rank in range(low, low + width) for suit in "DCHS"]
    deck += ["X1"] * rules.jokers
    rng.shuffle(deck)
    sizes = [1] * rules.players
    for _ in range(cards - rules.players):
        sizes[rng.choice([0, rng.randrange(rules.players)])] += 1
    hands = [[deck.pop() for _ in range(size)] for size in sizes]
    return {"hands": hands, "stock": deck[: rng.randrange(2)]}


def small_game(rules, rng, cards):
    leader = rng.choice([None, *range(rules.players)])
    return bt.Game(rules, leader=leader, **small_deal(rules, rng, cards))


class TooLargeError(Exception):
    pass


def fold(game, at_end, at_turn, fuel):
    """Plain search of every line. `fuel` is an iterator with an item for each position allowed."""
    if next(fuel, None) is None:
        raise TooLargeError
    if game.is_over:
        return at_end(game)
    results = {}
    for move in game.legal_moves():
        after = game.copy()
        after.play(move)
        results[move] = fold(after, at_end, at_turn, fuel)
    return at_turn(game, results)
