"""Playing a record's lines again, which checks every one of them."""

import json
from collections import deque
from collections.abc import Generator, Iterator
from functools import lru_cache

from bigtwo._base.errors import BigTwoError, RecordError
from bigtwo._base.text import quoted
from bigtwo._core import Cards, Deal
from bigtwo._hand.game import Game
from bigtwo._match.ledger import SheetRow
from bigtwo._match.match import Match
from bigtwo._match.sheet import LineUp, checked_names
from bigtwo._records.fields import (
    check_keys,
    list_of,
    optional,
    read_deal,
    read_score,
    read_seed,
    required,
)
from bigtwo._records.files import Entry, numbered_lines, parsed
from bigtwo._records.format import FORMAT, Record, deal_fields, match_deal_entry
from bigtwo._rules.outcome import Outcome, Score
from bigtwo._rules.rules import Rules
from bigtwo._rules.score_outcome import Scorer

_TOO_DEEP = "a line may nest 16 levels deep at most"


def read_records(
    path: str, scorer: Scorer | None = None, *, data: bytes | None = None
) -> Generator[Record, None, None]:
    """Each record of the file, or of `data` if that is its contents. There is at least one."""
    with numbered_lines(path, data) as numbered:
        lines = _Lines(numbered)
        try:
            while (header := lines.take()) is not None:
                yield _read_record(header, lines, scorer)
        except (BigTwoError, RecursionError) as error:
            reason = _TOO_DEEP if isinstance(error, RecursionError) else error
            raise RecordError(f"{path}, line {lines.number}: {reason}") from None
    if not lines.number:
        raise RecordError(f"{path}: the file holds no record")


class _Lines:
    """A file's lines, with the current line's number."""

    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self.number = 0
        self._lines = lines
        self._ahead: deque[tuple[int, str]] = deque()

    def take(self) -> Entry | None:
        if (line := self._ahead.popleft() if self._ahead else next(self._lines, None)) is None:
            return None
        self.number, text = line
        return parsed(text)

    def body(self, kind: str) -> Iterator[Entry]:
        """The lines up to the record's end."""
        while (entry := self.take()) is not None and "bigtwo" not in entry:
            if "end" in entry:
                if entry != {"end": kind}:
                    raise RecordError(f'this record must end with {{"end": "{kind}"}}')
                return
            yield entry
        raise RecordError(f'the record is cut short here, with no line {{"end": "{kind}"}}')

    def next_score(self, outcome: Outcome) -> Score:
        """A scorer that reads ahead, since a win on the deal is scored before its lines."""
        in_hand = self.number
        if self._ahead:
            self.number = self._ahead[-1][0]
        for line in self._lines:
            self._ahead.append(line)
            self.number, text = line
            if "payoffs" in (entry := parsed(text)):
                score = read_score(entry)
                self.number = in_hand
                return score
            if "deal" not in entry:
                break
        raise RecordError("a hand is over, but its points and payoffs are missing here")


def _read_record(header: Entry, lines: _Lines, scorer: Scorer | None) -> Record:
    if "bigtwo" not in header:
        raise RecordError('a record must start with a line that has "bigtwo": "game" or "match"')
    version = required(header, "format", int)
    if version > FORMAT:
        raise RecordError(
            f"this record is in format {quoted(version)}, from a newer release of bigtwo;"
            f" this one reads format {FORMAT}"
        )
    if version < 1:
        raise RecordError(f"there is no format {quoted(version)}")
    kind = header["bigtwo"]
    if kind not in ("game", "match"):
        raise RecordError(f'bigtwo must be "game" or "match", not {quoted(kind)}')
    own_keys = " bots own_scoring" if kind == "match" else ""
    check_keys(header, f"bigtwo format seed names rules{own_keys}")
    rules = _rules(json.dumps(required(header, "rules", dict)))
    seed = read_seed(header, "seed")
    given_names = None if header.get("names") is None else list_of(header, "names", str)
    names = checked_names(given_names, rules.players)
    if kind == "game":
        return Record(_read_game(rules, seed, lines), names)

    if seed is None:
        raise RecordError("seed is missing")
    bots = _read_bots(header, rules)
    has_own_scoring = optional(header, "own_scoring", bool)
    match = Match(rules, seed, names=names, scorer=lines.next_score if has_own_scoring else None)
    _read_hands(match, lines)
    if has_own_scoring:
        match._scorer = scorer or _missing_scorer
    match._bots = bots
    return Record(match, names)


