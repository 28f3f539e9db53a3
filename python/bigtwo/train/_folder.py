"""The files of a run. Each is replaced atomically, so a killed run can always resume."""

from __future__ import annotations

import csv
import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from bigtwo import BigTwoError, _core
from bigtwo._base import written_whole

_FIRST_FORMAT, _FORMAT = "bigtwo-checkpoint-1", "bigtwo-checkpoint-2"


class Report(NamedTuple):
    """A row of the log. `docs/training.md` explains the columns."""

    hands: int
    seconds: float
    cpu_seconds: float
    payoff: float
    payoff_low: float
    payoff_high: float
    win_rate: float
    entropy: float
    critic_error: float
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.checkpoint = path / "checkpoint.pt"
        self.weights = path / "weights.safetensors"
        self.log = path / "log.csv"

    def snapshot(self, hands: int) -> Path:
        return self.path / f"snapshot-{hands}.safetensors"

    def write_log(self, reports: Sequence[Report]) -> None:
        text = io.StringIO()
        csv.writer(text).writerows([Report._fields, *reports])
        with written_whole(self.log) as file:
            file.write(text.getvalue().encode())

    def write_checkpoint(self, state: dict[str, Any]) -> None:
        # PyTorch would turn a full disk, or a Ctrl-C within a write, into an error of its own.
        torch.save(state | {"format": _FORMAT}, content := io.BytesIO())
        with written_whole(self.checkpoint) as file:
            file.write(content.getbuffer())

    def read_checkpoint(self, device: torch.device) -> dict[str, Any] | None:
        """None for a folder in which no run has begun."""
        if not self.checkpoint.exists():
            for path in self.weights, self.log, *self.path.glob("snapshot-*.safetensors"):
                if path.exists():
                    raise BigTwoError(f"{path} exists, with no checkpoint: train in a new folder")
            return None
        with self.checkpoint.open("rb") as file:
            try:
                # PyTorch does not check the archive's checksums.
                is_whole = zipfile.ZipFile(file).testzip() is None
                file.seek(0)
                state = torch.load(file, device, weights_only=True) if is_whole else None
            except Exception:  # Unpickling can raise any kind.
                state = None
        if not isinstance(state, dict) or state.get("format") not in (_FIRST_FORMAT, _FORMAT):
            raise BigTwoError(
                f"{self.checkpoint} is damaged, or no checkpoint of this release: train in a new"
                " folder, with --start to go on from the weights"
            )
        if state["format"] == _FIRST_FORMAT:
            _migrate(state, device)
        return state


def _migrate(state: dict[str, Any], device: torch.device) -> None:
    """From format 1. Its optimiser's state was for another loss, and is dropped."""
    learner = state["learner"]
    for name in "layers", "average":
        weights = _core.Weights.from_matrices([each.cpu().numpy() for each in learner[name]], True)
        learner[name] = [torch.from_numpy(matrix).to(device) for matrix in weights.matrices()]
    del learner["optimiser"]
    if state["settings"]["start"] != repr(None):
        state["settings"]["width"] = repr(None)


def write_weights(path: Path, weights: _core.Weights) -> None:
    with written_whole(path) as file:
        file.write(weights.to_bytes())
