"""The model of the other seats that `View.sample_weighted` takes."""

from typing import Any, Protocol, runtime_checkable

from bigtwo import _core
from bigtwo._base.checks import one_of
from bigtwo._rules.rules import Rules


@runtime_checkable
class Model(Protocol):
    """A `Network` or a `Bot`. It is a protocol, since importing them would be circular."""

    def policy(self, view: Any) -> object: ...

    def _native(self, rules: Rules) -> _core.Bot: ...


def native_model(model: str | Model, rules: Rules) -> _core.Bot:
    if isinstance(model, str):
        name = one_of("bot", model, tuple(entry[0] for entry in _core.bot_entries()))
        return _core.Bot(name, False, None, None, None, None)
    if not isinstance(model, Model):
        kind = type(model).__name__
        raise TypeError(f"model must be a Network, or a built-in bot or its name, not {kind}")
    return model._native(rules)
