"""Converting players to the form that native code takes."""

import copy
from collections.abc import Iterable, Sequence
from typing import TypeAlias, TypeGuard

from bigtwo import _core
from bigtwo._base.checks import sequence
from bigtwo._base.errors import BigTwoError
from bigtwo._players.adapters import ViewAdapter
from bigtwo._players.batched import StepPlayer
from bigtwo._players.bots import Bot, Player, as_player, is_built_in
from bigtwo._rules.rules import Rules

Seating: TypeAlias = tuple[list[_core.Bot], list[list[int | None]]]
"""Some players, and for each line-up the number of the player in each seat."""


def is_native(player: object) -> TypeGuard[Bot | StepPlayer]:
    """Whether it is a `Bot`, a `Batched` or a `Network`, with `__call__` not overridden."""
    is_stepped = isinstance(player, StepPlayer) and type(player).__call__ is StepPlayer.__call__
    return is_stepped or is_built_in(player)


def native_player(player: Player, rules: Rules) -> _core.Bot:
    if is_native(player):
        return player._native(rules)
    return _core.Bot.of_views(ViewAdapter(player, name_of(player), rules), False)


def seating_of(players: Sequence[Player | None], rules: Rules) -> Seating:
    """One line-up. A player in several seats is asked about them all in one batch."""
    distinct = {id(player): player for player in players if player is not None}
    numbers = {key: number for number, key in enumerate(distinct)}
    natives = [native_player(player, rules) for player in distinct.values()]
    return natives, [[numbers.get(id(player)) for player in players]]


def native_table(players: Sequence[Player | None], rules: Rules) -> tuple[_core.Rules, Seating]:
    """The rules and one line-up, as self-play takes them."""
    return rules._native, seating_of(players, rules)


def players_by_seat(
    name: str, players: str | Player | Iterable[str | Player], seats: int
) -> tuple[Player, ...]:
    """A player for each seat, given either one player for all seats or a list."""
    if isinstance(players, str) or callable(players) or not isinstance(players, Iterable):
        return (as_player(players),) * seats
    seated = tuple(map(as_player, sequence(name, players, "players, one for each seat")))
    if len(seated) != seats:
        raise BigTwoError(
            f"give one bot for all seats or one for each of {seats}, not {len(seated)}"
        )
    return seated


def seeded(player: Player, seed: int) -> Player:
    """A copy of a bot or a network, which draws from this seed; any other player as it is."""
    if not is_native(player):
        return player
    copied = copy.copy(player)
    copied._seed = seed
    return copied


def seeded_for_seat(player: Player, game_seed: int, seat: int) -> Player:
    """The player, seeded as a run would seed it for that game and seat."""
    return seeded(player, _core.derive_seed(game_seed, seat))


def name_of(player: Player) -> str:
    """What results call it. A bot's name includes any weights or network that it was given."""
    if isinstance(player, Bot) and player._network is not None:
        return f"{player.name}:network={player._network.name}"
    if isinstance(player, Bot) and player._weights_path is not None:
        return f"{player.name}:weights={player._weights_path}"
    name = getattr(player, "name", None)
    return name if isinstance(name, str) else getattr(player, "__name__", type(player).__name__)
