"""Hands in bulk: simulation, the batch environment and the measuring of players."""

from bigtwo._runs.entrants import load_entrants
from bigtwo._runs.executors import in_chunks
from bigtwo._runs.export import exported
from bigtwo._runs.identity import content_digest
from bigtwo._runs.simulate import Batch, Played
