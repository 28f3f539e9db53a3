"""`Match`: hand after hand at one table, with a score sheet."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from threading import RLock
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, Self, TypeVar

from bigtwo._base.checks import one_for_each_seat, seed_or_fresh, whole
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._base.types import CardsLike
from bigtwo._core import Cards, Move
from bigtwo._hand.deck import check_some_deal_is_played
from bigtwo._hand.game import Game, View
from bigtwo._hand.search import partition
from bigtwo._match.dealing import bot_seed, deal_hand
from bigtwo._match.ledger import Ledger, SheetRow
from bigtwo._match.sheet import ScoreKeeper, labels_of
from bigtwo._players.batched import Network
from bigtwo._players.bots import Bot, Player, as_player
from bigtwo._players.seating import seeded
from bigtwo._rules.rules import Rules, RulesLike
from bigtwo._rules.score_outcome import Scorer
from bigtwo._rules.scoring import payoff_range

MAX_HANDS = 1_000_000

_LONG_RUN_OF_INSTANT_WINS = 1000
_TASKS = {"move": "move", "give_back": "give a card back", "halve": "choose a hand to halve"}


class Hand(NamedTuple):
    """One hand of a match. Copies of a match share these, so `game` is replaced, never changed."""

    dealer: int | None
    """None for a hand that stands alone: see `as_match`."""
    exposed_card: Cards | None
    tribute: Cards | None
    game: Game
    owes_card: bool
    """Whether the last winner has yet to give a card back. If so, `game` is the bare deal."""
    ledger: Ledger
    """The score sheet, with this hand's row and halving once they exist."""
    row: SheetRow | None = None
    """This hand's row before any halving."""
    halved: SheetRow | None = None
    """The row that was halved after this hand."""


