"""What users' programs rely on. A later release may add to `data/surface.txt`, but not take away.

After an addition, write it anew with `make pins`.
"""

import importlib
import inspect
import json
from contextlib import chdir
from operator import attrgetter
from pathlib import Path

import typer
from command_line import data

import bigtwo as bt
from bigtwo import _core
from bigtwo._players import protocol
from bigtwo._rules.options import KINDS
from bigtwo.cli import _app
from bigtwo.web.routes import ROUTES

PINNED = Path(__file__).parents[1] / "data" / "surface.txt"
MODULES = [
    "bigtwo",
    *(f"bigtwo.envs{part}" for part in ["", ".gymnasium", ".openspiel", ".pettingzoo"]),
]
# Only the library makes these, so they may gain fields and their constructors are not promised.
RESULTS = (
    *(bt.Advice, bt.ArenaResult, bt.Bot, bt.HouseRule, bt.Move, bt.SheetRow),
    *(bt.Simulation, bt.Solution, bt.Step, bt.Turn),
    *(bt.Comparison, bt.Decision, bt.HandRating, bt.Review, bt.Tournament),
)
JSON_COMMANDS = [
    "analyze 3D+4D --set players=2 --counts 2,2 --simulations 4",
    "arena greedy random --rules two-player --deals 2",
    "bench --seconds 0.01",
    "compare greedy random --field random --deals 30",
    "house-rule --list",
    "house-rule --seed 0",
    "moves 3D",
    "review tests/data/records/1-game.jsonl --simulations 100",
    "rules",
    "rules --find flush",
    "rules standard taiwan",
    "score 0 1 2 3",
    "simulate --games 2",
    "solve 3D 4D --set players=2",
    "tournament greedy random --deals 2",
]


def parameters(function):
    try:
        signature = inspect.signature(function)
    except ValueError:
        return ""
    plain = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    public = [each for each in plain if each.name != "self" and not each.name.startswith("_")]
    return str(inspect.Signature(public))


def members(name, value):
    is_only_given = inspect.isclass(value) and issubclass(value, (Exception, *RESULTS))
    yield name + (parameters(value) if callable(value) and not is_only_given else "")
    if not inspect.isclass(value):
        return
    own = [base for base in value.__mro__ if base.__module__.startswith("bigtwo")]
    names = {key for base in own for key in [*vars(base), *vars(base).get("__annotations__", ())]}
    for key in sorted(key for key in names if not key.startswith("_")):
        member = getattr(value, key, None)
        yield f"{name}.{key}" + (parameters(member) if callable(member) else "")


def keys(value, path=""):
    """The paths of a JSON value's keys. Those of rules are the options, which are pinned apart."""
    if isinstance(value, list):
        for item in value:
            yield from keys(item, path)
    elif isinstance(value, dict) and path != "rules.":
        for key, item in value.items():
            yield path + key
            yield from keys(item, f"{path}{key}.")


def messages():
    """One of each type, from a hand with spares and a tribute."""
    match = bt.Match(bt.Rules(players=3, match={"tribute": True}), seed=0)
    match.run(["greedy"] * 3, hands=2)
    view = match.games[1].view(0)
    yield protocol.rules_message(match.rules)
    yield protocol.move_message(view, [], 1)
    yield protocol.end_message(view, [])


def surface():
    for module in map(importlib.import_module, MODULES):
        for name in sorted(module.__all__):
            yield from members(f"{module.__name__}.{name}", getattr(module, name))
    for group in (bt.PRESETS, bt.HOUSE_RULES, bt.BOTS):
        yield " ".join(group)
    defaults = bt.Rules()
    for name, kind in KINDS.items():
        yield f"option {name} = {attrgetter(name)(defaults)!r}: {kind.allowed}"
    for name, command in sorted(typer.main.get_command(_app()).commands.items()):
        flags = [flag for parameter in command.params for flag in parameter.opts]
        yield " ".join(["$ bigtwo", name, *flags])
    for line in JSON_COMMANDS:
        with chdir(PINNED.parents[2]):
            yield " ".join([f"$ bigtwo {line} --json:", *sorted(set(keys(data(line))))])
    for message in map(json.loads, messages()):
        fields = sorted(set(keys(message)))
        yield " ".join([f"protocol {protocol.VERSION} {message['type']}:", *fields])
    yield from (f"route {method} {path}" for method, path in sorted(ROUTES))
    weights = _core.Weights.shipped().to_bytes()
    header = json.loads(weights[8 : 8 + int.from_bytes(weights[:8], "little")])
    yield " ".join([f"weights {header.pop('__metadata__')['format']}:", *sorted(header)])


def test_the_public_surface_is_as_pinned():
    assert list(surface()) == PINNED.read_text(encoding="utf-8").splitlines()


def test_the_package_has_no_other_public_name():
    names = {name for name in vars(bt) if not name.startswith("_")}
    assert names - {"cli", "envs", "train", "web"} == {*bt.__all__}


def test_seeds_deal_as_pinned():
    assert [str(bt.Game(seed=seed).hands[0]) for seed in (0, 7, 2**64 - 1)] == [
        "3D 4D 4C 6S 7D 7C 8H 8S JC JS QS 2D 2H",
        "3D 4D 5C 5S 7D 8H TD TH JC QD AC AS 2H",
        "3H 6D 6H 8H 8S 9D 9H TD TH KD KC AS 2H",
    ]
    assert (
        str(bt.Game("three-player", 7).hands[2])
        == "3C 3S 4H 5H 6C 6H 6S 7H 8C 9C TC JS QH QS AH 2D 2C"
    )
    assert bt.simulate(games=2, seed=7).game_seed(1) == 5573481420429128725


def test_the_observation_is_as_pinned():
    assert (bt.OBSERVATION_VERSION, bt.OBSERVATION_SIZE, bt.MOVE_FEATURE_SIZE) == (1, 567, 67)


if __name__ == "__main__":
    PINNED.write_text("".join(line + "\n" for line in surface()), encoding="utf-8")
