"""Hashes of a player's code and weights, so that a run can tell if it has changed."""

import hashlib
import inspect
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from bigtwo import _core
from bigtwo._players.batched import Network, StepPlayer
from bigtwo._players.bots import WEIGHTED_BOTS, Bot, Player, is_built_in
from bigtwo._players.program import Program


def content_digest(player: Player) -> str:
    """A hash of its weights, its code and the settings that change its moves."""
    digest = hashlib.sha256()
    stepped = player._network if isinstance(player, Bot) else player
    if isinstance(stepped, StepPlayer):
        temperature = stepped._temperature if isinstance(stepped, Network) else None
        digest.update(repr((stepped._arrays, temperature)).encode())
    if isinstance(player, Bot) and player._weights_digest is not None:
        digest.update(player._weights_digest)
    else:
        for path in source_files(player):
            with suppress(OSError), open(path, "rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    if (function := _function_of(player)) is not None:
        with suppress(OSError, TypeError):
            digest.update(inspect.getsource(_definition_of(function)).encode(errors="replace"))
        for module in filter(_is_torch_module, _held_by(player if stepped is None else stepped)):
            for tensor in module.state_dict().values():
                digest.update(tensor.detach().cpu().double().numpy().tobytes())
    return digest.hexdigest()


def shipped_digest(players: Iterable[Player]) -> str | None:
    """A hash of the shipped network, if a player uses it. A release may bring a new one."""
    for player in players:
        if not is_built_in(player) or player.name not in WEIGHTED_BOTS or player._network:
            continue
        # `master` samples hands with the shipped belief network if its own weights have none.
        if player._weights is None or player.name == "master":
            return hashlib.sha256(_core.Weights.shipped().to_bytes()).hexdigest()
    return None


def source_files(player: Player) -> list[str]:
    """Its weights' file, the file of its function, or a program and the script that it runs."""
    if isinstance(player, Bot) and player._weights_path is not None:
        paths = [player._weights_path]
    elif isinstance(player, Program):
        # Later words may name files that it writes.
        words = [word for word in player._command if len(word) != 2 or word[0] != "-"][:2]
        paths = [os.path.join(player._folder, word) for word in words]
    else:
        paths, definition = [], _definition_of(_function_of(player))
        # Skip the main script: it also holds the call of the run, where `deals` may be raised.
        if definition.__module__ != "__main__":
            with suppress(OSError, TypeError):
                paths = [inspect.getfile(definition)]
    return [path for path in paths if os.path.isfile(path)]


def _function_of(player: Any) -> Any:
    """The user's own callable behind a player, if there is one."""
    if is_built_in(player):
        return _function_of(player._network)
    if isinstance(player, StepPlayer | partial):
        return _function_of(player.func if isinstance(player, partial) else player._function)
    return None if isinstance(player, Program) or player is None else inspect.unwrap(player)


def _held_by(player: Any) -> list[Any]:
    """A user's callable, its attributes, its given arguments, and the variables that it names."""
    if isinstance(player, StepPlayer):
        return _held_by(player._function)
    if isinstance(player, partial):
        return [*_held_by(player.func), *player.args, *player.keywords.values()]
    function = inspect.unwrap(player)
    owner = getattr(function, "__self__", function)
    held = [owner, *getattr(owner, "__dict__", {}).values()]
    if inspect.isfunction(function := getattr(function, "__func__", function)):
        held += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        # `getclosurevars` raises for a closure variable that is not yet assigned.
        with suppress(ValueError):
            named = inspect.getclosurevars(function)
            variables = {**named.globals, **named.nonlocals}
            held += [variables[name] for name in sorted(variables)]
    return held


def _is_torch_module(value: object) -> bool:
    return hasattr(type(value), "named_parameters")


def _definition_of(function: Any) -> Any:
    return (
        function if inspect.isfunction(function) or inspect.ismethod(function) else type(function)
    )
