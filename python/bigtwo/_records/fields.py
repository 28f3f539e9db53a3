"""The values in a record's lines, each checked as it is taken out."""

import re
from typing import Any, TypeVar

from bigtwo._base.checks import checked_seed
from bigtwo._base.errors import RecordError
from bigtwo._base.text import listed, quoted, suggestion
from bigtwo._core import Deal
from bigtwo._records.files import Entry
from bigtwo._rules.outcome import Score
from bigtwo._rules.rules import Rules

_T = TypeVar("_T")
_DESCRIPTIONS = {
    int: "a whole number",
    str: "text",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def check_keys(entry: Entry, keys: str) -> None:
    known = keys.split()
    for key in entry:
        if key not in known:
            raise RecordError(
                f"{quoted(key)} does not belong here{suggestion(key, known)}:"
                f" the keys are {listed(known, 'and')}"
            )


def optional(entry: Entry, key: str, kind: type[_T]) -> _T | None:
    value: _T | None = entry.get(key)
    if value is not None and type(value) is not kind:
        raise RecordError(f"{key} must be {_DESCRIPTIONS[kind]}, not {quoted(value)}")
    return value


def required(entry: Entry, key: str, kind: type[_T]) -> _T:
    if (value := optional(entry, key, kind)) is None:
        raise RecordError(f"{key} is missing")
    return value


def list_of(entry: Entry, key: str, kind: type[_T]) -> list[_T]:
    items: list[_T] = required(entry, key, list)
    for item in items:
        if type(item) is not kind:
            raise RecordError(f"each of {key} must be {_DESCRIPTIONS[kind]}, not {quoted(item)}")
    return items


def read_seed(entry: Entry, key: str) -> int | None:
    value = entry.get(key)
    if value is None:
        return None
    if type(value) is int or (isinstance(value, str) and re.fullmatch("[0-9]{1,20}", value)):
        return checked_seed(int(value))
    raise RecordError(f"{key} must be a whole number from 0 to 2**64 - 1, not {quoted(value)}")


def read_score(entry: Entry) -> Score:
    check_keys(entry, "points payoffs")
    return Score(list_of(entry, "points", int), list_of(entry, "payoffs", int))


def read_deal(entry: Entry, rules: Rules) -> Deal:
    deal = required(entry, "deal", dict)
    check_keys(deal, "hands stock leader clockwise spares tribute reshuffle_seed reshuffles")
    reshuffles = [] if deal.get("reshuffles") is None else list_of(deal, "reshuffles", str)
    return Deal(
        rules._native,
        list_of(deal, "hands", str),
        stock=(optional(deal, "stock", str) or "").split(),
        leader=optional(deal, "leader", int),
        clockwise=optional(deal, "clockwise", bool),
        spares=_group(deal, "spares", holder=int, cards=str),
        tribute=_group(deal, "tribute", loser=int, winner=int, given=str, returned=str),
        reshuffle_seed=read_seed(deal, "reshuffle_seed") or 0,
        reshuffles=[stock.split() for stock in reshuffles],
    )


def _group(entry: Entry, key: str, /, **kinds: type) -> Any:
    """An optional object's values, as a tuple."""
    if (group := optional(entry, key, dict)) is None:
        return None
    check_keys(group, " ".join(kinds))
    return tuple(required(group, name, kind) for name, kind in kinds.items())
