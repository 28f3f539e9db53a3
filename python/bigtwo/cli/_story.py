"""What happened in a hand or a match, told a line at a time for `play` and `replay`."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from bigtwo._base.text import listed
from bigtwo._base.turn import Turn
from bigtwo._base.types import CardsLike
from bigtwo._core import Move
from bigtwo._hand.game import Game
from bigtwo._match.match import Match
from bigtwo._match.names import seat_labels
from bigtwo._match.sheet import sheet_cells
from bigtwo._records.format import Record
from bigtwo._rules.outcome import Outcome
from bigtwo.cli._shared import card_text, plain_table

_WIDEST_LABEL = 24


def default_names(bots: tuple[str | None, ...], person: str) -> list[str]:
    return [person if bot is None else f"{bot} {seat}" for seat, bot in enumerate(bots)]


class Story:
    """Tells what `viewer` may know, or with no viewer everything."""

    def __init__(self, record: Record, console: Console, viewer: int | None = None) -> None:
        self.rules, self.console, self.viewer = record.played.rules, console, viewer
        person = "player" if viewer is None else "You"
        names = record.names or (default_names(record.bots, person) if record.bots else None)
        self.labels = [_shortened(label) for label in seat_labels(names, self.rules.players)]

    def cards(self, cards: CardsLike) -> Text:
        return card_text(cards, self.rules, self.console)

    def move(self, move: Move) -> Text:
        """A move, with its kind where the cards do not make that plain."""
        kind = f" ({move.kind.replace('_', ' ')})" if len(move) > 3 else ""
        return self.cards(move) + kind

    def beside(self, seat: int, *parts: str | Text) -> Text:
        """A line that starts with the seat's name, in a column of names."""
        label = Text(self.labels[seat])
        label.align("left", max(Text(each).cell_len for each in self.labels))
        return Text.assemble("  ", label, "  ", *parts)

    def hand_of_match(self, match: Match, number: int) -> Iterator[Text]:
        """The hand so far. As it goes on, lines are added and none changes."""
        hand = match._hands[number]
        shown = Text(" and showed ") + self.cards(hand.exposed_card) if hand.exposed_card else ""
        length = "" if self.rules.match.hands is None else f" of {self.rules.match.hands}"
        yield Text()
        yield Text(f"Hand {number + 1}{length}", "bold underline")
        yield Text.assemble(f"{self.labels[hand.dealer]} dealt", shown, ".")
        if hand.owes_card:
            return
        yield from self.game(hand.game)
        if hand.score is not None and (loser := match._sheet[number].loser) is not None:
            forfeit = " and must shuffle" if "shuffle" in self.rules.match.forfeits else ""
            yield Text(f"{self.labels[loser]} lost{forfeit}.")
        if hand.halving is not None and (seat := match._sheet[hand.halving].halved) is not None:
            yield Text(f"{self.labels[seat]} chose to halve hand {hand.halving + 1}.")

    def game(self, game: Game) -> Iterator[Text]:
        yield from self._deal(game)
        counts = [len(hand) for hand in game._deal.hands]
        for turn in game.history:
            counts[turn.seat] += turn.drew - len(turn.move)
            # That a seat was offered a bomb would give its cards away.
            if turn.move or not turn.out_of_turn or self._sees(turn.seat):
                yield self.beside(turn.seat, *self._turn(turn, counts[turn.seat]))
        if (outcome := game.outcome) is not None:
            yield from self._ending(outcome)

    def show_sheet(self, match: Match, last: int = 0) -> None:
        """Print the score sheet, or its last rows and the totals."""
        cells = sheet_cells(match._sheet[-last:], match.totals)
        self.console.print("\nScore sheet: (points) payoff")
        self.console.print(plain_table(["hand", *self.labels], cells))

    def verdict(self, match: Match) -> Iterator[Text]:
        if match.winners:
            winners = self._named(match.winners)
            if match.is_over:
                yield Text(f"{winners} won the match.", "bold")
            else:
                yield Text(f"Ahead: {winners}.", "bold")
        if owing := match.forfeits.get("drinks"):
            so_far = "" if match.is_over else ", as things stand"
            yield Text(f"{self._named(owing)} must buy the drinks{so_far}.")

    def _deal(self, game: Game) -> Iterator[Text]:
        deal = game._deal
        if self.rules.direction == "alternate":
            yield Text(f"Play goes {'' if deal.clockwise else 'anti'}clockwise.")
        if deal.spares and (self.rules.spare_face_up or self._sees(deal.spares[0])):
            holder, spares = deal.spares
            yield Text.assemble(f"{self.labels[holder]} took the spare ", self.cards(spares), ".")
        if deal.tribute:
            loser, winner, given, returned = deal.tribute
            is_seen = self._sees(loser) or self._sees(winner)
            yield Text.assemble(
                f"{self.labels[loser]} paid {self.labels[winner]} a tribute of ",
                self.cards(given) if is_seen else "one card",
                " and got ",
                self.cards(returned) if is_seen else "one",
                " back.",
            )
        if self.viewer is None:
            for seat, hand in enumerate(deal.hands):
                yield self.beside(seat, self.cards(hand))
            yield Text("Moves:")

    def _turn(self, turn: Turn, cards_left: int) -> Iterator[str | Text]:
        if not turn.move:
            yield Text("held back a bomb" if turn.out_of_turn else "pass", "dim")
        else:
            yield self.move(turn.move)
            if turn.out_of_turn:
                yield ", a bomb out of turn"
        if turn.drew:
            is_seen = turn.drawn and self._sees(turn.seat)
            yield ", drew "
            yield self.cards(turn.drawn or 0) if is_seen else str(turn.drew)
        announced = {"off": 0, "last_card": 1, "last_two": 2}[self.rules.announce]
        if turn.missed_announcement:
            yield ", not announced"
        elif turn.move and 0 < cards_left <= announced:
            yield Text(', "last card!"' if cards_left == 1 else ', "two cards left!"', "bold")
        elif not cards_left:
            yield ", out"

    def _ending(self, outcome: Outcome) -> Iterator[Text]:
        if outcome.winner is None:
            yield Text("No one could go out, so the hand has no winner.", "bold")
        else:
            dragon = " with a dragon" if outcome.last_play is None else ""
            yield Text(f"{self.labels[outcome.winner]} won the hand{dragon}.", "bold")
        for seat, cards in enumerate(outcome.remaining):
            if len(cards):
                yield self.beside(seat, "held ", self.cards(cards))
        if len(outcome.order) > 1:
            yield Text(f"Finishing order: {self._named(outcome.order)}.")
        if outcome.liable is not None:
            yield Text(f"{self.labels[outcome.liable]} broke the last-card rule and became liable.")

    def _sees(self, seat: int) -> bool:
        return self.viewer in (None, seat)

    def _named(self, seats: tuple[int, ...]) -> str:
        return listed((self.labels[seat] for seat in seats), "and")


def _shortened(label: str) -> str:
    return label if len(label) <= _WIDEST_LABEL else label[: _WIDEST_LABEL - 3] + "..."
