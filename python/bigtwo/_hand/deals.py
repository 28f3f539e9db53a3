"""Every deal of a small game."""

from collections.abc import Iterator

from bigtwo import _core
from bigtwo._hand.game import Game
from bigtwo._rules.rules import RulesLike, as_rules


def deals(rules: RulesLike) -> Iterator[tuple[Game, float]]:
    """Every deal, as a game before its first turn, with its chance.

    Deals that differ only in the order of a stock that no one draws from are one deal.

    Raises:
        BigTwoError: At once, if there are more than 10,000,000. It says how many.
    """
    rules = as_rules(rules)
    count = _core.count_deals(rules._native)
    return ((Game._of(rules, _core.nth_deal(rules._native, n)), 1 / count) for n in range(count))
