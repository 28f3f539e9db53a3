"""A training run: play a batch of hands, learn from it, and now and then report and save."""

from __future__ import annotations

import errno
import os
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import torch

from bigtwo import BigTwoError, Bot, Rules, _core, arena, bot, compare
from bigtwo._base import checked_threads, quoted, reserved, whole
from bigtwo._players import Player, is_built_in, native_player, native_table, read_weights
from bigtwo.train._curriculum import draw_lineup
from bigtwo.train._folder import Folder, Report, write_weights
from bigtwo.train._learner import Experience, Learner
from bigtwo.train._network import fresh_weights, widened
from bigtwo.train._settings import MAX_HANDS, Settings

_LINEUPS_PER_STEP = 16
_HANDS_PER_LINEUP, _HANDS_PER_IMITATED_LINEUP = 24, 4

# The rate rises over the first steps, holds, and falls to 0 over the last part of a run.
_RATE, _IMITATION_RATE = 6e-4, 3e-3
# A wider layer sums more updates, so past this width the rate is lowered in proportion.
_WIDEST_AT_FULL_RATE = 128
_RISING_STEPS = 20
_FALLING_SHARE = 0.8

_LEAGUE_SIZE = 8
_MEASURING_RULES = "patwa-2026"
_HANDS_PER_MEASURED_DEAL, _MOST_MEASURED_DEALS = 50, 10_000

# The errors from replacing a file that another program has open, on Windows or a Windows share.
_IN_USE = (errno.EACCES, errno.EPERM, errno.EBUSY)


@contextmanager
def opened_run(
    path: Path, settings: Settings, hands: int, threads: int, device: str
) -> Iterator[Run]:
    """The run in a folder, resumed if it has a checkpoint. No other process gets it meanwhile."""
    hands, threads = whole("--hands", hands, 1, MAX_HANDS), checked_threads(threads)
    with _deterministic():
        usable, folder = _checked_device(device), Folder(path)
        # A resumed run does not need the file that it started from.
        first = None if folder.checkpoint.exists() else _first_weights(settings)
        path.mkdir(parents=True, exist_ok=True)
        with reserved(folder.checkpoint):
            yield Run(folder, settings, hands, threads, usable, first)


@contextmanager
def _deterministic() -> Iterator[None]:
    """By default, some of PyTorch's CUDA kernels add numbers up in any order."""
    # Older releases of PyTorch need this for deterministic cuBLAS, before CUDA is first used.
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    options = torch.utils.deterministic
    mode, fills = torch.get_deterministic_debug_mode(), options.fill_uninitialized_memory
    torch.set_deterministic_debug_mode("error")
    options.fill_uninitialized_memory = False  # Slow, and no such memory is read.
    try:
        yield
    finally:
        torch.set_deterministic_debug_mode(mode)
        options.fill_uninitialized_memory = fills


