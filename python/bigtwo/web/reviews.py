"""Reviews that run in the background, one at a time, while the page asks how far they are."""

import threading
import time
from concurrent.futures import CancelledError, Future

from bigtwo import Bot, Decision, Game, Review, review
from bigtwo._players import blaming
from bigtwo.web.calls import Json
from bigtwo.web.plain import plain

_REVIEWS_KEPT = 16
_SECONDS_UNWATCHED = 1.5
"""Longer than a page waits between two requests, even in a tab at the back."""
_ONE_AT_A_TIME = threading.Lock()


class Job:
    def __init__(self, game: Game, seat: int, coach: Bot) -> None:
        self._game, self._seat, self._coach = game, seat, coach
        self._progress, self._asked_at = 0.0, time.monotonic()
        self.result: Future[Json] = Future()
        self.is_superseded = False
        # An executor's threads would keep the process alive after Ctrl-C.
        threading.Thread(target=self._run, daemon=True).start()

    def state(self) -> Json:
        self._asked_at = time.monotonic()
        is_done = self.result.done() and not self.result.cancelled()
        return {"progress": self._progress, "review": self.result.result() if is_done else None}

    def _run(self) -> None:
        try:
            while not _ONE_AT_A_TIME.acquire(timeout=0.1):
                self._advance(0)
            try:
                with blaming("the coach", sparing=CancelledError):
                    found = review(self._game, self._seat, bot=self._coach, progress=self._advance)
            finally:
                _ONE_AT_A_TIME.release()
            described = _described(found, self._game)
            if self.result.set_running_or_notify_cancel():
                self.result.set_result(described)
        except CancelledError:
            pass
        except Exception as error:
            self.result.set_exception(error)

    def _advance(self, share: float) -> None:
        if self.is_superseded and time.monotonic() - self._asked_at > _SECONDS_UNWATCHED:
            self.result.cancel()
        if self.result.cancelled():
            raise CancelledError
        self._progress += share


class Reviews:
    """Those of one table. A new one ends any earlier one that no page is waiting for."""

    def __init__(self) -> None:
        self._jobs: dict[object, Job] = {}
        self._lock = threading.Lock()

    def state(self, game: Game, hand: int, seat: int, coach: Bot) -> Json:
        # After an undo, the same hand of the match may be another game.
        key = hand, game.hands, game.history, seat, coach
        with self._lock:
            if (job := self._jobs.pop(key, None)) is None or job.result.cancelled():
                for earlier in self._jobs.values():
                    earlier.is_superseded = True
                job = Job(game, seat, coach)
            self._jobs[key] = job
            if len(self._jobs) > _REVIEWS_KEPT:
                self._jobs.pop(next(iter(self._jobs))).result.cancel()
            return job.state()

    def cancel(self) -> None:
        with self._lock:
            for job in self._jobs.values():
                job.result.cancel()


def _described(found: Review, game: Game) -> Json:
    [summary] = found.hands
    turns, game = len(game.history), game.copy()
    decisions = []
    for decision in reversed(found.decisions):
        while len(game.history) >= decision.turn:
            game.undo()
        decisions.append(_decision(decision, game))
    return {**plain(summary, game.rules), "turns": turns, "decisions": decisions[::-1]}


def _decision(decision: Decision, game: Game) -> Json:
    names = ("turn", "played", "best", "loss", "error", "grade", "payoff", "alternatives")
    position = {"hands": game.hands, "table": game.table, "owner": decision.view.table_owner}
    fields = {name: getattr(decision, name) for name in names} | position
    return {name: plain(value, game.rules) for name, value in fields.items()}
