"""One person's seat at a match in the terminal: the screen, the prompt and the bots' turns."""

import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress

from rich.columns import Columns
from rich.text import Text

from bigtwo._base.errors import BigTwoError, IllegalMoveError, NotationError
from bigtwo._base.text import fold, printable, suggestion
from bigtwo._core import PASS, Cards, Move
from bigtwo._match.match import Match
from bigtwo._match.players import card_to_give_back, decide, hand_to_halve
from bigtwo._players.advice import analyze
from bigtwo._records.format import Record
from bigtwo._records.store import write_records
from bigtwo.cli._shared import make_console
from bigtwo.cli._story import Story

HELP = (
    "Type cards (3D 3S), pass, or a number from the list. Also: hint, undo, moves (the whole list),"
    " score, rules, help, quit."
)
_WORDS = ("hint", "undo", "moves", "score", "rules", "help", "quit", "pass")
_SHORT_FORMS = {"h": "hint", "u": "undo", "?": "help", "q": "quit", "exit": "quit", "p": "pass"}
_MOVES_SHOWN = 40
_ROWS_SHOWN = 10


class Table:
    """`bots` has None at the person's seat. `path`, if any, is written after every decision."""

    def __init__(
        self,
        match: Match,
        names: tuple[str, ...] | None,
        bots: tuple[str | None, ...],
        path: str | None,
    ) -> None:
        self._match, self._names, self._bots, self._path = match, names, bots, path
        self._seat = bots.index(None)
        self._console = make_console()
        self._story = Story(Record(match, names, bots), self._console, self._seat)
        self._hand_told = self._lines_told = 0

    def save(self) -> None:
        if self._path is not None:
            write_records(self._path, [Record(self._match, self._names, self._bots)])

    def play(self, *, is_resumed: bool) -> None:
        """Play until the match is over, or the person quits, or their input ends."""
        if is_resumed and self._match.sheet:
            self._hand_told = len(self._match._hands) - 1
            if not self._match.is_over:
                self._show_sheet()
        self._tell()
        with suppress(EOFError):
            while (seat := self._match.to_move) is not None:
                if (bot := self._bots[seat]) is None:
                    self._ask()
                else:
                    decide(self._match, bot)
                self.save()
                self._tell()
        if not self._match.is_over and self._match.sheet:
            self._show_sheet()
        for line in self._story.verdict(self._match):
            self._console.print(line)
        if self._path is not None and not self._match.is_over:
            command = f"bigtwo play --resume {shlex.quote(self._path)}"
            self._console.print(f"To go on: {printable(command)}", soft_wrap=True)

    def _tell(self) -> None:
        """Print what has happened since the last call."""
        for number in range(self._hand_told, len(self._match._hands)):
            lines = list(self._story.hand_of_match(self._match, number))
            news = lines[self._lines_told if number == self._hand_told else 0 :]
            for line in news:
                self._console.print(line)
            if news and number == len(self._match.sheet) - 1:
                self._show_sheet()
            self._hand_told, self._lines_told = number, len(lines)

    def _show_sheet(self, last: int = _ROWS_SHOWN) -> None:
        self._story.show_sheet(self._match, last)

    def _ask(self) -> None:
        """Ask until the match has changed."""
        self._show_question()
        while True:
            text = self._read("> ")
            try:
                if self._obey(text):
                    return
            except BigTwoError as error:
                self._console.print(Text(printable(str(error)), "yellow"))

    def _read(self, prompt: str) -> str:
        """A line of input. Quitting and the end of input are both an `EOFError`."""
        try:
            if sys.stdin is None:
                raise EOFError
            text = input(prompt).strip()
        except EOFError:
            self._console.print()
            raise
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            # No terminal has echoed it, and the transcript would make no sense without it.
            self._console.print(printable(text[:200]))
        if _word(text) == "quit":
            raise EOFError
        return text

    def _obey(self, text: str) -> bool:
        """Whether the match has changed."""
        match _word(text):
            case "" if self._must_pass():
                self._match.play(PASS)
                return True
            case "" | "help":
                self._console.print(HELP)
            case "hint":
                self._console.print(Text("Hint: ") + self._hint())
            case "moves":
                self._show_choices(limit=None)
            case "score":
                self._show_sheet(last=0)
            case "rules":
                self._console.print(self._match.rules.explain())
            case "undo":
                self._undo()
                return True
            case _:
                self._decide(text)
                return True
        return False

    def _show_question(self) -> None:
        match, story, show = self._match, self._story, self._console.print
        show()
        if match.decision == "halve":
            first, last = (match._run_of_hands()[index].number + 1 for index in (0, -1))
            show(f"You have the lowest total. Which hand will you halve, from {first} to {last}?")
            return
        if match.decision == "give_back":
            show(Text.assemble("You got ", story.cards(match.tribute or 0), " as tribute."))
            show(Text("Your hand: ") + story.cards(match._hand_with_tribute()))
            show("Which card will you give back?")
        else:
            self._show_position()
        if self._must_pass():
            show("You have no play: press Enter to pass.")
        else:
            self._show_choices(limit=_MOVES_SHOWN)

    def _must_pass(self) -> bool:
        return self._match.choices() == [PASS]

    def _show_position(self) -> None:
        view, story, show = self._match.view(), self._story, self._console.print
        players, step = view.rules.players, -1 if view.clockwise else 1
        others = [(self._seat + step * places) % players for places in range(1, players)]
        counts = [
            f"{story.labels[seat]}: {view.counts[seat]}" + " (passed)" * (seat in view.passed)
            for seat in others
        ]
        stock = [f"stock: {view.stock_size}"] if view.rules.draw_on_pass != "off" else []
        show(f"Cards left: {', '.join([*counts, *stock])}")
        if view.table is None or view.table_owner is None:
            show("Table:      empty, your lead")
        else:
            owner = f" from {story.labels[view.table_owner]}"
            show(Text("Table:      ") + story.move(view.table) + owner)
        show(Text("Your hand:  ") + story.cards(view.hand))
        if view.out_of_turn:
            show(Text("You may play a bomb out of turn, or pass to keep it.", "bold"))

    def _show_choices(self, limit: int | None) -> None:
        if self._match.decision == "halve":
            self._show_sheet(last=len(self._match.choices()))
            return
        choices = self._card_choices()
        shown = choices[:limit]
        # Columns as wide as a five-card play would waste the screen on singles.
        for is_long in (False, True):
            items = [
                Text.assemble((f"{number:>3}) ", "dim"), self._choice(choice))
                for number, choice in enumerate(shown, 1)
                if (len(choice) > 3) == is_long
            ]
            if items:
                self._console.print(Columns(items, equal=True))
        if len(shown) < len(choices):
            self._console.print(f"  and {len(choices) - len(shown):,} more: type moves to see all")

    def _card_choices(self) -> Sequence[Move | Cards]:
        return [choice for choice in self._match.choices() if not isinstance(choice, int)]

    def _choice(self, choice: Move | Cards) -> Text:
        return self._story.move(choice) if isinstance(choice, Move) else self._story.cards(choice)

    def _hint(self) -> Text:
        match = self._match
        if match.decision == "halve":
            number = hand_to_halve(match.rules, match._run_of_hands(), self._seat)
            return Text(f"halve hand {number + 1}")
        if match.decision == "give_back":
            card = card_to_give_back(match.rules, match._hand_with_tribute())
            return Text("give back ") + self._story.cards(card)
        best = analyze(match.view())[0]
        outlook = f", for an expected payoff of {best.payoff:+.1f}"
        return self._story.move(best.move) + f"{outlook} and a {best.win_chance:.0%} chance to win"

    def _undo(self) -> None:
        """Go back to the person's last decision, through all that the bots did since."""
        earlier = self._match.copy()
        try:
            chosen = earlier.undo()
            while earlier.to_move != self._seat:
                chosen = earlier.undo()
        except BigTwoError:
            raise BigTwoError("you have done nothing yet that could be undone") from None
        self._match, self._hand_told = earlier, len(earlier._hands) - 1
        self._lines_told = len(list(self._story.hand_of_match(earlier, self._hand_told)))
        undone = Text("the halving") if isinstance(chosen, int) else self._choice(chosen)
        self._console.print(Text("Took back ") + undone + f" in hand {self._hand_told + 1}.")

    def _decide(self, text: str) -> None:
        match, word = self._match, _word(text)
        if match.decision == "halve":
            numbers = [row.number for row in match._run_of_hands()]
            match.halve(_number(word, numbers[0] + 1, numbers[-1] + 1, "a hand's number") - 1)
            return
        chosen: Move | Cards | str = PASS if word == "pass" else text
        if word.isdecimal():
            choices = self._card_choices()
            chosen = choices[_number(word, 1, len(choices), "cards, or a number") - 1]
        try:
            if match.decision == "give_back":
                match.give_back(chosen)
            else:
                match.play(chosen, announce=self._announces(chosen))
        except NotationError as error:
            raise NotationError(f"{error}{suggestion(word, _WORDS)}") from None

    def _announces(self, move: Move | Cards | str) -> bool:
        game = self._match.game
        assert game is not None
        # Tried on this copy first, so that nobody is asked about a move that will be refused.
        game.play(move, announce=False)
        if not game.history[-1].missed_announcement:
            return True
        left = "your last card" if len(game.hands[self._seat]) == 1 else "your last two cards"
        while True:
            answer = _word(self._read(f"Announce {left}? [Y/n] "))
            if answer in ("", "y", "yes", "n", "no"):
                return not answer.startswith("n")
            if answer == "undo":
                raise IllegalMoveError("that move has not been made: choose again")
            self._console.print("Type y or n.")


def _word(text: str) -> str:
    word = fold(text).strip()
    return _SHORT_FORMS.get(word, word)


def _number(word: str, low: int, high: int, what: str) -> int:
    if not (word.isdecimal() and len(word) < 10 and low <= int(word) <= high):
        allowed = f"from {low} to {high}" if low < high else f"(there is only {low})"
        raise IllegalMoveError(f"type {what} {allowed}")
    return int(word)
