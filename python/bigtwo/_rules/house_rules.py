"""The house rules that a table may add to its game, and the draw of one at random."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bigtwo import _core
from bigtwo._base.checks import seed_or_fresh
from bigtwo._base.errors import RulesError
from bigtwo._base.read_only import ReadOnly
from bigtwo._base.text import fold_name, listed, quoted, suggestion
from bigtwo._rules.rules import Rules, RulesLike, as_rules

CATEGORIES = ("combinations", "play", "scoring", "forfeits")


@dataclass(frozen=True)
class HouseRule:
    """One small change to a table's rules. `HOUSE_RULES` holds them all by name."""

    name: str
    category: str
    description: str

    def __post_init__(self) -> None:
        if self.name not in _EFFECTS:
            raise RulesError(
                f"unknown house rule {quoted(self.name)}{suggestion(self.name, _EFFECTS)}"
            )

    def apply(self, rules: RulesLike) -> Rules:
        """The rules with this one added, or a `RulesError` if they cannot go together."""
        rules = as_rules(rules)
        try:
            return rules.replace(**_EFFECTS[self.name].changes(rules))
        except RulesError as error:
            raise RulesError(f"the house rule {self.name} does not fit: {error}") from None

    def __str__(self) -> str:
        return f"{self.name}: {self.description}"


def draw_house_rule(
    rules: RulesLike = "standard",
    categories: Iterable[str] | None = None,
    seed: int | None = None,
) -> HouseRule:
    """Draw uniformly from the house rules that would make a difference to `rules`.

    `categories` are any of "combinations", "play", "scoring" and "forfeits"; by default, all.
    The same seed gives the same draw, and no seed gives a fresh one.
    """
    rules = as_rules(rules)
    chosen = chosen_categories(categories)
    seed = seed_or_fresh(seed)
    candidates = [
        rule for rule in HOUSE_RULES.values() if rule.category in chosen and _matters(rule, rules)
    ]
    if not candidates:
        raise RulesError(
            f"no house rule is left to draw in {listed(chosen)}: each would change nothing,"
            " could never apply, or would make the rules invalid"
        )
    return candidates[_core.derive_seed(seed, 0) * len(candidates) >> 64]


def chosen_categories(categories: Iterable[str] | None) -> list[str]:
    if categories is None:
        return list(CATEGORIES)
    if not isinstance(categories, Iterable):
        raise TypeError(f"categories must be a list of names, not {type(categories).__name__}")
    names = [categories] if isinstance(categories, str) else list(categories)
    allowed = listed(map(repr, CATEGORIES))
    if not names:
        raise RulesError(f"no category to draw a house rule from: give {allowed}")
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"a category must be a str, not {type(name).__name__}")
        if fold_name(name) not in CATEGORIES:
            raise RulesError(
                f"a category must be {allowed}, not {quoted(name)}{suggestion(name, CATEGORIES)}"
            )
    return [category for category in CATEGORIES if category in map(fold_name, names)]


def _matters(house_rule: HouseRule, rules: Rules) -> bool:
    try:
        return house_rule.apply(rules) != rules and _EFFECTS[house_rule.name].can_apply(rules)
    except RulesError:
        return False


_Changes = Callable[[Rules], Mapping[str, object]]


class _Effect(NamedTuple):
    category: str
    description: str
    changes: _Changes
    can_apply: Callable[[Rules], bool] = lambda rules: True
    """Whether the change can ever affect play or scoring under these rules."""


def _sets(**changes: object) -> _Changes:
    return lambda rules: changes


def _adds_bomb(kind: str) -> _Changes:
    return lambda rules: {"bombs": kind if rules.bombs in ("off", kind) else "both"}


def _adds_forfeit(forfeit: str) -> _Changes:
    return lambda rules: {"match": {"forfeits": [*rules.match.forfeits, forfeit]}}


def _may_hold(cards: int) -> Callable[[Rules], bool]:
    return lambda rules: rules._most_cards_held >= cards


def _ranks(rules: Rules) -> Counter[str]:
    return Counter(card[0] for card in rules._cards - "X1 X2")


