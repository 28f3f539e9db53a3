"""Writes docs/reference.md from the docstrings of the public names."""

import importlib
import inspect
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"
MODULES = (
    "bigtwo",
    "bigtwo.envs",
    "bigtwo.envs.gymnasium",
    "bigtwo.envs.openspiel",
    "bigtwo.envs.pettingzoo",
)
INTRODUCTION = """# API reference

`make pins` writes this page from the docstrings. [The Python API](api.md) has
what they all share."""


def parameters(function: Any) -> str:
    """The parameters without their types, whose text varies with Python's and numpy's versions."""
    try:
        every = inspect.signature(function).parameters.values()
    except ValueError:
        return ""
    public = [each for each in every if each.name != "self" and not each.name.startswith("_")]
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in public]))


def docstring(value: Any) -> str:
    """Its own text: not one inherited from another library, nor one made of its signature."""
    text = value.__doc__ or ""
    is_made_up = text.startswith((f"{getattr(value, '__name__', '')}(", "Alias for field"))
    return "" if is_made_up else inspect.cleandoc(text)


def members(cls: type) -> Iterator[str]:
    own = [base for base in cls.__mro__ if base.__module__.startswith("bigtwo")]
    names = {name for base in own for name in [*vars(base), *inspect.get_annotations(base)]}
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(cls, name, None)
        is_property = inspect.isdatadescriptor(member) or isinstance(member, cached_property)
        is_method = inspect.isroutine(member) and not is_property
        text = " ".join(docstring(member).split()) if is_method or is_property else ""
        yield f"- `{name}{parameters(member) if is_method else ''}`{': ' if text else ''}{text}"


def sections(module_name: str) -> Iterator[str]:
    module = importlib.import_module(module_name)
    yield from (f"## `{module_name}`", docstring(module))
    values = {name: getattr(module, name) for name in sorted(module.__all__)}
    if constants := [f"`{name}`" for name, value in values.items() if not callable(value)]:
        yield f"Constants: {', '.join(constants)}."
    for name, value in values.items():
        if not callable(value):
            continue
        yield f"### `{name}`"
        if value.__name__ != name:
            yield f"Another name for `{value.__name__}`."
            continue
        yield from (f"`{name}{parameters(value)}`", docstring(value))
        if inspect.isclass(value):
            yield "\n".join(members(value))


def page() -> str:
    parts = [INTRODUCTION, *(part for name in MODULES for part in sections(name))]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
