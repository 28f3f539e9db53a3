"""The messages to a program, written and read. docs/protocol.md describes them."""

import json
from collections.abc import Sequence
from typing import Any

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import quoted
from bigtwo._base.turn import Turn
from bigtwo._core import Cards, start_of
from bigtwo._hand.deck import named_parts
from bigtwo._hand.game import View
from bigtwo._rules.rules import Rules

VERSION = 1
MAX_MESSAGE_BYTES = 10_000_000
_TRIBUTE = "loser winner given returned"


def rules_message(rules: Rules) -> str:
    return json.dumps({"type": "rules", "protocol": VERSION, "rules": rules.to_dict()})


def move_message(view: View, legal_moves: Sequence[str], seconds: float) -> str:
    fields = {"view": _view_fields(view), "seconds": seconds, "legal_moves": legal_moves}
    return json.dumps({"type": "move", **fields})


def end_message(view: View, payoffs: Sequence[int]) -> str:
    return json.dumps({"type": "end", "view": _view_fields(view), "payoffs": payoffs})


def _view_fields(view: View) -> dict[str, Any]:
    return {
        "seat": view.seat,
        "hand": str(view.hand),
        "counts": view.counts,
        "table": str(view.table) if view.table else None,
        "table_owner": view.table_owner,
        "passed": view.passed,
        "out_of_turn": view.out_of_turn,
        "clockwise": view.clockwise,
        "played": list(map(str, view.played)),
        "known": list(map(str, view.known)),
        "stock_size": view.stock_size,
        "order": view.order,
        "start": _start_fields(view),
        "history": list(map(_turn_fields, view.history)),
    }


def _start_fields(view: View) -> dict[str, Any]:
    hand, counts, stock_size, leader, spares, tribute = start_of(view)
    return {
        "hand": str(hand),
        "counts": counts,
        "stock_size": stock_size,
        "leader": leader,
        "spares": named_parts("holder cards", spares),
        "tribute": named_parts(_TRIBUTE, tribute),
    }


def _turn_fields(turn: Turn) -> dict[str, Any]:
    rare = {
        "out_of_turn": turn.out_of_turn,
        "missed_announcement": turn.missed_announcement,
        "drew": turn.drew,
        "drawn": turn.drawn and str(turn.drawn),
    }
    return {"seat": turn.seat, "move": str(turn.move)} | {k: v for k, v in rare.items() if v}


class Listener:
    """The program's side: it takes each line, and gives a view whenever a move is due."""

    def __init__(self) -> None:
        self._rules: Rules | None = None

    def hear(self, line: bytes) -> View | None:
        if len(line) > MAX_MESSAGE_BYTES:
            raise BigTwoError(f"a message may have {MAX_MESSAGE_BYTES:,} bytes at most")
        try:
            message = json.loads(line)
            if message["type"] == "rules":
                if message["protocol"] != VERSION:
                    given = quoted(message["protocol"])
                    raise BigTwoError(f"this is protocol {given}, and only {VERSION} is known")
                self._rules = Rules.from_dict(message["rules"])
            return self._view(message["view"]) if message["type"] == "move" else None
        except BigTwoError:
            raise
        except KeyError as error:
            raise BigTwoError(f"the message lacks the field {error}") from None
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise BigTwoError(f"this is not a message of the protocol: {error}") from None

    def _view(self, fields: dict[str, Any]) -> View:
        if self._rules is None:
            raise BigTwoError('a "rules" message must come before the first "move"')
        start, history, seat = fields["start"], fields["history"], fields["seat"]
        spares, tribute, leader = start["spares"], start["tribute"], start["leader"]
        starter = history[0]["seat"] if history else seat
        return View(
            self._rules,
            start["hand"],
            list(map(_turn, history)),
            seat=seat,
            starter=starter if leader is None else None,
            leader=leader,
            # Only the rules' own deal has spares, and it needs no counts.
            counts=None if spares else start["counts"],
            stock_size=start["stock_size"],
            drawn=[card for turn in history for card in Cards(turn.get("drawn", ""))],
            spares=spares and (spares["holder"], spares["cards"]),
            tribute=tribute and [tribute[key] for key in _TRIBUTE.split()],
            clockwise=fields["clockwise"],
        )


def _turn(fields: dict[str, Any]) -> Turn:
    """As much of a turn as `View` reads: who, what, and whether it was announced."""
    return Turn(fields["seat"], fields["move"], False, "missed_announcement" in fields, 0, None)