class Run:
    def __init__(
        self,
        folder: Folder,
        settings: Settings,
        hands: int,
        threads: int,
        device: torch.device,
        first: _core.Weights | None,
    ) -> None:
        self.folder, self._settings, self._all_hands = folder, settings, hands
        self._threads, self._device = threads, device
        torch.set_num_threads(threads)
        state = self.folder.read_checkpoint(self._device)
        if state is None:
            self._learner, self.hands = Learner(first or _first_weights(settings), device), 0
            self.reports: list[Report] = []
            return
        for name, given in settings.described().items():
            if given != state["settings"][name]:
                raise BigTwoError(
                    f"the run in {folder.path} began with another --{name}"
                    f" ({state['settings'][name]}): give the same flags to resume it, or train in"
                    " a new folder"
                )
        self._learner, self.hands = Learner.from_state(state["learner"], device), state["hands"]
        self.reports = [Report(*row) for row in state["reports"]]

    @property
    def rules(self) -> Rules:
        """The rules under which the log measures strength."""
        return self._settings.rules or Rules.preset(_MEASURING_RULES)

    @property
    def opponent(self) -> Player:
        """The player against which the log measures strength."""
        return self._settings.against or bot("heuristic")

    def train(
        self, advance: Callable[[int], None], warn: Callable[[str], None]
    ) -> Iterator[Report]:
        """Play the hands that are left. Each report is given once it is saved.

        `advance` is told the hands of each step, and `warn` of each file that cannot be replaced.
        """
        self._save(warn)
        with ThreadPoolExecutor(self._threads) as pool:
            while self.hands < self._all_hands:
                began, every = (time.monotonic(), time.process_time()), self._settings.every
                first, league, losses = self.hands, self._league(), []
                while self.hands < min(self._all_hands, (first // every + 1) * every):
                    before = self.hands
                    losses.append(self._step(league, pool))
                    advance(self.hands - before)
                self.reports.append(self._report(self.hands - first, began, losses))
                self._save(warn)
                yield self.reports[-1]

    def _step(self, league: list[Bot], pool: Executor) -> tuple[float, float]:
        settings, learner = self._settings, self._learner
        imitates = self.hands < settings.imitate
        hands = _HANDS_PER_IMITATED_LINEUP if imitates else _HANDS_PER_LINEUP
        # Each step is seeded by its number, so a resumed run matches an uninterrupted one.
        rng = random.Random(_core.derive_seed(settings.seed, learner.steps))
        lineups = []
        for _ in range(_LINEUPS_PER_STEP):
            rules, aim, bots = draw_lineup(rng, settings, league)
            native_rules, seated = native_table(bots, rules)
            lineups.append((native_rules, aim == "win", seated, hands, rng.getrandbits(64)))

        weights = learner.weights()
        teacher = native_player(bot("expert"), self.rules) if imitates else None
        # A user's function may not be thread-safe.
        size = -(-len(lineups) // (self._threads if is_built_in(self.opponent) else 1))
        shares = [lineups[first : first + size] for first in range(0, len(lineups), size)]
        others = [pool.submit(weights.self_play, share, teacher) for share in shares[1:]]
        parts = [weights.self_play(shares[0], teacher), *(other.result() for other in others)]

        if imitates:
            rate = _IMITATION_RATE * (1 - self.hands / settings.imitate)
        else:
            left = 1 - self.hands / self._all_hands
            rate = _RATE * min(1, left / _FALLING_SHARE, learner.optimiser_steps / _RISING_STEPS)
            rate *= min(1, _WIDEST_AT_FULL_RATE / learner.network.policy[0].shape[1])
        self.hands += hands * len(lineups)
        return learner.learn(Experience.of(parts), rate)

    def _league_hands(self) -> list[int]:
        """The league's snapshots, by hands played: the last two, then some at doubling gaps."""
        count = len(self.reports)
        numbers = {count >> shift << shift for shift in range(_LEAGUE_SIZE)} | {count - 1}
        return [self.reports[number - 1].hands for number in sorted(numbers) if number > 0]

    def _league(self) -> list[Bot]:
        paths = map(self.folder.snapshot, self._league_hands())
        return [bot("neural", weights=path) for path in paths if path.exists()]

    def _report(
        self, hands: int, began: tuple[float, float], losses: list[tuple[float, float]]
    ) -> Report:
        """Take a snapshot, and measure it on deals of its own."""
        snapshot, settings = self.folder.snapshot(self.hands), self._settings
        write_weights(snapshot, self._learner.average())
        player, last = self._player(self.hands), self.reports[-1] if self.reports else None
        deals = min(max(hands // _HANDS_PER_MEASURED_DEAL, 10), _MOST_MEASURED_DEALS)
        contest = self.rules, deals, _core.derive_seed(settings.seed, 2**63 + self.hands)
        field = [self.opponent] * (self.rules.players - 1)
        result = arena([player, *field], *contest, self._threads)
        gains: tuple[float, ...] = ()
        if last and self.folder.snapshot(last.hands).exists():
            paired = compare(player, self._player(last.hands), field, *contest, self._threads)
            gains = paired.difference, *paired.interval
        figures = (
            time.monotonic() - began[0] + (last.seconds if last else 0),
            time.process_time() - began[1] + (last.cpu_seconds if last else 0),
            result.mean_payoff[0],
            *result.payoff_interval[0],
            result.win_rate[0],
            *map(fmean, zip(*losses, strict=True)),
            *gains,
        )
        return Report(self.hands, *(round(figure, 4) for figure in figures))

    def _player(self, hands: int) -> Bot:
        path = self.folder.snapshot(hands)
        return bot("neural", weights=path, aim="win" if self._settings.aim == "win" else "payoff")

    def _save(self, warn: Callable[[str], None]) -> None:
        """The checkpoint comes first: the other files are made again from it after a kill."""
        folder, is_last = self.folder, self.hands >= self._all_hands
        state = {
            "settings": self._settings.described(),
            "hands": self.hands,
            "reports": [list(report) for report in self.reports],
            "learner": self._learner.state(),
        }
        writers: dict[Path, Callable[[], None]] = {
            folder.checkpoint: lambda: folder.write_checkpoint(state),
            folder.weights: lambda: write_weights(folder.weights, self._learner.average()),
            folder.log: lambda: folder.write_log(self.reports),
        }
        then = (
            "close it and run the same command again"
            if is_last
            else "trying again at the next report"
        )
        failure = None
        for path, write in writers.items():
            try:
                write()
            except OSError as error:
                if error.errno not in _IN_USE:
                    raise
                message = f"cannot update {path} ({error.strerror}): {then}"
                if is_last and path != folder.log:
                    failure = BigTwoError(message)
                else:
                    warn(message)
        if failure:
            raise failure


def _first_weights(settings: Settings) -> _core.Weights:
    start, width = settings.start, settings.width
    if start is None:
        assert width is not None
        return fresh_weights(width, settings.seed)
    weights = _core.Weights.shipped() if start == "neural" else read_weights(start)[0]
    return weights if width is None else widened(weights, width, settings.seed)


def _checked_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except Exception as error:  # Each kind of device fails in a way of its own.
        reason = str(error).partition("\n")[0][:200]
        raise BigTwoError(f"PyTorch cannot use the device {quoted(name)}: {reason}") from None
    return device
