"""What every other folder uses: errors, argument checks, text, card notation and drawing."""

from bigtwo._base.checks import (
    MAX_THREADS,
    checked_seat,
    checked_seed,
    checked_threads,
    one_for_each_seat,
    one_of,
    seed_or_fresh,
    whole,
)
from bigtwo._base.extras import require
from bigtwo._base.files import check_is_new, reserved, written_whole
from bigtwo._base.text import (
    card_face,
    counted,
    fold,
    fold_name,
    listed,
    printable,
    quoted,
    suggestion,
)
from bigtwo._base.types import CardsLike, Masks
