"""A hand of real cards as people write it: an entry for each seat, and facts as text.

The facts are the keywords of `Counts`, with names in place of seats.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bigtwo._base.errors import BigTwoError, NotationError
from bigtwo._base.text import fold, fold_name, listed, quoted, suggestion
from bigtwo._core import Cards
from bigtwo._match.score_sheet import ScoreSheet
from bigtwo._match.sheet import labels_of, seat_labels
from bigtwo._rules.counts import Counts
from bigtwo._rules.needs import missing_facts
from bigtwo._rules.outcome import Outcome

_ONE_SEAT = ("liable", "starter", "loser")
_SEATS = ("order", "unplayed", "top_card", "quads", "straight_flushes", "missed_announcements")
FACTS = ("twos", "last_play", "dragon", *_ONE_SEAT, *_SEATS, "cards", "unbeaten")

MAX_LINE_LENGTH = 10_000
_MOST_WORDS = 12
_SAFE_NAME = re.compile(r"[^\s,;、/]{1,40}(?: [^\s,;、/]{1,40}){0,5}")

_NO_ONE = ("none", "nobody", "no", "false", "無", "无")
_NOTHING = ("", "-", "–", "—", *_NO_ONE)
_WON = (*_NOTHING[:4], "w", "win", "won", "winner", "out", "贏", "赢", "勝", "胜")
_YES = ("y", "yes", "true", "x", "1", "是")


def count_in(text: str) -> int | None:
    """A number of cards. A spreadsheet may have given it decimals."""
    found = re.fullmatch(r"\+?(\d{1,9})(?:[.,]0{1,2})?", fold(text).strip())
    return int(found[1]) if found else None


def is_winners_mark(text: str) -> bool:
    """Whether it stands for the winner's count of 0, as a blank does."""
    return _word(text) in _WON


def is_entry(text: str) -> bool:
    """Whether it is a count or cards."""
    try:
        return count_in(text) is not None or bool(Cards(text))
    except NotationError:
        return False


def split_line(text: str) -> tuple[list[str], dict[str, str]]:
    """The entries and facts of a line such as "0 3 10 7 twos=0 0 1 2 liable=Ann"."""
    if len(text) > MAX_LINE_LENGTH:
        raise BigTwoError(f"a hand may be {MAX_LINE_LENGTH:,} characters long at most")
    head, *rest = re.split(r"(?<!\S)([A-Za-z_-]+)[=＝]", text)
    facts = {
        fold_name(fact): value.strip() for fact, value in zip(rest[::2], rest[1::2], strict=True)
    }
    if 2 * len(facts) < len(rest):
        raise BigTwoError("a fact is given twice")
    # Between commas an entry may be blank, or be several cards.
    entries = re.split("[,;/、，]", head)
    return entries if len(entries) > 1 else head.split(), facts


def facts_wanted(sheet: ScoreSheet, outcome: Counts) -> dict[str, str]:
    """The facts that the scoring still needs, each with what to write for it."""
    forms = {"twos": " (a number each)", "cards": " (with / between hands)"}
    forms |= dict.fromkeys(_SEATS[1:], " (names, or none)")
    wanted = {}
    for fact, meaning in missing_facts(sheet.rules, outcome).items():
        what = meaning.removeprefix("a list with ").removesuffix(", or none")
        wanted[fact] = what.replace("seat", "player") + forms.get(fact, "")
    return wanted


def halve_as_noted(sheet: ScoreSheet, text: str) -> None:
    """Halve the hand of that number, counted from 1, or with no text the one that gains most."""
    due = [row.number + 1 for row in sheet._ledger.run_of_hands]
    if sheet.to_halve is None:
        raise BigTwoError("no hand is to be halved after this one")
    if (number := count_in(text)) not in due and text.strip():
        raise BigTwoError(f"the hand to halve is from {due[0]} to {due[-1]}, not {quoted(text)}")
    sheet.halve(None if number is None else number - 1)


