"""The errors that bad input raises."""


class BigTwoError(ValueError):
    """Bad input. The object that refused it is unchanged."""


class RulesError(BigTwoError):
    """Options that are unknown, out of range or at odds with each other."""


class NotationError(BigTwoError):
    """Text or a mask that is not a set of cards."""


class IllegalMoveError(BigTwoError):
    """A move that the rules do not allow now."""


class RecordError(BigTwoError):
    """A record that is damaged, or from a newer release."""
