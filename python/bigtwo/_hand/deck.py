"""A deal as an order of the deck, as OpenSpiel's chance nodes give it, and what seats see of it."""

from collections.abc import Collection, Sequence

from bigtwo._core import Cards, Deal
from bigtwo._hand.game import Game
from bigtwo._rules.rules import Rules


def deck_size(rules: Rules) -> int:
    return rules._deal_sizes.deck


def packet(rules: Rules, deck: Sequence[int], seat: int) -> Cards:
    """The seat's share of the cards dealt so far. Seat 0 gets all its cards first."""
    size = rules._deal_sizes.hand
    return Cards(sum(1 << card for card in deck[seat * size : (seat + 1) * size]))


def game_of_deck(rules: Rules, deck: Sequence[int]) -> Game:
    """The game that a whole deck deals, with what is left over as spares or stock."""
    return Game._of(rules, Deal.of_deck(rules._native, list(deck)))


def deck_of(game: Game) -> list[int]:
    """An order of the deck for which `game_of_deck` gives this game's deal."""
    deal = game._deal
    spares = Cards() if deal.spares is None else deal.spares[1]
    piles = [*(hand - spares for hand in deal.hands), spares, *map(Cards, deal.stock)]
    masks = map(int, piles)
    return [card for mask in masks for card in range(mask.bit_length()) if mask >> card & 1]


def spares_seen(game: Game, seats: Collection[int]) -> tuple[int, Cards | None] | None:
    """Who took the spares and, if any of the seats saw them, what they were.

    No seats stand for the whole table. A view will not do, since it forgets played spares.
    """
    deal = game._deal
    if deal.spares is None:
        return None
    holder, cards = deal.spares
    is_seen = any(map(deal.spares_seen_by, seats or [(holder + 1) % len(deal.hands)]))
    return holder, cards if is_seen else None


def tribute_seen(
    game: Game, seats: Collection[int]
) -> tuple[int, int, Cards | None, Cards | None] | None:
    """The loser, the winner and, if either is among the seats, the cards given and returned."""
    paid = game._deal.tribute
    return paid if paid is None or {*paid[:2]} & {*seats} else (*paid[:2], None, None)


def named_parts(keys: str, parts: Sequence[object] | None) -> dict[str, object] | None:
    """Spares or a tribute as JSON has them."""
    plain = (str(part) if isinstance(part, Cards) else part for part in parts or ())
    return None if parts is None else dict(zip(keys.split(), plain, strict=True))
