"""The moves that came too late or went wrong, where a run has `move_seconds`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from bigtwo._base.text import counted


class Lapse(NamedTuple):
    deal: int
    player: int
    fault: str | None
    """What went wrong; None for an overrun."""


class Lapses(NamedTuple):
    """The counts by player."""

    overruns: tuple[int, ...]
    faults: tuple[int, ...]
    first_fault: str | None = None

    @classmethod
    def none(cls, players: int) -> Self:
        return cls((0,) * players, (0,) * players)

    def plus(self, lapses: Iterable[Lapse]) -> "Lapses":
        overruns, faults, first = list(self.overruns), list(self.faults), self.first_fault
        for lapse in lapses:
            (overruns if lapse.fault is None else faults)[lapse.player] += 1
            first = first or lapse.fault
        return Lapses(tuple(overruns), tuple(faults), first)


def lapse_notes(
    names: Sequence[str], overruns: Iterable[int], faults: Iterable[int], first_fault: str | None
) -> list[str]:
    """Sentences to show below a result: none if all went well."""
    notes = [
        f"{name}: {counted(late, 'overrun')}, {counted(wrong, 'fault')}."
        for name, late, wrong in zip(names, overruns, faults, strict=True)
        if late or wrong
    ]
    if first_fault:
        notes.append(f"The first fault: {' '.join(first_fault.split())}")
    return notes