_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _locked(
    method: Callable[Concatenate["Match", _Arguments], _Result],
) -> Callable[Concatenate["Match", _Arguments], _Result]:
    @wraps(method)
    def locked(self: "Match", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with self._lock:
            return method(self, *args, **kwargs)

    return locked


class Match(ScoreKeeper):
    """A series of hands under the `match` options of the rules.

    `run` plays it with a list of players. To step it instead, read `decision` and `to_move`, and
    call `play`, `give_back` or `halve`; each new hand is dealt as soon as it is due. `scorer` is a
    function of an `Outcome` that takes the place of the rules' scoring.

    A decision that is not due or not allowed raises `IllegalMoveError`. Each decision is atomic,
    even if the call fails or is interrupted. Threads may share a match: each call is atomic, except
    that `run` is so for each decision.
    """

    # To be atomic, each change is one assignment to `_hands`.
    _hands: list[Hand]

    def __init__(
        self,
        rules: RulesLike = "standard",
        seed: int | None = None,
        *,
        names: Iterable[str] | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(rules, names, scorer)
        self._seed, self._lock = seed_or_fresh(seed), RLock()
        self._hands = self._going_on_from(self._dealt(Ledger.empty(self._rules)))

    @property
    def seed(self) -> int:
        """The seed that gives this match again, given the same decisions."""
        return self._seed

    @property
    def decision(self) -> Literal["move", "give_back", "halve"] | None:
        """What `to_move` must decide; None after the end."""
        hand = self._hands[-1]
        if hand.row is None:
            return "give_back" if hand.owes_card else "move"
        return None if hand.ledger.to_halve is None else "halve"

    @property
    @_locked
    def to_move(self) -> int | None:
        """The seat that must decide; None after the end."""
        hand = self._hands[-1]
        if hand.owes_card:
            return self._tribute_seats()[1]
        return hand.game.to_move if hand.row is None else hand.ledger.to_halve

    @property
    def game(self) -> Game | None:
        """A copy of the latest hand; None while a card has yet to be given back."""
        hand = self._hands[-1]
        return None if hand.owes_card else hand.game.copy()

    @property
    @_locked
    def games(self) -> tuple[Game, ...]:
        """Copies of every hand that has begun."""
        return tuple(hand.game.copy() for hand in self._hands if not hand.owes_card)

    @property
    def dealer(self) -> int:
        """The dealer of the latest hand."""
        return self._hands[-1].dealer or 0

    @property
    def exposed_card(self) -> Cards | None:
        """The card that the dealer showed, if the rules ask for one."""
        return self._hands[-1].exposed_card

    @property
    def tribute(self) -> Cards | None:
        """The card that the last loser gave the last winner for the latest hand, if any."""
        return self._hands[-1].tribute

    @property
    def sheet(self) -> tuple[SheetRow, ...]:
        """A row for each finished hand."""
        return self._ledger.rows()

    @_locked
    def choices(self) -> list[Move] | list[Cards] | list[int]:
        """The legal moves, the cards that may be given back, or the hands that may be halved."""
        if self.decision == "give_back":
            return [Cards(name) for name in self._rules._native.sorted(self._hand_with_tribute())]
        if self.decision == "halve":
            return [row.number for row in self._ledger.run_of_hands]
        return self._hands[-1].game.legal_moves()

    @_locked
    def view(self, seat: int | None = None) -> View:
        """What a seat, by default `to_move`, knows of the latest hand.

        A search from this view plays for the match's `scorer`, if it has one.
        """
        if self._hands[-1].owes_card:
            raise BigTwoError(f"there is no view before the hand begins: {self._status()}")
        game = self._hands[-1].game
        return View._of(
            game, game._seat_or_mover(self.to_move if seat is None else seat), self._scorer
        )

    @_locked
    def play(self, move: CardsLike, *, announce: bool = True) -> None:
        """Make a move, as `Game.play` does."""
        hand = self._waiting_for("move")
        game = hand.game.copy()
        game._table = hand.game._table_number()
        game.play(move, announce=announce)
        self._hands[-1:] = self._going_on_from(hand._replace(game=game))

    @_locked
    def give_back(self, card: CardsLike) -> None:
        """Give the last loser a card in return for the tribute."""
        hand = self._waiting_for("give_back")
        game = Game._of(self._rules, hand.game._deal.with_tribute(*self._tribute_seats(), card))
        self._hands[-1:] = self._going_on_from(hand._replace(game=game, owes_card=False))

    @_locked
    def halve(self, number: int) -> None:
        """Halve the points of `to_move` in `sheet[number]`, and settle that hand again."""
        hand = self._waiting_for("halve")
        ledger = hand.ledger.with_halving(number)
        self._hands[-1:] = self._going_on_from(hand._replace(ledger=ledger, halved=ledger.written))

    @_locked
    def undo(self) -> Move | Cards | int:
        """Take back the last decision and all its effects, and return what was chosen."""
        for number in reversed(range(len(self._hands))):
            hand = self._hands[number]
            before = hand.ledger.previous if hand.row else hand.ledger
            assert before is not None
            chosen: Move | Cards | int
            if hand.halved:
                chosen, hand = hand.halved.number, hand._replace(ledger=before, halved=None)
            elif hand.game.history:
                game = hand.game.copy()
                hand, chosen = hand._replace(game=game, ledger=before, row=None), game.undo()
            elif hand.tribute and (paid := hand.game._deal.tribute):
                hand, chosen = self._dealt(before), paid[-1]
            else:
                continue
            self._hands[number:] = [hand]
            return chosen
        raise BigTwoError("there is no decision to undo")

    def run(self, players: Iterable[Player | str], hands: int | None = None) -> Self:
        """Play to the end, or until the sheet has `hands` rows, and return the match.

        A player is a built-in bot's name, or any function from a `View` to a move, such as a
        `Network`. It makes the other decisions itself if it has the methods
        `give_back(hand, tribute)` or `halve(rows, seat)`.
        """
        seated = one_for_each_seat("players", players, self._rules.players)
        for player in seated:
            as_player(player)  # Only a check: `decide` needs the name, to seed each turn.
        if hands is not None:
            hands = whole("hands", hands, 0, MAX_HANDS)
        elif not self._can_end:
            raise BigTwoError(
                "these rules set neither match.hands nor match.limit nor a match.target within"
                " reach, so say how many hands to play: run(players, hands=10)"
            )
        while True:
            with self._lock:
                hand, seat = self._hands[-1], self.to_move
                has_enough = hands is not None and hand.ledger.hands >= hands
                if seat is None or (has_enough and self.decision != "halve"):
                    return self
            try:
                decide(self, seated[seat], hand)
            except Exception as error:
                error.add_note(f"in the match with seed {self._seed}: {self._status()}")
                raise

    def copy(self) -> Self:
        """An independent match with the same past."""
        match = object.__new__(type(self))
        vars(match).update(vars(self), _hands=self._hands.copy(), _lock=RLock())
        return match

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.copy()) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=RLock())

    @_locked
    def __repr__(self) -> str:
        return super().__repr__()

    @_locked
    def __str__(self) -> str:
        return super().__str__()

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    @property
    def _ledger(self) -> Ledger:
        return self._hands[-1].ledger

    @property
    def _can_end(self) -> bool:
        options = self._rules.match
        can_gain = self._scorer is not None or payoff_range(self._rules)[1] > 0
        return bool(options.hands or options.limit or (options.target and can_gain))

    @_locked
    def _status(self) -> str:
        decision, seat = self.decision, self.to_move
        if decision is None or seat is None:
            return super()._status()
        return f"hand {len(self._hands)}, {labels_of(self)[seat]} to {_TASKS[decision]}"

    def _tribute_seats(self) -> tuple[int, int]:
        """The last loser and the last winner."""
        row = self._ledger.last_row
        assert row is not None
        assert row.loser is not None
        assert row.winner is not None
        return row.loser, row.winner

    def _hand_with_tribute(self) -> Cards:
        hand = self._hands[-1]
        return hand.game.hands[self._tribute_seats()[1]] | (hand.tribute or 0)

    def _waiting_for(self, decision: str) -> Hand:
        """The latest hand, if this decision is the one that is due."""
        if self.decision is None:
            raise IllegalMoveError("the match is over")
        if decision != self.decision:
            raise IllegalMoveError(f"it is not the time to {_TASKS[decision]}: {self._status()}")
        return self._hands[-1]

    def _going_on_from(self, hand: Hand) -> list[Hand]:
        """The hand, scored if it is over, and the new hands dealt up to the next decision.

        There may be several, since a win on the deal leaves nothing to decide.
        """
        hands = []
        while hand.game.is_over:
            if hand.row is None and (outcome := hand.game.outcome):
                ledger = hand.ledger.with_hand(outcome, self._scorer, hand.dealer, hand.game.hands)
                hand = hand._replace(ledger=ledger, row=ledger.written)
            if hand.ledger.is_over or hand.ledger.to_halve is not None:
                break
            hands.append(hand)
            if len(hands) == _LONG_RUN_OF_INSTANT_WINS and self._rules.match.hands is None:
                check_some_deal_is_played(self._rules)
            hand = self._dealt(hand.ledger)
        return [*hands, hand]

    def _dealt(self, ledger: Ledger) -> Hand:
        dealer, exposed_card, deal, tribute = deal_hand(self._rules, self._seed, ledger.last_row)
        game = Game._of(self._rules, deal)
        return Hand(dealer, exposed_card, tribute, game, tribute is not None, ledger)


