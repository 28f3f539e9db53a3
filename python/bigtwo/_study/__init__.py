"""Learning from play: the review, and the controller for a person at a match."""

from bigtwo._study.controller import Controller, MoveCheck

__all__ = ["Controller", "MoveCheck"]
