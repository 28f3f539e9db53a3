"""Turning a user's options into checked ones, or into one error that names every fault."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict

from bigtwo._base.errors import RulesError
from bigtwo._base.text import fold_name, listed, nearest, quoted
from bigtwo._rules.options import FULL_NAMES, KINDS, SECTIONS, Flat, Options, from_flat

# Well above the number of options, so only a file that is not rules at all is cut short.
_MOST_FAULTS_NAMED = 100


def changed(base: Flat, changes: Mapping[str, object]) -> Options:
    """`base` with `changes` merged in."""
    values, faults, unreadable = read_changes(changes)
    options = from_flat(base | values)
    faults += _conflicts(options, unreadable)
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
    """Each value under its full name. A section comes out whole only if it is not a table."""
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


def _conflicts(options: Options, unreadable: set[str]) -> list[str]:
    """Faults between options, but for those that hang on a value which could not be read."""
    return [
        fault
        for names, check in _CONFLICTS
        if unreadable.isdisjoint(names.split()) and (fault := check(options))
    ]


def _too_many_cards(options: Options) -> str | None:
    if options._cards_left_over >= 0:
        return None
    return (
        f"hand_size {options.hand_size} for {options.players} players needs more than the deck's"
        f" {options._deck_size} cards (at most {options._deck_size // options.players} each)"
    )


def _run_both_low_and_high(options: Options) -> str | None:
    high = {run for level in options.high_straights for run in level.split("=")}
    twice = [run for run in options.low_straights if run in high]
    if not twice:
        return None
    return f"low_straights and high_straights both list {listed(twice, 'and')}: a run has one place"


def _drawing_without_stock(options: Options) -> str | None:
    if options.draw_on_pass == "off" or options._has_stock:
        return None
    return (
        f"draw_on_pass needs a stock, and {options._cards_dealt} cards each for {options.players}"
        " players leave none (lower hand_size)"
    )


_Check = Callable[[Options], str | None]


def _refuse(is_faulty: Callable[[Options], object], fault: str) -> _Check:
    return lambda options: fault if is_faulty(options) else None


# Each check comes with the options that it reads.
_CONFLICTS: tuple[tuple[str, _Check], ...] = (
    ("players hand_size jokers", _too_many_cards),
    ("low_straights high_straights", _run_both_low_and_high),
    (
        "straight_flush bombs",
        _refuse(
            lambda o: o.straight_flush == "plus_two" and o.bombs != "both",
            "straight_flush 'plus_two' needs bombs 'both'",
        ),
    ),
    (
        "quads bombs",
        _refuse(
            lambda o: o.quads == "bare" and o.bombs in ("quads", "both"),
            "bombs 'quads' or 'both' needs quads 'kicker' or 'both', since bare quads never bomb",
        ),
    ),
    (
        "bombs_out_of_turn bombs",
        _refuse(
            lambda o: o.bombs_out_of_turn and o.bombs == "off",
            "bombs_out_of_turn needs bombs 'quads', 'straight_flush' or 'both'",
        ),
    ),
    ("draw_on_pass players hand_size jokers", _drawing_without_stock),
    (
        "reshuffle draw_on_pass",
        _refuse(
            lambda o: o.reshuffle and o.draw_on_pass == "off",
            "reshuffle needs draw_on_pass 'one' or 'play_size'",
        ),
    ),
    (
        "scoring.method play_to_last",
        _refuse(
            lambda o: o.scoring.method == "placings" and not o.play_to_last,
            "scoring.method 'placings' needs play_to_last",
        ),
    ),
    (
        "scoring.settlement scoring.method",
        _refuse(
            lambda o: o.scoring.settlement != "pairwise" and o.scoring.method != "penalty",
            "scoring.settlement must be 'pairwise' unless scoring.method is 'penalty'",
        ),
    ),
    (
        "scoring.announce_fine announce",
        _refuse(
            lambda o: o.scoring.announce_fine and o.announce == "off",
            "scoring.announce_fine needs announce 'last_card' or 'last_two'",
        ),
    ),
    (
        "match.tribute players",
        _refuse(lambda o: o.match.tribute and o.players != 3, "match.tribute needs 3 players"),
    ),
    (
        "match.limit scoring.method match.standings",
        _refuse(
            lambda o: o.match.limit and o.scoring._is_high_good and o.match.standings == "payoffs",
            "match.limit must be unset with scoring.method 'pusoy_dos' or 'placings',"
            " whose payoffs only rise, unless match.standings is 'points'",
        ),
    ),
    (
        "match.halve_every scoring.method",
        _refuse(
            lambda o: o.match.halve_every and o.scoring.method != "penalty",
            "match.halve_every needs scoring.method 'penalty'",
        ),
    ),
    (
        "match.halve_every scoring.settlement",
        _refuse(
            lambda o: o.match.halve_every and o.scoring.settlement == "card_difference",
            "match.halve_every needs scoring.settlement 'pairwise', 'winner_takes' or 'none',"
            " since 'card_difference' ignores points",
        ),
    ),
)
