"""`help`, `inspect.getsource` and the reference page answer for every public name."""

import inspect
import pydoc
import runpy
from pathlib import Path

import pytest

import bigtwo as bt

PUBLIC = [name for name in bt.__all__ if callable(getattr(bt, name))]
NATIVE = {"Cards", "Move"}  # Written in Rust, so they have help but no Python source.


@pytest.mark.parametrize("name", PUBLIC)
def test_help_shows_a_docstring(name):
    value = getattr(bt, name)
    assert not value.__doc__.startswith(f"{name}(")
    assert value.__doc__.strip().splitlines()[0] in pydoc.render_doc(
        value, renderer=pydoc.plaintext
    )


@pytest.mark.parametrize("name", sorted({*PUBLIC} - NATIVE))
def test_the_source_can_be_found(name):
    value = getattr(bt, name)
    assert f"{'class' if inspect.isclass(value) else 'def'} {name}" in inspect.getsource(value)


def test_the_reference_is_current():
    script = runpy.run_path(Path(__file__).parents[2] / "scripts" / "reference.py")
    is_current = script["PAGE"].read_text(encoding="utf-8") == script["page"]()
    assert is_current, "run make pins"
