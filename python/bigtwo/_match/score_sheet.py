"""`ScoreSheet`: the score of a match that is played with real cards."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Self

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
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        names: Iterable[str] | None = None,
        *,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(rules, names, scorer)
        # Oldest first, so that pickling never has to follow a long chain of them.
        self._ledgers = [Ledger.empty(self._rules)]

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
        is_settled = not sum(self.totals) if self._scorer else is_zero_sum(self._rules)
        return fewest_payments(self.totals) if is_settled else None

    def add(self, outcome: Outcome | Counts) -> SheetRow:
        """Score a hand, write it down and return its row.

        It is refused after the end of the match, while a halving is due, and if the outcome lacks
        a fact that the scoring needs.
        """
        if self.is_over:
            ending = self._ledger.end_reached
            raise BigTwoError(
                f"the match is over: it reached match.{ending} with hand {self._ledger.hands}"
                f" (to keep going, set {ending}=unset)"
            )
        if self.to_halve is not None:
            raise BigTwoError(f"{labels_of(self)[self.to_halve]} must first choose a hand to halve")
        self._ledgers.append(self._ledger.with_hand(outcome, self._scorer))
        return self._ledger.rows(1)[0]

    def halve(self, number: int | None = None) -> int:
        """Halve the points of `to_halve` in `rows[number]`, by default where that gains most.

        The hand is settled again, and its number is returned.
        """
        if number is None:
            number = 0 if self.to_halve is None else self._ledger.best_halving()
        self._ledgers.append(self._ledger.with_halving(number))
        return number

    def undo(self) -> SheetRow:
        """Take back the last hand or halving, and return its row as it stood."""
        if (row := self._ledger.written) is None:
            raise BigTwoError("there is no hand to undo")
        del self._ledgers[-1]
        return row

    def __copy__(self) -> Self:
        sheet = object.__new__(type(self))
        vars(sheet).update(vars(self), _ledgers=self._ledgers.copy())
        return sheet

    @property
    def _ledger(self) -> Ledger:
        return self._ledgers[-1]


def fewest_payments(totals: Sequence[int]) -> tuple[Payment, ...]:
    """Each payment clears one party, or two whose sums match. Up to five, no way is shorter."""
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
