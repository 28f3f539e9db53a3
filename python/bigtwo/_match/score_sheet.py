"""`ScoreSheet`: the score of a match that is played with real cards."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from threading import RLock
from typing import Any

from bigtwo._base.errors import BigTwoError
from bigtwo._match.ledger import Ledger, SheetRow
from bigtwo._match.sheet import ScoreKeeper, labels_of
from bigtwo._rules.counts import Counts
from bigtwo._rules.outcome import Outcome
from bigtwo._rules.rules import RulesLike
from bigtwo._rules.score_outcome import Scorer
from bigtwo._rules.scoring import is_zero_sum

Payment = tuple[int, int | None, int]


class ScoreSheet(ScoreKeeper):
    """The score of hands played with real cards, under the `match` options of the rules.

    `names` are the players', by seat. `scorer` is a function of an `Outcome` that takes the place
    of the rules' scoring. A call that raises `BigTwoError` leaves the sheet as it was.
    Threads may share a sheet: each call is atomic.
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        names: Iterable[str] | None = None,
        *,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(rules, names, scorer)
        # Oldest first, so that pickling does not recurse down the chain of `previous` ledgers.
        self._ledgers = [Ledger.empty(self._rules)]
        self._lock = RLock()

    @property
    def rows(self) -> tuple[SheetRow, ...]:
        """A row for each hand."""
        return self._ledger.rows()

    @property
    def to_halve(self) -> int | None:
        """The seat that must call `halve` before the next hand, under `match.halve_every`."""
        return self._ledger.to_halve

    @property
    def payments(self) -> tuple[Payment, ...] | None:
        """The fewest (payer, payee, amount) that settle `totals`; fines go to the payee None.

        It is None under a scoring in which players do not pay each other.
        """
        totals = self.totals
        is_settled = not sum(totals) if self._scorer else is_zero_sum(self._rules)
        return fewest_payments(totals) if is_settled else None

    def add(self, outcome: Outcome | Counts) -> SheetRow:
        """Score a hand, write it down and return its row.

        It is refused after the end of the match, while a halving is due, and if the outcome lacks
        a fact that the scoring needs.
        """
        with self._lock:
            ledger = self._ledger
            if ledger.is_over:
                raise BigTwoError(
                    f"the match is over: it reached match.{ledger.end_reached} with hand"
                    f" {ledger.hands} (to keep going, set {ledger.end_reached}=unset)"
                )
            if (seat := ledger.to_halve) is not None:
                raise BigTwoError(f"{labels_of(self)[seat]} must first choose a hand to halve")
            self._ledgers.append(ledger.with_hand(outcome, self._scorer))
            return self._ledger.rows(1)[0]

    def halve(self, number: int | None = None) -> int:
        """Halve the points of `to_halve` in `rows[number]`, by default where that gains most.

        The hand is settled again, and its number is returned.
        """
        with self._lock:
            if number is None:
                number = 0 if self.to_halve is None else self._ledger.best_halving()
            self._ledgers.append(self._ledger.with_halving(number))
            return number

    def undo(self) -> SheetRow:
        """Take back the last hand or halving, and return its row as it stood."""
        with self._lock:
            if (row := self._ledger.written) is None:
                raise BigTwoError("there is no hand to undo")
            del self._ledgers[-1]
            return row

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_ledgers": self._ledgers.copy(), "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=RLock())

    def __repr__(self) -> str:
        with self._lock:
            return super().__repr__()

    def __str__(self) -> str:
        with self._lock:
            return super().__str__()

    def _repr_html_(self) -> str:
        with self._lock:
            return super()._repr_html_()

    @property
    def _ledger(self) -> Ledger:
        return self._ledgers[-1]


def fewest_payments(totals: Sequence[int]) -> tuple[Payment, ...]:
    """Greedy, with exactly opposite balances paired first. It is optimal for up to five parties."""
    owed: dict[int | None, int] = {**dict(enumerate(totals)), None: -sum(totals)}
    payments: list[Payment] = []
    while pairs := [(a, b) for a, b in permutations(owed, 2) if owed[a] < 0 < owed[b]]:
        payer, payee = min(pairs, key=lambda pair: owed[pair[0]] + owed[pair[1]] != 0)
        assert payer is not None
        amount = min(-owed[payer], owed[payee])
        owed[payer] += amount
        owed[payee] -= amount
        payments.append((payer, payee, amount))
    return tuple(sorted(payments, key=lambda payment: payment[0]))
