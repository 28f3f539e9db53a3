"""Players' names: checked on the way in, and harmless on the way out."""

from collections.abc import Iterable, Sequence

from bigtwo._base.checks import one_for_each_seat
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import printable

MAX_NAME_LENGTH = 1_000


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


def seat_labels(names: Sequence[str] | None, players: int) -> list[str]:
    """What to call each seat in output."""
    if names is None:
        return [f"seat {seat}" for seat in range(players)]
    return [printable(name) for name in names]
