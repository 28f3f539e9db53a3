"""Players' names: checked on the way in, and harmless and distinct on the way out."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from bigtwo._base.checks import one_for_each_seat
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import fold, printable

MAX_NAME_LENGTH = 1_000

LineUp: TypeAlias = tuple[str | None, ...]
"""For each seat a built-in bot's name, or None for a person."""


def checked_names(names: Iterable[str] | None, players: int) -> tuple[str, ...] | None:
    if names is None:
        return None
    given = one_for_each_seat("names", names, players)
    for name in given:
        if not isinstance(name, str):
            raise TypeError(f"a name must be a str, not {type(name).__name__}")
        if not name.strip() or len(name) > MAX_NAME_LENGTH:
            raise BigTwoError(
                f"a name must have 1 to {MAX_NAME_LENGTH:,} characters, not all blank"
            )
    return given


def default_names(bots: LineUp, person: str) -> list[str]:
    return [person if bot is None else f"{bot} {seat}" for seat, bot in enumerate(bots)]


def seat_labels(names: Sequence[str] | None, players: int, widest: int | None = None) -> list[str]:
    """What to call each seat in output. Seats whose names look alike get their numbers."""
    if names is None:
        return [f"seat {seat}" for seat in range(players)]
    labels = [printable(name) for name in names]
    if widest is not None:
        labels = [each if len(each) <= widest else each[: widest - 3] + "..." for each in labels]
    while True:
        looks = [fold(label).split() for label in labels]
        if not (alike := [seat for seat, look in enumerate(looks) if looks.count(look) > 1]):
            return labels
        for seat in alike:
            labels[seat] += f" (seat {seat})"
