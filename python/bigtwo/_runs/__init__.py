"""Hands in bulk: simulation, the batch environment and the measuring of players."""

from bigtwo._runs.entrants import load_entrants

__all__ = [
    "load_entrants",
]
