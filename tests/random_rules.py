"""Random valid rules over every option, for property tests and stress runs.

A new option of a known kind is drawn with no change here, and so are its conflicts mended.
"""

import random

from bigtwo import Cards, Rules
from bigtwo._rules import option_kinds as kinds
from bigtwo._rules.conflicts import conflicts
from bigtwo._rules.options import KINDS, from_flat

# Values that tables use, where the usual draw for the option's kind would not do.
_USUAL_VALUES = {
    "players": lambda rng: rng.randint(2, 4),
    "hand_size": lambda rng: rng.choice([None, None, 13, rng.randint(1, 8), rng.randint(1, 26)]),
    "scoring.announce_fine": lambda rng: rng.choice([0, rng.randint(1, 10)]),
    "match.hands": lambda rng: rng.choice([None, rng.randint(1, 12)]),
    "match.limit": lambda rng: rng.choice([None, rng.randint(1, 150)]),
    "match.target": lambda rng: rng.choice([None, None, rng.randint(1, 150)]),
    "instant_wins": lambda rng: [win for win in KINDS["instant_wins"].names if rng.random() < 0.15],
    "deck": lambda rng: _random_deck(rng) if rng.random() < 0.15 else "",
}


def random_rules(rng: random.Random, full_deck: bool = False) -> Rules:
    """Rules in which any value of any option may turn up, but for `deck` with `full_deck`."""
    options = {name: _random_value(rng, name) for name in KINDS}
    while conflict := next(conflicts(from_flat(options)), None):
        # Drawing all again, or always the needy option, would starve the options with most needs.
        needy, *needed = conflict[0]
        name = rng.choice([needy, *needed, *needed])
        options[name] = _random_value(rng, name)
    if full_deck and options["deck"]:
        return random_rules(rng, full_deck)
    return Rules.from_dict(options)


def _random_value(rng, name):
    kind = KINDS[name]
    if name in _USUAL_VALUES:
        return _USUAL_VALUES[name](rng)
    match kind:
        case kinds.Switch():
            return rng.random() < 0.5
        case kinds.Number():
            return None if kind.may_be_unset and rng.random() < 0.5 else rng.randint(1, 5)
        case kinds.CardValues() if rng.random() < 0.25:
            return rng.choices(range(1, 21), k=13)
        case kinds.Choice():
            return rng.choice(kind.names)
        case kinds.Choices():
            return [each for each in kind.names if rng.random() < 0.4]
        case kinds.SuitOrder():
            return "".join(rng.sample("DCHS", 4))
        case kinds.CardText():
            return rng.choice(["", "", "2D 2C 2H 2S", str(Cards(rng.getrandbits(52)))])
        case kinds.Runs():
            return _random_runs(rng, kind)
        case kinds.Tiers():
            starts = sorted(rng.sample(range(1, 18), rng.randint(0, 3)))
            return [[cards, step + 2] for step, cards in enumerate(starts)]
        case kinds.PlacePoints():
            return sorted(rng.choices(range(10), k=3), reverse=True)
        case kinds.RankPenalties():
            return (
                sorted(rng.choices(range(1, 40), k=rng.randint(1, 3)))
                if rng.random() < 0.4
                else None
            )
    raise NotImplementedError(f"no way to draw {name}")


def _random_deck(rng):
    return str(Cards(sum(1 << card for card in rng.sample(range(52), rng.randint(4, 51)))))


def _random_runs(rng, kind):
    levels = []
    for run in rng.sample(kind.runs, rng.randint(0, len(kind.runs))):
        if levels and kind.may_share_a_level and rng.random() < 0.4:
            levels[-1] += f"={run}"
        else:
            levels.append(run)
    return levels
