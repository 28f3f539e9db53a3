"""`bigtwo score`: the score of hands played with real cards."""

import os
import re
import sys
from contextlib import redirect_stdout, suppress
from decimal import Decimal
from itertools import takewhile
from typing import Annotated

import typer

from bigtwo import BigTwoError, Rules, ScoreSheet
from bigtwo._base import fold, listed, quoted, written_whole
from bigtwo._match import labels_of, ledger_of
from bigtwo._records import (
    MAX_SHEET_BYTES,
    check_sheet_length,
    facts_wanted,
    halve_as_noted,
    noted_outcome,
    read_sheet,
    sheet_as_csv,
    split_line,
)
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules, saving_to, split_list
from bigtwo.cli._output import attributes, make_console, print_json
from bigtwo.cli._prompt import as_word, complain, is_at_keyboard, read_line
from bigtwo.cli._story import Story

_SHORT_FORMS = {"u": "undo", "?": "help", "q": "quit", "exit": "quit", "done": "quit"}
_ROWS_SHOWN = 5
_HANDS_SAVED_SINGLY = 100


def score(
    hand: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[COUNT... [FACT=VALUE...] | FILE]",
            help="The cards that each player has left, as in 0 3 10 13 twos=0,0,1,2, or a CSV"
            " sheet. With neither, hands are asked for one by one.",
        ),
    ] = None,
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
    names: Annotated[
        str | None,
        typer.Option(metavar="NAME,NAME...", help="The players. They pick a sheet's columns."),
    ] = None,
    per_point: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="What a point is worth in money.")
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="A new file for the sheet, as CSV.")
    ] = None,
    resume: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Add hands to a sheet from --save, and keep saving it."),
    ] = None,
    as_json: _flags.Json = False,
) -> None:
    """Keep score for real cards, and say who pays whom."""
    chosen, rate = chosen_rules(rules, settings), _rate(per_point)
    players = None if names is None else split_list(names, at_spaces=False)
    source = _file_among(hand or [])
    if source is not None and resume is not None:
        raise BigTwoError("give a sheet to read or one to --resume, not both")
    with saving_to(save, resume) as path:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            if (file := source or resume) is not None:
                sheet = _read(file, chosen, players, is_replaced=file == path)
            else:
                sheet = ScoreSheet(chosen, players or (None if hand else _asked_names(chosen)))
            if not hand:
                _Evening(sheet, path).keep()
            elif source is None:
                _add_one(sheet, hand)
        _save(sheet, path)
    (_print_as_json if as_json else _show)(sheet, rate)


class _Evening:
    """Hands typed one by one."""

    def __init__(self, sheet: ScoreSheet, path: str | None) -> None:
        self._sheet, self._path, self._console = sheet, path, make_console()
        self._story = Story(sheet, self._console)

    def keep(self) -> None:
        """Ask until the person quits, or their input ends."""
        _save(self._sheet, self._path)
        self._obey("help")
        try:
            with suppress(EOFError):
                while True:
                    # The last hand can still be taken back.
                    hand = f"Hand {ledger_of(self._sheet).hands + 1}"
                    self._obey(self._ask("undo or quit> " if self._sheet.is_over else f"{hand}> "))
        finally:
            _save(self._sheet, self._path)

    def _obey(self, text: str) -> None:
        sheet, story = self._sheet, self._story
        try:
            match as_word(text, _SHORT_FORMS):
                case "":
                    pass
                case "help":
                    example = " ".join(["0", "3", "10", "7"][: sheet.rules.players])
                    self._console.print(
                        f"Type the cards left of {listed(story.labels, 'and')}, as in {example}."
                        " Add any fact, such as liable=NAME. Also: undo, score, help, quit."
                    )
                case "score":
                    story.show_sheet(sheet)
                case "undo":
                    while sheet.undo().halved is not None:
                        pass
                    self._console.print(f"Took back hand {ledger_of(sheet).hands + 1}.")
                    self._changed()
                case _:
                    self._add(text)
                    self._changed()
        except BigTwoError as error:
            complain(self._console, error)

    def _add(self, text: str) -> None:
        sheet, (entries, facts) = self._sheet, split_line(text)
        check_sheet_length(ledger_of(sheet).hands + 1)
        outcome = noted_outcome(sheet, entries, facts)
        while not sheet.is_over and (wanted := facts_wanted(sheet, outcome)):
            fact, meaning = next(iter(wanted.items()))
            answer = self._ask(f"  {meaning[0].upper()}{meaning[1:]}: ")
            if as_word(answer, _SHORT_FORMS) == "undo":
                raise BigTwoError("that hand has not been written down")
            try:
                more = facts | (split_line(answer)[1] or {fact: answer} if answer else {})
                outcome, facts = noted_outcome(sheet, entries, more), more
            except BigTwoError as error:
                complain(self._console, error)
        sheet.add(outcome)
        try:
            self._halve()
        finally:
            if sheet.to_halve is not None:
                halve_as_noted(sheet, "")

    def _halve(self) -> None:
        while (seat := self._sheet.to_halve) is not None:
            self._story.show_sheet(self._sheet, self._sheet.rules.match.halve_every)
            question = f"Which hand does {self._story.labels[seat]} halve (Enter for the best)? "
            try:
                halve_as_noted(self._sheet, self._ask(question))
            except BigTwoError as error:
                complain(self._console, error)

    def _changed(self) -> None:
        # Saving a long script's sheet after each hand would take quadratic time.
        if is_at_keyboard() or ledger_of(self._sheet).hands <= _HANDS_SAVED_SINGLY:
            _save(self._sheet, self._path)
        if is_at_keyboard():
            self._story.show_sheet(self._sheet, _ROWS_SHOWN)
        if self._sheet.is_over:
            self._story.show_verdict(self._sheet)

    def _ask(self, question: str) -> str:
        if as_word(answer := read_line(self._console, question), _SHORT_FORMS) == "quit":
            raise EOFError
        return answer


