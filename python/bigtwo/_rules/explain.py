"""Rules in plain sentences."""

from collections.abc import Iterator

from bigtwo._base.text import counted, listed
from bigtwo._rules.options import MatchOptions, Options, ScoringOptions
from bigtwo._rules.scoring import high_is_good

_SUIT_NAMES = {"D": "diamonds", "C": "clubs", "H": "hearts", "S": "spades"}

# The sentence for each value of an option. A value that is missing needs none.
_FLUSH = {
    "suit_first": "Flushes rank by suit, then by top rank.",
    "top_card": "Flushes rank by top rank, then by suit.",
    "all_ranks": "Flushes rank by all five ranks from the top, then by suit.",
    "off": "A flush is no play.",
}
_DECIDING_CARD = {
    "two": "Between equal runs that hold a 2, the suit of the 2 decides.",
    "last": "Between equal runs, the suit of the last card decides, even in a run that holds a 2.",
}
_QUADS = {
    "kicker": "Four of a kind is played with any fifth card.",
    "bare": "Four of a kind is played alone, as a four-card play.",
    "both": "Four of a kind is played with any fifth card, or alone as a four-card play.",
}
_BOMBS = {
    "off": "There are no bombs: a play is beaten only by as many cards.",
    "quads": "Four of a kind with a fifth card is a bomb.",
    "straight_flush": "A straight flush is a bomb.",
    "both": "Four of a kind with a fifth card and the straight flush are bombs.",
}
_BARE_BOMBS = {
    "quads": "Four of a kind alone is a bomb.",
    "both": "Four of a kind alone and the straight flush are bombs.",
}
_INSTANT_WINS = {
    "four_twos": "A seat dealt all four 2s wins at once.",
    "six_pairs": "A seat dealt six pairs wins at once. Four of a rank count as two pairs.",
}
_DIRECTION = {
    "anticlockwise": "Play goes anticlockwise.",
    "clockwise": "Play goes clockwise.",
    "alternate": "Play goes anticlockwise in the first hand, and changes direction each hand.",
}
_OPENING = {
    "include_lowest": "The holder of the lowest card opens with a play that includes it.",
    "lowest_alone": "The holder of the lowest card opens with that card alone.",
    "free": "The holder of the lowest card opens with any play.",
}
_PASSING = {
    "free": "A seat that passes may play again when its turn returns.",
    "locked": "A seat that passes sits out until the table clears.",
    "locked_self_beat": "A seat that passes sits out until the table clears, and once all the"
    " others have passed, the last to play may go on beating their own play.",
}
_LAST_CARD = {
    "enforced": "When the next seat has one card, the only single you may play is your highest"
    " card, and you may not pass if you can play it.",
    "liable": "When the next seat has one card, you are liable if you let it out by playing a"
    " single that is not your highest, by passing when you could play your highest, or by leading"
    " a single when you could lead several cards.",
    "liable_singles": "When the next seat has one card, you are liable if you let it out by"
    " playing a single that is not your highest.",
    "highest_single": "When the next seat has one card, the only single you may play is your"
    " highest card, but you may still pass.",
}
_ANNOUNCE = {
    "last_card": "A play that leaves you one card must be announced.",
    "last_two": "A play that leaves you one or two cards must be announced.",
}
_DRAW_ON_PASS = {
    "one": "A seat that passes on another's play draws one card from the stock.",
    "play_size": "A seat that passes on another's play draws as many cards as that play has.",
}
_CARD_VALUES = {
    "one": "Each card left costs 1 point.",
    "faces": "Each card left costs points: 1 up to a 10, 2 for J, Q or K, 3 for an ace, 4 for a 2.",
    "ranks": "Each card left costs points by its rank, from 1 for a 3 to 13 for a 2.",
}
_SETTLEMENT = {
    "pairwise": "Every two seats settle the difference of their points.",
    "winner_takes": "Each seat pays its points to the winner.",
    "card_difference": "Every two seats settle the difference of their card counts, times the"
    " multiplier for that many cards, whatever their points.",
    "none": "Nobody pays anybody: a seat's payoff is minus its points.",
}
_LIABILITY = {
    "points": "A liable seat takes everyone's points.",
    "payments": "A liable seat also pays whatever the others lose in that hand.",
}
_DOUBLE_FOR_HOLDING = {
    "any_two": "A seat left with any 2 has its points doubled, once.",
    "top_card": "A seat left with the deck's highest card has its points doubled.",
    "quads": "A seat left with four of a kind has its points doubled, once.",
    "straight_flush": "A seat left with a straight flush has its points doubled, once.",
}
_DOUBLE_FOR_FINISH = {
    "any_two": "All points double when the winning play has a 2.",
    "deciding_two": "All points double when the winning play is ranked by a 2.",
    "honour_hand": "All points double when the winning play is four of a kind with a fifth card"
    " or a straight flush.",
    "lowest_card": "All points double when the winning play has the deck's lowest card.",
}
_DOUBLE_FOR_BARE_BOMB = (
    "All points double when the winning play is four of a kind or a straight flush."
)
_LEADER = {
    "lowest_card": "The lowest card opens every hand.",
    "winner": "The winner of a hand opens the next, with any play.",
    "loser": "The loser of a hand deals and opens the next, with any play.",
}
_FORFEITS = {
    "shuffle": "The loser of each hand shuffles.",
    "drinks": "The seat in last place at the end buys the drinks.",
}


