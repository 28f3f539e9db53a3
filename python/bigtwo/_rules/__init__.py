"""A table's rules: options, presets, house rules, files, explanations and scoring."""

from bigtwo._rules.explain import explain_by_topic, match_end
from bigtwo._rules.finding import differences, options_about, sentences_only_in
from bigtwo._rules.house_rules import CATEGORIES, chosen_categories
from bigtwo._rules.option_kinds import (
    UNSET,
    Choice,
    Choices,
    Kind,
    Number,
    RankPenalties,
    Switch,
    Tiers,
)
from bigtwo._rules.options import KINDS
from bigtwo._rules.presets import PRESET_DEFINITIONS
from bigtwo._rules.rules import (
    RulesLike,
    as_rules,
    cards_in_play,
    deal_sizes,
    matching_preset,
    turn_order,
    weakest_first,
)
from bigtwo._rules.scoring import is_zero_sum, payoff_range
from bigtwo._rules.settings import apply_settings, settings_of
