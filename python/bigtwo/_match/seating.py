"""Resuming a recorded game or match: who sits where, and from which turn."""

from collections.abc import Iterable
from functools import lru_cache
from random import SystemRandom
from threading import RLock

from bigtwo._base.checks import whole
from bigtwo._base.errors import BigTwoError
from bigtwo._core import Deal
from bigtwo._hand.game import Game
from bigtwo._match.ledger import Ledger
from bigtwo._match.match import Hand, Match
from bigtwo._match.sheet import LineUp, ScoreKeeper, checked_names
from bigtwo._rules.rules import Rules


def as_match(
    played: Game | Match, names: Iterable[str] | None = None, bots: LineUp | None = None
) -> Match:
    """A copy of the match, with any new names and bots. A game becomes a match of one hand."""
    if isinstance(played, Match):
        match = played.copy()
    else:
        match = object.__new__(Match)
        ScoreKeeper.__init__(match, played.rules, None, None)
        match._seed, match._lock = played.seed or 0, RLock()
        hand = Hand(None, None, None, played.copy(), False, _ledger_for_one_hand(played.rules))
        match._hands = match._going_on_from(hand)
    match._names = checked_names(names, match.rules.players) or match.names
    match._bots = bots or match._bots
    return match


def rewound(played: Game | Match, hand: int, turn: int) -> Match:
    """A copy as it stood before that turn (from 1) of that hand (from 0)."""
    match = as_match(played)
    del match._hands[whole("hand", hand, 0, len(match._hands) - 1) + 1 :]
    game = match._hands[-1].game
    if not (turns := len(game.history) + (not game.is_over)):
        raise BigTwoError("that hand had no turn")
    turn = whole("turn", turn, 1, turns)
    while len(match._hands[-1].game.history) >= turn:
        match.undo()
    return match


def without_seed(game: Game) -> Game:
    """The same hands, moves and draws, with nothing else that came from a seed.

    The generator can be run backwards: a hand's `reshuffle_seed` gives its match's seed, and the
    order of a stock narrows the search for it. So the cards that no one drew are shuffled afresh.
    """
    deal = game._deal
    replay = Game._of(game.rules, deal)
    stocks: list[list[str]] = [[]]
    for turn in game.history:
        left, drawn = replay.stock, [*(turn.drawn or ())]
        replay.play(turn.move)
        stocks[-1] += [card for card in drawn if card in left]
        if turn.drew > len(left):
            stocks.append([card for card in drawn if card not in left])
    stocks[-1] += SystemRandom().sample(replay.stock, len(replay.stock))
    kept = {name: getattr(deal, name) for name in ("leader", "clockwise", "spares", "tribute")}
    native = Deal(game.rules._native, deal.hands, stock=stocks[0], reshuffles=stocks[1:], **kept)
    copy = Game._of(game.rules, native)
    for turn in game.history:
        copy.play(turn.move, announce=not turn.missed_announcement)
    return copy


def hand_count(match: Match) -> int:
    """The hands that have been dealt, the latest included."""
    return len(match._hands)


def is_clockwise(match: Match, hand: int) -> bool:
    return match._hands[hand].game._deal.clockwise


def is_single_hand(match: Match) -> bool:
    """Whether `as_match` made it from a game."""
    return match._hands[0].dealer is None


def line_up_of(match: Match) -> LineUp | None:
    """Who sat where, if people played it against bots."""
    return match._bots


def has_own_scorer(match: Match) -> bool:
    return match._scorer is not None


@lru_cache(maxsize=8)
def _ledger_for_one_hand(rules: Rules) -> Ledger:
    return Ledger.empty(rules.replace(match={"hands": 1, "halve_every": None}))
