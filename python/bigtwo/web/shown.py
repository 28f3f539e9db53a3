"""What the page is told of a table. Cards in play come only from a seat's view and its events."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

from bigtwo import PASS, BigTwoError, Cards, Move, Rules, SheetRow
from bigtwo._match import Event, ScoreKeeper, is_clockwise, is_single_hand
from bigtwo._rules import deal_sizes, matching_preset
from bigtwo.web.calls import Json
from bigtwo.web.plain import plain
from bigtwo.web.rules import described
from bigtwo.web.tables import Table

_MOST_PLAYS_OF_A_KIND = 100


def summary(table: Table) -> Json:
    return {
        "id": table.id,
        "version": table.version,
        "preset": matching_preset(table.match.rules.replace(match={"hands": None})),
        "names": table.labels,
        "bots": table.controller.bots,
        "hand": table.hand,
        "clockwise": is_clockwise(table.match, table.hand),
        "phase": table.phase,
        "is_over": table.is_over,
        "is_single_hand": is_single_hand(table.match),
        "is_practice": table.is_practice,
    }


def table_state(table: Table) -> Json:
    controller, match, rules = table.controller, table.match, table.match.rules
    return {
        **summary(table),
        "rules": described(rules),
        "viewer": table.viewer,
        "to_move": table.to_move,
        "auto_pass": controller.auto_pass,
        "can_undo": not table.is_closed and controller.can_undo,
        "events": shown_events(controller.events(table.hand), rules),
        "sheet": score_sheet(match, match.sheet[: table.finished_hands], table.is_over),
        **plain(_position(table) | _choices(table), rules),
    }


def shown_events(events: Sequence[Event], rules: Rules) -> list[Json]:
    return [{"type": type(each).__name__, **plain(each, rules)} for each in events]


def verdict(table: Table, cards: str) -> Json:
    """Check a move. An illegal one is not an error, since the page checks at each pick."""
    try:
        return {**plain(table.controller.check(cards), table.match.rules)}
    except BigTwoError as error:
        return {"illegal": str(error)}


def score_sheet(keeper: ScoreKeeper, rows: Sequence[SheetRow], is_over: bool) -> Json:
    """`rows` may be fewer than the keeper's, which include a next hand that was won on the deal."""
    seats = range(keeper.rules.players)
    names = ("winner", "points", "payoffs", "halved")
    return {
        "rows": [{name: getattr(row, name) for name in names} for row in rows],
        "totals": [sum(row.payoffs[seat] for row in rows) for seat in seats],
        "points": [sum(row.points[seat] for row in rows) for seat in seats],
        "winners": keeper.winners if is_over else (),
        "forfeits": keeper.forfeits if is_over or not keeper.is_over else {},
    }


def _position(table: Table) -> Json:
    match, viewer = table.match, table.viewer
    if table.has_ended:
        view = table.finished_game(table.hand).view(viewer or 0)
    elif match.decision == "give_back":
        counts = [deal_sizes(match.rules).hand] * match.rules.players
        if table.phase != "give_back":
            return {"counts": counts}
        return {"counts": counts, "cards": table.controller.cards, "tribute": match.tribute}
    else:
        view = match.view(viewer or 0)
    return {
        "cards": None if viewer is None else view.hand,
        "counts": view.counts,
        "table": view.table,
        "owner": view.table_owner,
        "passed": view.passed,
        "order": view.order,
        "gone": Cards(sum(map(int, view.played))),
        "stock": None if match.rules.draw_on_pass == "off" else view.stock_size,
    }


def _choices(table: Table) -> Json:
    if table.phase == "halve":
        return {"to_halve": table.match.choices()}
    if table.phase == "asking":
        return {"to_ask": table.controller.to_ask}
    if table.phase != "move":
        return {}
    view = table.match.view()
    moves = view.legal_moves()
    by_kind: dict[str, list[Move]] = defaultdict(list)
    for move in filter(None, moves):
        by_kind[move.kind].append(move)
    return {
        "plays": {
            kind: [move.cards for move in plays[:_MOST_PLAYS_OF_A_KIND]]
            for kind, plays in by_kind.items()
        },
        "playable": Cards(reduce(or_, map(int, moves))),
        "required": Cards(0 if view.history else reduce(and_, map(int, moves))),
        "may_pass": PASS in moves,
        "pass_verdict": verdict(table, "pass"),
        "out_of_turn": view.out_of_turn,
    }