@lru_cache(maxsize=8)
def _rules(text: str) -> Rules:
    """The records of one file mostly share their rules, which are slow to check and compile."""
    return Rules.from_dict(json.loads(text))


def _read_bots(header: Entry, rules: Rules) -> LineUp | None:
    bots = optional(header, "bots", list)
    if bots is None:
        return None
    if len(bots) != rules.players or not all(isinstance(bot, str | None) for bot in bots):
        raise RecordError(f"bots must have a name or null for each seat, not {quoted(bots)}")
    return tuple(bots)


def _missing_scorer(outcome: Outcome) -> Score:
    raise BigTwoError(
        "this match is scored by a function, which a record cannot hold:"
        " to go on or to get advice, use load(path, scorer=...)"
    )


def _read_game(rules: Rules, seed: int | None, lines: _Lines) -> Game:
    body = lines.body("game")
    first = next(body, {})
    if "deal" not in first:
        raise RecordError("the deal must come here, after the record's first line")
    check_keys(first, "deal")
    game = Game._of(rules, read_deal(first, rules), seed)
    if seed is not None and Deal.seeded(rules._native, seed).hands != game._deal.hands:
        raise RecordError(f"these are not the hands that the seed {seed} deals under these rules")
    for entry in body:
        if "move" in entry:
            _play(game, entry)
        elif "payoffs" in entry:
            _check_score(entry, game.score() if game.is_over else None)
        else:
            raise RecordError(f"a move, the score or the end must come here, not {quoted(entry)}")
    return game


def _read_hands(match: Match, lines: _Lines) -> None:
    dealt = 0
    for entry in lines.body("match"):
        if "deal" in entry:
            if dealt == len(match._hands):
                raise RecordError(f"no deal is due here: {match._status()}")
            _check_deal(entry, match_deal_entry(match, dealt), match.rules)
            dealt += 1
        elif "payoffs" in entry:
            _check_score(entry, match._hands[dealt - 1].row if dealt else None)
        elif dealt < len(match._hands):
            raise RecordError(f"the deal of hand {dealt} must come here, not {quoted(entry)}")
        elif "move" in entry:
            _play(match, entry)
        elif "give_back" in entry:
            _check_seat(match, entry, "seat give_back")
            match.give_back(required(entry, "give_back", str))
        elif "halve" in entry:
            _check_seat(match, entry, "seat halve")
            match.halve(required(entry, "halve", int))
        else:
            raise RecordError(f"a decision, a score or the end must come here, not {quoted(entry)}")


def _play(played: Game | Match, entry: Entry) -> None:
    _check_seat(played, entry, "seat move announce")
    move = required(entry, "move", str)
    if not move.strip():
        raise RecordError('move is blank: a pass is written "pass"')
    played.play(move, announce=optional(entry, "announce", bool) is not False)


def _check_seat(played: Game | Match, entry: Entry, keys: str) -> None:
    check_keys(entry, keys)
    seat = required(entry, "seat", int)
    if played.to_move not in (seat, None):
        raise RecordError(f"it is the turn of seat {played.to_move}, not of seat {quoted(seat)}")


def _check_score(entry: Entry, score: Score | SheetRow | None) -> None:
    if score is None:
        raise RecordError("there is a score here, but the hand is not over")
    if read_score(entry) != Score(score.points, score.payoffs):
        raise RecordError(
            f"the rules give points {list(score.points)} and payoffs {list(score.payoffs)},"
            " which this line does not"
        )


def _check_deal(entry: Entry, expected: Entry, rules: Rules) -> None:
    check_keys(entry, "hand dealer exposed_card tribute deal")
    cards = {key: optional(entry, key, str) for key in ("exposed_card", "tribute")}
    found = {
        "hand": required(entry, "hand", int),
        "dealer": required(entry, "dealer", int),
        **{key: text and str(Cards(text)) for key, text in cards.items()},
        "deal": deal_fields(read_deal(entry, rules)),
    }
    for key, value in found.items():
        if value != expected.get(key):
            raise RecordError(f"{key} is not what the match's seed, rules and moves give here")
