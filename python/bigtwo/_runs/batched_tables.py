"""Hands played side by side, for line-ups of batched players and built-in bots."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING, TypeGuard

import numpy as np
from numpy.typing import NDArray

from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._core import game_seeds
from bigtwo._hand.step import StepLayout
from bigtwo._players.batched import Batched, no_such_move
from bigtwo._players.bots import Player, is_built_in
from bigtwo._runs.batch_env import BatchEnv
from bigtwo._runs.chunk import Chunk
from bigtwo._runs.python_table import report
from bigtwo._runs.run import Run

if TYPE_CHECKING:
    from bigtwo._runs.contest import Contest


def is_batched(player: Player) -> TypeGuard[Batched]:
    return isinstance(player, Batched) and type(player).__call__ is Batched.__call__


class BatchedTables:
    """One line-up at a table for each deal. It writes into a chunk."""

    def __init__(
        self, contest: Contest, line_up: int, seated: Sequence[Player], chunk: Chunk, run: Run
    ) -> None:
        self._contest, self._line_up, self._chunk, self._run = contest, line_up, chunk, run
        self._seated = seated
        self._bots = {seat: each for seat, each in enumerate(seated) if is_built_in(each)}
        # One call serves all the seats of a player.
        self._seats = {
            player: [seat for seat, each in enumerate(seated) if each is player]
            for player in filter(is_batched, seated)
        }

    def play(self) -> None:
        deals = self._chunk.deals
        rounds = -(-len(deals) // min(player._tables for player in self._seats))
        for number in range(rounds):
            self._play(deals[len(deals) * number // rounds : len(deals) * (number + 1) // rounds])

    def _play(self, deals: range) -> None:
        contest = self._contest
        env = BatchEnv(
            contest.rules, len(deals), threads=contest.threads, bots=self._bots, auto_reset=False
        )
        env._start(game_seeds(contest.seed, deals.start, deals.stop))
        actions, seconds = np.zeros(len(deals), np.int64), dict.fromkeys(self._seats, 0.0)
        moves = np.zeros(len(self._seated), np.int64)
        while True:
            self._run.check_is_on()
            is_waiting = False
            for player, seats in self._seats.items():
                layout = StepLayout(len(moves), False, player._move_features, player._history)
                tables, step = env._step_for(seats, layout)
                if not len(tables):
                    continue
                is_waiting, began = True, perf_counter()
                moves += np.bincount(step.seat, minlength=len(moves))
                try:
                    actions[tables] = player._actions(step)
                except (Exception, SystemExit) as error:
                    fault = f"raised {type(error).__name__} at {len(tables):,} tables: {error}"
                    raise BigTwoError(self._report(fault, env, deals, tables[0])) from error
                seconds[player] += perf_counter() - began
            if not is_waiting:
                break
            try:
                env._advance(actions)
            except IllegalMoveError:
                raise self._illegal(env, deals, actions) from None
        played = env._played()
        for player, seats in self._seats.items():
            played.moves[seats] = moves[seats]
            played.seconds[seats] = seconds[player] * moves[seats] / max(moves[seats].sum(), 1)
        self._chunk.enter(self._line_up, contest.line_ups[self._line_up], deals, played)
        if contest.keeps_games or contest.keeps_moves:
            for table, deal in enumerate(deals):
                self._chunk.games[deal, self._line_up] = env.game(table)

    def _illegal(self, env: BatchEnv, deals: range, actions: NDArray[np.int64]) -> BigTwoError:
        counts = [len(env.game(table).legal_moves()) for table in range(len(deals))]
        table = next(i for i, count in enumerate(counts) if count and not 0 <= actions[i] < count)
        fault = f"made an illegal move: {no_such_move(actions[table], counts[table])}"
        return IllegalMoveError(self._report(fault, env, deals, table))

    def _report(self, fault: str, env: BatchEnv, deals: range, table: int) -> str:
        game = env.game(table)
        return report(self._contest, self._line_up, self._seated, fault, game, deals[table])