def _rate(text: str | None) -> Decimal | None:
    if text is None:
        return None
    # A comma could part the thousands or the decimals.
    if not re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,6}", number := fold(text).strip()):
        raise BigTwoError(f"--per-point takes a number such as 5 or 0.25, not {quoted(text)}")
    rate = Decimal(number)
    return rate if rate.as_tuple().exponent != -1 else rate.quantize(Decimal("0.01"))


def _file_among(arguments: list[str]) -> str | None:
    """One argument is a file, unless it is a whole hand such as 0,3,10,7."""
    if len(arguments) != 1:
        return None
    is_hand = re.match(r"[\d\s,/-]", arguments[0]) and not re.search(r"\.[A-Za-z]", arguments[0])
    return None if is_hand and not os.path.exists(arguments[0]) else arguments[0]


def _read(path: str, rules: Rules, names: list[str] | None, *, is_replaced: bool) -> ScoreSheet:
    with open(path, "rb") as file:
        data = file.read(MAX_SHEET_BYTES + 1)
    try:
        sheet = read_sheet(data, rules, names)
    except BigTwoError as error:
        raise BigTwoError(f"{path}: {error}") from None
    if is_replaced and sheet_as_csv(sheet) != data:
        raise BigTwoError(
            f"{path} was edited, or saved under other rules, so saving over it could lose"
            " something: give the same rules, or --save to a new file"
        )
    return sheet


def _asked_names(rules: Rules) -> list[str] | None:
    console = make_console()
    while is_at_keyboard():
        try:
            text = read_line(console, f"The {rules.players} players, with commas (or Enter): ")
            names = split_list(text, at_spaces=not re.search("[,，、]", text)) or None
            ScoreSheet(rules, names)
        except EOFError:
            break
        except BigTwoError as error:
            complain(console, error)
        else:
            return names
    return None


def _add_one(sheet: ScoreSheet, arguments: list[str]) -> None:
    entries, facts = split_line(" ".join(arguments))
    # Arguments are entries as they stand, so one may be several cards.
    if len(bare := list(takewhile(lambda each: "=" not in each, arguments))) > 1:
        entries = [each.strip(",") for each in bare]
    outcome = noted_outcome(sheet, entries, facts)
    if wanted := facts_wanted(sheet, outcome):
        needs = (f"{fact}=... for {meaning}" for fact, meaning in wanted.items())
        raise BigTwoError(f"this scoring needs more than the counts: add {listed(needs, 'and')}")
    sheet.add(outcome)
    if sheet.to_halve is not None:
        sheet.halve()


def _save(sheet: ScoreSheet, path: str | None) -> None:
    if path is not None:
        with written_whole(path) as file:
            file.write(sheet_as_csv(sheet))


def _show(sheet: ScoreSheet, rate: Decimal | None) -> None:
    story = Story(sheet, make_console())
    story.show_sheet(sheet)
    story.show_verdict(sheet)
    if (payments := sheet.payments) is None:
        print("Under this scoring no one pays anyone.")
    elif not payments:
        print("No one owes anything.")
    for payer, payee, points in payments or ():
        amount = f"{points:,}" if rate is None else f"{points * rate:,f}"
        paid = f"{amount} in fines" if payee is None else f"{story.labels[payee]} {amount}"
        story.console.print(f"{story.labels[payer]} pays {paid}.", soft_wrap=True)


def _print_as_json(sheet: ScoreSheet, rate: Decimal | None) -> None:
    worth = 1 if rate is None else rate
    payments = [
        {"payer": payer, "payee": payee, "points": points, "amount": float(points * worth)}
        for payer, payee, points in sheet.payments or ()
    ]
    print_json(
        {
            "names": labels_of(sheet),
            "hands": [attributes(row, "winner points payoffs halved") for row in sheet.rows],
            **attributes(sheet, "totals points is_over winners"),
            "payments": None if sheet.payments is None else payments,
            "rules": sheet.rules,
        }
    )