def explain_by_topic(rules: Options) -> dict[str, list[str]]:
    return {
        "Deal": list(_deal(rules)),
        "Combinations": list(_combinations(rules)),
        "Turns": list(_turns(rules)),
        "Scoring": list(_scoring(rules)),
        "Match": list(_match(rules)),
    }


def _deal(rules: Options) -> Iterator[str]:
    yield f"{rules.players} players get {counted(rules._deal_sizes.hand, 'card')} each."
    if rules.deck:
        yield f"The deck has only these cards: {listed(rules.deck.split(), 'and')}."
    if rules.jokers:
        yield "The deck has two jokers, which are wild in any play of two or more cards."
    _, _, spares, stock = rules._deal_sizes
    if stock:
        use = "not used" if rules.draw_on_pass == "off" else "the stock"
        cards, be = ("card stays", "is") if stock == 1 else (f"{stock} cards stay", "are")
        yield f"The other {cards} face down and {be} {use}."
    elif spares:
        face = "up" if rules.spare_face_up else "down"
        yield f"The holder of the lowest card takes {counted(spares, 'spare card')}, face {face}."
    suits = ", ".join(_SUIT_NAMES[suit] for suit in rules.suit_order)
    yield f"Ranks run from 3, the lowest, up to ace and then 2. Suits, low to high: {suits}."
    if rules.dragon:
        yield "A seat dealt exactly 13 cards, one of each rank, has a dragon and wins at once."
    yield from (_INSTANT_WINS[win] for win in rules.instant_wins)


def _combinations(rules: Options) -> Iterator[str]:
    small_plays = ["singles", "pairs"]
    small_plays += ["triples"] if rules.triples else []
    small_plays += ["two pairs"] if rules.two_pair else []
    yield f"You may play {', '.join(small_plays)} and five-card hands."
    if not rules.triples:
        yield "Three of a kind may not be played alone."
    yield f"Five-card hands, low to high: {', '.join(_five_card_kinds(rules))}."
    high_runs = [level.replace("=", " level with ") for level in rules.high_straights]
    runs = [*rules.low_straights, "34567 up to TJQKA", *high_runs]
    yield f"Straights, low to high: {', '.join(runs)}."
    if rules.deciding_card != "by_level":
        yield _DECIDING_CARD[rules.deciding_card]
    if rules.straight_flush_order == "suit_first":
        yield "Straight flushes rank by suit, then by run."
    yield _FLUSH[rules.flush]
    yield _QUADS[rules.quads]
    if rules.straight_flush == "plus_two":
        yield "A straight flush is played as seven cards, with any two extra, and beats all else."
    if rules.five_card_replies == "same_kind" and _has_bare_bombs(rules):
        yield "A five-card hand is beaten only by its own kind, four of a kind or a straight flush."
    elif rules.five_card_replies == "same_kind":
        yield (
            "A five-card hand is beaten only by its own kind, by four of a kind with a fifth card"
            " or by a straight flush."
        )
    yield (_BARE_BOMBS if _has_bare_bombs(rules) else _BOMBS)[rules.bombs]
    if rules.bombs != "off":
        yield "A bomb beats a play of any size, except a higher four of a kind or straight flush."
    if rules.bombs_out_of_turn:
        yield "A bomb may be played out of turn."


def _has_bare_bombs(rules: Options) -> bool:
    return rules.quads == "bare" and rules.bombs in _BARE_BOMBS


def _five_card_kinds(rules: Options) -> list[str]:
    flush = [] if rules.flush == "off" else ["flush"]
    quads = [] if rules.quads == "bare" and not _has_bare_bombs(rules) else ["four of a kind"]
    honours = {
        "above_quads": [*quads, "straight flush"],
        "royal_above_quads": ["straight flush", *quads, "royal flush (TJQKA)"],
        "plus_two": quads,
    }
    return ["straight", *flush, "full house", *honours[rules.straight_flush]]


def _turns(rules: Options) -> Iterator[str]:
    yield _DIRECTION[rules.direction]
    yield _OPENING[rules.opening]
    yield _PASSING[rules.passing]
    if rules.draw_on_pass != "off":
        yield _DRAW_ON_PASS[rules.draw_on_pass]
    if rules.reshuffle:
        yield "An empty stock is refilled from finished tricks, three times a hand at most."
    if rules.last_card != "off":
        yield _LAST_CARD[rules.last_card]
    if not rules.top_card_finish and rules.deck:
        yield f"You may not go out on {rules._top_card} as a single."
    elif not rules.top_card_finish:
        yield f"You may not go out on the 2 of {_SUIT_NAMES[rules.suit_order[-1]]} as a single."
    if rules.banned_last_singles:
        yield f"You may not go out on {listed(rules.banned_last_singles.split())} as a single."
    if rules.announce != "off":
        yield _ANNOUNCE[rules.announce]
    if rules.play_to_last:
        yield "The first seat out wins, and play goes on until only one seat has cards."
    else:
        yield "The first seat out wins, and the hand ends."


