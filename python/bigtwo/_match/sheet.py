"""What a `Match` and a `ScoreSheet` share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from bigtwo._base.errors import BigTwoError
from bigtwo._base.html import table_html
from bigtwo._base.text import counted, listed, text_table
from bigtwo._match.ledger import Ledger
from bigtwo._match.names import LineUp, checked_names, default_names, seat_labels
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.score_outcome import Scorer, checked_scorer


class ScoreKeeper(ABC):
    """The players of a match and how they stand, whoever deals the cards."""

    def __init__(self, rules: RulesLike, names: Iterable[str] | None, scorer: Scorer | None):
        self._rules = as_rules(rules)
        self._names = checked_names(names, self._rules.players)
        self._bots: LineUp | None = None
        self._scorer = checked_scorer(scorer)
        if scorer is not None and self._rules.match.halve_every is not None:
            raise BigTwoError(
                "match.halve_every settles a hand again by the rules, so it cannot go with a scorer"
            )

    @property
    def rules(self) -> Rules:
        """The table's rules."""
        return self._rules

    @property
    def names(self) -> tuple[str, ...] | None:
        """The players' names by seat, if any were given."""
        return self._names

    @property
    def totals(self) -> tuple[int, ...]:
        """The sum of each seat's payoffs."""
        return self._ledger.totals

    @property
    def points(self) -> tuple[int, ...]:
        """The sum of each seat's points."""
        return self._ledger.points

    @property
    def is_over(self) -> bool:
        """Whether `match.hands` or `match.limit` has ended the match."""
        return self._ledger.is_over

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the best total: before the end, those that would win if it came now."""
        return self._ledger.best

    @property
    def forfeits(self) -> dict[str, tuple[int, ...]]:
        """The seats that owe each of the rules' forfeits, as things stand."""
        return self._ledger.forfeits

    def __repr__(self) -> str:
        totals = "/".join(map(str, self.totals))
        return f"<{type(self).__name__}: {self._status()}, totals {totals}>"

    def __str__(self) -> str:
        table = text_table([["hand", *labels_of(self)], *self._ledger.cells()])
        return f"{table}\n{self._status()}"

    def _repr_html_(self) -> str:
        return table_html(["hand", *labels_of(self)], self._ledger.cells(), self._status())

    @property
    @abstractmethod
    def _ledger(self) -> Ledger: ...

    def _status(self) -> str:
        if not self.is_over:
            return f"after {counted(self._ledger.hands, 'hand')}"
        labels = labels_of(self)
        return f"won by {listed((labels[winner] for winner in self.winners), 'and')}"


def ledger_of(keeper: ScoreKeeper) -> Ledger:
    return keeper._ledger


def labels_of(keeper: ScoreKeeper, person: str = "player", widest: int | None = None) -> list[str]:
    """What to call each seat in output. With no names, a person among bots is `person`."""
    names = keeper.names or (default_names(keeper._bots, person) if keeper._bots else None)
    return seat_labels(names, keeper.rules.players, widest)
