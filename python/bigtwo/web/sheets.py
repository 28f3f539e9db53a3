"""The score of real cards. The browser keeps what was noted, and the server only adds it up."""

from contextlib import suppress

from bigtwo import BigTwoError, Rules, ScoreSheet
from bigtwo._match import labels_of, ledger_of
from bigtwo._rules import UNSET, matching_preset, settings_of
from bigtwo._sheets import (
    Reading,
    SeveralSheetsError,
    SheetFile,
    as_noted,
    check_sheet_length,
    facts_wanted,
    halvings,
    noted_outcome,
)
from bigtwo.web.calls import Fields, Json, RefusalError
from bigtwo.web.rules import chosen_rules, described
from bigtwo.web.shown import score_sheet


def noted_sheet(notes: Fields) -> tuple[ScoreSheet, list[str]]:
    """The sheet up to the first hand that lacks a needed fact, and the facts that it lacks."""
    sheet = ScoreSheet(chosen_rules(notes.part("rules")), notes.texts("names"))
    check_sheet_length(len(hands := notes.one("hands", list)))
    for hand in map(Fields, hands):
        if sheet.is_over:
            raise RefusalError(409, "the match would end before the last hand on the sheet")
        outcome = noted_outcome(sheet, hand.texts("entries"), hand.texts_by_name("facts"))
        if wanted := facts_wanted(sheet, outcome):
            return sheet, [*wanted]
        sheet.add(outcome)
        if (halved := hand.optional("halve", int)) is not None:
            sheet.halve(halved)
    return sheet, []


def sheet_state(sheet: ScoreSheet, wanted: list[str]) -> Json:
    due = [row.number for row in ledger_of(sheet).run_of_hands]
    return {
        "names": labels_of(sheet),
        "rules": described(sheet.rules),
        "sheet": score_sheet(sheet, sheet.rows, sheet.is_over),
        "is_over": sheet.is_over,
        "end_reached": ledger_of(sheet).end_reached,
        "payments": sheet.payments,
        "to_move": sheet.to_halve,
        "to_halve": None if sheet.to_halve is None else due,
        "wanted": wanted,
        "offered": _facts_that_may_count(sheet),
    }


def opened_sheet(data: bytes, choices: Fields) -> Json:
    """The notes in a file, and what was left out. If it has several worksheets, their names."""
    try:
        file = SheetFile(data, worksheet=choices.optional("worksheet", str))
    except SeveralSheetsError as error:
        return {"worksheets": error.worksheets}
    names = choices.texts("names") if choices.optional("names", list) else None
    reading = _read(file, file.rules or chosen_rules(choices.part("rules")), names)
    return _notes_of(reading.sheet) | {
        "saved_rules": file.rules and _as_form(file.rules),
        "left_out": [*reading.left_out.items()],
    }


def _read(file: SheetFile, rules: Rules, names: list[str] | None) -> Reading:
    """Use the form's names only if the file fails without them, since they may be stale."""
    try:
        return file.read(rules)
    except BigTwoError:
        with suppress(BigTwoError):
            if names and (reading := file.read(rules, names)).is_picked:
                return reading
        raise


def _as_form(rules: Rules) -> Json:
    preset = matching_preset(rules) or "standard"
    changes = settings_of(rules).items() - settings_of(Rules.preset(preset)).items()
    options = {name: "" if text in (UNSET, "[]") else text for name, text in changes}
    return {"preset": preset, "options": options}


def _notes_of(sheet: ScoreSheet) -> Json:
    """The names and hands from which `noted_sheet` makes this sheet again."""
    # The page's form knows seats by number.
    unnamed = ScoreSheet(sheet.rules)
    noted = (as_noted(unnamed, row.outcome) for row in sheet.rows)
    hands: list[Json] = [{"entries": entries, "facts": facts} for entries, facts in noted]
    for after, number in halvings(sheet).items():
        hands[after]["halve"] = number
    return {"names": sheet.names or labels_of(sheet), "hands": hands}


def _facts_that_may_count(sheet: ScoreSheet) -> list[str]:
    """Optional facts, which default to false."""
    rules = sheet.rules
    counts = {
        "dragon": rules.dragon or bool(rules.instant_wins),
        "liable": rules.last_card.startswith("liable"),
        "missed_announcements": rules.announce != "off",
        "unbeaten": rules.scoring.method == "indonesian",
    }
    return [fact for fact in counts if counts[fact]]