def _scoring(rules: Options) -> Iterator[str]:
    scoring = rules.scoring
    can_be_liable = rules.last_card in ("liable", "liable_singles")
    if scoring.method == "penalty":
        yield from _penalties(rules)
        if can_be_liable:
            yield _LIABILITY[scoring.liability]
        yield _SETTLEMENT[scoring.settlement]
    elif scoring.method == "indonesian":
        yield "Each card left costs 1 point and each 2 costs 5."
        yield "The sum is doubled for 11 or 12 cards, and tripled from 13."
        yield "Unbeaten plays take points off: four of a kind 20, a straight flush 40, four 2s 80."
        yield (
            "The winner takes off 10 for each 2 in the last play, or 5 if it has none; going out"
            " on one of those special plays counts it twice instead."
        )
        yield _SETTLEMENT["pairwise"]
    elif scoring.method == "single_loser":
        yield f"One loser pays the winner {counted(scoring.stake, 'point')}."
        yield (
            f"The loser is {'the liable seat, else ' if can_be_liable else ''}the seat left with"
            " the best four of a kind or straight flush, else with the highest 2 or ace, else"
            " with the most cards, else with the highest card."
        )
    elif scoring.method == "pusoy_dos":
        yield "The winner scores 1 point, doubled for each 2 in the last play."
    else:
        awards = listed([*scoring.place_points[: rules.players - 1], 0], "and")
        yield f"Seats score {awards} in the order that they finish."
    if scoring.announce_fine:
        yield f"A seat that misses an announcement is fined {scoring.announce_fine:,}, once a hand."


def _card_penalties(scoring: ScoringOptions) -> Iterator[str]:
    if isinstance(scoring.card_values, str):
        yield _CARD_VALUES[scoring.card_values]
    else:
        values = listed(scoring.card_values, "and")
        yield f"Each card left costs points by its rank: from the 3 up to the 2, {values}."
    if scoring.tiers:
        yield f"The sum is multiplied {_tiers(scoring)}."
        if scoring.starter_only:
            yield "Below 13 cards, that applies only to the seat that had the first turn."


def _tiers(scoring: ScoringOptions) -> str:
    steps = [f"by {times:,} from {counted(cards, 'card')}" for cards, times in scoring.tiers]
    return listed(steps, "and")


def _penalties(rules: Options) -> Iterator[str]:
    scoring = rules.scoring
    if scoring.rank_penalties:
        points = listed(scoring.rank_penalties, "and")
        yield f"From the fewest cards left to the most, the losers get these points: {points}."
        yield "Losers with as many cards each get the least of their places' points."
        if scoring.tiers and scoring.settlement == "card_difference":
            yield f"A difference of card counts is multiplied {_tiers(scoring)}."
    else:
        yield from _card_penalties(scoring)
    if scoring.unplayed_multiplier is not None:
        yield f"It is multiplied by {scoring.unplayed_multiplier:,} for a seat that played no card."
    if scoring.double_per_two:
        yield "Each 2 left in a hand doubles its points."
    yield from (_DOUBLE_FOR_HOLDING[holding] for holding in scoring.double_for_holding)
    if scoring.double_on_twos_finish:
        yield "All points double when the winning play is all 2s."
    for finish in scoring.double_for_finish:
        is_bare = finish == "honour_hand" and _has_bare_bombs(rules)
        yield _DOUBLE_FOR_BARE_BOMB if is_bare else _DOUBLE_FOR_FINISH[finish]


def _match(rules: Options) -> Iterator[str]:
    match = rules.match
    if match.exposed_card:
        yield "The dealer shows a card and counts it round the table to see who is dealt first."
    else:
        yield "The seat after the dealer is dealt first."
    yield _LEADER[match.leader]
    if match.round_length is not None:
        yield (
            f"After each round of {counted(match.round_length, 'hand')} the seats draw for the"
            " deal, and the lowest card opens."
        )
    if match.tribute:
        yield "The last loser gives their highest card to the last winner, who gives any card back."
    if match.halve_every is not None:
        yield (
            f"After each run of {counted(match.halve_every, 'hand')}, the seat in last place"
            " halves its points in one of them."
        )
    end = match_end(match) or "when the players stop"
    if match.standings == "payoffs":
        best = "highest total"
    else:
        best = f"{'highest' if high_is_good(rules) else 'lowest'} total of points"
    yield f"The match ends {end}, and the {best} wins."
    yield from (_FORFEITS[forfeit] for forfeit in match.forfeits)


def match_end(match: MatchOptions) -> str | None:
    """What follows "The match ends", if the rules end it."""
    ends = [] if match.hands is None else [f"after {counted(match.hands, 'hand')}"]
    if match.limit is not None:
        reaching = "total falls to -" if match.standings == "payoffs" else "points reach "
        ends.append(f"when a seat's {reaching}{match.limit:,}")
    if match.target is not None:
        ends.append(f"when a seat's total reaches +{match.target:,}")
    return listed(ends) if ends else None
