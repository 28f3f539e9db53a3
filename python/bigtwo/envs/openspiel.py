"""OpenSpiel: one hand as a game. Importing this registers "python_bigtwo"."""

# ruff: noqa: E402

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

import numpy as np

from bigtwo._base.extras import require

require("pyspiel", "openspiel")

import pyspiel

from bigtwo._base.checks import whole
from bigtwo._base.errors import BigTwoError, IllegalMoveError, RulesError
from bigtwo._core import OBSERVATION_SIZE, Cards
from bigtwo._rules.rules import Rules, RulesLike, as_rules, matching_preset
from bigtwo.envs import _chance
from bigtwo.envs._actions import Actions
from bigtwo.envs._bounds import is_zero_sum, payoff_range

if TYPE_CHECKING:
    from bigtwo._base.turn import Turn
    from bigtwo._hand.game import Game

__all__ = ["BigTwoGame", "BigTwoState"]


def _game_type(zero_sum: bool) -> pyspiel.GameType:
    kinds = pyspiel.GameType
    return pyspiel.GameType(
        short_name="python_bigtwo",
        long_name="Big Two",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=4,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"rules": "standard"},
    )


class BigTwoGame(pyspiel.Game):  # type: ignore[misc]
    """Made from rules or a preset's name, or by `pyspiel.load_game("python_bigtwo(rules=...)")`."""

    actions: Actions
    rules: Rules

    def __init__(self, rules: RulesLike | Mapping[str, Any] = "standard") -> None:
        self.actions = Actions(_from_parameters(rules) if isinstance(rules, Mapping) else rules)
        self.rules = rules = self.actions.rules
        if rules.reshuffle:
            raise RulesError(
                "the OpenSpiel game cannot express reshuffle, as all its chance comes before the"
                " first turn: set reshuffle to false, or use another adapter"
            )
        lowest, highest = payoff_range(rules)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.actions),
            max_chance_outcomes=rules._deck_size,
            num_players=rules.players,
            min_utility=lowest,
            max_utility=highest,
            utility_sum=0.0 if is_zero_sum(rules) else None,
            # Between two plays each seat may decline a bomb, pass, and pass a lead.
            max_game_length=(rules._deck_size + 1) * (3 * rules.players + 1),
        )
        super().__init__(_game_type(is_zero_sum(rules)), info, {"rules": _as_parameter(rules)})

    def new_initial_state(self) -> BigTwoState:
        return BigTwoState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.rules._deck_size

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> _Observer:
        # OpenSpiel's C++ side passes the parameters alone when it names no type.
        if isinstance(iig_obs_type, Mapping):
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        is_one_seat = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or not (kind.public_info and is_one_seat):
            raise BigTwoError("an observer sees what one seat sees, and takes no parameters")
        return _Observer(kind.perfect_recall)

    def __reduce__(self) -> tuple[type[BigTwoGame], tuple[Rules]]:
        return type(self), (self.rules,)


