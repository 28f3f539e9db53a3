"""`View`, which is defined beside `Game`."""

from bigtwo._hand.game import View, checked_view

__all__ = ["View", "checked_view"]
