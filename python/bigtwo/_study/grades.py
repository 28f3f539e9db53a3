"""The grade of a move, from what it loses against the best one."""

FAULTS = ("inaccuracy", "mistake", "blunder")
"""The grades of a loss that matters and is beyond the noise."""
GRADES = ("best", "good", "unclear", *FAULTS)

_STAKES_LOST = (0.08, 0.2, 0.6)
"""Each of `FAULTS` loses at least this share of the rules' usual stake."""
_ERRORS_OF_NOISE = 2.0


def grade_of(loss: float, error: float, stake: float) -> str:
    """A move is "good" only if it loses less than an inaccuracy, and is surely no mistake."""
    thresholds, noise = [share * stake for share in _STAKES_LOST], _ERRORS_OF_NOISE * error
    if severity := sum(loss > 0 and loss >= threshold for threshold in thresholds):
        return FAULTS[severity - 1] if loss > noise else "unclear"
    return "good" if loss + noise <= thresholds[1] else "unclear"