class BigTwoState(pyspiel.State):  # type: ignore[misc]
    """Chance deals the deck a card at a time, and then the seats move by `Actions` numbers."""

    def __init__(self, game: BigTwoGame) -> None:
        super().__init__(game)
        self._actions = game.actions
        self._deck = b""  # Bytes, which a clone need not copy.
        self._game: Game | None = None

    @property
    def game(self) -> Game:
        """A copy of the hand so far as a `bigtwo.Game`, with every seat's cards."""
        return self._dealt().copy()

    def current_player(self) -> int:
        if self._game is None:
            return int(pyspiel.PlayerId.CHANCE)
        seat = self._game.to_move
        return int(pyspiel.PlayerId.TERMINAL) if seat is None else seat

    def is_terminal(self) -> bool:
        return self._game is not None and self._game.is_over

    def returns(self) -> list[float]:
        if not self.is_terminal():
            return [0.0] * self._actions.rules.players
        return [float(payoff) for payoff in self._dealt().score().payoffs]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        cards = [card for card in range(self._actions.rules._deck_size) if card not in self._deck]
        return [(card, 1 / len(cards)) for card in cards]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> BigTwoState:
        """A state, with its whole history, drawn from those that `player` cannot tell from this."""
        world = self._dealt().view(player).sample(int(sampler() * 2**53))
        state: BigTwoState = self.get_game().new_initial_state()
        moves = [self._actions.number(turn.move) for turn in world.history]
        for action in _chance.deck_of(world) + moves:
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        if self._game is None:
            return " ".join(["dealing:", *(str(Cards(1 << card)) for card in self._deck)])
        # Some of OpenSpiel's algorithms tell states apart by this text.
        deck = " ".join(str(Cards(1 << card)) for card in self._deck)
        return "\n".join([f"deck: {deck}", *map(_turn_text, self._game.history), str(self._game)])

    def _legal_actions(self, player: int) -> list[int]:
        return [self._actions.number(move) for move in self._dealt().legal_moves()]

    def _apply_action(self, action: int) -> None:
        if self._game is not None:
            self._game.play(self._actions.move(action))
            return
        rules = self._actions.rules
        card = self._card(action)
        if card in self._deck:
            raise IllegalMoveError(f"{Cards(1 << card)} has been dealt already")
        self._deck += bytes([card])
        if len(self._deck) == rules._deck_size:
            self._game = _chance.game_of(rules, self._deck)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"deal {Cards(1 << self._card(action))}"
        return str(self._actions.move(action))

    def _card(self, action: int) -> int:
        return whole("a card to deal", action, 0, self._actions.rules._deck_size - 1)

    def _dealt(self) -> Game:
        if self._game is None:
            raise BigTwoError("the cards are still being dealt")
        return self._game


class _Observer:
    """One seat's view, in OpenSpiel's observer protocol. Only text has perfect recall."""

    def __init__(self, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        self.tensor = None if perfect_recall else np.zeros(OBSERVATION_SIZE, np.float32)
        self.dict = {} if perfect_recall else {"observation": self.tensor}

    def set_from(self, state: BigTwoState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = 0 if state._game is None else state._game.view(player).encode()

    def string_from(self, state: BigTwoState, player: int) -> str:
        if state._game is None:
            cards = _chance.packet(state._actions.rules, state._deck, player)
            return f"seat {player} is dealt {cards}"
        view = state._game.view(player)
        lines = [f"seat {player} holds {view.hand or '-'}", f"cards: {view.counts}"]
        if self._perfect_recall:
            lines += [*_spares_text(state._game, player), *map(_turn_text, view.history)]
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


def _spares_text(game: Game, seat: int) -> list[str]:
    """The spares as the seat saw them dealt, which a view forgets once they are played."""
    if game._deal.spares is None:
        return []
    holder, cards = game._deal.spares
    is_seen = game.rules.spare_face_up or holder == seat
    return [f"seat {holder} takes {cards if is_seen else 'the spares'}"]


def _turn_text(turn: Turn) -> str:
    draw = f", draws {turn.drawn or turn.drew}" if turn.drew else ""
    return f"{turn.seat}: {turn.move}{' out of turn' * turn.out_of_turn}{draw}"


def _as_parameter(rules: Rules) -> str:
    """A preset's name, or the changed options as JSON with a game string's own signs escaped."""
    changes = json.dumps(rules._changes(), separators=(",", ":"))
    return matching_preset(rules) or quote(changes, safe='{}[]":')


def _from_parameters(parameters: Mapping[str, Any]) -> Rules:
    if set(parameters) - {"rules"}:
        raise RulesError('the only parameter of the OpenSpiel game is "rules"')
    rules = parameters.get("rules", "standard")
    if not (isinstance(rules, str) and rules.lstrip().startswith("{")):
        return as_rules(rules)
    try:
        options = json.loads(unquote(rules))
    except (ValueError, RecursionError) as error:
        raise RulesError(f"the rules parameter is not valid JSON: {error}") from None
    return Rules.from_dict(options)


pyspiel.register_game(_game_type(zero_sum=True), BigTwoGame)
