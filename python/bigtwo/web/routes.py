"""What each request of the page does. A handler knows nothing of HTTP, and bytes are a file."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from bigtwo import BigTwoError, Bot, Match
from bigtwo._base import checked_seat, one_of, quoted, whole
from bigtwo._match import as_match, has_own_scorer, line_up_of, rewound
from bigtwo._players import SEARCHING_BOTS
from bigtwo._records import read_records
from bigtwo._sheets import sheet_as_csv
from bigtwo._study import Controller
from bigtwo.web import rules, sheets, shown
from bigtwo.web.calls import Call, Fields, Json
from bigtwo.web.plain import plain
from bigtwo.web.tables import Seating, Table, Tables

Handler: TypeAlias = Callable[[Tables, Call], Json | bytes]

ROUTES: dict[tuple[str, str], Handler] = {}
"""By method and path."""

_PLAIN_ACTIONS = {
    "step": Table.step,
    "reveal": Table.reveal,
    "hide": Table.hide,
    "decline_bombs": Table.decline_bombs,
    "next": Table.next_hand,
    "undo": Table.undo,
    "close": Table.close,
}


def _route(method: str, path: str) -> Callable[[Handler], Handler]:
    return lambda handler: ROUTES.setdefault((method, f"/api/{path}"), handler)


def _seating(tables: Tables, call: Call) -> Seating:
    return tables.get(call.parameters["table"])


def _coach(tables: Tables, fields: Fields) -> Bot:
    name = fields.one("coach", str)
    return (
        tables.coaches.get(name)
        or tables.coaches[one_of("bot that searches", name, SEARCHING_BOTS)]
    )


def _controller(tables: Tables, match: Match, bots: Iterable[str | None]) -> Controller:
    return Controller(match, bots, roster=tables.roster)


@_route("GET", "catalog")
def _catalog(tables: Tables, call: Call) -> Json:
    return rules.catalog() | {"bots": [*tables.roster], "coaches": [*tables.coaches]}


@_route("POST", "rules")
def _describe_rules(tables: Tables, call: Call) -> Json:
    return rules.described(rules.chosen_rules(call.fields().part("rules")))


@_route("POST", "house-rule")
def _draw_house_rule(tables: Tables, call: Call) -> Json:
    fields = call.fields()
    return rules.with_house_rule(fields.part("rules"), fields.texts("categories"))


@_route("GET", "tables")
def _list_tables(tables: Tables, call: Call) -> Json:
    return {"tables": [shown.summary(table) for table in tables.newest_first()]}


@_route("POST", "tables")
def _new_table(tables: Tables, call: Call) -> Json:
    fields = call.fields()
    names = None if fields.optional("names", list) is None else fields.texts("names")
    match = Match(rules.chosen_rules(fields.part("rules")), names=names)
    table = Table(_controller(tables, match, fields.texts_or_nulls("bots")), hand=0)
    return shown.table_state(tables.add(table))


@_route("POST", "records")
def _open_record(tables: Tables, call: Call) -> Json:
    """The table for a record or, if the file has several and none was picked, their number."""
    tables.check_room()
    fields = call.query()
    records = [*read_records(fields.optional("name", str) or "the file", data=call.body)]
    if (number := fields.optional("record", int)) is None and len(records) > 1:
        return {"records": len(records)}
    record = records[0 if number is None else whole("record", number, 1, len(records)) - 1]
    match = as_match(record.played, record.names)
    if has_own_scorer(match):
        raise BigTwoError("this match is scored by a Python function, so only Python can open it")
    bots = (
        fields.texts_or_nulls("bots") if fields.optional("bots", list) else _line_up(tables, match)
    )
    return shown.table_state(tables.add(Table(_controller(tables, match, bots))))


def _line_up(tables: Tables, match: Match) -> list[str | None]:
    """As recorded, as far as that can be. If no person is, one takes the seat to move."""
    saved = line_up_of(match) or [rules.USUAL_BOT] * match.rules.players
    bots = [bot if bot is None or bot in tables.roster else rules.USUAL_BOT for bot in saved]
    if None not in bots:
        bots[match.to_move or 0] = None
    return bots


@_route("GET", "tables/{table}")
def _show_table(tables: Tables, call: Call) -> Json:
    return shown.table_state(_seating(tables, call).table)


@_route("DELETE", "tables/{table}")
def _remove_table(tables: Tables, call: Call) -> Json:
    tables.remove(call.parameters["table"])
    return {}


@_route("POST", "tables/{table}/actions")
def _act(tables: Tables, call: Call) -> Json:
    seating, fields = _seating(tables, call), call.fields()
    action = fields.one("action", str)
    with seating.changing(fields.one("version", int)) as table:
        if action == "choose":
            table.choose(fields.one("cards", str), fields.optional("announce", bool) is not False)
        elif action == "halve":
            table.choose(fields.one("hand", int), True)
        elif action == "look":
            table.look(fields.one("seat", int))
        elif action == "auto_pass":
            table.set_auto_pass(fields.one("on", bool))
        elif action in _PLAIN_ACTIONS:
            _PLAIN_ACTIONS[action](table)
        else:
            raise BigTwoError(f"there is no action {quoted(action)}")
    return shown.table_state(table)


@_route("POST", "tables/{table}/check")
def _check_move(tables: Tables, call: Call) -> Json:
    table = _seating(tables, call).table
    table.expect("move")
    return shown.verdict(table, call.fields().one("cards", str))


@_route("POST", "tables/{table}/hint")
def _hint(tables: Tables, call: Call) -> Json:
    table = _seating(tables, call).table
    table.expect("move", "give_back", "halve")
    return {"hint": plain(table.controller.hint(_coach(tables, call.fields())), table.match.rules)}


@_route("POST", "tables/{table}/review")
def _review(tables: Tables, call: Call) -> Json:
    """It starts the review, or says how far that is."""
    seating, fields = _seating(tables, call), call.fields()
    game = seating.table.finished_game(hand := fields.one("hand", int))
    seat = checked_seat("seat", fields.one("seat", int), game.rules.players)
    return seating.reviews.state(game, hand, seat, _coach(tables, fields))


@_route("POST", "tables/{table}/branch")
def _play_from_here(tables: Tables, call: Call) -> Json:
    """A table for that one hand: with the match's seed it would deal the hands still to come."""
    table, fields = _seating(tables, call).table, call.fields()
    match = rewound(table.game_to_share(fields.one("hand", int)), 0, fields.one("turn", int))
    bots = [*table.controller.bots]
    if (seat := match.to_move) is not None and (ousted := bots[seat]) is not None:
        bots = [None if each == seat else bot or ousted for each, bot in enumerate(bots)]
    return shown.table_state(
        tables.add(Table(Controller(match, bots, table.match.names, tables.roster)))
    )


@_route("GET", "tables/{table}/record")
def _save_record(tables: Tables, call: Call) -> bytes:
    return _seating(tables, call).table.record()


@_route("POST", "sheet")
def _add_up(tables: Tables, call: Call) -> Json:
    return sheets.sheet_state(*sheets.noted_sheet(call.fields()))


@_route("POST", "sheet/save")
def _save_sheet(tables: Tables, call: Call) -> bytes:
    return sheet_as_csv(sheets.noted_sheet(call.fields())[0])


@_route("POST", "sheet/open")
def _open_sheet(tables: Tables, call: Call) -> Json:
    return sheets.opened_sheet(call.body, call.query())
