"""What someone at a real table has noted down, completed with what the rules imply."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from bigtwo import _core
from bigtwo._base.checks import checked_seat, one_for_each_seat, sequence, whole
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._base.text import listed
from bigtwo._base.turn import Turn
from bigtwo._base.types import CardsLike
from bigtwo._core import Cards
from bigtwo._rules.rules import Rules

SeenMove: TypeAlias = CardsLike | tuple[int, CardsLike] | Turn

_NAME_THE_STARTER = "give the first move with its seat"
_NO_CARDS = Cards()
_JOKERS = Cards("X1 X2")
_NATURALS = Cards(2**52 - 1)


class Note(NamedTuple):
    seat: int | None
    cards: CardsLike
    announced: bool


@dataclass(frozen=True)
class Start:
    """What a seat knows before the first turn. The native module reads these fields."""

    seat: int
    hand: Cards
    counts: tuple[int, ...]
    stock_size: int
    clockwise: bool
    starter: int = 0
    starter_named: bool = False
    spare_count: int = 0
    spare_holder: int | None = None
    spare_cards: Cards = _NO_CARDS
    tribute_loser: int | None = None
    tribute_winner: int | None = None
    tribute_given: CardsLike | None = None
    tribute_returned: CardsLike | None = None


def read_moves(rules: Rules, moves: Iterable[SeenMove]) -> list[Note]:
    notes = [_note(move) for move in sequence("moves", moves, "moves")]
    for number, note in enumerate(notes, 1):
        if note.seat is not None:
            checked_seat(f"the seat of move {number}", note.seat, rules.players)
    return notes


def _note(move: Any) -> Note:
    if isinstance(move, Turn):
        return Note(move.seat, move.move, not move.missed_announcement)
    if isinstance(move, tuple | list) and len(move) == 2 and hasattr(move[0], "__index__"):
        return Note(move[0], move[1], True)
    return Note(None, move, True)


def with_counts(rules: Rules, start: Start, counts: Sequence[int] | None, stock: object) -> Start:
    """Fills in the sizes of the hands and the stock. Spares are not yet part of any hand."""
    deck, dealt, spare_count, usual_stock = rules._deal_sizes
    if counts is None:
        sizes = (dealt,) * rules.players
    else:
        given = one_for_each_seat("counts", counts, rules.players)
        sizes = tuple(whole("a count", count, 1, deck) for count in given)
        spare_count = usual_stock = 0
    stock_size = usual_stock if stock is None else whole("stock_size", stock, 0, deck)
    return replace(start, counts=sizes, stock_size=stock_size, spare_count=spare_count)


def with_spares_noted(rules: Rules, start: Start, spares: Any) -> Start:
    if spares is None:
        return start
    if not start.spare_count:
        raise BigTwoError("spares were given, but this deal has none")
    holder, cards, _ = _note(spares)
    holder = None if holder is None else checked_seat("the spares' holder", holder, rules.players)
    return replace(start, spare_holder=holder, spare_cards=Cards("" if cards is None else cards))


def with_tribute_noted(rules: Rules, start: Start, tribute: Sequence[Any] | None) -> Start:
    if tribute is None:
        return start
    if not rules.match.tribute:
        raise BigTwoError("a tribute was given, but these rules have no match.tribute")
    parts = sequence("tribute", tribute, "two seats and their cards")
    if len(parts) not in (2, 4) or len({card is None for card in parts[2:]}) > 1:
        raise BigTwoError("tribute must be (loser, winner) or (loser, winner, given, returned)")
    loser, winner, given, returned, *_ = *parts, None, None
    return replace(
        start,
        tribute_loser=checked_seat("the tribute's loser", loser, rules.players),
        tribute_winner=checked_seat("the tribute's winner", winner, rules.players),
        tribute_given=given,
        tribute_returned=returned,
    )


def fitting_game(
    rules: Rules, start: Start, starter: int | None, notes: list[Note], drawn: list[CardsLike]
) -> _core.Game:
    """A game that fits the notes. With no starter given, exactly one starter must fit."""
    if starter is None and notes:
        starter = notes[0].seat
    try:
        return _fitting_game(rules, start, starter, notes, drawn)
    except BigTwoError:
        if rules.passing != "free":
            for candidate in range(rules.players) if starter is None else [starter]:
                _refuse_locked_passes(rules, start, candidate, notes, drawn)
        raise


def _refuse_locked_passes(
    rules: Rules, start: Start, starter: int, notes: list[Note], drawn: list[CardsLike]
) -> None:
    """Raise a specific error if the notes fail only for passes by locked seats, which apps log."""
    try:
        opened = _with_starter(rules, start, starter)
        if not (passes := dict(_core.View._locked_passes(rules._native, opened, notes))):
            return
        others = [note for index, note in enumerate(notes) if index not in passes]
        _fitting_game(rules, start, starter, others, drawn)
    except BigTwoError:
        return
    first, numbers = min(passes), listed([index + 1 for index in passes], "and")
    raise IllegalMoveError(
        f"move {first + 1} is a pass for seat {passes[first]}, which had passed already and is"
        f" locked out of the trick: under passing {rules.passing!r} it has no turn, so leave out"
        f" move{'s' * (len(passes) > 1)} {numbers}"
    ) from None


def _fitting_game(
    rules: Rules, start: Start, starter: int | None, notes: list[Note], drawn: list[CardsLike]
) -> _core.Game:
    games, misfits, wrong_orders = {}, [], []
    candidates = range(rules.players) if starter is None else [starter]
    for candidate in candidates:
        try:
            opened = _with_starter(rules, start, candidate)
            movers, next_seat = _core.View._movers(rules._native, opened, notes)
        except BigTwoError as error:
            wrong_orders.append(error)
            continue
        if starter is None and next_seat != start.seat:
            continue
        try:
            opened, settled = _with_whole_hand(rules, opened, movers, notes, drawn)
            games[candidate] = _core.View._fitting_game(rules._native, opened, settled, drawn)
        except BigTwoError as error:
            misfits.append(error)
    # Several starters can fit, since a bomb out of turn resets the order of turns.
    if len(games) > 1:
        raise BigTwoError(f"seat {listed(games)} may have opened: {_NAME_THE_STARTER}")
    if games:
        return games.popitem()[1]
    if misfits or len(wrong_orders) == len(candidates):
        raise (misfits or wrong_orders)[0]
    raise BigTwoError(f"seat {start.seat} is not next after these moves: {_NAME_THE_STARTER}")


def _with_starter(rules: Rules, start: Start, starter: int) -> Start:
    """The start with that opener, and with the spares in a hand."""
    start = replace(start, starter=starter)
    if not start.spare_count:
        return start
    holder = start.spare_holder
    if holder is None and (start.starter_named or start.tribute_loser is not None):
        raise BigTwoError("say who took the spare cards: give the spares with their seat")
    holder = starter if holder is None else holder
    counts = [size + start.spare_count * (seat == holder) for seat, size in enumerate(start.counts)]
    is_forgotten = not start.spare_cards and (rules.spare_face_up or holder == start.seat)
    return replace(start, counts=tuple(counts), spare_holder=None if is_forgotten else holder)


def _with_whole_hand(
    rules: Rules, start: Start, movers: list[int], notes: list[Note], drawn: list[CardsLike]
) -> tuple[Start, list[Note]]:
    """Puts back the cards that the seat has played, and decides which joker each "joker" was."""
    hand, size = start.hand, start.counts[start.seat]
    draws = Cards(sum({int(Cards(card)) for card in drawn}))
    is_whole = len(hand) == size and (rules.reshuffle or not hand & draws)
    own_jokers, other_jokers = (hand | draws) & _JOKERS, _JOKERS - hand - draws
    settled = []
    for mover, note in zip(movers, notes, strict=True):
        is_own = mover == start.seat
        pool = own_jokers if is_own and is_whole else other_jokers
        cards, as_written = (_NATURALS | pool) & note.cards, Cards(note.cards)
        cards = cards if len(cards) == len(as_written) else as_written
        own_jokers, other_jokers = own_jokers - cards, other_jokers - cards
        settled.append(note._replace(cards=cards))
        if is_own and not is_whole:
            hand |= cards
    if not is_whole:
        hand -= draws
    if len(hand) != size:
        raise BigTwoError(
            f"seat {start.seat} started with {size} cards, but its hand and its plays"
            f" make {len(hand)}"
        )
    return replace(start, hand=hand), settled
