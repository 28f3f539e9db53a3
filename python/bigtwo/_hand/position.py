"""A position at a real table, with no history, made into a deal that starts there."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bigtwo._base.checks import checked_seat, one_for_each_seat, seat_set, sequence, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import counted
from bigtwo._base.types import CardsLike
from bigtwo._core import Cards, Deal, View
from bigtwo._rules.rules import Rules, deal_sizes


class Described(NamedTuple):
    """The arguments of `View.from_position`, unchecked."""

    seat: int
    hand: CardsLike
    counts: Sequence[int]
    table: CardsLike | None
    table_owner: int | None
    passed: Iterable[int]
    gone: CardsLike
    unplayed: Iterable[int] | None
    order: Sequence[int] | None
    starter: int | None
    stock_size: int | None


def fitting_deal(rules: Rules, told: Described, clockwise: bool) -> Deal:
    """Some deal that starts at the position. The cards that the seat cannot see are arbitrary."""
    seat, sizes = checked_seat("seat", told.seat, rules.players), deal_sizes(rules)
    given = one_for_each_seat("counts", told.counts, rules.players)
    counts = [whole("a count", count, 0, sizes.deck) for count in given]
    hand, table, gone = _distinct(rules, told)
    if outside := (hand | table | gone) - rules._cards - "X1 X2":
        raise BigTwoError(f"the position has {outside}, but that is not in the rules' deck")
    if not hand:
        raise BigTwoError("the hand has no cards, so it has no move")
    if len(hand) != counts[seat]:
        raise BigTwoError(
            f"the hand has {counted(len(hand), 'card')}, but counts gives seat {seat}"
            f" {counts[seat]}: counts go by seat, from 0"
        )
    draws = rules.draw_on_pass != "off"
    in_play = sizes.deck if draws else sizes.deck - sizes.stock
    if (placed := sum(counts) + len(table) + len(gone)) > in_play:
        raise BigTwoError(
            f"the hands, the table and the cards gone make {placed} cards,"
            f" but only {in_play} come into play"
        )
    left_over, stock_size = sizes.deck - placed, told.stock_size
    stock_size = min(sizes.stock, left_over) if stock_size is None else stock_size
    stock_size = whole("stock_size", stock_size, 0, left_over)

    unseen = list(rules._cards - hand - table - gone)
    hands = [
        hand if other == seat else Cards([unseen.pop() for _ in range(count)])
        for other, count in enumerate(counts)
    ]
    owner = told.table_owner
    owner = None if owner is None else checked_seat("table_owner", owner, rules.players)
    full = [other for other, count in enumerate(counts) if count >= sizes.hand]
    if told.unplayed is None:
        unplayed = [] if draws and (table or gone) else full
    else:
        unplayed = [*seat_set("unplayed", told.unplayed, rules.players)]
        if not draws and (short := set(unplayed) - set(full)):
            raise BigTwoError(f"seat {min(short)} has less than a full hand, so it has played")
    passed = [*seat_set("passed", told.passed, rules.players)]
    order = _order(rules, told.order, counts)
    deal = Deal(
        rules._native,
        hands,
        stock=unseen[:stock_size],
        leader=seat if told.starter is None else checked_seat("starter", told.starter, len(hands)),
        clockwise=clockwise,
        position=(seat, table, owner, passed, gone, unplayed, order),
    )
    if not draws:
        _check_hand_sizes(rules, deal)
    return deal


def _distinct(rules: Rules, told: Described) -> list[Cards]:
    names = "the hand", "the table", "the cards gone"
    sets = View._read_together([told.hand, "" if told.table is None else told.table, told.gone])
    for first, second in (0, 1), (0, 2), (1, 2):
        if shared := sets[first] & sets[second]:
            raise BigTwoError(f"{shared} is in both {names[first]} and {names[second]}")
    return sets


def _order(rules: Rules, order: Sequence[int] | None, counts: list[int]) -> list[int]:
    if order is not None:
        given = sequence("order", order, "seats")
        return [checked_seat("a seat in order", seat, rules.players) for seat in given]
    out = [seat for seat, count in enumerate(counts) if not count]
    # If several seats are out, the counts do not say which was first.
    return out if len(out) == 1 else []


def _check_hand_sizes(rules: Rules, deal: Deal) -> None:
    """Without drawing, no seat can hold more than it was dealt, and only one has the spares."""
    sizes, position = deal_sizes(rules), deal.position
    assert position is not None
    spares = sizes.spares
    for seat, hand in enumerate(deal.hands):
        held = len(hand) + (len(position[1]) if seat == position[2] else 0)
        if held > sizes.hand + spares:
            with_table = ", with the table," if held > len(hand) else ""
            raise BigTwoError(
                f"seat {seat}{with_table} has {held} cards, but was dealt {sizes.hand + spares}"
            )
        spares *= held <= sizes.hand
