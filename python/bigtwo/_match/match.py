"""`Match`: hand after hand at one table, with a score sheet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from bigtwo._base.checks import one_for_each_seat, seed_or_fresh, whole
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._base.html import table_html
from bigtwo._base.text import listed, text_table
from bigtwo._core import Cards, Move
from bigtwo._hand.game import Game
from bigtwo._match.dealing import deal_hand
from bigtwo._match.names import checked_names, seat_labels
from bigtwo._match.players import decide
from bigtwo._match.sheet import SheetRow, halved_row, loser_of, sheet_cells
from bigtwo._players.bots import Player, as_player
from bigtwo._rules.outcome import Score
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.score_outcome import Scorer, checked_scorer, score_outcome

if TYPE_CHECKING:
    from bigtwo._base.types import CardsLike
    from bigtwo._hand.view import View

MAX_HANDS = 1_000_000

_TASKS = {"move": "move", "give_back": "give a card back", "halve": "choose a hand to halve"}


class Hand(NamedTuple):
    """One hand of a match. Copies of a match share these, so `game` is replaced, never changed."""

    dealer: int
    exposed_card: Cards | None
    tribute: Cards | None
    game: Game
    owes_card: bool
    """Whether the last winner has yet to give a card back. If so, `game` is the bare deal."""
    score: Score | None = None
    """The score before any halving."""
    halving: int | None = None
    """The number of the hand that was halved after this one."""


class Match:
    """A series of hands under the `match` options of the rules.

    `run` plays it with a list of players. To step it instead, read `decision` and `to_move`, and
    call `play`, `give_back` or `halve`; each new hand is dealt as soon as it is due. `scorer` is a
    function of an `Outcome` that takes the place of the rules' scoring.
    """

    __module__ = "bigtwo"

    def __init__(
        self,
        rules: RulesLike = "standard",
        seed: int | None = None,
        *,
        names: Iterable[str] | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        self._rules = as_rules(rules)
        self._seed = seed_or_fresh(seed)
        self._names = checked_names(names, self._rules.players)
        self._scorer = checked_scorer(scorer)
        if scorer is not None and self._rules.match.halve_every is not None:
            raise BigTwoError(
                "match.halve_every settles a hand again by the rules, so it cannot go with a scorer"
            )
        self._hands: list[Hand] = []
        self._sheet: list[SheetRow] = []
        self._totals = (0,) * self._rules.players
        self._deal()
        self._advance()

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def seed(self) -> int:
        """The seed that gives this match again, given the same decisions."""
        return self._seed

    @property
    def names(self) -> tuple[str, ...] | None:
        return self._names

    @property
    def decision(self) -> Literal["move", "give_back", "halve"] | None:
        """What `to_move` must decide; None after the end."""
        hand = self._hands[-1]
        if hand.score is None:
            return "give_back" if hand.owes_card else "move"
        every = self._rules.match.halve_every
        is_due = every is not None and len(self._sheet) % every == 0
        return "halve" if is_due and hand.halving is None else None

    @property
    def is_over(self) -> bool:
        return self.decision is None

    @property
    def to_move(self) -> int | None:
        """The seat that must decide; None after the end."""
        if self.decision == "give_back":
            return self._sheet[-1].winner
        if self.decision == "halve":
            return self._totals.index(min(self._totals))
        return self._hands[-1].game.to_move

    @property
    def game(self) -> Game | None:
        """A copy of the latest hand; None while a card has yet to be given back."""
        hand = self._hands[-1]
        return None if hand.owes_card else hand.game.copy()

    @property
    def games(self) -> tuple[Game, ...]:
        """Copies of every hand that has begun."""
        return tuple(hand.game.copy() for hand in self._hands if not hand.owes_card)

    @property
    def dealer(self) -> int:
        """The dealer of the latest hand."""
        return self._hands[-1].dealer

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
        return tuple(self._sheet)

    @property
    def totals(self) -> tuple[int, ...]:
        """The sum of each seat's payoffs."""
        return self._totals

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the highest total: before the end, those that would win if it came now."""
        return self._seats_with(max(self._totals))

    @property
    def forfeits(self) -> dict[str, tuple[int, ...]]:
        """The seats that owe each of the rules' forfeits, as things stand."""
        loser = self._sheet[-1].loser if self._sheet else None
        owed = {
            "shuffle": () if loser is None else (loser,),
            "drinks": self._seats_with(min(self._totals)),
        }
        return {forfeit: owed[forfeit] for forfeit in self._rules.match.forfeits}

    def choices(self) -> list[Move] | list[Cards] | list[int]:
        """The legal moves, the cards that may be given back, or the hands that may be halved."""
        if self.decision == "give_back":
            return [Cards(name) for name in self._rules._native.sorted(self._hand_with_tribute())]
        if self.decision == "halve":
            return [row.number for row in self._run_of_hands()]
        return self._hands[-1].game.legal_moves()

    def view(self, seat: int | None = None) -> View:
        """What a seat, by default `to_move`, knows of the latest hand."""
        if self._hands[-1].owes_card:
            raise BigTwoError(f"there is no view before the hand begins: {self._status()}")
        return self._hands[-1].game.view(self.to_move if seat is None else seat)

    def play(self, move: CardsLike, *, announce: bool = True) -> None:
        """Make a move, as `Game.play` does."""
        with self._deciding("move") as hand:
            game = hand.game.copy()
            game.play(move, announce=announce)
            self._hands[-1] = hand._replace(game=game)

    def give_back(self, card: CardsLike) -> None:
        """Give the last loser a card in return for the tribute."""
        with self._deciding("give_back") as hand:
            loser, winner = self._sheet[-1].loser, self._sheet[-1].winner
            assert loser is not None
            assert winner is not None
            game = Game._of(self._rules, hand.game._deal.with_tribute(loser, winner, card))
            self._hands[-1] = hand._replace(game=game, owes_card=False)

    def halve(self, number: int) -> None:
        """Halve the points of `to_move` in `sheet[number]`, and settle that hand again."""
        with self._deciding("halve") as hand:
            rows, seat = self._run_of_hands(), self._totals.index(min(self._totals))
            try:
                number = whole("the hand to halve", number, rows[0].number, rows[-1].number)
            except BigTwoError as error:
                raise IllegalMoveError(str(error)) from None
            self._rewrite(halved_row(self._rules, self._sheet[number], seat))
            self._hands[-1] = hand._replace(halving=number)

    def undo(self) -> Move | Cards | int:
        """Take back the last decision with all that came of it, and return what was chosen."""
        kept = len(self._hands)
        while kept and not _has_decision(self._hands[kept - 1]):
            kept -= 1
        if not kept:
            raise BigTwoError("there is no decision to undo")
        del self._hands[kept:]
        self._cut_sheet(kept)
        hand = self._hands[-1]
        if hand.halving is not None:
            row = self._sheet[hand.halving]
            score = self._rules.score(row.outcome)
            self._rewrite(row._replace(points=score.points, payoffs=score.payoffs, halved=None))
            self._hands[-1] = hand._replace(halving=None)
            return hand.halving
        self._cut_sheet(kept - 1)
        if not hand.game.history and (tribute := hand.game._deal.tribute):
            self._hands.pop()
            self._deal()
            return tribute[-1]
        game = hand.game.copy()
        self._hands[-1] = hand._replace(game=game, score=None)
        return game.undo()

    def run(self, players: Iterable[Player | str], hands: int | None = None) -> Self:
        """Play to the end, or until the sheet has `hands` rows, and return the match.

        A player is a built-in bot's name or a function from a `View` to a move. It makes the other
        decisions itself if it has the methods `give_back(hand, tribute)` or `halve(rows, seat)`.
        """
        seated = one_for_each_seat("players", players, self._rules.players)
        for player in seated:
            as_player(player)  # Only to check it: a name stays one, to get a seed for each turn.
        if hands is not None:
            hands = whole("hands", hands, 0, MAX_HANDS)
        elif self._rules.match.hands is None and self._rules.match.limit is None:
            raise BigTwoError(
                "these rules set neither match.hands nor match.limit, so say how many hands to"
                " play: run(players, hands=10)"
            )
        while (seat := self.to_move) is not None:
            if hands is not None and len(self._sheet) >= hands and self.decision != "halve":
                break
            try:
                decide(self, seated[seat])
            except Exception as error:
                error.add_note(f"in the match with seed {self._seed}: {self._status()}")
                raise
        return self

    def copy(self) -> Self:
        """An independent match with the same past."""
        match = object.__new__(type(self))
        vars(match).update(vars(self), _hands=self._hands.copy(), _sheet=self._sheet.copy())
        return match

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"<Match: {self._status()}, totals {'/'.join(map(str, self._totals))}>"

    def __str__(self) -> str:
        cells = sheet_cells(self._sheet, self._totals)
        return f"{text_table([['hand', *self._labels()], *cells])}\n{self._status()}"

    def _repr_html_(self) -> str:
        cells = sheet_cells(self._sheet, self._totals)
        return table_html(["hand", *self._labels()], cells, self._status())

    def _labels(self) -> list[str]:
        return seat_labels(self._names, self._rules.players)

    def _status(self) -> str:
        labels, decision, seat = self._labels(), self.decision, self.to_move
        if decision is None or seat is None:
            return f"won by {listed((labels[winner] for winner in self.winners), 'and')}"
        return f"hand {len(self._hands)}, {labels[seat]} to {_TASKS[decision]}"

    def _seats_with(self, total: int) -> tuple[int, ...]:
        seats = (seat for seat, each in enumerate(self._totals) if each == total)
        return tuple(seats) if self._sheet else ()

    def _hand_with_tribute(self) -> Cards:
        hand, winner = self._hands[-1], self._sheet[-1].winner
        assert winner is not None
        return hand.game.hands[winner] | (hand.tribute or 0)

    def _run_of_hands(self) -> tuple[SheetRow, ...]:
        """The rows among which one is to be halved."""
        return tuple(self._sheet[-(self._rules.match.halve_every or 1) :])

    @contextmanager
    def _deciding(self, decision: str) -> Iterator[Hand]:
        """Refuse a decision that is not due, and after one that is, go on to the next."""
        if self.is_over:
            raise IllegalMoveError("the match is over")
        if decision != self.decision:
            raise IllegalMoveError(f"it is not the time to {_TASKS[decision]}: {self._status()}")
        yield self._hands[-1]
        try:
            self._advance()
        except BaseException:
            # A user's scorer has failed, or been interrupted.
            self.undo()
            raise

    def _advance(self) -> None:
        """Score and deal until there is something to decide. A dragon leaves nothing."""
        while True:
            hand = self._hands[-1]
            if hand.score is None and hand.game.is_over:
                self._score(hand)
            if self.decision is not None or self._has_reached_its_end():
                return
            self._deal()

    def _has_reached_its_end(self) -> bool:
        hands, limit = self._rules.match.hands, self._rules.match.limit
        return len(self._sheet) == hands or (limit is not None and min(self._totals) <= -limit)

    def _deal(self) -> None:
        last = self._sheet[-1] if self._sheet else None
        dealer, exposed_card, deal, tribute = deal_hand(self._rules, self._seed, last)
        game = Game._of(self._rules, deal)
        self._hands.append(Hand(dealer, exposed_card, tribute, game, owes_card=tribute is not None))

    def _score(self, hand: Hand) -> None:
        outcome = hand.game.outcome
        assert outcome is not None
        score = score_outcome(self._rules, outcome, self._scorer)
        row = SheetRow(
            number=len(self._sheet),
            dealer=hand.dealer,
            winner=outcome.winner,
            loser=loser_of(hand.game, outcome),
            points=score.points,
            payoffs=score.payoffs,
            halved=None,
            outcome=outcome,
        )
        self._hands[-1] = hand._replace(score=score)
        self._sheet.append(row)
        self._count(row, 1)

    def _rewrite(self, row: SheetRow) -> None:
        self._count(self._sheet[row.number], -1)
        self._sheet[row.number] = row
        self._count(row, 1)

    def _cut_sheet(self, rows: int) -> None:
        while len(self._sheet) > rows:
            self._count(self._sheet.pop(), -1)

    def _count(self, row: SheetRow, sign: int) -> None:
        pairs = zip(self._totals, row.payoffs, strict=True)
        self._totals = tuple(total + sign * payoff for total, payoff in pairs)


def _has_decision(hand: Hand) -> bool:
    has_given_back = hand.tribute is not None and not hand.owes_card
    return hand.halving is not None or has_given_back or bool(hand.game.history)