def decide(
    match: Match, player: Player | str, hand: Hand | None = None, *, reseeds: bool = False
) -> None:
    """Have `player` make the decision that is due in `hand`, by default the latest.

    The player thinks without the lock. Its choice is dropped if another thread has decided first.
    A bot given by name is seeded for this turn from the match's seed. With `reseeds`, so is any bot
    or network.
    """
    with match._lock:
        hand = hand or match._hands[-1]
        if match._hands[-1] is not hand:
            return
        if (reseeds or isinstance(player, str)) and match.decision == "move":
            turn = len(match.view().history)
            player = seeded(as_player(player), bot_seed(match.seed, hand.ledger.hands, turn))
        think, make = _question(match, player)
    stream = vars(player).copy() if isinstance(player, Bot | Network) else None
    try:
        choice = think()
        with match._lock:
            if match._hands[-1] is hand:
                make(choice)
    except BaseException:
        # A bot whose move was not made must choose the same one when it is asked again.
        if stream and match._hands[-1] is hand:
            vars(player).update(stream)
        raise


def _question(match: Match, player: Any) -> tuple[Callable[[], Any], Callable[[Any], None]]:
    """The call that gets the player's choice, and the method that makes it."""
    ledger = match._ledger
    if match.decision == "give_back":
        cards, own = match._hand_with_tribute(), getattr(player, "give_back", None)
        usual = partial(card_to_give_back, match.rules, cards)
        return partial(own, cards, match.tribute) if own else usual, match.give_back
    if match.decision == "halve":
        own = getattr(player, "halve", None)
        think = partial(own, ledger.run_of_hands, match.to_move) if own else ledger.best_halving
        return think, match.halve
    return partial(player, match.view()), match.play


def card_to_give_back(rules: Rules, hand: Cards) -> Cards:
    """Of the weaker half of the hand, the card whose loss leaves the fewest plays."""
    names = rules._native.sorted(hand)

    def plays_without(card: str) -> int:
        plays = partition(hand - card, rules)
        return len(hand) if plays is None else len(plays)

    return Cards(min(names[: (len(names) + 1) // 2], key=plays_without))
