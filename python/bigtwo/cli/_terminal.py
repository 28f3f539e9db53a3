"""One person's seat at a match in the terminal: the screen and the prompt."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from rich.columns import Columns
from rich.table import Table
from rich.text import Text

from bigtwo import (
    PASS,
    Advice,
    BigTwoError,
    Bot,
    Cards,
    IllegalMoveError,
    Move,
    NotationError,
    review,
)
from bigtwo._base import printable, suggestion
from bigtwo._match import Halved, HandEnded, hand_count, ledger_of
from bigtwo._players import blaming
from bigtwo._records import Autosave
from bigtwo._rules import turn_order
from bigtwo._study import Controller
from bigtwo.cli._coaching import show_hint, show_review
from bigtwo.cli._output import make_console, progress_bar
from bigtwo.cli._prompt import as_word, complain, is_at_keyboard, read_line
from bigtwo.cli._story import Story

HELP = (
    "Type cards (3D 3S), their ranks (33), pass, or a number from the list (#2). Also: hint, undo,"
    " review (the last hand), moves (the whole list), auto (pass by itself), score, rules, help,"
    " quit."
)
_WORDS = ("hint", "review", "undo", "moves", "auto", "score", "rules", "help", "quit", "pass")
_SHORT_FORMS = {"h": "hint", "u": "undo", "?": "help", "q": "quit", "exit": "quit", "p": "pass"}
_MOVES_SHOWN = 40
_ROWS_SHOWN = 10


class Terminal:
    """`autosave`, if any, is written after every decision."""

    def __init__(self, controller: Controller, autosave: Autosave | None, adviser: Bot) -> None:
        self._controller, self._autosave, self._adviser = controller, autosave, adviser
        self._console = make_console()
        self._story = Story(controller.match, self._console)

    def save(self) -> None:
        if self._autosave:
            self._autosave.save(self._controller.match)

    def play(self, *, is_resumed: bool) -> None:
        """Play until the match is over, or the person quits, or their input ends."""
        if is_resumed:
            self._show_sheet_so_far()
        self._tell()
        with suppress(EOFError):
            while not self._controller.match.is_over:
                if not self._controller.step():
                    self._ask()
                self.save()
                self._tell()
        self._show_sheet_so_far()
        self._story.show_verdict(self._controller.match)
        if self._controller.match.is_over and is_at_keyboard():
            self._offer_review()
        if self._autosave and not self._controller.match.is_over:
            join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
            command = join(["bigtwo", "play", "--resume", self._autosave.path])
            self._console.print(f"To go on: {printable(command)}", soft_wrap=True)

    def _tell(self) -> None:
        """Print what has happened since the last call, with the sheet after its last change."""
        news = self._controller.news()
        changes = [n for n, event in enumerate(news, 1) if isinstance(event, HandEnded | Halved)]
        if changes:
            self._story.tell(news[: changes[-1]])
            self._story.show_sheet(self._controller.match, _ROWS_SHOWN)
            if isinstance(news[changes[-1] - 1], HandEnded) and not self._controller.match.is_over:
                self._console.print(Text("Type review to go over that hand.", "dim"))
        self._story.tell(news[max(changes, default=0) :])

    def _show_sheet_so_far(self) -> None:
        match = self._controller.match
        if ledger_of(match).hands and not match.is_over:
            self._story.show_sheet(match, _ROWS_SHOWN)

    def _ask(self) -> None:
        """Ask until the person has decided, or has gone back."""
        self._show_question()
        while True:
            try:
                if self._obey(read_line(self._console, "> ")):
                    return
            except BigTwoError as error:
                complain(self._console, error)

    def _obey(self, text: str) -> bool:
        """Act on one line of input, and return whether the prompt is finished."""
        controller, show = self._controller, self._console.print
        word = as_word(text, _SHORT_FORMS)
        if word == "quit" and is_at_keyboard() and controller.with_ranks(text):
            word = word if self._confirms("Q is a queen too. Quit? [y/N] ", "n") else text
        match word:
            case "quit":
                raise EOFError
            case "" if controller.must_pass:
                self._decide("pass")
                return True
            case "" | "help":
                show(HELP)
            case "hint":
                self._show_hint()
            case "review":
                self._show_review()
            case "moves":
                self._show_choices(limit=None)
            case "auto":
                controller.auto_pass = not controller.auto_pass
                show(f"Passing by itself is {'on' if controller.auto_pass else 'off'}.")
                return controller.seat is None
            case "score":
                self._story.show_sheet(controller.match)
            case "rules":
                show(controller.match.rules.explain())
            case "undo":
                chosen = controller.undo()
                undone = Text("the halving") if isinstance(chosen, int) else self._choice(chosen)
                show(Text("Took back ") + undone + f" in hand {hand_count(controller.match)}.")
                return True
            case _:
                self._decide(text)
                return True
        return False

    def _show_question(self) -> None:
        match, story, show = self._controller.match, self._story, self._console.print
        show()
        if match.decision == "halve":
            first, last = self._hands_to_halve()
            show(f"You have the worst total. Which hand will you halve, from {first} to {last}?")
            return
        if match.decision == "give_back":
            show(Text.assemble("You got ", story.cards(match.tribute or 0), " as tribute."))
            show(Text("Your hand: ") + story.cards(self._controller.cards))
            show("Which card will you give back?")
        else:
            self._show_position()
        if self._controller.must_pass:
            show("You have no play: press Enter to pass.")
        else:
            self._show_choices(limit=_MOVES_SHOWN)

    def _show_position(self) -> None:
        view, story, show = self._controller.match.view(), self._story, self._console.print
        _, *others = turn_order(view.rules, view.seat, view.clockwise)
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
        match = self._controller.match
        if match.decision == "halve":
            self._story.show_sheet(match, len(match.choices()))
            return
        choices = self._card_choices()
        shown = choices[:limit]
        menu = Table.grid(padding=(0, 1), pad_edge=True)
        menu.add_column(style="dim", no_wrap=True)
        for kind, group in groupby(enumerate(shown, 1), lambda entry: _kind(entry[1])):
            entries = [
                Text.assemble((f"{number:>3}) ", "dim"), self._story.cards(choice))
                for number, choice in group
            ]
            menu.add_row(kind, Columns(entries, equal=True))
        self._console.print(menu)
        if len(shown) < len(choices):
            self._console.print(f"  and {len(choices) - len(shown):,} more: type moves to see all")

    def _card_choices(self) -> list[Move | Cards]:
        return [each for each in self._controller.match.choices() if not isinstance(each, int)]

    def _hands_to_halve(self) -> tuple[int, int]:
        """The first and the last, counted from 1."""
        match = self._controller.match
        return hand_count(match) - len(match.choices()) + 1, hand_count(match)

    def _choice(self, choice: Move | Cards) -> Text:
        return self._story.move(choice) if isinstance(choice, Move) else self._story.cards(choice)

    def _show_hint(self) -> None:
        with progress_bar("Thinking", 1) as advance:
            hint = self._controller.hint(self._adviser, advance)
        match hint:
            case Advice():
                show_hint(self._console, self._controller.match.view(), hint)
            case Cards():
                self._console.print(Text("Hint: give back ") + self._story.cards(hint))
            case _:
                self._console.print(f"Hint: halve hand {hint + 1}")

    def _show_review(self) -> None:
        match, [seat] = self._controller.match, self._controller.people
        if not (finished := [game for game in match.games if game.is_over]):
            raise BigTwoError("no hand is over yet: type review after this one")
        with progress_bar("Reviewing", 1) as advance, blaming("the adviser"):
            found = review(finished[-1], seat, bot=self._adviser, progress=advance)
        show_review(self._console, found, len(finished), match.rules)

    def _offer_review(self) -> None:
        """Offer a review of the match's last hand, since no other prompt follows it."""
        question = "Type review to go over the last hand, or press Enter to leave: "
        with suppress(EOFError):
            if self._read_answer(question) in ("review", "r", "y", "yes"):
                self._show_review()

    def _decide(self, text: str) -> None:
        controller, word = self._controller, as_word(text, {"p": "pass"})
        if controller.match.decision == "halve":
            first, last = self._hands_to_halve()
            if (number := _number(word, first, last)) is None:
                raise IllegalMoveError(f"type a hand's number {_from_to(first, last)}")
            controller.choose(number - 1)
            return
        try:
            chosen = PASS if word == "pass" else self._meant(text, word)
            if controller.match.decision == "give_back":
                controller.choose(chosen)
            else:
                self._move(chosen)
        except NotationError as error:
            raise NotationError(f"{error}{suggestion(word, _WORDS)}") from None

    def _meant(self, text: str, word: str) -> Move | Cards | str:
        """The choice that a number or ranks alone stand for. Other text is returned as it is."""
        choices, fitting = self._card_choices(), self._controller.with_ranks(text)
        if number := _number(word, 1, len(choices)):
            # A script's numbers are always those of the list.
            entry = choices[number - 1]
            others = [each for each in fitting or () if each != entry and is_at_keyboard()]
            return self._which([*others, entry], f" (number {number} of the list)")
        if fitting:
            return self._which(fitting)
        if re.fullmatch(r"#?\d+", word):
            why = "" if fitting is None else f"{self._controller.why_no_ranks(text)}: "
            raise IllegalMoveError(f"{why}type cards, or a number {_from_to(1, len(choices))}")
        if fitting is not None:
            raise IllegalMoveError(self._controller.why_no_ranks(text))
        return text

    def _which(self, choices: Sequence[Move | Cards], note_on_last: str = "") -> Move | Cards | str:
        """The one that the person picks, or the cards that they type instead."""
        if len(choices) == 1:
            return choices[0]
        entries = [
            Text.assemble((f"{number:>3}) ", "dim"), self._choice(choice))
            for number, choice in enumerate(choices, 1)
        ]
        entries[-1] += note_on_last
        self._console.print(Columns(entries, equal=True))
        answer = self._read_answer(f"Which one, {_from_to(1, len(choices))}? ")
        if number := _number(answer, 1, len(choices)):
            return choices[number - 1]
        with suppress(NotationError):
            if Cards(answer):
                return answer
        raise IllegalMoveError("nothing has been played: choose again")

    def _move(self, move: Move | Cards | str) -> None:
        check, announces = self._controller.check(move), True
        if check.risks_liability:
            complain(
                self._console,
                "The next player has one card, and this move breaks the last-card rule:"
                " if it lets them out, you are liable.",
            )
            if is_at_keyboard() and not self._confirms("Go on? [y/N] ", "n"):
                raise IllegalMoveError("that move has not been made: choose again")
        if check.must_announce:
            is_last = len(self._controller.cards) - len(check.move) == 1
            left = "your last card" if is_last else "your last two cards"
            announces = self._confirms(f"Announce {left}? [Y/n] ", "y")
        self._controller.choose(check.move, announce=announces)

    def _confirms(self, question: str, usual: str) -> bool:
        while (answer := self._read_answer(question) or usual) not in ("y", "yes", "n", "no"):
            if answer == "undo":
                raise IllegalMoveError("that move has not been made: choose again")
            self._console.print("Type y or n.")
        return answer.startswith("y")

    def _read_answer(self, question: str) -> str:
        if (word := as_word(read_line(self._console, question), _SHORT_FORMS)) == "quit":
            raise EOFError
        return word


def _kind(choice: Move | Cards) -> str:
    return choice.kind.replace("_", " ") if isinstance(choice, Move) and choice else ""


def _number(word: str, low: int, high: int) -> int | None:
    digits = word.removeprefix("#")
    is_in_range = digits.isdecimal() and len(digits) < 10 and low <= int(digits) <= high
    return int(digits) if is_in_range else None


def _from_to(low: int, high: int) -> str:
    return f"from {low} to {high}" if low < high else f"(there is only {low})"
