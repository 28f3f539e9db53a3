"""Turning a user's options into checked ones, or into one error that names every fault."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from bigtwo._base.errors import RulesError
from bigtwo._base.text import fold_name, listed, nearest, quoted
from bigtwo._rules.conflicts import conflicts
from bigtwo._rules.options import FULL_NAMES, KINDS, SECTIONS, Flat, Options, from_flat

# Well above the number of options, so only a file that is not rules at all is cut short.
_MOST_FAULTS_NAMED = 100


def changed(base: Flat, changes: Mapping[str, object]) -> Options:
    """`base` with `changes` merged in."""
    values, faults, unreadable = read_changes(changes)
    options = from_flat(base | values)
    # Skip conflicts that involve an unreadable value, since they may not be real.
    faults += [fault for names, fault in conflicts(options) if unreadable.isdisjoint(names)]
    if faults:
        raise refusal(faults)
    return options


def refusal(faults: list[str]) -> RulesError:
    return RulesError("; ".join(faults))


def read_changes(changes: Mapping[str, object]) -> tuple[Flat, list[str], set[str]]:
    """The good values in normal form, the faults, and the options whose values are in doubt."""
    values: Flat = {}
    faults: list[str] = []
    unreadable: set[str] = set()
    for name, value in _entries(changes):
        if len(faults) >= _MOST_FAULTS_NAMED:
            return values, [*faults, "and more"], set(KINDS)
        if name in SECTIONS:
            faults.append(f"{name} must be a table of options, not {quoted(value)}")
            unreadable.update(option for option in KINDS if option.startswith(f"{name}."))
        elif name not in KINDS:
            meant = nearest(name.rpartition(".")[2], [*FULL_NAMES, *SECTIONS, "preset"])
            faults.append(_unknown_option(name, meant))
            unreadable.add(FULL_NAMES.get(meant or "", name))
        elif name in values:
            faults.append(f"{name} is given twice")
        else:
            try:
                values[name] = KINDS[name].read(value)
            except RulesError as error:
                faults.append(f"{name} {error}")
                unreadable.add(name)
    return values, faults, unreadable


def _entries(changes: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """Each value under its full name. A section that is not a mapping is yielded as it is."""
    for key, value in changes.items():
        name = _key_name(key)
        if name in SECTIONS and isinstance(value, SECTIONS[name]):
            value = asdict(value)
        if name in SECTIONS and isinstance(value, Mapping):
            yield from ((f"{name}.{_key_name(inner)}", each) for inner, each in value.items())
        else:
            yield name, value


def _key_name(key: object) -> str:
    return fold_name(key) if isinstance(key, str) else quoted(key)


def _unknown_option(name: str, meant: str | None) -> str:
    section, _, bare_name = name.rpartition(".")
    if meant is None:
        siblings = [
            bare for bare, full in FULL_NAMES.items() if full.rpartition(".")[0] == section
        ] or list(KINDS)
        return f"unknown option {quoted(name)} (the options are {listed(siblings, 'and')})"
    full_name = FULL_NAMES.get(meant, meant)
    if name == meant == "preset":
        return "a preset is not an option: start from one with Rules.preset or Rules.from_dict"
    if meant != bare_name:
        return f"unknown option {quoted(name)} (did you mean {full_name!r}?)"
    home = full_name.rpartition(".")[0]
    place = f"under {home!r}" if home else "at the top level, before any section"
    return f"unknown option {quoted(name)} ({meant} belongs {place})"
