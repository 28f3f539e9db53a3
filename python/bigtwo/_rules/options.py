"""Every option, with its type and its values, and the defaults of scoring and of matches."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from bigtwo import _core
from bigtwo._rules.option_kinds import (
    CardText,
    CardValues,
    Choice,
    Choices,
    Kind,
    Number,
    PlacePoints,
    RankPenalties,
    Runs,
    SuitOrder,
    Switch,
    Tiers,
)

_T = TypeVar("_T")

Flat = dict[str, Any]
"""Options by their full names, such as "players" and "scoring.method"."""


class DealSizes(NamedTuple):
    """How a deal divides the deck, in numbers of cards."""

    deck: int
    hand: int
    spares: int
    stock: int


def _option(default: _T, kind: Kind) -> _T:
    return field(default=default, metadata={"kind": kind})


def _from_core(kind: Kind) -> Any:
    """An option of play. Its default is in `rust/core/src/options/mod.rs`."""
    return field(metadata={"kind": kind})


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
    double_for_finish: tuple[str, ...] = _any_of(
        "any_two", "deciding_two", "honour_hand", "lowest_card"
    )
    liability: str = _choice("points", "payments")
    place_points: tuple[int, ...] = _option((5, 3, 1), PlacePoints())
    rank_penalties: tuple[int, ...] | None = _option(None, RankPenalties())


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
    target: int | None = _unset_number()


@dataclass(frozen=True)
class Options:
    """The options as plain data, unchecked. `Rules` adds the checks and the behaviour."""

    players: int = _from_core(Number(2, 4))
    hand_size: int | None = _from_core(Number(1, 26, may_be_unset=True))
    jokers: bool = _from_core(Switch())
    spare_face_up: bool = _from_core(Switch())
    suit_order: str = _from_core(SuitOrder())
    dragon: bool = _from_core(Switch())

    triples: bool = _from_core(Switch())
    two_pair: bool = _from_core(Switch())
    quads: str = _from_core(Choice(("kicker", "bare", "both")))
    low_straights: tuple[str, ...] = _from_core(Runs(("A2345", "23456"), may_share_a_level=False))
    high_straights: tuple[str, ...] = _from_core(
        Runs(("A2345", "23456", "JQKA2", "QKA23", "KA234"), may_share_a_level=True)
    )
    flush: str = _from_core(Choice(("suit_first", "top_card", "all_ranks", "off")))
    straight_flush: str = _from_core(Choice(("above_quads", "royal_above_quads", "plus_two")))
    five_card_replies: str = _from_core(Choice(("any_higher", "same_kind")))
    bombs: str = _from_core(Choice(("off", "quads", "straight_flush", "both")))
    bombs_out_of_turn: bool = _from_core(Switch())

    direction: str = _from_core(Choice(("anticlockwise", "clockwise", "alternate")))
    opening: str = _from_core(Choice(("include_lowest", "lowest_alone", "free")))
    passing: str = _from_core(Choice(("free", "locked", "locked_self_beat")))
    last_card: str = _from_core(
        Choice(("off", "enforced", "liable", "liable_singles", "highest_single"))
    )
    top_card_finish: bool = _from_core(Switch())
    announce: str = _from_core(Choice(("off", "last_card", "last_two")))
    play_to_last: bool = _from_core(Switch())
    draw_on_pass: str = _from_core(Choice(("off", "one", "play_size")))
    reshuffle: bool = _from_core(Switch())

    spares: str = _from_core(Choice(("to_lowest", "unused")))
    deciding_card: str = _from_core(Choice(("by_level", "two", "last")))
    straight_flush_order: str = _from_core(Choice(("run_first", "suit_first")))
    banned_last_singles: str = _from_core(CardText(blank_means="none"))
    instant_wins: tuple[str, ...] = _from_core(Choices(("four_twos", "six_pairs")))
    deck: str = _from_core(CardText(blank_means="all 52"))

    scoring: ScoringOptions = field(default_factory=ScoringOptions)
    match: MatchOptions = field(default_factory=MatchOptions)

    @property
    def _of_play(self) -> dict[str, Any]:
        """The options outside the sections, which are those that the core knows."""
        return {name: getattr(self, name) for name in KINDS if "." not in name}

    @cached_property
    def _deal_sizes(self) -> DealSizes:
        return DealSizes(*_core.Rules.deal_sizes(self._of_play))

    @cached_property
    def _cards(self) -> _core.Cards:
        """All the cards in play, jokers included."""
        return _core.Cards(self.deck or 2**52 - 1) | ("X1 X2" if self.jokers else 0)

    @cached_property
    def _top_card(self) -> _core.Cards:
        """The deck's highest card, which is never a joker."""
        *_, top = naturals = list(self._cards - "X1 X2")
        of_top_rank = (card for card in naturals if card[0] == top[0])
        return _core.Cards(max(of_top_rank, key=lambda card: self.suit_order.index(card[1])))

    @property
    def _most_cards_held(self) -> int:
        """No hand grows beyond this, by spares or by drawing."""
        deck, hand, spares, stock = self._deal_sizes
        return deck if self.reshuffle else hand + spares + stock * (self.draw_on_pass != "off")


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
"""Full names by bare name. No two sections have an option of the same name."""

_all_values = attrgetter(*KINDS)


def flattened(options: Options) -> Flat:
    return dict(zip(KINDS, _all_values(options), strict=True))


_DEFAULTS_OF_PLAY: Flat = {
    name: KINDS[name].read(value) for name, value in _core.Rules.default_options().items()
}
DEFAULTS = flattened(Options(**_DEFAULTS_OF_PLAY))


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
