"""Hints, finished hands and their reviews, as the page shows them."""

import math

from bigtwo import Advice, Bot, Cards, Decision, Game, Match, View, partition, review
from bigtwo._match import events_of
from bigtwo._study import FAULTS, Controller
from bigtwo.web.calls import Json
from bigtwo.web.jobs import Progress
from bigtwo.web.plain import plain
from bigtwo.web.shown import shown_events


def split_now(view: View) -> Json:
    """The fewest plays that empty the hand before any move, to set beside an `Advice.split`."""
    return {"split_now": plain(partition(view.hand, view.rules) or [], view.rules)}


def hint(controller: Controller, coach: Bot, progress: Progress) -> object:
    found, rules = controller.hint(coach, progress), controller.match.rules
    if isinstance(found, Advice):
        return plain(found, rules) | split_now(controller.match.view())
    return plain(found, rules)


def story(match: Match, hand: int, game: Game) -> Json:
    """The events, and the position before each turn and at the end. No undrawn card is in it."""
    game, positions = game.copy(), []
    while True:
        view = game.view(0)
        position = {"hands": game.hands, "table": view.table, "owner": view.table_owner}
        positions.append(position | {"gone": Cards(sum(map(int, view.played)))})
        if not game.history:
            break
        game.undo()
    return {
        "events": shown_events(events_of(match, hand), game.rules),
        "positions": plain(positions[::-1], game.rules),
        "clockwise": view.clockwise,
    }


def reviewed(game: Game, seat: int, coach: Bot, progress: Progress) -> Json:
    found = review(game, seat, bot=coach, progress=progress)
    [summary] = found.hands
    return {
        **plain(summary, game.rules),
        "error": math.hypot(*(fault.error for fault in found.faults)),
        "turns": len(game.history),
        "decisions": [*map(judgement, found.decisions)],
    }


def judgement(decision: Decision) -> Json:
    names = ("turn", "played", "best", "loss", "error", "grade", "payoff", "alternatives", "gains")
    fields = {name: plain(getattr(decision, name), decision.view.rules) for name in names}
    return fields | split_now(decision.view) | {"is_fault": decision.grade in FAULTS}
