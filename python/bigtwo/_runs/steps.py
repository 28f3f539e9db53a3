"""Recorded hands as steps, with a row for each decision."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.checks import flag, whole
from bigtwo._base.errors import BigTwoError, RecordError
from bigtwo._base.extras import require
from bigtwo._base.files import checked_path
from bigtwo._hand.step import Step, StepLayout
from bigtwo._match.match import Match
from bigtwo._records.store import load_all
from bigtwo._rules.rules import Rules

MAX_ROWS = 500_000
GAMES_AT_ONCE = 512

Decisions: TypeAlias = tuple[Step, NDArray[np.int64], NDArray[np.int64]]
Source: TypeAlias = Iterable[tuple[Rules, Callable[[_core.Replay], None]]]
"""Hands, a few at a time: their rules, and a function that adds them to a replay."""

_PARQUET_MAGIC = b"PAR1"


@dataclass(frozen=True)
class Stepper:
    """The checked arguments of `steps`."""

    tables: int
    layout: StepLayout
    skip_forced: bool

    @classmethod
    def checked(cls, tables: int, skip_forced: bool, **arrays: Any) -> Self:
        settings = whole("tables", tables, 1, MAX_ROWS), StepLayout.checked(0, **arrays)
        return cls(*settings, flag("skip_forced", skip_forced))

    def steps(self, source: Source) -> Iterator[Decisions]:
        # Most turns may be forced, and a step should still be full.
        enough = self.tables * (4 if self.skip_forced else 1)
        rules, replay = None, None
        for its_rules, add in source:
            if replay is None or rules is None or its_rules != rules:
                yield from self._drained(rules, replay, 1)
                rules = its_rules
                replay = _core.Replay(rules._native, self.skip_forced, self.layout.keys)
            add(replay)
            yield from self._drained(rules, replay, enough)
        yield from self._drained(rules, replay, 1)

    def _drained(
        self, rules: Rules | None, replay: _core.Replay | None, fewest_turns: int
    ) -> Iterator[Decisions]:
        while rules and replay and len(replay) >= fewest_turns:
            layout = self.layout._replace(players=rules.players)
            room = min(self.tables, len(replay))
            step, actions = layout.unfilled(room, 0), np.empty(room, np.int64)
            payoffs = np.empty((room, rules.players), np.int64)
            rows, moves = replay.write_tables(step, actions, payoffs)
            if rows:
                replay.write_moves(step := layout.unfilled(rows, moves, out=step))
                yield step, actions[:rows], payoffs[:rows]


def load_steps(
    path: str | os.PathLike[str],
    *,
    tables: int = 4096,
    skip_forced: bool = False,
    all_hands: bool = False,
    move_features: bool = False,
    history: int = 0,
    keys: bool = False,
) -> Iterator[Decisions]:
    """`Simulation.steps` for a Parquet export or a file of records, which is read in pieces.

    A hand that is not over has no payoffs, and is left out. A step has hands of one set of rules.

    Raises:
        RecordError: When it comes to a part of the file that is damaged.
        OSError: If the file cannot be read.
    """
    arrays = {"all_hands": all_hands, "move_features": move_features, "history": history}
    stepper, path = Stepper.checked(tables, skip_forced, keys=keys, **arrays), checked_path(path)
    with open(path, "rb") as file:
        is_export = file.read(len(_PARQUET_MAGIC)) == _PARQUET_MAGIC
    return _steps_of_export(stepper, path) if is_export else stepper.steps(_records(path))


def _records(path: str) -> Source:
    for played in load_all(path):
        if isinstance(played, Match):
            # Use the sheet's payoffs, which may be a user's scorer's, unless they were halved.
            hands = [
                (game, (row if row.halved is None else game.score()).payoffs)
                for game, row in zip(played.games, played.sheet, strict=False)
            ]
        else:
            hands = [(played, played.score().payoffs)] if played.is_over else []
        for game, payoffs in hands:
            yield game.rules, partial(_core.Replay.add_game, game=game, payoffs=payoffs)


def _steps_of_export(stepper: Stepper, path: str) -> Iterator[Decisions]:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    try:
        with parquet.ParquetFile(path, pre_buffer=False) as file:
            yield from stepper.steps(_export(file))
    except (arrow.ArrowException, OSError, BigTwoError, KeyError, TypeError, ValueError) as error:
        raise RecordError(f"{path} is not a whole export of games: {error}") from None


def _export(file: Any) -> Source:
    if not (settings := (file.schema_arrow.metadata or {}).get(b"bigtwo")):
        raise BigTwoError("its metadata, which has the rules, is missing")
    rules, first = Rules.from_dict(json.loads(settings)["rules"]), 0
    payoff_names = [f"payoff_{seat}" for seat in range(rules.players)]
    for games in file.iter_batches(GAMES_AT_ONCE, columns=["seed", "moves", *payoff_names]):
        columns = {
            "seeds": games["seed"].cast("uint64").to_numpy(),
            "turns": games["moves"].value_lengths().cast("int32").to_numpy(),
            "moves": games["moves"].flatten().cast("uint64").to_numpy(),
            "payoffs": np.stack([games[name].cast("int64").to_numpy() for name in payoff_names], 1),
        }
        yield rules, partial(_core.Replay.add_dealt, first=first, **columns)
        first += len(games)
