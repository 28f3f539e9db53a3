"""A position from the page's editor, where the person is seat 0, and the advice on it."""

import re

from bigtwo import BigTwoError, Bot, Rules, View, analyze
from bigtwo.web.calls import Fields, Json
from bigtwo.web.jobs import Progress
from bigtwo.web.plain import plain
from bigtwo.web.reviews import split_now
from bigtwo.web.rules import chosen_rules

_MOST_MOVES = 12


def edited_view(fields: Fields) -> View:
    rules = chosen_rules(fields.part("rules"))
    hand, table, gone = (fields.texts(name) for name in ("hand", "table", "gone"))
    if fields.optional("is_opening", bool) and not table and not gone:
        return _opening(rules, hand)
    try:
        return View.from_position(
            rules,
            hand,
            [len(hand), *fields.each("counts", int)],
            table or None,
            gone,
            table_owner=fields.optional("owner", int) if table else None,
        )
    except BigTwoError as error:
        # The page replaces each <N> with its own name for that seat.
        raise BigTwoError(re.sub(r"\bseat (\d)\b", r"<\1>", str(error))) from None


def _opening(rules: Rules, hand: list[str]) -> View:
    try:
        return View(rules, hand)
    except BigTwoError:
        raise BigTwoError("to open, you need a whole dealt hand with the lowest card") from None


def advice(view: View, coach: Bot, progress: Progress) -> Json:
    found = [each for each in analyze(view, bot=coach, progress=progress) if each.same_as is None]
    return {"moves": plain(found[:_MOST_MOVES], view.rules)} | split_now(view)
