"""Players as a command line names them."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from types import ModuleType
from typing import Any, cast

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import fold_name, listed, quoted, suggestion
from bigtwo._players.batched import Network
from bigtwo._players.bots import BOTS, SEARCHING_BOTS, Aim, Bot, Player, as_adviser, bot, can_advise
from bigtwo._players.importing import importer
from bigtwo._players.program import Program

PLAYER_FORMS = listed([*BOTS, "module:function", "file.py:function", "cmd:COMMAND"])

_PROGRAM = "cmd:"
_OPTION_STARTS = re.compile(r":(?=[\w ]+=)")
_FREE_TEXT = re.compile(rf"^\s*{_PROGRAM}|:\s*weights\s*=")
_OPTIONS = {"aim": str, "simulations": int, "seconds": float, "weights": str, "network": str}


def load_players(
    texts: Iterable[str],
    *,
    aim: str = "payoff",
    simulations: int | None = None,
    folder: str | None = None,
) -> list[Player]:
    """The players of one run, from "expert:simulations=50", "mine.py:play" or "cmd:./bot".

    `aim` and `simulations` are for the built-in bots that name none of their own. Paths start from
    `folder`, by default the current one.
    """
    bot("expert", aim=cast(Aim, aim), simulations=simulations)  # Even if no player uses them.
    folder, players = folder or os.getcwd(), list[Player]()
    with importer(folder) as imported:
        for text in map(str.strip, texts):
            if text.startswith(_PROGRAM):
                players.append(Program(_words(text.removeprefix(_PROGRAM)), folder=folder))
            elif ":" in _OPTION_STARTS.split(text)[0]:
                players.append(_own(text, imported))
            else:
                players.append(_built_in(text, aim, simulations, folder, imported))
    return players


def load_roster(texts: Iterable[str]) -> dict[str, Player]:
    """The built-in bots and these players, by what output calls them."""
    texts = [*BOTS, *texts]
    return dict(zip(map(player_name, texts), load_players(texts), strict=True))


@contextmanager
def blaming(name: str, sparing: type[Exception] = BigTwoError) -> Iterator[None]:
    """Makes any error of a user's player a `BigTwoError`, which a front end can show."""
    try:
        yield
    except (BigTwoError, sparing):
        raise
    except Exception as error:
        raise BigTwoError(f"{name} failed with {type(error).__name__}: {error}") from error


def load_adviser(text: str) -> Bot:
    """The bot that gives advice, from "master", "master:weights=FILE" or "mine.py:network"."""
    given, *settings = _OPTION_STARTS.split(text.strip())
    if ":" not in given:
        as_adviser(given)
    if any(_option(setting)[0] not in ("weights", "network") for setting in settings):
        raise BigTwoError(
            f"an adviser's only option is weights or network, unlike in {quoted(text)}"
        )
    (player,) = load_players([text])
    if not can_advise(player):
        raise BigTwoError(f"{quoted(text)} cannot advise: a search needs a Network")
    return as_adviser(player)


def split_players(text: str) -> list[str]:
    """The players in a list with commas between them. Spaces will do between bare names.

    A comma in a command or a path of weights belongs to it, unless a player follows.
    """
    first, *rest = re.split("([,，、])", text)
    parts = [first]
    for comma, part in zip(rest[::2], rest[1::2], strict=True):
        is_player = ":" in part or all(fold_name(word) in BOTS for word in part.split())
        if not is_player and _FREE_TEXT.search(parts[-1]):
            parts[-1] += comma + part
        else:
            parts.append(part)
    return [each for part in parts for each in ([part.strip()] if ":" in part else part.split())]


def player_name(text: str) -> str:
    """What to call a player in output."""
    return text.strip() if ":" in text else fold_name(text)


def _built_in(
    text: str, aim: str, simulations: int | None, folder: str, imported: Callable[[str], ModuleType]
) -> Bot:
    given, *settings = _OPTION_STARTS.split(text)
    if (name := fold_name(given)) not in BOTS:
        raise BigTwoError(
            f"a player is {PLAYER_FORMS}, not {quoted(given)}{suggestion(given, BOTS)}"
        )
    options: dict[str, Any] = {"aim": aim} | dict(map(_option, settings))
    if name in SEARCHING_BOTS and "seconds" not in options:
        options.setdefault("simulations", simulations)
    if "weights" in options:
        options["weights"] = os.path.join(folder, os.path.expanduser(options["weights"]))
    if (source := options.get("network")) is not None:
        options["network"] = network = _own(source, imported)
        if not isinstance(network, Network):
            raise BigTwoError(f"{source} must be a Network, not {type(network).__name__}")
    return bot(name, **options)


def _option(setting: str) -> tuple[str, object]:
    given, _, value = setting.partition("=")
    if (key := fold_name(given)) not in _OPTIONS:
        raise BigTwoError(
            f"a bot's option is {listed(_OPTIONS)}, not {quoted(given)}{suggestion(key, _OPTIONS)}"
        )
    try:
        return key, _OPTIONS[key](value.strip())
    except ValueError:
        kind = "a whole number" if _OPTIONS[key] is int else "a number"
        raise BigTwoError(
            f"{key} must be {kind}, not {quoted(value)}; put a colon before each option"
        ) from None


def _words(command: str) -> list[str]:
    """Split as a POSIX shell would, except that on Windows a backslash is not an escape."""
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if os.name == "nt":
        reader.escape = ""
    try:
        return list(reader)
    except ValueError as error:
        raise BigTwoError(f"cannot read the command {quoted(command)}: {error}") from None


def _own(text: str, imported: Callable[[str], ModuleType]) -> Player:
    source, _, attribute = text.rpartition(":")
    if not (source and attribute):
        raise BigTwoError(f"a bot of your own is module:function, not {quoted(text)}")
    try:
        player: Player = attrgetter(attribute)(imported(source))
    except (Exception, SystemExit) as error:
        kind = "" if type(error) is BigTwoError else f"{type(error).__name__}: "
        raise BigTwoError(f"cannot load {text}: {kind}{error}") from error
    if not callable(player):
        raise BigTwoError(f"{text} must be callable, not {type(player).__name__}")
    return player
