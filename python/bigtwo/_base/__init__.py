"""What every other folder uses: errors, argument checks, text, card notation and drawing."""

from bigtwo._base.checks import checked_seed, one_for_each_seat, one_of, seed_or_fresh, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.extras import require
from bigtwo._base.text import card_face, listed, printable, quoted
from bigtwo._base.types import CardsLike

__all__ = [
    "BigTwoError",
    "CardsLike",
    "card_face",
    "checked_seed",
    "listed",
    "one_for_each_seat",
    "one_of",
    "printable",
    "quoted",
    "require",
    "seed_or_fresh",
    "whole",
]
