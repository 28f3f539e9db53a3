"""Big Two (鋤大D, 大老二, Pusoy Dos): a fast engine that plays every table's rules."""

from bigtwo._core import PASS, VERSION, Cards, Move
from bigtwo._errors import BigTwoError, IllegalMoveError, NotationError, RecordError, RulesError
from bigtwo._game import Game, perft
from bigtwo._house_rules import HOUSE_RULES, HouseRule, draw_house_rule
from bigtwo._match import Match
from bigtwo._match_sheet import SheetRow
from bigtwo._outcome import Outcome, Score
from bigtwo._records import load, load_all, save
from bigtwo._rules import PRESETS, Rules
from bigtwo._turn import Turn

__version__ = VERSION
del VERSION

__all__ = [
    "HOUSE_RULES",
    "PASS",
    "PRESETS",
    "BigTwoError",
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
    "Turn",
    "draw_house_rule",
    "load",
    "load_all",
    "perft",
    "save",
]
