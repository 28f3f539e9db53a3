"""All that a tournament knows after some deals, and the file that it resumes from."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable
from typing import Any, NamedTuple

from bigtwo._base.errors import BigTwoError
from bigtwo._base.files import is_stream, written_whole
from bigtwo._base.text import listed
from bigtwo._players.bots import BOTS
from bigtwo._rules.rules import Rules
from bigtwo._runs.estimates import Sums
from bigtwo._runs.referee import Lapses

FORMAT = 2
_MAX_FILE_BYTES = 10_000_000


class Standings(NamedTuple):
    leads: list[list[int]]
    """Row i, column j: i's total payoff alone among copies of j, less j's among copies of i."""
    sums: list[Sums]
    """By player, its row's sum on each deal."""
    lapses: Lapses

    @classmethod
    def empty(cls, players: int) -> Standings:
        leads = [[0] * players for _ in range(players)]
        return cls(leads, [Sums()] * players, Lapses.none(players))

    @property
    def deals(self) -> int:
        return self.sums[0].deals


def write_standings(path: str, settings: dict[str, Any], standings: Standings) -> None:
    """The file is replaced atomically, so a kill can neither lose a deal nor count one twice."""
    saved = {"bigtwo": "tournament", "format": FORMAT, "settings": settings, "standings": standings}
    with written_whole(path) as file:
        file.write(json.dumps(saved | {"check": _check(saved)}).encode() + b"\n")


def read_standings(
    path: str,
    settings: dict[str, Any],
    deals: int,
    confirm: Callable[[Standings], Standings | None],
) -> Standings | None:
    """The saved standings; None if the tournament must start from its first deal.

    Format 1 has no hashes, so its standings go through `confirm`, which returns None to refuse
    them.
    """
    if is_stream(path):
        raise BigTwoError(f"{path} is not a file that a tournament could resume from")
    if not os.path.exists(path) or not os.path.getsize(path):
        return None
    with open(path, "rb") as file:
        text = file.read(_MAX_FILE_BYTES)
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError):
        saved = None
    if not isinstance(saved, dict) or saved.get("bigtwo") != "tournament":
        raise BigTwoError(f"{path} exists and is not a tournament's file: save to a new file")
    if type(saved.get("format")) is int and saved["format"] > FORMAT:
        raise BigTwoError(f"{path} is from a newer release, and only format {FORMAT} is known")
    if (check := saved.pop("check", None)) != _check(saved):
        raise BigTwoError(f"{path} is damaged: it has been changed since it was written")
    # The file lacks the options that are newer than it.
    saved["settings"]["rules"] = Rules.from_dict(saved["settings"]["rules"]).to_dict()
    ours = json.loads(json.dumps(settings))
    theirs = saved["settings"]
    if saved["format"] == 1:
        _migrate(theirs, ours)
    has_other_bots = ours.pop("shipped") != theirs.get("shipped")
    if ours["players"] == theirs["players"] and ours["contents"] != theirs["contents"]:
        contents = zip(ours["players"], ours["contents"], theirs["contents"], strict=True)
        names = [name for (name, _), now, then in contents if now != then]
        raise BigTwoError(
            f"the settings, the weights or the code of {listed(names, 'and')} have changed since"
            f" {path} was saved: save to a new file"
        )
    if changed := [key for key in ours if key != "contents" and ours[key] != theirs.get(key)]:
        raise BigTwoError(
            f"{path} holds a tournament that differs in its {listed(changed, 'and')}:"
            " save to a new file"
        )
    leads, sums, (overruns, faults, first_fault) = saved["standings"]
    lapses = Lapses(tuple(overruns), tuple(faults), first_fault)
    standings = Standings(leads, [Sums(*each) for each in sums], lapses)
    if has_other_bots and deals > standings.deals:
        # Two releases' bots must not share a rating. The earlier results are kept.
        copy = shutil.copyfile(path, f"{path}.{check[:8]}")
        logging.getLogger("bigtwo").warning(
            "The shipped network has changed, so the tournament starts again. Its earlier results"
            " are in %r.",
            copy,
        )
        return None
    if saved["format"] == FORMAT or has_other_bots:
        return standings
    if (confirmed := confirm(standings)) is None:
        raise BigTwoError(
            f"a player's weights or code have changed since {path} was saved, and its deals now"
            " give other results: save to a new file"
        )
    return confirmed


def _migrate(theirs: dict[str, Any], ours: dict[str, Any]) -> None:
    """From format 1."""
    theirs["contents"] = ours["contents"]
    # Format 1 names leave out a bot's weights. If the bot's settings match, use the new name.
    for old, new in zip(theirs["players"], ours["players"], strict=False):
        if old[1] is not None and old[1] == new[1] and old[0].split("#")[0] in BOTS:
            old[0] = new[0]


def _check(saved: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(saved, sort_keys=True).encode()).hexdigest()
