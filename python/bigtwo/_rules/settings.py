"""Options as people type them, such as "flush=top-card"."""

import json
import re
from collections.abc import Iterable

from bigtwo._base.errors import RulesError
from bigtwo._base.text import fold, fold_name, quoted
from bigtwo._rules import option_kinds as kinds
from bigtwo._rules.options import FULL_NAMES, KINDS, flattened
from bigtwo._rules.rules import Rules

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_OF_NUMBERS = (
    kinds.Number | kinds.Tiers | kinds.PlacePoints | kinds.CardValues | kinds.RankPenalties
)


def apply_settings(rules: Rules, settings: Iterable[str]) -> Rules:
    """Apply settings such as "flush=top-card" together. If an option repeats, the last wins."""
    changes: dict[str, object] = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals:
            raise RulesError(
                f"a setting is option=value, such as jokers=true, not {quoted(setting)}"
            )
        name = FULL_NAMES.get(fold_name(key), fold_name(key))
        if name == "preset":
            raise RulesError("a preset is not an option to --set: give it as the rules")
        changes[name] = _value(text.strip().strip("\"'"), KINDS.get(name))
    return rules.replace(**changes) if changes else rules


def _value(text: str, kind: kinds.Kind | None) -> object:
    """The text as the type that the option takes. What does not fit stays text, to be refused."""
    if isinstance(kind, kinds.Switch):
        return _SWITCH_WORDS.get(fold_name(text), text)
    if isinstance(kind, kinds.Runs | kinds.Choices):
        # Shells strip quotes, so a list needs neither quotes nor brackets.
        return re.findall(r"[^\s,\"'\[\]]+", re.sub(r" ?= ?", "=", text))
    if isinstance(kind, _OF_NUMBERS):
        is_list = isinstance(kind, kinds.RankPenalties) or "," in text
        is_bare_list = is_list and "[" not in text and not isinstance(kind, kinds.Number)
        try:
            return json.loads(fold(f"[{text}]" if is_bare_list else text))
        except (ValueError, RecursionError):
            return text
    return text


def settings_of(rules: Rules) -> dict[str, str]:
    """Each option by its full name, with the text that would set it so."""
    return {name: _text(value) for name, value in flattened(rules).items()}


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return kinds.UNSET if value is None else value
    if isinstance(value, tuple) and any(isinstance(each, str) for each in value):
        return ", ".join(value)
    return json.dumps(value)
