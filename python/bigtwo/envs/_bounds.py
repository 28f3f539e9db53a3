"""Limits that no hand passes, for the libraries that want them in advance."""

from bigtwo._rules.rules import Rules
from bigtwo._rules.scoring import CARD_VALUES


def payoff_range(rules: Rules) -> tuple[int, int]:
    """A lower and an upper limit on a payoff, with no fines and not always reached."""
    scoring, others = rules.scoring, rules.players - 1
    if scoring.method == "single_loser":
        return -scoring.stake, scoring.stake
    if scoring.method == "pusoy_dos":
        return 0, 2**4
    if scoring.method == "placings":
        return 0, 5
    cards = rules._most_cards_held
    if scoring.method == "indonesian":
        # One seat is left with every 2, and another earns the top bonus for each four cards that
        # it plays and once more for its finish. A reshuffle can bring the cards back three times.
        played = cards * (4 if rules.reshuffle else 1)
        gap = 3 * (cards + 4 * 4) + 80 * (played // 4 + 1)
        return -others * gap, others * gap

    points = _most_penalty_points(rules, cards)
    own_points = others * points if rules.last_card.startswith("liable") else points
    payees = 1 if scoring.settlement == "winner_takes" else others
    return -payees * own_points, others * points


def is_zero_sum(rules: Rules) -> bool:
    """Whether the payoffs of a hand with no fines always cancel."""
    return rules.scoring.method not in ("pusoy_dos", "placings")


def _most_penalty_points(rules: Rules, cards: int) -> int:
    scoring = rules.scoring
    values = sorted([*CARD_VALUES[scoring.card_values] * 4, 1, 1], reverse=True)
    tier = max([1, *(multiplier for start, multiplier in scoring.tiers if start <= cards)])
    doublings = 4 * scoring.double_per_two + scoring.double_on_twos_finish
    return sum(values[:cards]) * tier * (scoring.unplayed_multiplier or 1) << doublings
