"""The players of a run, each with a name of its own."""

import os
import secrets
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import count
from typing import Any

from bigtwo._players.bots import Player, as_player
from bigtwo._players.loading import load_players, player_name
from bigtwo._players.seating import name_of

_loading = threading.Lock()


@dataclass(frozen=True)
class Entrant:
    """A named player. It is callable, so it can be passed wherever a player can."""

    name: str
    load: Callable[[], Player]
    """Gives the player, in this process or in any other."""

    def __call__(self, view: Any) -> Any:
        return self.load()(view)


def as_entrant(player: str | Player, name: str | None = None) -> Entrant:
    if not isinstance(player, Entrant):
        player = as_player(player)
        player = Entrant(name_of(player), partial(_itself, player))
    return player if name is None else replace(player, name=name)


def named_apart(entrants: Sequence[Entrant]) -> tuple[Entrant, ...]:
    """The first of a name keeps it, and the others become "name#2", "name#3" and so on."""
    given, named = {entrant.name for entrant in entrants}, dict[str, Entrant]()
    for entrant in entrants:
        name = entrant.name
        if name in named:
            numbered = (f"{entrant.name}#{number}" for number in count(2))
            name = next(each for each in numbered if each not in given and each not in named)
        named[name] = replace(entrant, name=name)
    return tuple(named.values())


def load_entrants(texts: Iterable[str], aim: str, simulations: int | None) -> list[Entrant]:
    """The players of a command line. Workers load them from their texts, so none is pickled."""
    run = tuple(texts), aim, simulations, os.getcwd(), secrets.token_hex()
    _loaded(*run)
    return [
        Entrant(player_name(text), partial(_one_of, run, index))
        for index, text in enumerate(run[0])
    ]


def _one_of(run: tuple[Any, ...], index: int) -> Player:
    with _loading:
        return _loaded(*run)[index]


@lru_cache(maxsize=4)
def _loaded(
    texts: tuple[str, ...], aim: str, simulations: int | None, folder: str, run_id: str
) -> list[Player]:
    return load_players(texts, aim=aim, simulations=simulations, folder=folder)


def _itself(player: Player) -> Player:
    return player
