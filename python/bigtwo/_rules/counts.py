"""A hand as people write it down: counts of cards, and whatever else they noted."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed
from bigtwo._core import Cards
from bigtwo._rules.scoring import score_terms

if TYPE_CHECKING:
    from bigtwo._rules.rules import Rules

Seats = tuple[int, ...]

_TWOS = Cards("2D 2C 2H 2S")
_DRAGON_CARDS = 13


class Noted(NamedTuple):
    """The keywords of `Outcome.from_counts`, checked. None is a fact that no one noted."""

    counts: tuple[int, ...]
    twos: tuple[int, ...] | None
    last_play: Cards | None
    dragon: bool
    starter: int | None
    unplayed: Seats | None
    order: Seats | None
    top_card: Seats | None
    quads: Seats | None
    straight_flushes: Seats | None
    loser: int | None
    cards: tuple[Cards, ...] | None

    @property
    def losers(self) -> Seats:
        return tuple(seat for seat, count in enumerate(self.counts) if count)

    def check(self) -> None:
        """Refuses facts that cannot all be true of one deck."""
        counts, twos, finish = self.counts, self.twos, self.last_play or Cards()
        if counts.count(0) > 1:
            seats = [seat for seat, count in enumerate(counts) if not count]
            raise BigTwoError(f"only the winner has no cards, but seats {listed(seats, 'and')} do")
        if sum(counts) + len(finish) > 54:
            raise BigTwoError(f"the counts add up to {sum(counts)}, more than a deck leaves")
        if self.dragon and (finish or 0 not in counts):
            raise BigTwoError("a dragon wins with a count of 0 and no last_play")
        if self.dragon and set(counts) != {0, _DRAGON_CARDS}:
            raise BigTwoError("after a dragon no one has played, so each other count is 13")
        if self.loser is not None and (self.loser not in self.losers or 0 not in counts):
            raise BigTwoError(f"seat {self.loser} cannot be the loser: it won, or no one did")
        if twos is not None and sum(twos) + len(finish & _TWOS) > 4:
            raise BigTwoError("twos and last_play have more than the deck's four 2s")
        if len(self.top_card or ()) > 1:
            raise BigTwoError("only one seat can hold the top card")
        for seat, count in enumerate(counts):
            held_twos = None if twos is None else twos[seat]
            faults = {
                f"{held_twos} 2s": (held_twos or 0) > count,
                "the top card": seat in (self.top_card or ()) and 0 in (count, held_twos),
                "four of a kind": seat in (self.quads or ()) and count < 4,
                "a straight flush": seat in (self.straight_flushes or ()) and count < 5,
            }
            for what in filter(faults.get, faults):
                noted = f"count of {count}" + " and no 2" * (held_twos == 0)
                raise BigTwoError(f"seat {seat} cannot hold {what} with a {noted}")
        if self.cards is not None:
            self._check_cards(self.cards)

    def _check_cards(self, cards: tuple[Cards, ...]) -> None:
        if (self.top_card, self.quads, self.straight_flushes) != (None, None, None):
            raise BigTwoError("cards shows top_card, quads and straight_flushes: leave those out")
        for seat, hand in enumerate(cards):
            if len(hand) != self.counts[seat] or (
                self.twos is not None and len(hand & _TWOS) != self.twos[seat]
            ):
                raise BigTwoError(f"the cards of seat {seat} do not fit its count or its twos")

    def stand_ins(self) -> list[Cards]:
        """Hands of the right sizes, with the 2s that were noted."""
        free = Cards(2**54 - 1) - (self.last_play or Cards())
        twos = list(free & _TWOS)
        hands = [
            [twos.pop() for _ in range(count)] for count in self.twos or [0] * len(self.counts)
        ]
        # A joker only where the deck has no other card to give.
        others = sorted(free - _TWOS, key=lambda name: name[0] == "X")
        if self.twos is None:
            others[-2:-2] = twos
        for hand, count in zip(hands, self.counts, strict=True):
            if count - len(hand) > len(others):
                raise BigTwoError("the counts need more 2s than twos has")
            hand += [others.pop(0) for _ in range(count - len(hand))]
        return list(map(Cards, hands))

    def told(self, rules: Rules) -> list[tuple[str, Seats]]:
        """The facts of the score terms that stand-ins would get wrong, each with its seats."""
        told: list[tuple[str, Seats]] = [] if self.loser is None else [("blamed", (self.loser,))]
        if self.cards is not None:
            return told
        all_twos = tuple(seat for seat, count in enumerate(self.twos or ()) if count == 4)
        return [
            *told,
            ("holds_top_card", self.top_card or self._top_card_holder(rules) or ()),
            ("holds_quads", (*(self.quads or ()), *all_twos)),
            ("holds_straight_flush", self.straight_flushes or ()),
        ]

    def _top_card_holder(self, rules: Rules) -> Seats | None:
        """The seat left with the deck's highest card, or no seat, if the other facts prove it."""
        finish = self.last_play or Cards()
        holders = tuple(seat for seat, count in enumerate(self.twos or ()) if count)
        if Cards("2" + rules.suit_order[-1]) & finish or (self.twos is not None and not holders):
            return ()
        all_placed = sum(self.twos or ()) + len(finish & _TWOS) == 4
        return holders if all_placed and len(holders) == 1 else None

    def unplayed_seats(self, rules: Rules) -> Seats | None:
        """The seats that played no card, if that was noted or the counts prove it."""
        if self.dragon:
            return self.losers
        if self.unplayed is not None:
            return self.unplayed
        full = tuple(seat for seat in self.losers if self.counts[seat] >= rules._deal_sizes.hand)
        most = rules._most_cards_held
        # Spares or draws may have made up for cards played, unless one seat has them all.
        if most == rules._deal_sizes.hand or not full:
            return full
        return full if most in self.counts and not rules.reshuffle else None

    def missing(self, rules: Rules, liable: int | None) -> Iterator[tuple[str, str]]:
        """Each keyword that the score hangs on and that was not given, with what it takes."""
        terms = score_terms(rules)
        facts = " ".join(
            str(fact) for fact, _ in (*terms.get("bonuses", ()), *terms.get("multipliers", ()))
        )
        has_winner, has_choice = 0 in self.counts, len(self.losers) > 1
        if self.cards is None:
            yield from self._missing_of_hands(rules, facts)
        is_finish_unknown = has_winner and self.last_play is None and not self.dragon
        if is_finish_unknown and ("finish_" in facts or "won_with" in facts):
            yield "last_play", "the winning play" + " (or give dragon=True)" * rules.dragon
        if "unplayed" in facts and self.unplayed_seats(rules) is None:
            yield "unplayed", "the seats that played no card"
        is_blame_unknown = (self.loser, self.cards, liable) == (None, None, None)
        if "blamed" in facts and has_winner and has_choice and is_blame_unknown:
            yield "loser", "the seat that pays (or give cards)"
        if "place_points" in terms and has_winner and has_choice and self.order is None:
            yield "order", "the seats in finishing order"
        tiered_from = min(
            (cards for cards, times in terms.get("tiers", ()) if times > 1), default=99
        )
        for_starter = range(tiered_from, terms.get("tiers_for_all_from", 0))
        if self.starter is None and any(count in for_starter for count in self.counts):
            yield "starter", "the seat that had the first turn"

    def _missing_of_hands(self, rules: Rules, facts: str) -> Iterator[tuple[str, str]]:
        *below_two, two, joker = score_terms(rules).get("card_values", (0, 0, 0))
        if len({*below_two, *[joker] * rules.jokers}) > 1:
            yield "cards", "the cards that each seat has left"
            return
        counts_twos = two != below_two[0] or "twos_held" in facts or "holds_any_two" in facts
        if counts_twos and self.twos is None and not (self.last_play or Cards()) >= _TWOS:
            yield "twos", "how many 2s each seat has left"
        is_top_card_unknown = self.top_card is None and self._top_card_holder(rules) is None
        if "holds_top_card" in facts and is_top_card_unknown:
            yield "top_card", "a list with the seat left with the deck's highest card, or none"
        twos = self.twos or [0] * len(self.counts)
        others = [count - held for count, held in zip(self.counts, twos, strict=True) if held < 4]
        if "holds_quads" in facts and self.quads is None and max(others) >= 4:
            yield "quads", "the seats left with four of a kind"
        longest = max(
            count - max(held - 1, 0) for count, held in zip(self.counts, twos, strict=True)
        )
        if "holds_straight_flush" in facts and self.straight_flushes is None and longest >= 5:
            yield "straight_flushes", "the seats left with a straight flush"
