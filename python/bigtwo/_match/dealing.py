"""How each hand of a match is dealt. A seed fixes all of it, in every release."""

from typing import NamedTuple

from bigtwo._core import Cards, Deal, derive_seed
from bigtwo._match.ledger import SheetRow
from bigtwo._rules.rules import Rules, turn_order

# What each stream of a hand's seed is for.
_SHUFFLE, _EXPOSED_CARD, _DRAW_FOR_DEAL, _BOTS = range(4)


class Dealing(NamedTuple):
    dealer: int
    exposed_card: Cards | None
    deal: Deal
    """The cards before any tribute."""
    tribute: Cards | None
    """The card that the last loser owes the last winner."""


def deal_hand(rules: Rules, seed: int, last: SheetRow | None) -> Dealing:
    """The hand that follows `last`, or the first."""
    options = rules.match
    number = 0 if last is None else last.number + 1
    dealer, leader = _dealer_and_leader(rules, seed, last)
    clockwise = rules._native.is_clockwise(number)
    exposed, steps = None, 1
    if options.exposed_card:
        (card,) = _drawn(rules, _stream(seed, number, _EXPOSED_CARD), 1)
        # Rank 0 is the 3, which counts two seats on from the dealer; the ace counts none.
        exposed, steps = Cards(1 << card), (card // 4 + 2) % 13
    first = turn_order(rules, dealer, clockwise)[steps % rules.players]

    deal = Deal.seeded(rules._native, _stream(seed, number, _SHUFFLE), first, clockwise)
    tribute = None
    if options.tribute and deal.dragon is None and last and last.winner is not None:
        assert last.loser is not None
        tribute = deal.tribute_card(last.loser)
    return Dealing(dealer, exposed, deal if leader is None else deal.with_leader(leader), tribute)


def bot_seed(seed: int, number: int, turn: int) -> int:
    """A seed for each turn, so that a bot plays the same after an undo, a copy or a reload."""
    return derive_seed(_stream(seed, number, _BOTS), turn)


def _dealer_and_leader(rules: Rules, seed: int, last: SheetRow | None) -> tuple[int, int | None]:
    if last is None:
        return 0, None
    options, number = rules.match, last.number + 1
    if options.round_length is not None and number % options.round_length == 0:
        cards = _drawn(rules, _stream(seed, number, _DRAW_FOR_DEAL), rules.players)
        powers = [rules._native.power(1 << card) for card in cards]
        return powers.index(max(powers)), None
    if last.winner is None or last.loser is None:
        return last.dealer or 0, None
    dealer = last.loser if options.leader == "loser" else last.winner
    return dealer, None if options.leader == "lowest_card" else dealer


def _stream(seed: int, number: int, purpose: int) -> int:
    return derive_seed(derive_seed(seed, number), purpose)


def _drawn(rules: Rules, seed: int, count: int) -> list[int]:
    """The bit positions of up to `count` distinct random cards of the deck, jokers excluded."""
    mask = int(rules._cards)
    deck = [card for card in range(52) if mask >> card & 1]
    draws = range(min(count, len(deck)))
    return [deck.pop(derive_seed(seed, index) * len(deck) >> 64) for index in draws]