def halvings(sheet: ScoreSheet) -> dict[int, int]:
    """Maps each hand after which a halving was chosen to the hand that was halved."""
    every = sheet.rules.match.halve_every or 1
    halved = (row.number for row in sheet.rows if row.halved is not None)
    return {(number // every + 1) * every - 1: number for number in halved}


def noted_outcome(sheet: ScoreSheet, entries: Sequence[str], facts: Mapping[str, str]) -> Counts:
    """Each entry is a seat's count, or else each is its cards. The winner's may be blank."""
    players, labels = sheet.rules.players, labels_of(sheet)
    if len(entries) != players:
        raise BigTwoError(f"a hand needs a count for each of {players} players, not {len(entries)}")
    keywords: dict[str, Any] = {}
    for fact, text in facts.items():
        if fact not in FACTS:
            raise BigTwoError(
                f"there is no fact {quoted(fact)}{suggestion(fact, FACTS)}: choose {listed(FACTS)}"
            )
        try:
            if len(text) > MAX_LINE_LENGTH:
                raise BigTwoError(f"it may be {MAX_LINE_LENGTH:,} characters long at most")
            keywords[fact] = _value(sheet, fact, text)
        except BigTwoError as error:
            raise BigTwoError(f"{fact}: {error}") from None
    left = [_cards_left(entry, label) for entry, label in zip(entries, labels, strict=True)]
    if any(isinstance(each, str) for each in left):
        if any(isinstance(each, int) and each for each in left) or "cards" in keywords:
            raise BigTwoError("give every player's count, or every player's cards, not a mix")
        keywords["cards"] = [each or "" for each in left]
    counts = [each if isinstance(each, int) else len(Cards(each)) for each in left]
    if len(out := [label for label, count in zip(labels, counts, strict=True) if not count]) > 1:
        raise BigTwoError(f"only the winner has no cards, but {listed(out, 'and')} have none")
    if not out and keywords.get("order") != []:
        raise BigTwoError("the winner's count must be 0 (if no one went out, note order as none)")
    if len(cards := keywords.get("cards", ())) == len(counts) - 1 and out:
        cards.insert(counts.index(0), "")
    try:
        return Counts(counts, **keywords)
    except BigTwoError as error:
        by_name = re.sub(rf"seat ([0-{players - 1}])\b", lambda n: labels[int(n[1])], str(error))
        raise BigTwoError(by_name) from None


def as_noted(sheet: ScoreSheet, outcome: Outcome | Counts) -> tuple[list[str], dict[str, str]]:
    """The entries and facts that give these counts again."""
    assert isinstance(outcome, Counts)
    labels = _labels_to_write(sheet)
    no_one = next(word for word in _NO_ONE if not _seats_called(sheet, word))
    values: dict[str, Any] = dict.fromkeys(FACTS) | outcome._noted
    facts = {
        "twos": " ".join(map(str, values["twos"] or ())),
        "last_play": str(outcome.last_play or ""),
        "dragon": "yes" * outcome.dragon,
        **{fact: labels[values[fact]] for fact in _ONE_SEAT if values[fact] is not None},
        **{
            fact: ", ".join(labels[seat] for seat in values[fact]) or no_one
            for fact in _SEATS
            if values[fact] is not None
        },
        "unbeaten": " / ".join(f"{labels[seat]}: {play}" for seat, play in outcome.unbeaten),
    }
    entries = [str(each or 0) for each in values["cards"] or outcome.counts]
    return entries, {fact: text for fact, text in facts.items() if text}


def _labels_to_write(sheet: ScoreSheet) -> list[str]:
    """The players' names or, if one of those could be misread in a fact, the seats' numbers."""
    labels = labels_of(sheet)
    is_safe = labels == [*(sheet.names or labels)] and all(
        _SAFE_NAME.fullmatch(fold(label)) and _seats_called(sheet, label) == [seat]
        for seat, label in enumerate(labels)
    )
    return labels if is_safe else [f"(seat {seat})" for seat in range(len(labels))]


def _cards_left(entry: str, label: str) -> int | str:
    if (count := 0 if is_winners_mark(entry) else count_in(entry)) is not None:
        return count
    if is_entry(entry):
        return entry
    raise BigTwoError(f"{label} has {quoted(entry)}, which is neither a number of cards nor cards")


def _value(sheet: ScoreSheet, fact: str, text: str) -> object:
    is_nothing = _word(text) in _NOTHING and not _seats_called(sheet, text)
    if fact in _ONE_SEAT:
        return None if is_nothing else _seat(sheet, text)
    if fact in _SEATS:
        return [] if is_nothing else _seats(sheet, text)
    if fact == "twos":
        if is_nothing or count_in(text) == 0:
            return [0] * sheet.rules.players
        if None in (twos := [count_in(each) for each in re.findall(r"[^\s,;/、]+", fold(text))]):
            raise BigTwoError(f"give a number for each player, not {quoted(text)}")
        return twos
    if fact == "dragon":
        if _word(text) not in (*_YES, *_NOTHING, "n", "0"):
            raise BigTwoError(f"give yes or no, not {quoted(text)}")
        return _word(text) in _YES
    if fact == "cards":
        return ["" if _word(hand) in (*_WON, "0") else hand for hand in text.split("/")]
    if fact == "unbeaten":
        plays = [] if is_nothing else [each.rpartition(":") for each in text.split(" / ")]
        if not all(name and cards for name, _, cards in plays):
            raise BigTwoError(f"give plays as NAME: CARDS / NAME: CARDS, not {quoted(text)}")
        return [(_seat(sheet, name), Cards(cards)) for name, _, cards in plays]
    return None if is_nothing else text


def _seats(sheet: ScoreSheet, text: str) -> list[int]:
    """The seats in a list of names. A name may hold commas and spaces, so the longest wins."""
    seats: list[int] = []
    # Words and separators, alternating.
    parts = re.split(r"([\s,;、，]+)", text.strip())
    while parts and len(seats) <= sheet.rules.players:
        ends = range(min(len(parts), 2 * _MOST_WORDS - 1), 0, -2)
        end = next((end for end in ends if _seats_called(sheet, "".join(parts[:end]))), 1)
        seats.append(_seat(sheet, "".join(parts[:end])))
        del parts[: end + 1]
    return seats


def _seat(sheet: ScoreSheet, text: str) -> int:
    if len(seats := _seats_called(sheet, text)) != 1:
        why = "could be several players" if seats else "is not a player"
        raise BigTwoError(f"{quoted(text.strip())} {why}: choose {listed(labels_of(sheet))}")
    return seats[0]


def _seats_called(sheet: ScoreSheet, text: str) -> list[int]:
    """The seats that the text names. A bare number counts only on a sheet with no names."""
    players, wanted = sheet.rules.players, fold_name(text)
    if wanted.startswith("(seat_"):  # This form is never taken for a name.
        return [seat for seat in range(players) if wanted == f"(seat_{seat})"]
    bare = sheet.names or map(str, range(players))
    known = zip(labels_of(sheet), seat_labels(None, players), bare, strict=True)
    return [seat for seat, names in enumerate(known) if wanted in map(fold_name, names)]


def _word(text: str) -> str:
    return fold(text).strip()