def _has_of_a_rank(cards: int, rules: Rules) -> bool:
    return max(_ranks(rules).values()) + 2 * rules.jokers >= cards


def _may_hold_five_of_a_suit(rules: Rules) -> bool:
    suits = Counter(card[1] for card in rules._cards - "X1 X2")
    return rules._most_cards_held >= 5 and max(suits.values()) + 2 * rules.jokers >= 5


def _scores_penalties(rules: Rules) -> bool:
    return rules.scoring.method == "penalty"


_EFFECTS = {
    "quads-bomb": _Effect(
        "combinations",
        "Four of a kind beats any play that is no honour hand.",
        _adds_bomb("quads"),
        lambda rules: (
            _may_hold(4 if rules.quads == "bare" else 5)(rules) and _has_of_a_rank(4, rules)
        ),
    ),
    "straight-flush-bomb": _Effect(
        "combinations",
        "A straight flush beats any play that is no honour hand.",
        _adds_bomb("straight_flush"),
        _may_hold_five_of_a_suit,
    ),
    "triples": _Effect(
        "combinations",
        "Three of a kind may be played alone.",
        _sets(triples=True),
        lambda rules: _may_hold(3)(rules) and _has_of_a_rank(3, rules),
    ),
    "no-flush": _Effect(
        "combinations", "A flush is no play.", _sets(flush="off"), _may_hold_five_of_a_suit
    ),
    "jokers": _Effect("combinations", "Two wild jokers join the deck.", _sets(jokers=True)),
    "pass-locks": _Effect(
        "play",
        "A seat that passes sits out until the table clears.",
        _sets(passing="locked"),
        # Between two players, a pass clears the table anyway.
        lambda rules: rules.players > 2 or rules.passing != "free",
    ),
    "announce": _Effect(
        "play",
        "Announce your last card, or be fined 5.",
        _sets(announce="last_card", scoring={"announce_fine": 5}),
        _may_hold(2),
    ),
    "highest-single": _Effect(
        "play",
        "Before a seat with one card, a single must be your highest, or you may pay for everyone.",
        _sets(last_card="liable_singles"),
        # The other methods charge a liable seat nothing.
        lambda rules: (
            rules.scoring.method in ("penalty", "single_loser")
            or rules.last_card in ("enforced", "highest_single")
        ),
    ),
    "winner-leads": _Effect(
        "play",
        "The winner of a hand leads the next.",
        _sets(match={"leader": "winner"}),
        lambda rules: 1 not in (rules.match.hands, rules.match.round_length),
    ),
    "three-players": _Effect("play", "Three play.", _sets(players=3)),
    "twos-double": _Effect(
        "scoring",
        "Each 2 left in a hand doubles its penalty.",
        _sets(scoring={"double_per_two": True}),
        lambda rules: _scores_penalties(rules) and "2" in _ranks(rules),
    ),
    "unplayed-triple": _Effect(
        "scoring",
        "A seat that played no card has its penalty tripled.",
        _sets(scoring={"unplayed_multiplier": 3}),
        _scores_penalties,
    ),
    "dragon": _Effect(
        "scoring",
        "A seat dealt one card of each rank wins at once.",
        _sets(dragon=True),
        lambda rules: rules._deal_sizes.hand == 13 == len(_ranks(rules)),
    ),
    "halving": _Effect(
        "scoring",
        "After every five hands, the seat that trails halves its points in one of them.",
        _sets(match={"halve_every": 5}),
        lambda rules: rules.match.hands is None or rules.match.hands >= 5,
    ),
    "shuffle": _Effect("forfeits", "The loser of each hand shuffles.", _adds_forfeit("shuffle")),
    "drinks": _Effect("forfeits", "The match's loser buys the drinks.", _adds_forfeit("drinks")),
}

HOUSE_RULES: Mapping[str, HouseRule] = ReadOnly(
    {name: HouseRule(name, each.category, each.description) for name, each in _EFFECTS.items()}
)
"""Every house rule, by name."""
