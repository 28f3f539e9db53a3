"""Big Two (鋤大D, 大老二, Pusoy Dos): a fast engine that plays every table's rules."""

from bigtwo._base.errors import (
    BigTwoError,
    IllegalMoveError,
    NotationError,
    RecordError,
    RulesError,
)
from bigtwo._base.turn import Turn
from bigtwo._core import (
    MOVE_FEATURE_SIZE,
    OBSERVATION_SIZE,
    OBSERVATION_VERSION,
    PASS,
    VERSION,
    Cards,
    Move,
)
from bigtwo._hand.deals import deals
from bigtwo._hand.game import Game, View, perft
from bigtwo._hand.search import Solution, partition, partition_batch, solve
from bigtwo._hand.step import Step
from bigtwo._match import Match, ScoreSheet, SheetRow
from bigtwo._players.advice import Advice, analyze
from bigtwo._players.batched import Batched, Network
from bigtwo._players.bots import BOTS, Bot, bot
from bigtwo._players.exploitability import exploitability
from bigtwo._players.program import Program
from bigtwo._players.rollout import rollout
from bigtwo._players.search import SearchResult, search
from bigtwo._records import load, load_all, save
from bigtwo._rules.counts import Counts
from bigtwo._rules.house_rules import HOUSE_RULES, HouseRule, draw_house_rule
from bigtwo._rules.outcome import Outcome, Score
from bigtwo._rules.rules import PRESETS, Rules
from bigtwo._runs.arena import ArenaResult, arena
from bigtwo._runs.batch_env import BatchEnv
from bigtwo._runs.compare import Comparison, compare
from bigtwo._runs.simulate import Simulation, simulate
from bigtwo._runs.steps import load_steps
from bigtwo._runs.tournament import Tournament, tournament
from bigtwo._study import Decision, HandRating, Review, rate_hand, review

__version__ = VERSION
del VERSION

__all__ = [
    "BOTS",
    "HOUSE_RULES",
    "MOVE_FEATURE_SIZE",
    "OBSERVATION_SIZE",
    "OBSERVATION_VERSION",
    "PASS",
    "PRESETS",
    "Advice",
    "ArenaResult",
    "BatchEnv",
    "Batched",
    "BigTwoError",
    "Bot",
    "Cards",
    "Comparison",
    "Counts",
    "Decision",
    "Game",
    "HandRating",
    "HouseRule",
    "IllegalMoveError",
    "Match",
    "Move",
    "Network",
    "NotationError",
    "Outcome",
    "Program",
    "RecordError",
    "Review",
    "Rules",
    "RulesError",
    "Score",
    "ScoreSheet",
    "SearchResult",
    "SheetRow",
    "Simulation",
    "Solution",
    "Step",
    "Tournament",
    "Turn",
    "View",
    "analyze",
    "arena",
    "bot",
    "compare",
    "deals",
    "draw_house_rule",
    "exploitability",
    "load",
    "load_all",
    "load_steps",
    "partition",
    "partition_batch",
    "perft",
    "rate_hand",
    "review",
    "rollout",
    "save",
    "search",
    "simulate",
    "solve",
    "tournament",
]
