"""The library's values as plain data for JSON."""

from dataclasses import fields, is_dataclass
from typing import Any

from bigtwo import Cards, Move, Rules
from bigtwo._rules import weakest_first


def plain(value: object, rules: Rules) -> Any:
    """Cards become their names, weakest first, and anything with named fields an object."""
    if isinstance(value, Move):
        return {"kind": value.kind, "cards": weakest_first(value, rules)}
    if isinstance(value, Cards):
        return weakest_first(value, rules)
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: plain(each, rules) for name, each in value.items()}
    return [plain(each, rules) for each in value] if isinstance(value, list | tuple) else value
