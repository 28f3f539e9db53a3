"""A deal as an order of the deck, which is how OpenSpiel's chance nodes give it."""

from collections.abc import Sequence

from bigtwo._core import Cards, Deal
from bigtwo._hand.game import Game
from bigtwo._rules.rules import Rules


def deck_size(rules: Rules) -> int:
    return rules._deck_size


def packet(rules: Rules, deck: Sequence[int], seat: int) -> Cards:
    """The seat's share of the cards dealt so far. Seat 0 gets all its cards first."""
    size = rules._cards_dealt
    return Cards(sum(1 << card for card in deck[seat * size : (seat + 1) * size]))


def game_of_deck(rules: Rules, deck: Sequence[int]) -> Game:
    """The game that a whole deck deals, with what is left over as spares or stock."""
    return Game._of(rules, Deal.of_deck(rules._native, list(deck)))


def deck_of(game: Game) -> list[int]:
    """An order of the deck for which `game_of_deck` gives this game's deal."""
    deal = game._deal
    spares = Cards() if deal.spares is None else deal.spares[1]
    piles = [*(hand - spares for hand in deal.hands), spares, *map(Cards, deal.stock)]
    return [card for pile in piles for card in _indices(int(pile))]


def spares_seen(game: Game, seat: int) -> tuple[int, Cards] | None:
    """Who took the spares and, if the seat saw them, what they were. A view forgets played ones."""
    if game._deal.spares is None:
        return None
    return game._deal.spares[0], game._deal.spares_seen_by(seat)


def _indices(mask: int) -> list[int]:
    return [card for card in range(mask.bit_length()) if mask >> card & 1]
