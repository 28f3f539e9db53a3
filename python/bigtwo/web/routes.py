"""The request handlers, which are independent of HTTP. A result of bytes is sent as a file."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

from bigtwo import BigTwoError, Bot, Match
from bigtwo._base import checked_seat, one_of, whole
from bigtwo._match import as_match, has_own_scorer, line_up_of, rewound
from bigtwo._players import DEFAULT_ADVISER, SEARCHING_BOTS
from bigtwo._records import read_records
from bigtwo._sheets import sheet_as_csv
from bigtwo._study import FAULTS, Controller, judge
from bigtwo.web import history, positions, reviews, rules, sheets, shown
from bigtwo.web.calls import Call, Fields, Json
from bigtwo.web.jobs import Jobs
from bigtwo.web.store import Store
from bigtwo.web.tables import Table

Handler: TypeAlias = Callable[[Store, Call], Json | bytes]

ROUTES: dict[tuple[str, str], Handler] = {}
"""By method and path."""

# Two queues, so that a hint never waits for a review.
_REVIEWS, _ADVICE = Jobs(), Jobs()


def _route(method: str, path: str) -> Callable[[Handler], Handler]:
    return lambda handler: ROUTES.setdefault((method, f"/api/{path}"), handler)


def _table(store: Store, call: Call) -> Table:
    return store.get(call.parameters["table"])


def _coach(store: Store, fields: Fields) -> Bot:
    name = fields.one("coach", str)
    return (
        store.coaches.get(name) or store.coaches[one_of("bot that searches", name, SEARCHING_BOTS)]
    )


def _controller(store: Store, match: Match, bots: Iterable[str | None]) -> Controller:
    return Controller(match, bots, roster=store.roster)


@_route("GET", "catalog")
def _catalog(store: Store, call: Call) -> Json:
    return rules.catalog() | {
        "bots": [*store.roster],
        "coaches": [*store.coaches],
        "faults": FAULTS,
    }


@_route("POST", "rules")
def _describe_rules(store: Store, call: Call) -> Json:
    return rules.described(rules.chosen_rules(call.fields().part("rules")))


@_route("POST", "house-rule")
def _draw_house_rule(store: Store, call: Call) -> Json:
    fields = call.fields()
    return rules.with_house_rule(fields.part("rules"), fields.texts("categories"))


@_route("GET", "tables")
def _list_tables(store: Store, call: Call) -> Json:
    return {"tables": store.listing()[0]}


@_route("POST", "tables")
def _new_table(store: Store, call: Call) -> Json:
    fields = call.fields()
    names = None if fields.optional("names", list) is None else fields.texts("names")
    match = Match(rules.chosen_rules(fields.part("rules")), names=names)
    table = Table(_controller(store, match, fields.texts_or_nulls("bots")), hand=0)
    return shown.table_state(store.add(table))


@_route("POST", "records")
def _open_record(store: Store, call: Call) -> Json:
    """The table for a record or, if the file has several and none was picked, their number."""
    store.check_room()
    fields = call.query()
    records = [*read_records(fields.optional("name", str) or "the file", data=call.body)]
    if (number := fields.optional("record", int)) is None and len(records) > 1:
        return {"records": len(records)}
    record = records[0 if number is None else whole("record", number, 1, len(records)) - 1]
    match = as_match(record.played, record.names)
    if has_own_scorer(match):
        raise BigTwoError("this match is scored by a Python function, so only Python can open it")
    bots = (
        fields.texts_or_nulls("bots") if fields.optional("bots", list) else _line_up(store, match)
    )
    table = Table(_controller(store, match, bots))
    table.is_practice = bool(fields.optional("is_practice", bool))
    return shown.table_state(store.add(table))


def _line_up(store: Store, match: Match) -> list[str | None]:
    """The recorded players, unknown bots replaced. With no person, one takes the seat to move."""
    saved = line_up_of(match) or [rules.USUAL_BOT] * match.rules.players
    bots = [bot if bot is None or bot in store.roster else rules.USUAL_BOT for bot in saved]
    if None not in bots:
        bots[match.to_move or 0] = None
    return bots


@_route("GET", "tables/{table}")
def _show_table(store: Store, call: Call) -> Json:
    return shown.table_state(_table(store, call))


@_route("DELETE", "tables/{table}")
def _remove_table(store: Store, call: Call) -> Json:
    store.remove(call.parameters["table"])
    return {}


@_route("POST", "tables/{table}/actions")
def _act(store: Store, call: Call) -> Json:
    fields = call.fields()
    with store.changing(call.parameters["table"], fields.one("version", int)) as table:
        table.act(fields)
    return shown.table_state(table)


@_route("POST", "tables/{table}/check")
def _check_move(store: Store, call: Call) -> Json:
    fields = call.fields()
    table = store.as_seen(call.parameters["table"], fields.one("version", int))
    table.expect("move")
    return shown.verdict(table, fields.one("cards", str))


@_route("POST", "tables/{table}/hint")
def _hint(store: Store, call: Call) -> Json:
    fields = call.fields()
    table = store.as_seen(call.parameters["table"], fields.one("version", int))
    table.expect("move", "give_back", "halve")
    coach = _coach(store, fields)
    return _ADVICE.state((coach, table), partial(reviews.hint, table.controller, coach))


@_route("POST", "position")
def _advise(store: Store, call: Call) -> Json:
    view, coach = positions.edited_view(fields := call.fields()), _coach(store, fields)
    return _ADVICE.state((coach, call.body), partial(positions.advice, view, coach))


@_route("POST", "tables/{table}/story")
def _tell_hand(store: Store, call: Call) -> Json:
    table, hand = _table(store, call), call.fields().one("hand", int)
    return reviews.story(table.match, hand, table.finished_game(hand))


@_route("POST", "tables/{table}/review")
def _review(store: Store, call: Call) -> Json:
    table, fields = _table(store, call), call.fields()
    game, coach = table.finished_game(hand := fields.one("hand", int)), _coach(store, fields)
    seat = checked_seat("seat", fields.one("seat", int), game.rules.players)
    # Only the default coach's reviews are kept: a user's may change, and the history needs one
    # scale.
    is_kept = coach is store.coaches[DEFAULT_ADVISER]
    if is_kept and (found := history.kept_review(store, table.id, hand, seat, game)):
        return {"progress": 1, "result": found}
    key = coach, history.fingerprint(game), seat
    state = _REVIEWS.state(key, partial(reviews.reviewed, game, seat, coach))
    if is_kept and state["result"]:
        history.keep_review(store, table.id, hand, seat, game, state["result"])
    return state


def _branch(store: Store, table: Table, fields: Fields) -> Table:
    """A practice table for one hand. It drops the match's seed, which would reveal later deals."""
    match = rewound(table.game_to_share(fields.one("hand", int)), 0, fields.one("turn", int))
    bots = [*table.controller.bots]
    if (seat := match.to_move) is not None and (ousted := bots[seat]) is not None:
        bots = [None if each == seat else bot or ousted for each, bot in enumerate(bots)]
    branch = Table(Controller(match, bots, table.match.names, store.players_for(bots)))
    branch.is_practice = True
    return branch


