"""Hands played a move at a time, for line-ups that native code cannot play."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING

from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._base.text import quoted
from bigtwo._core import PASS, derive_seed
from bigtwo._hand.game import Game
from bigtwo._players.bots import Player, is_built_in, seeded_for_seat
from bigtwo._players.process import FaultError, OverrunError
from bigtwo._players.program import Conversation, Program
from bigtwo._runs.chunk import Chunk, Lapse
from bigtwo._runs.run import Conversations, Run

if TYPE_CHECKING:
    from bigtwo._runs.contest import Contest


class PythonTable:
    """One line-up, played just as native code would play it. It writes into a chunk."""

    def __init__(
        self,
        contest: Contest,
        line_up: int,
        players: Sequence[Player],
        chunk: Chunk,
        run: Run,
        conversations: Conversations,
    ) -> None:
        self._contest, self._line_up, self._chunk, self._run = contest, line_up, chunk, run
        self._seated = seated = contest.line_ups[line_up]
        self._players = players
        self._conversations: dict[int, Conversation] = {}
        for seat, player in enumerate(players):
            if isinstance(player, Program) and type(player).__call__ is Program.__call__:
                # No process sees two hands of one table.
                key = seated[seat], seated[:seat].count(seated[seat])
                fresh = Conversation(player, run.still_on)
                self._conversations[seat] = conversations.setdefault(key, fresh)

    def play(self, deal: int) -> Game:
        game_seed = derive_seed(self._contest.seed, deal)
        game, forfeited = Game(self._contest.rules, game_seed), set()
        players = [seeded_for_seat(each, game_seed, i) for i, each in enumerate(self._players)]
        while (seat := game.to_move) is not None:
            self._run.check_is_on()
            if seat in forfeited:
                moves = game.legal_moves()
                game.play(PASS if PASS in moves else moves[0])
            elif not self._has_moved(game, deal, seat, players[seat]):
                forfeited.add(seat)
        outcome, payoffs = game.outcome, game.score().payoffs
        assert outcome is not None
        place = deal - self._chunk.deals.start, self._line_up
        self._chunk.payoffs[place] = payoffs
        self._chunk.winners[place] = -1 if outcome.winner is None else outcome.winner
        for seat, conversation in self._conversations.items():
            conversation.tell_end(game.view(seat), payoffs)
        return game

    def _has_moved(self, game: Game, deal: int, seat: int, player: Player) -> bool:
        """Asks for a move and makes it. With `move_seconds`, a failure is counted, not raised."""
        chunk, limit, index = self._chunk, self._contest.move_seconds, self._seated[seat]
        conversation, view, began = self._conversations.get(seat), game.view(), perf_counter()
        try:
            try:
                move = player(view) if conversation is None else conversation.ask(view, limit)
            finally:
                seconds = perf_counter() - began
                chunk.seconds[index] += seconds
                chunk.moves[index] += 1
        except (Exception, SystemExit) as error:
            if conversation is None:
                fault = self._report(f"raised {type(error).__name__}: {error}", game, deal)
                return self._counted(BigTwoError(fault), error, deal, index)
            kind = IllegalMoveError if isinstance(error, IllegalMoveError) else BigTwoError
            failure = kind(f"{self._report('failed', game, deal)}. The cause: {error}")
            # A program that fails at its very first move is not one that sometimes lapses.
            if not isinstance(error, FaultError) or (deal == 0 and chunk.moves[index] == 1):
                raise failure from None
            return self._counted(failure, error, deal, index)
        if limit is not None and conversation is None and seconds > limit:
            chunk.lapses.append(Lapse(deal, index, None))
        try:
            game.play(move)
        except (BigTwoError, TypeError) as error:
            fault = self._report(f"made the illegal move {quoted(move)}: {error}", game, deal)
            return self._counted(IllegalMoveError(fault), None, deal, index)
        return True

    def _counted(
        self, failure: BigTwoError, cause: BaseException | None, deal: int, player: int
    ) -> bool:
        if self._contest.move_seconds is None:
            raise failure from cause
        fault = None if isinstance(cause, OverrunError) else str(failure)
        self._chunk.lapses.append(Lapse(deal, player, fault))
        return False

    def _report(self, fault: str, game: Game, deal: int) -> str:
        return report(self._contest, self._line_up, self._players, fault, game, deal)


def report(
    contest: Contest, line_up: int, players: Sequence[Player], fault: str, game: Game, deal: int
) -> str:
    """Says what the seat to move did wrong, and how to play that hand again."""
    seat, names, game_seed = game.to_move, contest.names_by_seat(line_up), game.seed
    assert seat is not None
    assert game_seed is not None
    seats = ", ".join(
        repr(seeded_for_seat(player, game_seed, place)) if is_built_in(player) else names[place]
        for place, player in enumerate(players)
    )
    return (
        f"{names[seat]} in seat {seat} {fault} (turn {len(game.history) + 1} of deal"
        f" {deal + 1}). To repeat it, play Game(rules, seed={game_seed}) with the seats {seats}"
    )
