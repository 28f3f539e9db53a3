"""Events and score sheets in words, for `play`, `replay` and `score`."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from bigtwo import Move, Outcome, SheetRow
from bigtwo._base import CardsLike, listed
from bigtwo._match import (
    Event,
    Halved,
    HandBegan,
    HandEnded,
    Moved,
    PlayBegan,
    ScoreKeeper,
    SparesTaken,
    TributePaid,
    labels_of,
    ledger_of,
)
from bigtwo.cli._output import card_text, plain_table

_WIDEST_LABEL = 24
_INSTANT_WINS = {"dragon": "a dragon", "four_twos": "four 2s", "six_pairs": "six pairs"}


class Story:
    """With `is_open`, as for a replay, it also shows the hands and the numbers of the turns."""

    def __init__(self, keeper: ScoreKeeper, console: Console, *, is_open: bool = False) -> None:
        self.rules, self.console, self.is_open = keeper.rules, console, is_open
        self.labels = labels_of(keeper, "player" if is_open else "You", _WIDEST_LABEL)

    def cards(self, cards: CardsLike) -> Text:
        return card_text(cards, self.rules, self.console)

    def move(self, move: Move) -> Text:
        """A move, with its kind where the cards do not make that plain."""
        kind = f" ({move.kind.replace('_', ' ')})" if len(move) > 3 else ""
        return self.cards(move) + kind

    def tell(self, events: Iterable[Event]) -> None:
        if lines := [line for event in events for line in self._lines(event)]:
            self.console.print(Text("\n").join(lines))

    def show_sheet(self, keeper: ScoreKeeper, last: int | None = None) -> None:
        """Print the score sheet, or its last rows and the totals."""
        self.console.print("\nScore sheet: (points) payoff")
        self.console.print(plain_table(["hand", *self.labels], ledger_of(keeper).cells(last)))

    def show_verdict(self, keeper: ScoreKeeper) -> None:
        if keeper.winners:
            winners = self._named(keeper.winners)
            verdict = f"{winners} won the match." if keeper.is_over else f"Ahead: {winners}."
            self.console.print(Text(verdict, "bold"))
        if owing := keeper.forfeits.get("drinks"):
            so_far = "" if keeper.is_over else ", as things stand"
            self.console.print(f"{self._named(owing)} must buy the drinks{so_far}.")

    def _lines(self, event: Event) -> Iterator[Text]:
        labels = self.labels
        match event:
            case HandBegan(hand, dealer, exposed_card):
                shown = Text(" and showed ") + self.cards(exposed_card) if exposed_card else ""
                length = "" if self.rules.match.hands is None else f" of {self.rules.match.hands}"
                yield Text()
                yield Text(f"Hand {hand + 1}{length}", "bold underline")
                yield Text.assemble(f"{labels[dealer]} dealt", shown, ".")
            case SparesTaken(seat, cards) if cards:
                yield Text.assemble(f"{labels[seat]} took the spare ", self.cards(cards), ".")
            case TributePaid(loser, winner, given, returned):
                yield Text.assemble(
                    f"{labels[loser]} paid {labels[winner]} a tribute of ",
                    self.cards(given) if given else "one card",
                    " and got ",
                    self.cards(returned) if returned else "one",
                    " back.",
                )
            case PlayBegan(hands, _, clockwise):
                if self.rules.direction == "alternate":
                    yield Text(f"Play goes {'' if clockwise else 'anti'}clockwise.")
                if self.is_open:
                    for seat, cards in enumerate(hands):
                        yield self._beside(seat, self.cards(cards or 0))
                    yield Text("Moves:")
            case Moved(turn, seat):
                number = (f"{turn:>4}" if self.is_open else "", "dim")
                yield Text.assemble(number, self._beside(seat, *self._turn(event)))
            case HandEnded(row, instant_win):
                yield from self._ending(row, instant_win)
            case Halved(seat, hand):
                yield Text(f"{labels[seat]} chose to halve hand {hand + 1}.")

    def _turn(self, turn: Moved) -> Iterator[str | Text]:
        if not turn.move:
            yield Text("held back a bomb" if turn.out_of_turn else "pass", "dim")
        else:
            yield self.move(turn.move)
            if turn.out_of_turn:
                yield ", a bomb out of turn"
        if turn.drew:
            yield ", drew "
            yield self.cards(turn.drawn) if turn.drawn else str(turn.drew)
        if turn.announced:
            yield Text(', "last card!"' if turn.cards_left == 1 else ', "two cards left!"', "bold")
        elif turn.announced is False:
            yield ", not announced"
        elif not turn.cards_left:
            yield ", out"

    def _ending(self, row: SheetRow, instant_win: str | None) -> Iterator[Text]:
        outcome = row.outcome
        assert isinstance(outcome, Outcome)
        if outcome.winner is None:
            yield Text("No one could go out, so the hand has no winner.", "bold")
        else:
            how = f" with {_INSTANT_WINS[instant_win]}" if instant_win else ""
            yield Text(f"{self.labels[outcome.winner]} won the hand{how}.", "bold")
        for seat, cards in enumerate(outcome.remaining):
            if cards:
                yield self._beside(seat, "held ", self.cards(cards))
        if len(outcome.order) > 1:
            yield Text(f"Finishing order: {self._named(outcome.order)}.")
        if outcome.liable is not None:
            yield Text(f"{self.labels[outcome.liable]} broke the last-card rule and became liable.")
        if row.loser is not None and row.dealer is not None:
            forfeit = " and must shuffle" if "shuffle" in self.rules.match.forfeits else ""
            yield Text(f"{self.labels[row.loser]} lost{forfeit}.")

    def _beside(self, seat: int, *parts: str | Text) -> Text:
        """A line that starts with the seat's name, in a column of names."""
        label = Text(self.labels[seat])
        label.align("left", max(Text(each).cell_len for each in self.labels))
        return Text.assemble("  ", label, "  ", *parts)

    def _named(self, seats: tuple[int, ...]) -> str:
        return listed((self.labels[seat] for seat in seats), "and")
