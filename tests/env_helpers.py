from dataclasses import fields
from functools import cache
from itertools import count

import bigtwo as bt

UNUSUAL_RULES = {
    "jokers": bt.Rules(players=3, jokers=True, last_card="liable"),
    "hidden-spare": bt.Rules(players=3, spare_face_up=False, last_card="enforced"),
    "drawing": bt.Rules(players=2, hand_size=13, draw_on_pass="play_size"),
    "placings": bt.Rules(play_to_last=True, passing="locked", scoring={"method": "placings"}),
    "one-card": bt.Rules(hand_size=1, high_straights=["JQKA2"]),
}
ALL_RULES = dict(bt.PRESETS) | UNUSUAL_RULES


@cache
def dragon_seed():
    """A seed whose "hong-kong" deal is won before any turn."""
    return next(seed for seed in count() if bt.Game("hong-kong", seed).is_over)


def arrays(step):
    """A step's fields as lists, but for the tables' numbers, which never repeat."""
    every = (getattr(step, field.name) for field in fields(step) if field.name != "tables")
    return [None if array is None else array.tolist() for array in every]
