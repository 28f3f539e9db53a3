"""A table's rules: options, presets, house rules, files, explanations and scoring."""

from bigtwo._rules.rules import RulesLike, as_rules, deal_sizes, matching_preset
from bigtwo._rules.scoring import is_zero_sum, payoff_range

__all__ = ["RulesLike", "as_rules", "deal_sizes", "is_zero_sum", "matching_preset", "payoff_range"]
