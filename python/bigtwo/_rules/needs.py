"""What a scoring needs to know of a hand besides its counts, and what the counts already prove."""

from collections.abc import Iterator

from bigtwo._core import Cards
from bigtwo._rules.counts import Counts
from bigtwo._rules.end_facts import TWOS, Seats
from bigtwo._rules.options import Options
from bigtwo._rules.scoring import Terms, facts_in, score_terms

_KEYWORD_FOR = {
    "won": None,
    "unbeaten": None,
    "blamed": "loser",
    "unplayed": "unplayed",
    "twos_held": "twos",
    "holds_any_two": "twos",
    "holds_top_card": "top_card",
    "holds_quads": "quads",
    "holds_straight_flush": "straight_flushes",
    "finish_twos": "last_play",
    "finish_any_two": "last_play",
    "finish_all_twos": "last_play",
    "finish_deciding_two": "last_play",
    "finish_honour_hand": "last_play",
    "finish_lowest_card": "last_play",
    "won_with": "last_play",
    "won_with_plain_twos": "last_play",
    "won_without_twos": "last_play",
}
"""For each fact of the score terms, the keyword of `Counts` that supplies it."""

_MEANINGS = {
    "cards": "the cards that each seat has left",
    "twos": "how many 2s each seat has left",
    "top_card": "a list with the seat left with the deck's highest card, or none",
    "quads": "the seats left with four of a kind",
    "straight_flushes": "the seats left with a straight flush",
    "last_play": "the winning play",
    "unplayed": "the seats that played no card",
    "loser": "the seat that pays (or give cards)",
    "order": "the seats in finishing order",
    "starter": "the seat that had the first turn",
}
_SHOWN_BY_CARDS = {"cards", "twos", "top_card", "quads", "straight_flushes"}


def missing_facts(rules: Options, hand: Counts) -> dict[str, str]:
    """The keywords of `Counts` that the score still needs, with what each takes."""
    terms = score_terms(rules)
    wanted = {*_keywords_read(rules, terms)} - {*hand._noted}
    if hand.cards is not None:
        wanted -= {*_SHOWN_BY_CARDS, "loser"}
    elif "cards" in wanted:
        wanted -= _SHOWN_BY_CARDS - {"cards"}
    hints = {"last_play": " (or give dragon=True)" * (rules.dragon or bool(rules.instant_wins))}
    return {
        keyword: meaning + hints.get(keyword, "")
        for keyword, meaning in _MEANINGS.items()
        if keyword in wanted and _is_open(keyword, rules, terms, hand)
    }


def _keywords_read(rules: Options, terms: Terms) -> Iterator[str]:
    """The keywords that can change the score of some hand."""
    yield from filter(None, (_KEYWORD_FOR[fact] for fact in facts_in(terms)))
    if "card_values" in terms:
        *below_two, two, joker = terms["card_values"]
        if len({*below_two, *[joker] * rules.jokers}) > 1:
            yield "cards"
        elif two != below_two[0]:
            yield "twos"
    if "place_points" in terms:
        yield "order"
    if terms.get("tiers_for_all_from"):
        yield "starter"


def _is_open(keyword: str, rules: Options, terms: Terms, hand: Counts) -> bool:
    """Whether the other facts leave this one in doubt, in a way that can change the score."""
    has_choice = hand.winner is not None and len(hand._losers) > 1
    held = list(zip(hand.counts, hand.twos or [0] * len(hand.counts), strict=True))
    match keyword:
        case "twos":
            return not (hand.last_play or Cards()) >= TWOS & rules._cards
        case "top_card":
            return _top_card_holder(rules, hand) is None
        case "quads":
            return any(count - twos >= 4 for count, twos in held if twos < 4)
        case "straight_flushes":
            return any(count - max(twos - 1, 0) >= 5 for count, twos in held)
        case "last_play":
            return hand.winner is not None and not hand.dragon
        case "unplayed":
            return unplayed_seats(rules, hand) is None
        case "loser":
            return has_choice and hand.liable is None
        case "order":
            return has_choice
        case "starter":
            steps = [cards for cards, times in terms["tiers"] if times > 1]
            return any(steps and steps[0] <= n < terms["tiers_for_all_from"] for n in hand.counts)
    return True


def noted_facts(rules: Options, hand: Counts) -> list[tuple[str, Seats]]:
    """The facts of the score terms that are known without the cards, each with its seats.

    A seat is listed as many times as the fact holds for it.
    """
    facts: list[tuple[str, Seats]] = []
    if hand.loser is not None:
        facts.append(("blamed", (hand.loser,)))
    elif hand.winner is not None and len(hand._losers) == 1:
        facts.append(("blamed", hand._losers))
    if hand.cards is not None:
        return facts
    twos = list(enumerate(hand.twos or ()))
    return [
        *facts,
        ("twos_held", tuple(seat for seat, count in twos for _ in range(count))),
        ("holds_any_two", tuple(seat for seat, count in twos if count)),
        ("holds_top_card", hand.top_card or _top_card_holder(rules, hand) or ()),
        ("holds_quads", (*(hand.quads or ()), *(seat for seat, count in twos if count == 4))),
        ("holds_straight_flush", hand.straight_flushes or ()),
    ]


def unplayed_seats(rules: Options, hand: Counts) -> Seats | None:
    """The seats that played no card, if that was noted or the counts prove it."""
    if hand.dragon:
        return hand._losers
    if hand.unplayed is not None:
        return hand.unplayed
    full = tuple(seat for seat in hand._losers if hand.counts[seat] >= rules._deal_sizes.hand)
    most = rules._most_cards_held
    # Spares or draws may have made up for cards played, unless one seat has them all.
    if most == rules._deal_sizes.hand or not full:
        return full
    return full if most in hand.counts and not rules.reshuffle else None


def _top_card_holder(rules: Options, hand: Counts) -> Seats | None:
    """The seat left with the deck's highest card, or no seat, if the other facts prove it."""
    finish = hand.last_play or Cards()
    if rules._top_card & finish:
        return ()
    if hand.twos is None or not rules._top_card & TWOS:
        return None
    holders = tuple(seat for seat, count in enumerate(hand.twos) if count)
    all_placed = sum(hand.twos) + len(finish & TWOS) == len(rules._cards & TWOS)
    return holders if not holders or (all_placed and len(holders) == 1) else None
