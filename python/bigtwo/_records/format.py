"""The lines that a game or a match is written as. docs/records.md describes them."""

from collections.abc import Iterator
from typing import NamedTuple

from bigtwo._base.errors import RecordError
from bigtwo._core import Deal
from bigtwo._hand.deck import named_parts
from bigtwo._hand.game import Game
from bigtwo._match.dealing import deal_hand
from bigtwo._match.ledger import SheetRow
from bigtwo._match.match import Match
from bigtwo._match.seating import is_single_hand
from bigtwo._records.files import Entry
from bigtwo._rules.outcome import Score

FORMAT = 1
END_OF_MATCH = {"end": "match"}


class Record(NamedTuple):
    played: Game | Match
    names: tuple[str, ...] | None = None


def entries_of(record: Record) -> Iterator[Entry]:
    played = record.played.copy()  # Another thread may play on meanwhile.
    if isinstance(played, Match) and is_single_hand(played):
        record = Record(played.games[0], record.names or played.names)
        played = record.played
    yield header_entry(record)
    if isinstance(played, Match):
        for number in range(len(played._hands)):
            yield from hand_entries(played, number)
        yield END_OF_MATCH
    else:
        yield {"deal": deal_fields(played._deal)}
        yield from _move_entries(played)
        if played.is_over:
            yield _score_entry(played.score())
        yield {"end": "game"}


def header_entry(record: Record) -> Entry:
    played = record.played
    match = played if isinstance(played, Match) else None
    return _without_blanks(
        bigtwo="match" if match else "game",
        format=FORMAT,
        # Many JSON tools round a number above 2**53.
        seed=None if played.seed is None else str(played.seed),
        names=record.names or (match and match.names),
        bots=match and match._bots,
        own_scoring=True if match and match._scorer is not None else None,
        rules=played.rules.to_dict(),
    )


def deal_fields(deal: Deal) -> Entry:
    if deal.position is not None:
        raise RecordError("a record starts at the deal, but this game starts from a position")
    return _without_blanks(
        hands=[str(hand) for hand in deal.hands],
        stock=" ".join(deal.stock) or None,
        leader=deal.leader,
        clockwise=deal.clockwise,
        spares=named_parts("holder cards", deal.spares),
        tribute=named_parts("loser winner given returned", deal.tribute),
        reshuffle_seed=str(deal.reshuffle_seed) if deal.reshuffle_seed else None,
        reshuffles=[" ".join(stock) for stock in deal.reshuffles] or None,
    )


def match_deal_entry(match: Match, number: int) -> Entry:
    """The line that starts a hand of a match, with the cards as they were before any tribute."""
    last = match._hands[number - 1].row if number else None
    dealing = deal_hand(match.rules, match.seed, last)
    return _without_blanks(
        hand=number,
        dealer=dealing.dealer,
        exposed_card=dealing.exposed_card and str(dealing.exposed_card),
        tribute=dealing.tribute and str(dealing.tribute),
        deal=deal_fields(dealing.deal),
    )


def _score_entry(score: Score | SheetRow) -> Entry:
    return {"points": list(score.points), "payoffs": list(score.payoffs)}


def hand_entries(match: Match, number: int) -> Iterator[Entry]:
    hand = match._hands[number]
    yield match_deal_entry(match, number)
    if tribute := hand.game._deal.tribute:
        _, winner, _, returned = tribute
        yield {"seat": winner, "give_back": str(returned)}
    yield from _move_entries(hand.game)
    if hand.row:
        yield _score_entry(hand.row)
    if hand.halved:
        yield {"seat": hand.halved.halved, "halve": hand.halved.number}


def _move_entries(game: Game) -> Iterator[Entry]:
    for turn in game.history:
        entry = {"seat": turn.seat, "move": str(turn.move)}
        yield entry | {"announce": False} if turn.missed_announcement else entry


def _without_blanks(**fields: object) -> Entry:
    return {name: value for name, value in fields.items() if value is not None}
