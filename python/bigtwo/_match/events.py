"""What has happened in a hand, as the seats see it. Every front end shows these events."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from bigtwo._core import Cards, Move
from bigtwo._hand.deck import spares_seen, tribute_seen
from bigtwo._hand.game import Game
from bigtwo._match.ledger import SheetRow
from bigtwo._match.match import Match


@dataclass(frozen=True)
class HandBegan:
    """A hand of a match was dealt. A game that stands alone has no such event."""

    hand: int
    dealer: int
    exposed_card: Cards | None


@dataclass(frozen=True)
class SparesTaken:
    seat: int
    cards: Cards | None


@dataclass(frozen=True)
class TributePaid:
    loser: int
    winner: int
    given: Cards | None
    returned: Cards | None


@dataclass(frozen=True)
class PlayBegan:
    """The hands before the first turn, after any spares and tribute."""

    hands: tuple[Cards | None, ...]
    counts: tuple[int, ...]
    clockwise: bool


@dataclass(frozen=True)
class Moved:
    turn: int | None
    """Its place in `game.history`, from 1. None while a gap in the numbers could reveal a bomb."""
    seat: int
    move: Move
    out_of_turn: bool
    """Whether it was a bomb out of turn, or a pass that declined to play one."""
    drew: int
    drawn: Cards | None
    cards_left: int
    announced: bool | None
    """None if the rules asked for no announcement."""


@dataclass(frozen=True)
class HandEnded:
    row: SheetRow
    """Before any halving. Its outcome shows the cards left to everyone."""
    instant_win: str | None = None
    """What the winner won with on the deal: "dragon", or one of `instant_wins`."""


@dataclass(frozen=True)
class Halved:
    seat: int
    hand: int


Event: TypeAlias = HandBegan | SparesTaken | TributePaid | PlayBegan | Moved | HandEnded | Halved


def events_of(match: Match, hand: int, seen_by: Collection[int] | None = None) -> list[Event]:
    """That hand's events so far, with None for the cards that no seat of `seen_by` may know.

    If `seen_by` is None, every card is shown. If it is empty, only the public cards are. As the
    hand goes on the list only grows.
    """
    played = match._hands[hand]
    seats = set(range(match.rules.players) if seen_by is None else seen_by)
    found: list[Event] = []
    if played.dealer is not None:
        found.append(HandBegan(hand, played.dealer, played.exposed_card))
    if not played.owes_card:
        found += [*_deal(played.game, seats), *_moves(played.game, seats)]
    if played.row:
        found.append(HandEnded(played.row, played.game._deal.instant_win))
    if played.halved and played.halved.halved is not None:
        found.append(Halved(played.halved.halved, played.halved.number))
    return found


def _deal(game: Game, seats: set[int]) -> Iterator[Event]:
    deal = game._deal
    if spares := spares_seen(game, seats):
        yield SparesTaken(*spares)
    if tribute := tribute_seen(game, seats):
        yield TributePaid(*tribute)
    hands = tuple(hand if seat in seats else None for seat, hand in enumerate(deal.hands))
    yield PlayBegan(hands, tuple(map(len, deal.hands)), deal.clockwise)


def _moves(game: Game, seats: set[int]) -> Iterator[Moved]:
    rules, counts = game.rules, [len(hand) for hand in game._deal.hands]
    is_numbered = game.is_over or len(seats) == rules.players or not rules.bombs_out_of_turn
    # Replay with no announcements: the turns that then miss one are those where one was due.
    silent = Game._of(rules, game._deal)
    for turn in game.history:
        silent.play(turn.move, announce=False)
    due = [turn.missed_announcement for turn in silent.history]
    for number, (seat, move, out_of_turn, missed, drew, drawn) in enumerate(game.history, 1):
        counts[seat] += drew - len(move)
        # Hide another seat's declined bomb, which would reveal that it holds one.
        if move or not out_of_turn or seat in seats:
            yield Moved(
                turn=number if is_numbered else None,
                seat=seat,
                move=move,
                out_of_turn=out_of_turn,
                drew=drew,
                drawn=drawn if drew and seat in seats else None,
                cards_left=counts[seat],
                announced=not missed if due[number - 1] else None,
            )
