"""A check of each sentence that the coach can say, which shares no code with the coach."""

import random
import re

from helpers import play_randomly
from random_rules import random_rules

import bigtwo as bt

KINDS = {
    "a pair": {"pair"},
    "a triple": {"triple"},
    "two pairs": {"two_pair"},
    "a straight": {"straight"},
    "a flush": {"flush"},
    "a full house": {"full_house"},
    "four of a kind": {"quads", "bare_quads"},
    "a straight flush": {"straight_flush"},
    "a four-of-a-kind bomb": {"quads", "bare_quads"},
    "a straight-flush bomb": {"straight_flush"},
}
KIND, CARDS = f"({'|'.join(KINDS)})", r"((?:[2-9TJQKAX][DCHS12] ?)+)"


def random_decisions(count):
    """Games under random rules and under presets, each at a turn with a choice."""
    rng = random.Random(0)
    for seed in range(count):
        rules = random_rules(rng, full_deck=True).replace(hand_size=9) if seed % 2 else None
        game = bt.Game(rules or ("taiwan", "standard")[seed % 4 // 2], seed)
        play_randomly(game, rng, rng.randrange(45))
        if not game.is_over and len(game.legal_moves()) > 1:
            yield game


class Checker:
    """`advice` is on the move that a sentence is about. For a gain, `worse` is on the other."""

    def __init__(self, view, advice, worse=None):
        self.view, self.rules, self.advice, self.worse = view, view.rules, advice, worse
        self.move, self.rest = advice.move, view.hand - advice.move

    def check(self, sentence):
        """Assert that it is true, and return the pattern that it fits."""
        checks = GAINS if self.worse else REASONS
        [(pattern, found)] = [(p, m) for p in checks if (m := re.fullmatch(p, sentence))]
        assert checks[pattern](self, *found.groups()), (sentence, self.view, self.move)
        return pattern

    def plays(self, cards):
        return len(bt.partition(cards, self.rules) or ())

    def answers(self, play):
        most = max(n for seat, n in enumerate(self.view.counts) if seat != self.view.seat)
        return [each for each in self.rules.moves(self.view.unseen, play) if len(each) <= most]

    def is_bomb(self, play):
        return len(play) > 1 and self.rules.beats(play, "3D")

    def of_kind(self, cards, name):
        plays = (play for play in self.rules.moves(cards) if play.kind in KINDS[name])
        return {play for play in plays if self.is_bomb(play) or "bomb" not in name}

    def breaks(self, name, move=None):
        """It takes part of such a play, and no other cards complete the rest."""
        move = move or self.move
        left = self.of_kind(self.view.hand - move, name)
        rests = (play.cards - move for play in self.of_kind(self.view.hand, name))
        return any(rest and not any(rest <= other for other in left) for rest in rests)

    def beaten_only_by(self, text):
        def is_named(play, name):
            if name == "a bomb":
                return self.is_bomb(play)
            if name in KINDS:
                return play.kind in KINDS[name]
            return play.kind == self.move.kind and play.cards <= name.split("from ")[-1]

        names, answers = re.split(", | or ", text), self.answers(self.move)
        cards = bt.Cards(" ".join(re.findall(r"\b[2-9TJQKAX][DCHS12]\b", text)))
        return (
            all(any(is_named(play, name) for name in names) for play in answers)
            and all(any(is_named(play, name) for play in answers) for name in names)
            and all(any(card in play for play in answers) for card in cards)
        )

    def keeps_control(self, cards):
        return bt.Cards(cards) <= self.rest and not self.answers(self.rules.classify(cards))

    def spends_last_control(self):
        # A play that answers any play answers the strongest of that kind.
        def has_control(cards):
            strongest = {play.kind: play for play in self.rules.moves(cards)}
            return any(not self.answers(play) for play in strongest.values())

        return has_control(self.view.hand) and not has_control(self.rest)

    def next_has_one(self):
        view, step = self.view, -1 if self.view.clockwise else 1
        seats = [(view.seat + step * n) % len(view.counts) for n in range(1, len(view.counts))]
        may_answer = [s for s in seats if self.rules.passing == "free" or s not in view.passed]
        return next(view.counts[seat] for seat in may_answer if view.counts[seat]) == 1


def number(text):
    return 1 if text == "one" else int(text)


REASONS = {
    "goes out": lambda c: not c.rest,
    r"takes the hand from (\w+) plays? to (\d+)": lambda c, before, after: (
        (c.plays(c.view.hand), c.plays(c.rest)) == (number(before), int(after))
    ),
    r"still leaves (\d+) plays": lambda c, n: c.plays(c.view.hand) == c.plays(c.rest) == int(n),
    f"leaves one last play, {CARDS}": lambda c, cards: (
        c.rest == bt.Cards(cards) and c.rules.classify(cards)
    ),
    r"keeps the hand whole, at (\w+) plays?": lambda c, n: (
        not c.move and c.plays(c.rest) == number(n)
    ),
    "no answer would leave fewer plays": lambda c: all(
        c.plays(c.view.hand - move) >= c.plays(c.view.hand) for move in c.view.legal_moves()
    ),
    "cannot be beaten": lambda c: c.move and not c.answers(c.move) and c.advice.holds_lead == 1,
    "almost always holds the lead": lambda c: c.advice.holds_lead >= 0.95,
    "almost never holds the lead": lambda c: c.advice.holds_lead <= 0.05,
    r"holds the lead about (\d0)% of the time": lambda c, n: (
        abs(100 * c.advice.holds_lead - int(n)) < 5.01
    ),
    "can be beaten only by (.*)": Checker.beaten_only_by,
    r"(\d+) cards still out are higher": lambda c, n: (
        sum(len(play) == 1 for play in c.answers(c.move)) == int(n)
    ),
    f"keeps {CARDS}, which cannot be beaten": Checker.keeps_control,
    f"breaks {KIND}": Checker.breaks,
    "spends the last control": Checker.spends_last_control,
    "the next seat has one card": Checker.next_has_one,
}
GAINS = {
    "goes out": REASONS["goes out"],
    f"keeps {KIND}": lambda c, name: c.of_kind(c.rest, name) and c.breaks(name, c.worse.move),
    r"leaves (\w+) plays?, not (\d+)": lambda c, fewer, more: (
        c.plays(c.rest) == number(fewer) < int(more) == c.plays(c.view.hand - c.worse.move)
    ),
    "cannot be beaten": lambda c: (
        c.move and not c.answers(c.move) and (not c.worse.move or c.answers(c.worse.move))
    ),
    "holds the lead more often": lambda c: c.advice.holds_lead >= c.worse.holds_lead + 0.1,
    f"keeps {CARDS}, which cannot be beaten": lambda c, cards: (
        c.keeps_control(cards) and bt.Cards(cards) & c.worse.move
    ),
    f"gets rid of {CARDS}": lambda c, cards: c.move.cards - c.worse.move == bt.Cards(cards),
    f"plays higher, with {CARDS}": lambda c, cards: (
        c.move.cards - c.worse.move == bt.Cards(cards) and c.rules.beats(c.move, c.worse.move)
    ),
    f"saves {CARDS} for later": lambda c, cards: c.worse.move.cards - c.move == bt.Cards(cards),
}
