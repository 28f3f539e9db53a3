"""The default coach's reviews, kept beside their tables, and what they say of a person's play.

A review's file has two lines: a digest, which is all that the history reads, and the review.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from bigtwo import BigTwoError, Game, __version__
from bigtwo._base import written_whole
from bigtwo._study import FAULTS
from bigtwo.web.calls import Fields, Json
from bigtwo.web.store import Store

_FORMAT = 1
_MOST_MISTAKES = 200


def fingerprint(game: Game) -> str:
    """A hash that identifies a finished hand at any table. It does not include any seed."""
    turns = [(turn.seat, int(turn.move), turn.missed_announcement) for turn in game.history]
    played = game.rules.replace(match={"hands": None}).to_dict(), [*map(int, game.hands)], turns
    return hashlib.sha256(json.dumps(played, sort_keys=True).encode()).hexdigest()


def kept_review(store: Store, table_id: str, hand: int, seat: int, game: Game) -> Json | None:
    """The saved review, if any. One from another release is ignored, as its coach may differ."""
    with suppress(FileNotFoundError, ValueError, RecursionError):
        first, second = _review_file(store, table_id, hand, seat).read_bytes().splitlines()
        digest, found = _digest(first), json.loads(second)
        if (digest["game"], digest["release"]) == (fingerprint(game), __version__):
            return found if isinstance(found, dict) else None
    return None


def keep_review(store: Store, table_id: str, hand: int, seat: int, game: Game, found: Json) -> None:
    names = ("turn", "grade", "loss", "error")
    faults = (each for each in found["decisions"] if each["is_fault"])
    digest = {
        "format": _FORMAT,
        "release": __version__,
        "game": fingerprint(game),
        "decisions": len(found["decisions"]),
        "faults": [
            {name: each[name] for name in names} | {"cards": each["played"]["cards"]}
            for each in faults
        ],
    }
    with store.holding(table_id) as table:
        # The hand may have been undone while the coach was at work.
        if fingerprint(table.finished_game(hand)) == digest["game"]:
            with written_whole(_review_file(store, table_id, hand, seat)) as file:
                file.write(f"{json.dumps(digest)}\n{json.dumps(found)}\n".encode())


def drop_mistake(store: Store, table_id: str, hand: int, turn: int) -> None:
    """Take a mistake off the list to retry."""
    with store.holding(table_id) as table:
        if not 1 <= turn <= len(table.finished_game(hand).history):
            raise BigTwoError("that hand has no such turn")
        _mark(store, table_id, hand, turn).touch()


def history(store: Store) -> Json:
    """All matches and, for those with one person, each hand's loss and the mistakes to retry."""
    states, damaged = store.listing()
    hands, unreviewed, mistakes, seen = [], [], [], set()
    for state in reversed(states):
        if state["is_practice"] or state["bots"].count(None) != 1:
            continue
        seat = state["bots"].index(None)
        for hand, time in enumerate(state["ended_at"]):
            place = {"table": state["id"], "hand": hand, "seat": seat, "time": time}
            try:
                with _review_file(store, state["id"], hand, seat).open("rb") as file:
                    digest = _digest(file.readline())
            except (FileNotFoundError, BigTwoError):
                unreviewed.append(place)
                continue
            # A record that was saved and opened again has its hands at two tables.
            if (digest["game"], seat) in seen:
                continue
            seen.add((digest["game"], seat))
            losses = [{name: each[name] for name in ("loss", "error")} for each in digest["faults"]]
            hands.append(place | {"decisions": digest["decisions"], "faults": losses})
            mistakes += [
                place | fault
                for fault in digest["faults"]
                if not _mark(store, state["id"], hand, fault["turn"]).exists()
            ]
    mistakes.sort(key=lambda each: (FAULTS.index(each["grade"]), each["loss"]), reverse=True)
    return {
        "folder": str(store.folder),
        "matches": states,
        "damaged": damaged,
        "hands": sorted(hands, key=lambda each: each["time"]),
        "unreviewed": sorted(unreviewed, key=lambda each: each["time"])[::-1],
        "mistakes": mistakes[:_MOST_MISTAKES],
        "mistake_count": len(mistakes),
    }


def _review_file(store: Store, table_id: str, hand: int, seat: int) -> Path:
    return store.file_of_hand(table_id, hand, f"seat-{seat}.review")


def _mark(store: Store, table_id: str, hand: int, turn: int) -> Path:
    return store.file_of_hand(table_id, hand, f"turn-{turn}.retried")


def _digest(line: bytes) -> Json:
    fields = Fields.parse(line)
    kinds = {"turn": int, "grade": str, "loss": float, "error": float}
    faults: list[Json] = [
        {name: fault.one(name, kind) for name, kind in kinds.items()}
        | {"cards": fault.texts("cards")}
        for fault in map(Fields, fields.one("faults", list))
    ]
    if fields.one("format", int) != _FORMAT or any(each["grade"] not in FAULTS for each in faults):
        raise BigTwoError("this review is from another release")
    texts = {name: fields.one(name, str) for name in ("release", "game")}
    return texts | {"decisions": fields.one("decisions", int), "faults": faults}