@_route("POST", "tables/{table}/branch")
def _play_from_here(store: Store, call: Call) -> Json:
    return shown.table_state(store.add(_branch(store, _table(store, call), call.fields())))


@_route("POST", "tables/{table}/retry")
def _set_again(store: Store, call: Call) -> Json:
    """The position as its player saw it, at a table that is not kept."""
    branch = _branch(store, _table(store, call), call.fields())
    branch.expect("move")
    return shown.table_state(branch)


@_route("POST", "tables/{table}/attempt")
def _judge_attempt(store: Store, call: Call) -> Json:
    """A move at a turn of a finished hand. A sound one takes that mistake off the list."""
    table, fields = _table(store, call), call.fields()
    hand, turn, cards = fields.one("hand", int), fields.one("turn", int), fields.one("cards", str)
    game, coach = table.finished_game(hand), store.coaches[DEFAULT_ADVISER]
    view = rewound(game, 0, turn).view()
    state = _ADVICE.state(
        (coach, history.fingerprint(game), turn, cards),
        lambda progress: reviews.judgement(judge(view, cards, bot=coach, progress=progress)),
    )
    if state["result"] and state["result"]["grade"] in ("best", "good"):
        history.drop_mistake(store, table.id, hand, turn)
    return state


@_route("POST", "tables/{table}/dismiss")
def _dismiss_mistake(store: Store, call: Call) -> Json:
    fields = call.fields()
    hand, turn = fields.one("hand", int), fields.one("turn", int)
    history.drop_mistake(store, call.parameters["table"], hand, turn)
    return {}


@_route("GET", "history")
def _show_history(store: Store, call: Call) -> Json:
    return history.history(store)


@_route("GET", "tables/{table}/record")
def _save_record(store: Store, call: Call) -> bytes:
    return _table(store, call).record()


@_route("POST", "sheet")
def _add_up(store: Store, call: Call) -> Json:
    return sheets.sheet_state(*sheets.noted_sheet(call.fields()))


@_route("POST", "sheet/save")
def _save_sheet(store: Store, call: Call) -> bytes:
    return sheet_as_csv(sheets.noted_sheet(call.fields())[0])


@_route("POST", "sheet/open")
def _open_sheet(store: Store, call: Call) -> Json:
    return sheets.opened_sheet(call.body, call.query())
