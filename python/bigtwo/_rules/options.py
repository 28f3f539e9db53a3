"""Every option, with its type, its default and the values it takes. Nothing else has defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar

from bigtwo._rules.option_kinds import (
    CardValues,
    Choice,
    Choices,
    Kind,
    Number,
    PlacePoints,
    Runs,
    SuitOrder,
    Switch,
    Tiers,
)

_T = TypeVar("_T")

Flat = dict[str, Any]
"""Options by their full names, such as "players" and "scoring.method"."""


def _option(default: _T, kind: Kind) -> _T:
    return field(default=default, metadata={"kind": kind})


def _switch(default: bool) -> bool:
    return _option(default, Switch())


def _choice(default: str, *others: str) -> str:
    return _option(default, Choice((default, *others)))


def _any_of(*names: str) -> tuple[str, ...]:
    return _option((), Choices(names))


def _unset_number() -> int | None:
    return _option(None, Number(may_be_unset=True))


@dataclass(frozen=True)
class ScoringOptions:
    """The options of `rules.scoring`."""

    method: str = _choice("penalty", "indonesian", "single_loser", "pusoy_dos", "placings")
    card_values: str | tuple[int, ...] = _option("one", CardValues(("one", "faces", "ranks")))
    tiers: tuple[tuple[int, int], ...] = _option(((10, 2), (13, 3)), Tiers())
    starter_only: bool = _switch(False)
    unplayed_multiplier: int | None = _unset_number()
    double_per_two: bool = _switch(False)
    double_on_twos_finish: bool = _switch(False)
    settlement: str = _choice("pairwise", "winner_takes", "card_difference", "none")
    announce_fine: int = _option(0, Number(low=0))
    stake: int = _option(1, Number())
    double_for_holding: tuple[str, ...] = _any_of("any_two", "top_card", "quads", "straight_flush")
    double_for_finish: tuple[str, ...] = _any_of("any_two", "deciding_two", "honour_hand")
    liability: str = _choice("points", "payments")
    place_points: tuple[int, ...] = _option((5, 3, 1), PlacePoints())

    @property
    def _is_high_good(self) -> bool:
        """Whether points are won rather than lost. Payoffs are then the points, and only rise."""
        return self.method in ("pusoy_dos", "placings")


@dataclass(frozen=True)
class MatchOptions:
    """The options of `rules.match`."""

    leader: str = _choice("lowest_card", "winner", "loser")
    exposed_card: bool = _switch(True)
    round_length: int | None = _unset_number()
    tribute: bool = _switch(False)
    hands: int | None = _unset_number()
    limit: int | None = _unset_number()
    halve_every: int | None = _unset_number()
    forfeits: tuple[str, ...] = _any_of("shuffle", "drinks")
    standings: str = _choice("payoffs", "points")


@dataclass(frozen=True)
class Options:
    """The options as plain data, unchecked. `Rules` adds the checks and the behaviour."""

    players: int = _option(4, Number(2, 4))
    hand_size: int | None = _option(None, Number(1, 26, may_be_unset=True))
    jokers: bool = _switch(False)
    spare_face_up: bool = _switch(True)
    suit_order: str = _option("DCHS", SuitOrder())
    dragon: bool = _switch(False)

    triples: bool = _switch(True)
    two_pair: bool = _switch(False)
    quads: str = _choice("kicker", "bare", "both")
    low_straights: tuple[str, ...] = _option(
        ("A2345", "23456"), Runs(("A2345", "23456"), may_share_a_level=False)
    )
    high_straights: tuple[str, ...] = _option(
        (), Runs(("A2345", "23456", "JQKA2"), may_share_a_level=True)
    )
    flush: str = _choice("suit_first", "top_card", "all_ranks", "off")
    straight_flush: str = _choice("above_quads", "royal_above_quads", "plus_two")
    five_card_replies: str = _choice("any_higher", "same_kind")
    bombs: str = _choice("off", "quads", "straight_flush", "both")
    bombs_out_of_turn: bool = _switch(False)

    direction: str = _choice("anticlockwise", "clockwise", "alternate")
    opening: str = _choice("include_lowest", "lowest_alone", "free")
    passing: str = _choice("free", "locked", "locked_self_beat")
    last_card: str = _choice("off", "enforced", "liable", "liable_singles")
    top_card_finish: bool = _switch(True)
    announce: str = _choice("off", "last_card", "last_two")
    play_to_last: bool = _switch(False)
    draw_on_pass: str = _choice("off", "one", "play_size")
    reshuffle: bool = _switch(False)

    scoring: ScoringOptions = field(default_factory=ScoringOptions)
    match: MatchOptions = field(default_factory=MatchOptions)

    @property
    def _deck_size(self) -> int:
        return 54 if self.jokers else 52

    @property
    def _cards_dealt(self) -> int:
        """The cards that each seat is dealt, whether `hand_size` is set or not."""
        if self.hand_size is not None:
            return self.hand_size
        return {2: 17, 3: self._deck_size // 3, 4: 13}[self.players]

    @property
    def _cards_left_over(self) -> int:
        return self._deck_size - self.players * self._cards_dealt

    @property
    def _has_stock(self) -> bool:
        """Whether the cards left over are a stock rather than spares."""
        return self._cards_left_over >= self.players

    @property
    def _most_cards_held(self) -> int:
        """No hand grows beyond this, by spares or by drawing."""
        if self.reshuffle:
            return self._deck_size
        may_take_left_over = self.draw_on_pass != "off" or not self._has_stock
        return self._cards_dealt + (self._cards_left_over if may_take_left_over else 0)

    def _is_clockwise(self, hand: int = 0) -> bool:
        """The direction of play in that hand of a match."""
        return hand % 2 == 1 if self.direction == "alternate" else self.direction == "clockwise"


SECTIONS: dict[str, type[ScoringOptions | MatchOptions]] = {
    "scoring": ScoringOptions,
    "match": MatchOptions,
}
KINDS: dict[str, Kind] = {
    prefix + option.name: option.metadata["kind"]
    for prefix, group in (("", Options), ("scoring.", ScoringOptions), ("match.", MatchOptions))
    for option in fields(group)
    if option.name not in SECTIONS
}
FULL_NAMES = {name.rpartition(".")[2]: name for name in KINDS}
"""No two sections share an option's name, so the bare name is enough to find one."""

