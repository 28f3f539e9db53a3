"""A deal as an order of the deck, as OpenSpiel's chance nodes give it, and what seats see of it."""

from collections.abc import Collection, Sequence
from math import comb

from bigtwo._base.errors import BigTwoError
from bigtwo._core import Cards, Deal
from bigtwo._hand.game import Game
from bigtwo._rules.rules import Rules

_DEALS_TRIED = 10_000


def deck_size(rules: Rules) -> int:
    return rules._deal_sizes.deck


def check_some_deal_is_played(rules: Rules) -> None:
    """Raise if nearly every hand is won on the deal, since dealing until one is not would hang."""
    if all(Deal.seeded(rules._native, seed).dragon is not None for seed in range(_DEALS_TRIED)):
        raise BigTwoError(
            "under these rules nearly every hand is won on the deal, so no one would get a turn:"
            " lower hand_size, or change instant_wins"
        )


def cards_by_chance(rules: Rules) -> int:
    """How many cards chance deals. With a custom `deck`, the stock counts only if seats draw."""
    is_whole = not rules.deck or rules.draw_on_pass != "off"
    return deck_size(rules) if is_whole else rules.players * rules._deal_sizes.hand


def next_cards(rules: Rules, deck: Sequence[int]) -> list[tuple[int, float]]:
    """The cards that chance may deal after these, each with its chance.

    With a custom `deck`, a seat gets its cards in ascending order, so that a deal has one history.
    """
    left, size = _left(rules, deck), rules._deal_sizes.hand
    if not rules.deck or len(deck) >= rules.players * size:
        return [(card, 1 / len(left)) for card in left]
    held = len(deck) % size
    left = [card for card in left if not held or card > deck[-1]]
    hands = (comb(len(left) - 1 - place, size - held - 1) for place in range(len(left)))
    all_hands = comb(len(left), size - held)
    return [(card, count / all_hands) for card, count in zip(left, hands, strict=True) if count]


def _left(rules: Rules, deck: Sequence[int]) -> list[int]:
    mask = int(rules._cards)
    return [card for card in range(mask.bit_length()) if mask >> card & 1 and card not in deck]


def packet(rules: Rules, deck: Sequence[int], seat: int) -> Cards:
    """The seat's share of the cards dealt so far. Seat 0 gets all its cards first."""
    size = rules._deal_sizes.hand
    return Cards(sum(1 << card for card in deck[seat * size : (seat + 1) * size]))


def game_of_deck(rules: Rules, deck: Sequence[int]) -> Game:
    """The game that chance has dealt, with what is left over as spares or stock."""
    return Game._of(rules, Deal.of_deck(rules._native, [*deck, *_left(rules, deck)]))


def deck_of(game: Game) -> list[int]:
    """The order of the deck for which `game_of_deck` gives this game's deal."""
    deal = game._deal
    spares = Cards() if deal.spares is None else deal.spares[1]
    piles = [*(hand - spares for hand in deal.hands), spares, *map(Cards, deal.stock)]
    masks = map(int, piles)
    deck = [card for mask in masks for card in range(mask.bit_length()) if mask >> card & 1]
    return deck[: cards_by_chance(game.rules)]


def spares_seen(game: Game, seats: Collection[int]) -> tuple[int, Cards | None] | None:
    """Who took the spares and, if any of the seats saw them, what they were.

    With `seats` empty, the cards are given only if they are public. This takes a game, since a view
    forgets the spares that have been played.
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
