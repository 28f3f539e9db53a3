"""`Actions`: a fixed number for every play of the deck."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from bigtwo import PASS, BigTwoError, Cards, Game, IllegalMoveError, Move, Rules, RulesError, View
from bigtwo._base import CardsLike, whole
from bigtwo._hand import checked_view
from bigtwo._rules import RulesLike, as_rules, cards_in_play

_MOST_CARDS_FOR_WILD_SEVENS = 20


class Actions:
    """The catalogue of a rule set's moves: 0 is pass, then every play in `legal_moves` order.

    A number means the same cards for every seat, on every turn and in every adapter. `rules` is
    `Rules` or a preset's name. Raises `RulesError` if they have too many plays to number.
    """

    def __init__(self, rules: RulesLike = "standard") -> None:
        self._rules = as_rules(rules)
        self._moves, self._numbers = _catalogue(self._rules)

    @property
    def rules(self) -> Rules:
        """The rules whose plays are numbered."""
        return self._rules

    def move(self, number: SupportsIndex) -> Move:
        """The move that this number stands for. Raises `BigTwoError` if there is none."""
        return self._moves[whole("an action", number, 0, len(self._moves) - 1)]

    def number(self, move: CardsLike) -> int:
        """The number of these cards, or of "pass". Raises `IllegalMoveError` for no play."""
        cards = move if isinstance(move, Move) else Cards(move)
        if (number := self._numbers.get(int(cards))) is None:
            raise IllegalMoveError(f"{cards} is no play under these rules, so it has no number")
        return number

    def mask(self, view: View) -> NDArray[np.int8]:
        """1 at the number of each of the view's legal moves, and 0 elsewhere."""
        rules = checked_view(view).rules
        if rules is not self._rules and rules != self._rules:
            raise BigTwoError("the view has other rules than these actions")
        mask = np.zeros(len(self), np.int8)
        mask[[self.number(move) for move in view.legal_moves()]] = 1
        return mask

    def __len__(self) -> int:
        return len(self._moves)

    def __iter__(self) -> Iterator[Move]:
        return iter(self._moves)

    def __reduce__(self) -> tuple[Callable[[Rules], Self], tuple[Rules]]:
        return type(self), (self._rules,)

    def __deepcopy__(self, memo: object) -> Self:
        # OpenSpiel copies all that a state holds at each node of a search.
        return self

    def __repr__(self) -> str:
        return f"Actions({self._rules!r})"


@lru_cache(maxsize=8)
def _catalogue(rules: Rules) -> tuple[tuple[Move, ...], dict[int, int]]:
    """The moves by number, and the numbers by mask."""
    is_large = len(cards_in_play(rules)) > _MOST_CARDS_FOR_WILD_SEVENS
    if rules.jokers and rules.straight_flush == "plus_two" and is_large:
        raise RulesError(
            'the adapters cannot number jokers together with straight_flush "plus_two", which'
            " make over half a million plays of the whole deck: change one of them, use a deck of"
            f" at most {_MOST_CARDS_FOR_WILD_SEVENS} cards, or use BatchEnv"
        )
    moves = (PASS, *rules.moves(cards_in_play(rules)))
    return moves, {int(move): number for number, move in enumerate(moves)}


# None of the three libraries lets `reset` end an episode or give a reward. A hand that is over
# before an agent has moved (a dragon) therefore has one step, a pass, which collects the payoffs.


def pending_mask(actions: Actions, view: View) -> NDArray[np.int8]:
    """The legal actions of a seat for which the episode is waiting."""
    mask = actions.mask(view)
    if view.is_over:
        mask[0] = 1
    return mask


def play_pending(game: Game, move: Move) -> None:
    if not game.is_over:
        game.play(move)
    elif move:
        raise IllegalMoveError("the hand ended before this seat's first turn, so it can only pass")