FORMAT_1_OPTIONS = frozenset(
    FULL_NAMES[name]
    for name in """
    players hand_size jokers spare_face_up suit_order dragon triples two_pair quads low_straights
    high_straights flush straight_flush five_card_replies bombs bombs_out_of_turn direction opening
    passing last_card top_card_finish announce play_to_last draw_on_pass reshuffle method
    card_values tiers starter_only unplayed_multiplier double_per_two double_on_twos_finish
    settlement announce_fine stake leader exposed_card round_length tribute hands limit halve_every
    forfeits
    """.split()  # noqa: SIM905
)
"""The options that every reader of records knows. A new option is never added here."""

_all_values = attrgetter(*KINDS)


def flattened(options: Options) -> Flat:
    return dict(zip(KINDS, _all_values(options), strict=True))


DEFAULTS = flattened(Options())


def nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    """The options with "scoring" and "match" as dicts of their own."""
    result: dict[str, Any] = {}
    for name, value in flat.items():
        section, _, option = name.rpartition(".")
        (result.setdefault(section, {}) if section else result)[option] = value
    return result


def from_flat(flat: Flat) -> Options:
    values = nested(flat)
    values.update({name: group(**values[name]) for name, group in SECTIONS.items()})
    return Options(**values)


def as_plain_data(flat: Flat) -> dict[str, Any]:
    """The options nested, with lists for tuples, as JSON and TOML hold them."""
    return nested({name: _with_lists(value) for name, value in flat.items()})


def _with_lists(value: object) -> object:
    return [_with_lists(item) for item in value] if isinstance(value, tuple) else value
