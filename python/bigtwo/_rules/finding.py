"""Finding a table's rules: how two differ, and which options are about a word."""

from collections.abc import Iterator
from typing import NamedTuple

from bigtwo._base.errors import RulesError
from bigtwo._base.text import fold_name, quoted
from bigtwo._rules.explain import explain_by_topic
from bigtwo._rules.option_kinds import (
    CardText,
    Choice,
    Choices,
    Kind,
    Number,
    RankPenalties,
    Runs,
    Switch,
)
from bigtwo._rules.options import DEFAULTS, KINDS, Options, flattened, from_flat

MAX_WORD_LENGTH = 100


class Difference(NamedTuple):
    option: str
    first: object
    second: object


class Found(NamedTuple):
    option: str
    value: object
    allowed: str
    about: list[str]
    """The sentences that explain the option and contain the word."""


def differences(first: Options, second: Options) -> list[Difference]:
    ours, theirs = flattened(first), flattened(second)
    return [
        Difference(name, ours[name], theirs[name]) for name in KINDS if ours[name] != theirs[name]
    ]


def sentences_only_in(options: Options, other: Options) -> list[str]:
    shared = set(_sentences(other))
    return [sentence for sentence in _sentences(options) if sentence not in shared]


def options_about(word: str, options: Options) -> list[Found]:
    """The options with the word in their name, their values or the sentences that explain them."""
    if not 0 < len(word) <= MAX_WORD_LENGTH or not fold_name(word):
        raise RulesError(f"give a word of 1 to {MAX_WORD_LENGTH} characters, not {quoted(word)}")
    # So that "bombs" finds "a bomb", and "flushes" "a flush".
    stem = fold_name(word)
    stem = stem.removesuffix("es" if stem.endswith(("shes", "sses")) else "s") if stem[3:] else stem
    found = []
    for name, value in flattened(options).items():
        kind = KINDS[name]
        about = [sentence for sentence in _added_sentences(name) if stem in fold_name(sentence)]
        if about or stem in fold_name(f"{name} {kind.allowed}"):
            found.append(Found(name, value, kind.allowed, about))
    return sorted(found, key=lambda each: stem not in each.option)


def _sentences(options: Options) -> list[str]:
    return [sentence for topic in explain_by_topic(options).values() for sentence in topic]


def _added_sentences(name: str) -> Iterator[str]:
    standard = from_flat(DEFAULTS)
    changed = (from_flat(DEFAULTS | {name: value}) for value in _some_values(KINDS[name]))
    yield from {each: None for rules in changed for each in sentences_only_in(rules, standard)}


def _some_values(kind: Kind) -> list[object]:
    match kind:
        case Switch():
            return [True, False]
        case Choice():
            return [*kind.names]
        case Choices():
            return [kind.names]
        case Runs():
            return [kind.runs[:1]]
        case CardText():
            return ["2S"]
        case RankPenalties():
            return [(1, 2, 3)]
        case Number():
            return [3]
    return []
