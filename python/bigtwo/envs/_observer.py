"""What one seat knows of an OpenSpiel state, as text and as a tensor."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from bigtwo import OBSERVATION_SIZE, Cards, Game, Move, Turn, View
from bigtwo._hand import packet, spares_seen

if TYPE_CHECKING:
    from bigtwo.envs.openspiel import BigTwoState

_PLANE = 54
_OBSERVATION = {"observation": OBSERVATION_SIZE}
# Each card is played once, so the turn on which each was played gives the whole history: the other
# turns were passes. This is far smaller than a row for each turn.
_MEMORY = {"seat": 4, "spares": _PLANE, "played_at": _PLANE, "drawn_at": _PLANE, "turns": 1}
_TURN = 0.01  # Keeps the inputs of a network near the range 0 to 1.


class Observer:
    """OpenSpiel's observer protocol. With perfect recall it gives the information state."""

    def __init__(self, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        sizes = _OBSERVATION | _MEMORY if perfect_recall else _OBSERVATION
        ends = np.cumsum([*sizes.values()])
        self.tensor = np.zeros(ends[-1], np.float32)
        self.dict = dict(zip(sizes, np.split(self.tensor, ends[:-1]), strict=True))

    def set_from(self, state: BigTwoState, player: int) -> None:
        self.tensor.fill(0)
        if self._perfect_recall:
            self.dict["seat"][player] = 1
        if state._game is not None:
            view = state._game.view(player)
            self.dict["observation"][:] = view.encode()
            if self._perfect_recall:
                self._remember(state._game, view, state._has_passed_dragon)
        elif self._perfect_recall:
            self._mark("observation", packet(state._actions.rules, state._deck, player), 1)

    def string_from(self, state: BigTwoState, player: int) -> str:
        if state._game is None:
            return f"seat {player} is dealt {packet(state._actions.rules, state._deck, player)}"
        view = state._game.view(player)
        lines = [f"seat {player} holds {view.hand or '-'}", f"cards: {view.counts}"]
        if self._perfect_recall:
            if spares := spares_seen(state._game, [player]):
                lines.append(f"seat {spares[0]} takes {spares[1] or 'the spares'}")
            lines += [*map(turn_text, view.history), *["0: pass"] * state._has_passed_dragon]
        else:
            lines += [
                f"played: {' / '.join(map(str, view.played))}",
                f"known: {' / '.join(map(str, view.known))}",
                f"table: {view.table} of seat {view.table_owner}" if view.table else "table: -",
                f"passed: {view.passed}",
            ]
        lines.append(f"out: {view.order}")
        lines.append(f"to move: {view.to_move}" + " out of turn" * view.out_of_turn)
        return "\n".join(lines)

    def _remember(self, game: Game, view: View, has_passed_dragon: bool) -> None:
        if spares := spares_seen(game, [view.seat]):
            self._mark("spares", spares[1], 1)
        history = view.history
        for number, turn in enumerate(history, 1):
            self._mark("played_at", turn.move, number * _TURN)
            self._mark("drawn_at", turn.drawn, number * _TURN)
        self.dict["turns"][0] = (len(history) + has_passed_dragon) * _TURN

    def _mark(self, part: str, cards: Cards | Move | None, value: float) -> None:
        plane, mask = self.dict[part], int(cards or 0)
        while mask:
            card = mask.bit_length() - 1
            plane[card] = value
            mask ^= 1 << card


def turn_text(turn: Turn) -> str:
    draw = f", draws {turn.drawn or turn.drew}" if turn.drew else ""
    return f"{turn.seat}: {turn.move}{' out of turn' * turn.out_of_turn}{draw}"
