"""Big Two (鋤大D, 大老二, Pusoy Dos): a fast engine that plays every table's rules."""

from bigtwo._advice import Advice, analyze
from bigtwo._arena import arena
from bigtwo._arena_result import ArenaResult
from bigtwo._batch_env import BatchEnv, Step
from bigtwo._bots import BOTS, Bot, bot
from bigtwo._core import (
    MOVE_FEATURE_SIZE,
    OBSERVATION_SIZE,
    OBSERVATION_VERSION,
    PASS,
    VERSION,
    Cards,
    Move,
)
from bigtwo._errors import BigTwoError, IllegalMoveError, NotationError, RecordError, RulesError
from bigtwo._game import Game, perft
from bigtwo._house_rules import HOUSE_RULES, HouseRule, draw_house_rule
from bigtwo._match import Match
from bigtwo._match_sheet import SheetRow
from bigtwo._outcome import Outcome, Score
from bigtwo._records import load, load_all, save
from bigtwo._rules import PRESETS, Rules
from bigtwo._search import Solution, partition, partition_batch, solve
from bigtwo._simulate import Simulation, simulate
from bigtwo._turn import Turn
from bigtwo._view import View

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
    "BigTwoError",
    "Bot",
    "Cards",
    "Game",
    "HouseRule",
    "IllegalMoveError",
    "Match",
    "Move",
    "NotationError",
    "Outcome",
    "RecordError",
    "Rules",
    "RulesError",
    "Score",
    "SheetRow",
    "Simulation",
    "Solution",
    "Step",
    "Turn",
    "View",
    "analyze",
    "arena",
    "bot",
    "draw_house_rule",
    "load",
    "load_all",
    "partition",
    "partition_batch",
    "perft",
    "save",
    "simulate",
    "solve",
]
