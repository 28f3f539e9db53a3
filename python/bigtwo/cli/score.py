"""`bigtwo score`: the score of hands played with real cards."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from decimal import Decimal
from functools import partial
from itertools import takewhile
from typing import Annotated

import typer

from bigtwo import BigTwoError, Rules, ScoreSheet
from bigtwo._base import counted, fold, listed, printable, quoted, written_whole
from bigtwo._match import labels_of, ledger_of
from bigtwo._rules import apply_settings, matching_preset
from bigtwo._sheets import (
    MAX_SHEET_BYTES,
    Reading,
    SheetAutosave,
    SheetFile,
    check_sheet_length,
    facts_wanted,
    halve_as_noted,
    noted_outcome,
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
            help="The cards that each player has left, as in 0 3 10 13 twos=0,0,1,2, or a sheet"
            " as CSV, xlsx, xls or ods. With neither, hands are asked for one by one.",
        ),
    ] = None,
    rules: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="A preset or a rules file. By default those of a saved sheet, or else standard.",
        ),
    ] = None,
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
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="That of a CSV sheet that is not Unicode, such as big5."),
    ] = None,
    worksheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The one to read, of a workbook's several.")
    ] = None,
    as_json: _flags.Json = False,
) -> None:
    """Keep score for real cards, and say who pays whom."""
    rate = _rate(per_point)
    players = None if names is None else split_list(names, at_spaces=False)
    source = _file_among(hand or [])
    if source is not None and resume is not None:
        raise BigTwoError("give a sheet to read or one to --resume, not both")
    if (file := source or resume) is None and (encoding or worksheet):
        raise BigTwoError("--encoding and --worksheet need a sheet to read")
    if save and save.lower().endswith((".xlsx", ".xls", ".ods")):
        raise BigTwoError("--save writes CSV, which spreadsheets open: end the name with .csv")
    reading = None
    with saving_to(save, resume) as path, ExitStack() as at_end:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            if file is not None:
                opened = _opened(file, encoding, worksheet, rules, settings)
                reading = _read(file, *opened, players, is_replaced=file == path)
                sheet = reading.sheet
                if not as_json:
                    _say_what_was_read(reading, opened[0].rules)
            else:
                chosen = chosen_rules("standard" if rules is None else rules, settings)
                sheet = ScoreSheet(chosen, players or (None if hand else _asked_names(chosen)))
            if hand and source is None:
                _add_one(sheet, hand)
            if save is not None and path == save:
                with written_whole(save) as new_file:
                    new_file.write(sheet_as_csv(sheet))
            if not hand:
                evening = _Evening(sheet, path)
                at_end.callback(evening.close)
                evening.keep()
        if as_json:
            _print_as_json(sheet, rate, reading)
        else:
            _show(sheet, rate)


class _Evening:
    """Hands typed one by one."""

    def __init__(self, sheet: ScoreSheet, path: str | None) -> None:
        self._sheet, self._console = sheet, make_console()
        self._story = Story(sheet, self._console)
        tell = partial(complain, make_console(stderr=True))
        self._file = None if path is None else SheetAutosave(path, tell)
        self._is_interrupted = False

    def keep(self) -> None:
        """Ask until the person quits or presses Ctrl-C, or their input ends."""
        try:
            self._obey("help")
            while True:
                # The last hand can still be taken back.
                hand = f"Hand {ledger_of(self._sheet).hands + 1}"
                self._obey(self._ask("undo or quit> " if self._sheet.is_over else f"{hand}> "))
        except EOFError:
            pass
        except KeyboardInterrupt:
            self._is_interrupted = True

    def close(self) -> None:
        """Once the payments are shown: save the sheet, and re-raise any Ctrl-C."""
        if self._file is not None:
            self._file.close(self._sheet)
        if self._is_interrupted:
            raise KeyboardInterrupt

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
        if self._file is not None:
            # Saving a long script's sheet after each hand would take quadratic time.
            is_long = ledger_of(self._sheet).hands > _HANDS_SAVED_SINGLY
            self._file.save(self._sheet, may_wait=is_long and not is_at_keyboard())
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
    # A comma is refused, since it could be a thousands separator or a decimal mark.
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


def _opened(
    path: str,
    encoding: str | None,
    worksheet: str | None,
    rules: str | None,
    settings: list[str] | None,
) -> tuple[SheetFile, Rules]:
    """The file, and the rules to score it under: those given, or else its own."""
    given = None if rules is None else chosen_rules(rules, settings)
    with open(path, "rb") as stream:
        data = stream.read(MAX_SHEET_BYTES + 1)
    with _naming(path):
        file = SheetFile(data, encoding, worksheet)
    return file, given or apply_settings(file.rules or Rules(), settings or ())


def _read(
    path: str, file: SheetFile, rules: Rules, names: list[str] | None, *, is_replaced: bool
) -> Reading:
    with _naming(path):
        reading = file.read(rules, names)
    if is_replaced and not file.can_be_saved_over(reading.sheet):
        raise BigTwoError(
            f"{path} was edited, or not saved by bigtwo, so saving over it could lose something:"
            " --save to a new file"
        )
    return reading


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except BigTwoError as error:
        raise BigTwoError(f"{path}: {error}") from None


def _say_what_was_read(reading: Reading, saved_rules: Rules | None) -> None:
    sheet = reading.sheet
    preset = matching_preset(sheet.rules)
    if sheet.rules == saved_rules:
        rules = "the rules saved in the sheet" + (f" ({preset})" if preset else "")
    else:
        rules = f"the {preset} rules" if preset else "the rules given"
        rules += "" if saved_rules is None else ", not those saved in the sheet"
    hands = counted(ledger_of(sheet).hands, "hand")
    print(f"Read {hands} of {listed(labels_of(sheet), 'and')}, under {rules}.")
    for reason, places in reading.left_out.items():
        print(printable(f"Left out {listed(places, 'and')}: {reason}."))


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
    # Each argument is one entry, so a quoted argument may hold several cards.
    if len(bare := list(takewhile(lambda each: "=" not in each, arguments))) > 1:
        entries = [each.strip(",") for each in bare]
    outcome = noted_outcome(sheet, entries, facts)
    if wanted := facts_wanted(sheet, outcome):
        needs = (f"{fact}=... for {meaning}" for fact, meaning in wanted.items())
        raise BigTwoError(f"this scoring needs more than the counts: add {listed(needs, 'and')}")
    sheet.add(outcome)
    if sheet.to_halve is not None:
        sheet.halve()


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


def _print_as_json(sheet: ScoreSheet, rate: Decimal | None, reading: Reading | None) -> None:
    worth = 1 if rate is None else rate
    payments = [
        {"payer": payer, "payee": payee, "points": points, "amount": float(points * worth)}
        for payer, payee, points in sheet.payments or ()
    ]
    left_out = reading.left_out.items() if reading else ()
    print_json(
        {
            "names": labels_of(sheet),
            "hands": [attributes(row, "winner points payoffs halved") for row in sheet.rows],
            **attributes(sheet, "totals points is_over winners"),
            "payments": None if sheet.payments is None else payments,
            "rules": sheet.rules,
            "left_out": [{"places": places, "reason": reason} for reason, places in left_out],
        }
    )
