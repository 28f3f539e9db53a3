"""What a `Match` and a `ScoreSheet` share: the standings, and the players' names."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from bigtwo._base.checks import one_for_each_seat
from bigtwo._base.errors import BigTwoError
from bigtwo._base.html import table_html
from bigtwo._base.text import counted, fold, listed, printable, text_table
from bigtwo._match.ledger import Ledger
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.score_outcome import Scorer, checked_scorer

MAX_NAME_LENGTH = 1_000

LineUp: TypeAlias = tuple[str | None, ...]
"""For each seat what the command line calls its player, or None for a person."""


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
        """Whether `match.hands`, `match.limit` or `match.target` has ended the match."""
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


def checked_names(names: Iterable[str] | None, players: int) -> tuple[str, ...] | None:
    if names is None:
        return None
    given = one_for_each_seat("names", names, players)
    for name in given:
        if not isinstance(name, str):
            raise TypeError(f"a name must be a str, not {type(name).__name__}")
        if not name.strip() or len(name) > MAX_NAME_LENGTH:
            raise BigTwoError(
                f"a name must have 1 to {MAX_NAME_LENGTH:,} characters, not all blank"
            )
    return given


def default_names(bots: LineUp, person: str) -> list[str]:
    return [person if bot is None else f"{bot} {seat}" for seat, bot in enumerate(bots)]


def seat_labels(names: Sequence[str] | None, players: int, widest: int | None = None) -> list[str]:
    """What to call each seat in output. Seats whose names look alike get their numbers."""
    if names is None:
        return [f"seat {seat}" for seat in range(players)]
    labels = [printable(name) for name in names]
    if widest is not None:
        labels = [each if len(each) <= widest else each[: widest - 3] + "..." for each in labels]
    while True:
        looks = [fold(label).split() for label in labels]
        if not (alike := [seat for seat, look in enumerate(looks) if looks.count(look) > 1]):
            return labels
        for seat in alike:
            labels[seat] += f" (seat {seat})"
