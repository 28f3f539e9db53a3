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
    hands = [packet(rules, deck, seat) for seat in range(rules.players)]
    left_over = [1 << card for card in deck[rules.players * rules._cards_dealt :]]
    game = Game(rules, hands=hands, stock=left_over)
    lowest_holder = game.to_move
    if rules._has_stock or not left_over or lowest_holder is None:
        return game
    spares = Cards(sum(left_over))
    hands[lowest_holder] |= spares
    return Game._of(rules, Deal(rules._native, hands, spares=(lowest_holder, spares)))


def deck_of(game: Game) -> list[int]:
    """An order of the deck for which `game_of_deck` gives this game's deal."""
    deal = game._deal
    spares = Cards() if deal.spares is None else deal.spares[1]
    piles = [*(hand - spares for hand in deal.hands), spares, *map(Cards, deal.stock)]
    return [card for pile in piles for card in _indices(int(pile))]


def spares_seen(game: Game, seat: int) -> tuple[int, Cards | None] | None:
    """Who took the spares and, if the seat saw them, what they were. A view forgets played ones."""
    if game._deal.spares is None:
        return None
    holder, cards = game._deal.spares
    return holder, cards if game.rules.spare_face_up or holder == seat else None


def _indices(mask: int) -> list[int]:
    return [card for card in range(mask.bit_length()) if mask >> card & 1]
