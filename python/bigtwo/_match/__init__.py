"""Several hands at one table: the match, its score sheet and its events."""

from bigtwo._match.events import (
    Event,
    Halved,
    HandBegan,
    HandEnded,
    Moved,
    PlayBegan,
    SparesTaken,
    TributePaid,
    events_of,
)
from bigtwo._match.ledger import SheetRow
from bigtwo._match.match import Match
from bigtwo._match.score_sheet import ScoreSheet
from bigtwo._match.seating import (
    as_match,
    hand_count,
    has_own_scorer,
    is_clockwise,
    is_single_hand,
    line_up_of,
    rewound,
    without_seed,
)
from bigtwo._match.sheet import LineUp, ScoreKeeper, default_names, labels_of, ledger_of
