"""Reviews that run in the background, one at a time, while the page asks how far they are."""

import threading
from concurrent.futures import CancelledError, Future

from bigtwo import Decision, Game, Review, review
from bigtwo.web.calls import Json
from bigtwo.web.plain import plain

_REVIEWS_KEPT = 16
_ONE_AT_A_TIME = threading.Lock()


class Job:
    def __init__(self, game: Game, seat: int, judge: str) -> None:
        self._game, self._seat, self._judge = game, seat, judge
        self._progress = 0.0
        self.result: Future[Json] = Future()
        self.is_wanted = True
        # An executor's threads would keep the process alive after Ctrl-C.
        threading.Thread(target=self._run, daemon=True).start()

    def state(self) -> Json:
        is_done = self.result.done()
        return {"progress": self._progress, "review": self.result.result() if is_done else None}

    def _run(self) -> None:
        try:
            while not _ONE_AT_A_TIME.acquire(timeout=0.1):
                self._advance(0)
            try:
                found = review(self._game, self._seat, bot=self._judge, progress=self._advance)
            finally:
                _ONE_AT_A_TIME.release()
            self.result.set_result(_described(found, self._game))
        except Exception as error:
            self.result.set_exception(error)

    def _advance(self, share: float) -> None:
        if not self.is_wanted:
            raise CancelledError
        self._progress += share


class Reviews:
    """Those of one table. Asking for a new one ends any that is still running."""

    def __init__(self) -> None:
        self._jobs: dict[object, Job] = {}
        self._lock = threading.RLock()

    def state(self, game: Game, hand: int, seat: int, judge: str) -> Json:
        # After an undo, the same hand of the match may be another game.
        key = hand, game.hands, game.history, seat, judge
        with self._lock:
            if key not in self._jobs:
                self.cancel()
                self._jobs = dict([*self._jobs.items()][1 - _REVIEWS_KEPT :])
                self._jobs[key] = Job(game, seat, judge)
            return self._jobs[key].state()

    def cancel(self) -> None:
        with self._lock:
            for key, job in [*self._jobs.items()]:
                if not job.result.done():
                    job.is_wanted = False
                    del self._jobs[key]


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
