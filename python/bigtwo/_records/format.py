"""The lines that a game or a match is written as. docs/records.md describes them."""

from collections.abc import Iterator
from typing import NamedTuple

from bigtwo._core import Deal
from bigtwo._hand.game import Game
from bigtwo._match.dealing import deal_hand
from bigtwo._match.match import Match
from bigtwo._records.files import Entry
from bigtwo._rules.outcome import Score
from bigtwo._rules.rules import recorded_options

FORMAT = 1


class Record(NamedTuple):
    played: Game | Match
    names: tuple[str, ...] | None = None
    bots: tuple[str | None, ...] | None = None
    """Who sat where in `bigtwo play`: a bot's name, or None for the person."""


def entries_of(record: Record) -> Iterator[Entry]:
    played = record.played
    kind = "match" if isinstance(played, Match) else "game"
    has_scorer = isinstance(played, Match) and played._scorer is not None
    yield _without_blanks(
        bigtwo=kind,
        format=FORMAT,
        # Many JSON tools round a number above 2**53.
        seed=None if played.seed is None else str(played.seed),
        names=record.names,
        bots=record.bots,
        own_scoring=has_scorer or None,
        rules=recorded_options(played.rules),
    )
    if isinstance(played, Match):
        for number in range(len(played._hands)):
            yield from _hand_entries(played, number)
    else:
        yield {"deal": deal_fields(played._deal)}
        yield from _move_entries(played)
        if played.is_over:
            yield score_entry(played.score())
    yield {"end": kind}


def deal_fields(deal: Deal) -> Entry:
    fields = _without_blanks(
        hands=[str(hand) for hand in deal.hands],
        stock=" ".join(deal.stock) or None,
        leader=deal.leader,
        clockwise=deal.clockwise,
    )
    if deal.spares:
        holder, cards = deal.spares
        fields["spares"] = {"holder": holder, "cards": str(cards)}
    if deal.tribute:
        loser, winner, given, returned = deal.tribute
        fields["tribute"] = {
            "loser": loser,
            "winner": winner,
            "given": str(given),
            "returned": str(returned),
        }
    if deal.reshuffle_seed:
        fields["reshuffle_seed"] = str(deal.reshuffle_seed)
    if deal.reshuffles:
        fields["reshuffles"] = [" ".join(stock) for stock in deal.reshuffles]
    return fields


def match_deal_entry(match: Match, number: int) -> Entry:
    """The line that starts a hand of a match, with the cards as they were before any tribute."""
    last = match._sheet[number - 1] if number else None
    dealing = deal_hand(match.rules, match.seed, last)
    return _without_blanks(
        hand=number,
        dealer=dealing.dealer,
        exposed_card=dealing.exposed_card and str(dealing.exposed_card),
        tribute=dealing.tribute and str(dealing.tribute),
        deal=deal_fields(dealing.deal),
    )


def score_entry(score: Score) -> Entry:
    return {"points": list(score.points), "payoffs": list(score.payoffs)}


def _hand_entries(match: Match, number: int) -> Iterator[Entry]:
    hand = match._hands[number]
    yield match_deal_entry(match, number)
    if tribute := hand.game._deal.tribute:
        _, winner, _, returned = tribute
        yield {"seat": winner, "give_back": str(returned)}
    yield from _move_entries(hand.game)
    if hand.score is not None:
        yield score_entry(hand.score)
    if hand.halving is not None:
        yield {"seat": match._sheet[hand.halving].halved, "halve": hand.halving}


def _move_entries(game: Game) -> Iterator[Entry]:
    for turn in game.history:
        entry = {"seat": turn.seat, "move": str(turn.move)}
        yield entry | {"announce": False} if turn.missed_announcement else entry


def _without_blanks(**fields: object) -> Entry:
    return {name: value for name, value in fields.items() if value is not None}
