"""OpenSpiel: one hand as a game. Importing this registers "python_bigtwo"."""

# ruff: noqa: E402

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote

from bigtwo._base import require

require("pyspiel", "openspiel")

import pyspiel

from bigtwo import BigTwoError, Cards, Game, IllegalMoveError, Rules, RulesError
from bigtwo._base import whole
from bigtwo._hand import cards_by_chance, deck_of, deck_size, game_of_deck, next_cards
from bigtwo._rules import (
    RulesLike,
    as_rules,
    cards_in_play,
    is_zero_sum,
    matching_preset,
    payoff_range,
)
from bigtwo.envs._actions import Actions, play_pending
from bigtwo.envs._observer import Observer, turn_text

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
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"players": 0, "rules": "standard"},
    )


class BigTwoGame(pyspiel.Game):  # type: ignore[misc]
    """One hand as an OpenSpiel game, which `pyspiel.load_game("python_bigtwo")` also makes.

    `rules` is `Rules`, a preset's name, or a mapping of the game's parameters: "rules" (a preset's
    name, or options as JSON) and "players" (2 to 4, or 0 for as many as the rules have). Raises
    `RulesError` for rules that it cannot express.
    """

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
            max_chance_outcomes=int(cards_in_play(rules)).bit_length(),
            num_players=rules.players,
            min_utility=lowest,
            max_utility=highest,
            utility_sum=0.0 if is_zero_sum(rules) else None,
            # Between two plays each seat may decline a bomb, pass, and pass a lead.
            max_game_length=(deck_size(rules) + 1) * (3 * rules.players + 1),
        )
        parameters = {"players": rules.players, "rules": _as_parameter(rules)}
        super().__init__(_game_type(is_zero_sum(rules)), info, parameters)

    def new_initial_state(self) -> BigTwoState:
        return BigTwoState(self)

    def max_chance_nodes_in_history(self) -> int:
        return cards_by_chance(self.rules)

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> Observer | None:
        """An observer of what one seat sees; None for any other type, as OpenSpiel expects."""
        # OpenSpiel's C++ side passes the parameters alone when it names no type.
        if isinstance(iig_obs_type, Mapping):
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise BigTwoError("an observer takes no parameters")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        is_one_seat = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        return Observer(kind.perfect_recall) if kind.public_info and is_one_seat else None

    def __reduce__(self) -> tuple[type[BigTwoGame], tuple[Rules]]:
        return type(self), (self.rules,)


class BigTwoState(pyspiel.State):  # type: ignore[misc]
    """Chance deals the deck a card at a time, and then the seats move by `Actions` numbers.

    After a win on the deal seat 0 passes once, since OpenSpiel's learners need a move in every
    episode. An illegal action raises `BigTwoError` and changes nothing.
    """

    _has_passed_dragon = False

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
        if self.is_terminal():
            return int(pyspiel.PlayerId.TERMINAL)
        return self._game.to_move or 0

    def is_terminal(self) -> bool:
        game = self._game
        return game is not None and game.is_over and (self._has_passed_dragon or bool(game.history))

    def returns(self) -> list[float]:
        if not self.is_terminal():
            return [0.0] * self._actions.rules.players
        return [float(payoff) for payoff in self._dealt().score().payoffs]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return next_cards(self._actions.rules, self._deck)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> BigTwoState:
        """A state, with its whole history, drawn from those that `player` cannot tell from this."""
        world = self._dealt().view(player).sample(int(sampler() * 2**53))
        state: BigTwoState = self.get_game().new_initial_state()
        moves = [self._actions.number(turn.move) for turn in world.history]
        for action in deck_of(world) + moves + [0] * self._has_passed_dragon:
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        if self._game is None:
            return " ".join(["dealing:", *(str(Cards(1 << card)) for card in self._deck)])
        # Some of OpenSpiel's algorithms tell states apart by this text.
        deck = " ".join(str(Cards(1 << card)) for card in self._deck)
        turns = [*map(turn_text, self._game.history), *["0: pass"] * self._has_passed_dragon]
        return "\n".join([f"deck: {deck}", *turns, str(self._game)])

    def _legal_actions(self, player: int) -> list[int]:
        return [self._actions.number(move) for move in self._dealt().legal_moves()] or [0]

    def _apply_action(self, action: int) -> None:
        if self._game is not None:
            if self.is_terminal():
                raise IllegalMoveError("the hand is over")
            play_pending(self._game, self._actions.move(action))
            self._has_passed_dragon = self._game.is_over and not self._game.history
            return
        rules = self._actions.rules
        card = self._card(action)
        if card in self._deck:
            raise IllegalMoveError(f"{Cards(1 << card)} has been dealt already")
        if rules.deck and card not in dict(self.chance_outcomes()):
            raise IllegalMoveError(f"{Cards(1 << card)} cannot be dealt next: see chance_outcomes")
        self._deck += bytes([card])
        if len(self._deck) == cards_by_chance(rules):
            self._game = game_of_deck(rules, self._deck)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"deal {Cards(1 << self._card(action))}"
        return str(self._actions.move(action))

    def _card(self, action: int) -> int:
        highest = int(cards_in_play(self._actions.rules)).bit_length() - 1
        return whole("a card to deal", action, 0, highest)

    def _dealt(self) -> Game:
        if self._game is None:
            raise BigTwoError("the cards are still being dealt")
        return self._game


def _as_parameter(rules: Rules) -> str:
    """A preset's name, or the changed options as JSON with a game string's delimiters escaped."""
    standard = Rules().to_dict()
    changed = {name: value for name, value in rules.to_dict().items() if value != standard[name]}
    changes = json.dumps(changed, separators=(",", ":"))
    return matching_preset(rules) or quote(changes, safe='{}[]":')


def _from_parameters(parameters: Mapping[str, Any]) -> Rules:
    if set(parameters) - {"players", "rules"}:
        raise RulesError('the only parameters of the OpenSpiel game are "players" and "rules"')
    rules, players = _read_rules(parameters.get("rules", "standard")), parameters.get("players", 0)
    return rules.replace(players=players) if players else rules


def _read_rules(rules: Any) -> Rules:
    if not (isinstance(rules, str) and rules.lstrip().startswith("{")):
        return as_rules(rules)
    try:
        options = json.loads(unquote(rules))
    except (ValueError, RecursionError) as error:
        raise RulesError(f"the rules parameter is not valid JSON: {error}") from None
    return Rules.from_dict(options)


pyspiel.register_game(_game_type(zero_sum=True), BigTwoGame)
