"""`Rules`: one table's options, checked, and what can be asked of them without a game."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Never, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtwo._base.errors import RulesError
from bigtwo._base.read_only import ReadOnly
from bigtwo._base.text import fold_name
from bigtwo._base.types import CardsLike, Masks
from bigtwo._core import Cards, Move
from bigtwo._rules.counts import Counts
from bigtwo._rules.explain import explain_by_topic
from bigtwo._rules.files import as_toml, check_format, read_file
from bigtwo._rules.options import DEFAULTS, DealSizes, Options, as_plain_data, flattened
from bigtwo._rules.outcome import Outcome, Score
from bigtwo._rules.presets import PRESET_DEFINITIONS, preset_name
from bigtwo._rules.score_outcome import score_outcome
from bigtwo._rules.scoring import CompiledOptions
from bigtwo._rules.validation import changed, read_changes, refusal


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Rules(CompiledOptions):
    """The rules of one table: frozen, and equal to any other with the same options.

    `Rules()` is the standard game. Keywords change options, with those of `scoring` and `match`
    in dicts: `Rules(flush="top_card", scoring={"tiers": [[8, 2]]})`. Each option is an attribute,
    as in `rules.flush` and `rules.scoring.tiers`. A `RulesError` names every fault at once.
    """

    def __init__(self, /, *_refused: Never, **options: object) -> None:
        if _refused:
            raise TypeError(
                "Rules() takes options by keyword only: for a preset's name use Rules.preset, for a"
                " file Rules.from_file, and for a dict Rules.from_dict"
            )
        vars(self).update(vars(changed(DEFAULTS, options)))

    @classmethod
    def preset(cls, name: str, /, **changes: object) -> Self:
        """The preset of that name, one of `PRESETS`, with any changes."""
        if not isinstance(name, str):
            raise TypeError(f"a preset's name must be a str, not {type(name).__name__}")
        return cls._from_preset(name, changes)

    @classmethod
    def from_dict(cls, options: Mapping[str, object]) -> Self:
        """Rules from options as `to_dict` gives them. A "preset" key names where to start."""
        if not isinstance(options, Mapping):
            raise TypeError(f"options must be a mapping, not {type(options).__name__}")
        header: dict[str, object] = {}
        changes = {}
        for key, value in options.items():
            name = fold_name(key) if isinstance(key, str) else None
            if name not in ("format", "preset"):
                changes[key] = value
            elif name in header:
                raise RulesError(f"{name} is given twice")
            else:
                header[name] = value
        if "format" in header:
            check_format(header["format"])
        return cls._from_preset(header.get("preset", "standard"), changes)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        """Rules from a TOML or JSON file. Any failure is a `RulesError` that names the file."""
        name = os.fsdecode(path)
        try:
            return cls.from_dict(read_file(name))
        except RulesError as error:
            raise RulesError(f"{name or repr(name)}: {error}") from None

    def replace(self, /, **changes: object) -> Self:
        """These rules with some options changed. `scoring` and `match` merge into what is there."""
        return self._from_checked(changed(flattened(self), changes))

    def to_dict(self) -> dict[str, Any]:
        """Every option as plain data, fit for JSON. An unset option is None."""
        return as_plain_data(flattened(self))

    def to_toml(self) -> str:
        """The text of a rules file that spells out every option."""
        return as_toml(self.to_dict())

    def explain(self) -> str:
        """The rules in plain sentences, a paragraph for each topic."""
        topics = explain_by_topic(self).items()
        return "\n\n".join(f"{topic}: {' '.join(sentences)}" for topic, sentences in topics)

    def classify(self, cards: CardsLike) -> Move | None:
        """The strongest play that these cards make, or None if they make none."""
        return self._native.classify(cards)

    def beats(self, a: CardsLike, b: CardsLike) -> bool:
        """Whether `a` may be played on `b`."""
        return self._native.beats(a, b)

    def moves(self, hand: CardsLike, table: CardsLike | None = None) -> list[Move]:
        """Every play in the hand, or those that beat `table`. Pass is not among them."""
        return self._native.moves(hand, table)

    def moves_batch(
        self, hands: ArrayLike, tables: ArrayLike | None = None
    ) -> tuple[Masks, NDArray[np.int64]]:
        """`moves` for an array of masks: hand i has `moves[offsets[i]:offsets[i + 1]]`."""
        return self._native.moves_batch(hands, tables)

    def beats_batch(self, a: ArrayLike, b: ArrayLike) -> NDArray[np.bool_]:
        """`beats` for two arrays of masks. It is False where either is no play."""
        return self._native.beats_batch(a, b)

    def score(self, outcome: Outcome | Counts) -> Score:
        """The points and payoffs of a finished hand."""
        return score_outcome(self, outcome)

    def __repr__(self) -> str:
        keywords = (f"{name}={value!r}" for name, value in _changed_options(self).items())
        return f"Rules({', '.join(keywords)})"

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[dict[str, Any]]]:
        return type(self).from_dict, (self.to_dict(),)

    @cached_property
    def _digest(self) -> bytes:
        """Sixteen bytes that tell these rules from any others, in every process."""
        return hashlib.blake2b(repr(self).encode(), digest_size=16).digest()

    @classmethod
    def _from_checked(cls, options: Options) -> Self:
        rules = object.__new__(cls)
        vars(rules).update(vars(options))
        return rules

    @classmethod
    def _from_preset(cls, name: object, changes: Mapping[str, object]) -> Self:
        try:
            base = PRESETS[preset_name(name)]
        except RulesError as error:
            _, other_faults, _ = read_changes(changes)
            raise refusal([str(error), *other_faults]) from None
        return cls._from_checked(changed(flattened(base), changes))


RulesLike: TypeAlias = Rules | str

PRESETS: Mapping[str, Rules] = ReadOnly(
    {name: Rules(**preset.changes) for name, preset in PRESET_DEFINITIONS.items()}
)
"""The named rule sets."""


def as_rules(rules: RulesLike) -> Rules:
    """The rules themselves, or the one shared object for a preset's name."""
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str):
        return PRESETS.get(rules) or PRESETS[preset_name(rules)]
    raise TypeError(f"rules must be Rules or a preset's name, not {type(rules).__name__}")


def deal_sizes(rules: Rules) -> DealSizes:
    """The numbers of cards in the deck, in each hand, among the spares and in the stock."""
    return rules._deal_sizes


def cards_in_play(rules: Rules) -> Cards:
    """The rules' deck, with any jokers."""
    return rules._cards


def weakest_first(cards: CardsLike, rules: Rules) -> list[str]:
    """The cards' names by rank, and within a rank by the rules' order of suits."""
    return rules._native.sorted(cards)


def turn_order(rules: Rules, first: int, clockwise: bool) -> list[int]:
    """Every seat, in the order of play from `first`."""
    return rules._native.turn_order(first, clockwise)


def _changed_options(rules: Rules) -> dict[str, Any]:
    """The part of `to_dict` that differs from the defaults."""
    options = flattened(rules).items()
    return as_plain_data({name: value for name, value in options if value != DEFAULTS[name]})


def matching_preset(rules: Rules) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == rules), None)
