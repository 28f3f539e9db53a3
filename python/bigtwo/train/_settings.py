"""The settings of a run, which stay the same when it is resumed."""

from __future__ import annotations

from dataclasses import dataclass, fields

from bigtwo import Rules, _core
from bigtwo._base import checked_seed, whole
from bigtwo._players import Player, is_built_in, name_of
from bigtwo._runs import content_digest

MAX_HANDS = 10**12
# The critic's first layer is 1.5 times as wide as this.
_MAX_WIDTH = _core.Weights.MAX_WIDTH // 2


@dataclass(frozen=True)
class Settings:
    """Each is the flag of the same name. With no rules or no aim, a run practises a mixture."""

    rules: Rules | None
    aim: str | None
    against: Player | None
    start: str | None
    imitate: int
    width: int | None
    """None keeps the width of the starting weights."""
    every: int
    seed: int

    def __post_init__(self) -> None:
        whole("--imitate", self.imitate, 0, MAX_HANDS)
        if self.width is not None:
            whole("--width", self.width, 8, _MAX_WIDTH)
        whole("--every", self.every, 1, MAX_HANDS)
        checked_seed(self.seed)

    def described(self) -> dict[str, str]:
        """Each setting as text, which is equal for equal settings."""
        described = {field.name: repr(getattr(self, field.name)) for field in fields(self)}
        if self.against is not None and not is_built_in(self.against):
            described["against"] = f"{name_of(self.against)}, {content_digest(self.against)[:16]}"
        return described
