"""`Program`: a player in any language, over standard input and output."""

from __future__ import annotations

import os
import shlex
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self, TypeGuard

from bigtwo._base.checks import checked_seconds, sequence
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._base.text import quoted
from bigtwo._core import Move, Rows, legal_move
from bigtwo._hand.game import View, view_to_move
from bigtwo._players import protocol
from bigtwo._players.process import FaultError, Process
from bigtwo._rules.rules import Rules

GRACE_SECONDS = 1.0
"""How long a program may take to exit once its standard input is closed."""


class IllegalAnswerError(FaultError, IllegalMoveError):
    """A program has answered with something that is not a legal move."""


class Program:
    """A player that is another program, which speaks the protocol of docs/protocol.md.

    Call it with a view to get its move. Each seat gets a process of its own at its first move,
    which lives until `close`, the end of a `with` block, or the end of this object. `arena`,
    `compare` and `tournament` start and end their own.

    Args:
        command: The program and its arguments. No shell reads them.
        timeout: The seconds that it may take over an answer.
        folder: Where it runs: by default, the folder that is current now.
    """

    def __init__(
        self,
        command: Iterable[str | os.PathLike[str]],
        *,
        timeout: float = 10,
        folder: str | os.PathLike[str] | None = None,
    ) -> None:
        words = sequence("command", command, "words, such as ['./bot', '--flag']")
        self._command = tuple(map(os.fsdecode, words))
        if not any(self._command[:1]) or "\0" in "".join(self._command):
            raise BigTwoError(f"{quoted(list(self._command))} is not a command")
        seconds = checked_seconds(timeout, "timeout")
        if seconds is None:
            raise TypeError("timeout must be a number, not None")
        self._timeout, self._folder = seconds, os.path.abspath(os.fsdecode(folder or ""))
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._by_seat: dict[int, Conversation] = {}
        self._lock = threading.Lock()
        weakref.finalize(self, end_conversations, self._by_seat.values())

    @property
    def name(self) -> str:
        """The command, as a shell would take it."""
        return shlex.join(self._command)

    def __call__(self, view: View) -> Move:
        """The program's move. If it fails, it is killed, and the error has its standard error.

        Raises:
            BigTwoError: If it cannot start, ends, takes too long or writes too much.
            IllegalMoveError: If it answers with no legal move.
        """
        seat = view_to_move(view).seat
        with self._lock:
            return self._by_seat.setdefault(seat, Conversation(self)).ask(view)

    def close(self) -> None:
        """End its processes. Another move would start a new one."""
        end_conversations(self._by_seat.values())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_by_seat": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_afresh()

    def __repr__(self) -> str:
        return f"Program({list(self._command)!r})"


class Conversation:
    """One process of a program, started when it is needed and again after a failure.

    The process is started inside `guard`, which raises if the run has already ended.
    """

    def __init__(
        self, program: Program, guard: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> None:
        self._guard = guard
        self._command, self._folder = program._command, program._folder
        self._name, self._timeout = program.name, program._timeout
        self._rules: Rules | None = None
        self.process: Process | None = None

    def ask(self, view: View, seconds: float | None = None) -> Move:
        """The move, within `seconds`. A new process also gets `timeout` seconds to start."""
        process = self._started(view.rules)
        wait = self._timeout if seconds is None else seconds + self._timeout * process.is_new
        legal = {str(move): move for move in view.legal_moves()}
        try:
            message = protocol.move_message(view, list(legal), seconds or self._timeout)
            answer = process.ask(message, wait)
            return legal[answer] if answer in legal else answered_move(view, answer)
        except BaseException as error:
            process.kill()
            if not isinstance(error, FaultError):
                raise
            stderr = process.last_words()
            ending = f"its standard error ends:\n{stderr}" if stderr else "no standard error"
            raise type(error)(f"the program {self._name} {error}; {ending}") from None

    def tell_end(self, view: View, payoffs: Sequence[int]) -> None:
        if self.process is not None and not self.process.is_killed:
            self.process.tell(protocol.end_message(view, payoffs))

    def _started(self, rules: Rules) -> Process:
        if self.process is None or self.process.is_killed:
            try:
                with self._guard():
                    self.process, self._rules = Process(self._command, self._folder), None
            except OSError as error:
                reason = f"{error.filename}: {error.strerror}" if error.filename else error
                raise BigTwoError(f"cannot start the program {self._name}: {reason}") from None
        if rules is not self._rules and rules != self._rules:
            self.process.tell(protocol.rules_message(rules))
        self._rules = rules
        return self.process


class ProgramAdapter:
    """One process in a run, as native code calls it. `on_answer` is called after each move."""

    def __init__(
        self,
        conversation: Conversation,
        rules: Rules,
        seconds: float | None,
        on_answer: Callable[[], object],
    ) -> None:
        self._conversation, self._rules = conversation, rules
        self._seconds, self._on_answer = seconds, on_answer

    def choose(self, rows: Rows) -> Move:
        move = self._conversation.ask(View._of_row(self._rules, None, rows, 0), self._seconds)
        self._on_answer()
        return move

    def hand_ended(self, payoffs: Sequence[int], rows: Rows) -> None:
        self._conversation.tell_end(View._of_row(self._rules, None, rows, 0), payoffs)


def is_program(player: object) -> TypeGuard[Program]:
    """False for a subclass that overrides `__call__`, which is called like any function."""
    return isinstance(player, Program) and type(player).__call__ is Program.__call__


def end_conversations(conversations: Iterable[Conversation], grace: float = GRACE_SECONDS) -> None:
    """Closes their standard input, gives them `grace` seconds to exit, and kills what is left."""
    processes = [each.process for each in list(conversations) if each.process is not None]
    deadline = time.monotonic() + grace
    try:
        for process in processes:
            process.close_stdin()
        for process in processes:
            process.wait(max(deadline - time.monotonic(), 0))
    finally:
        for process in processes:
            process.kill()


def answered_move(view: View, answer: str) -> Move:
    if not answer:
        raise IllegalAnswerError("answered with an empty line")
    try:
        return legal_move(view, answer)
    except BigTwoError as error:
        raise IllegalAnswerError(f"answered {quoted(answer)}: {error}") from None
