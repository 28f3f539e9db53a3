"""What a move does, in short sentences. Each is a fact, not an opinion.

The page translates them by the templates in `web/static/text/coach.json`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from bigtwo._base.text import listed
from bigtwo._core import Cards, Move
from bigtwo._players.facts import Facts

_PLAYS = {
    "pair": "a pair",
    "triple": "a triple",
    "two_pair": "two pairs",
    "bare_quads": "four of a kind",
    "straight": "a straight",
    "flush": "a flush",
    "full_house": "a full house",
    "quads": "four of a kind",
    "straight_flush": "a straight flush",
}
_BOMBS = {
    "bare_quads": "a four-of-a-kind bomb",
    "quads": "a four-of-a-kind bomb",
    "straight_flush": "a straight-flush bomb",
}
_MOST_CARDS_NAMED = 8
_DEALS_FOR_A_CHANCE = 48
"""With fewer deals, the chance to hold the lead is not accurate to 0.1."""
_TENTHS_THAT_DIFFER = 2


class Tried(NamedTuple):
    """A move, the share of sampled deals in which no one beat it, and the number of those deals."""

    move: Move
    holds_lead: float
    deals: int

    @property
    def tenths(self) -> int | None:
        """Its chance to hold the lead, in tenths; None for a pass, or with too few deals."""
        is_known = self.move and self.deals >= _DEALS_FOR_A_CHANCE
        return round(10 * self.holds_lead) if is_known else None


def reasons_for(facts: Facts, tried: Tried) -> tuple[str, ...]:
    """What the move achieves, then what it costs."""
    move = tried.move
    if len(move) == len(facts.view.hand):
        return ("goes out",)
    reasons = [*_on_the_split(facts, move), *_on_the_lead(facts, tried)]
    reasons += [_kept(facts, control) for control in facts.controls_after(move)[:1]]
    reasons += [f"breaks {_named(facts, kind)}" for kind in facts.broken_by(move)]
    if facts.spends_last_control(move):
        reasons.append("spends the last control")
    if facts.next_count == 1:
        reasons.append("the next seat has one card")
    return tuple(reasons)


def gains_of(facts: Facts, better: Tried, worse: Tried) -> tuple[str, ...]:
    """What one move keeps or gains that another does not. The result is never empty."""
    best, played = better.move, worse.move
    if len(best) == len(facts.view.hand):
        return ("goes out",)
    gains = [
        f"keeps {_named(facts, kind)}"
        for kind in facts.broken_by(played)
        if facts.keeps(best, kind) and kind not in facts.broken_by(best)
    ]
    fewer, more = (len(facts.split_after(move)) for move in (best, played))
    if 0 < fewer < more:
        gains.append(f"leaves {_plays(fewer)}, not {more}")
    if best in facts.controls and played not in facts.controls:
        gains.append("cannot be beaten")
    elif (ahead := better.tenths) is not None and (behind := worse.tenths) is not None:
        gains += ["holds the lead more often"] * (ahead - behind >= _TENTHS_THAT_DIFFER)
    saved = [control for control in facts.controls_after(best) if Cards(control) & played]
    gains += [_kept(facts, control) for control in saved[:1]]
    if gains:
        return tuple(gains)
    kept, shed = Cards(played) - best, Cards(best) - played
    if len(best) == len(played) and facts.view.rules.beats(best, played):
        return (f"plays higher, with {_text(facts, shed)}",)
    if len(best) > len(played) or facts.in_order(kept | shed)[-1] in shed:
        return (f"gets rid of {_text(facts, shed)}",)
    return (f"saves {_text(facts, kept)} for later",)


def _on_the_split(facts: Facts, move: Move) -> Iterator[str]:
    before, after = len(facts.split), facts.split_after(move)
    if not before or not after:
        return
    if not move:
        yield f"keeps the hand whole, at {_plays(before)}"
        if facts.every_answer_breaks:
            yield "no answer would leave fewer plays"
    elif len(after) == 1:
        yield f"leaves one last play, {_text(facts, after[0])}"
    elif len(after) == before:
        yield f"still leaves {before} plays"
    else:
        yield f"takes the hand from {_plays(before)} to {len(after)}"


def _on_the_lead(facts: Facts, tried: Tried) -> Iterator[str]:
    if tried.move in facts.controls:
        yield "cannot be beaten"
    elif tried.move:
        if (tenths := tried.tenths) is not None:
            extremes = {0: "almost never holds the lead", 10: "almost always holds the lead"}
            yield extremes.get(tenths, f"holds the lead about {10 * tenths}% of the time")
        yield from _on_the_threats(facts, tried.move)


def _on_the_threats(facts: Facts, play: Move) -> Iterator[str]:
    cards, strongest = facts.threats_to(play)
    others = [each for each in strongest if each.kind != play.kind]
    names = ["a bomb" if facts.is_bomb(each) else _PLAYS[each.kind] for each in others]
    if len(cards) > _MOST_CARDS_NAMED:
        if len(play) == 1:
            yield f"{len(cards)} cards still out are higher"
        return
    if cards:
        higher = _text(facts, cards)
        names.insert(0, higher if len(play) == 1 else f"{_PLAYS[play.kind]} from {higher}")
    elif len(others) < len(strongest):
        return
    if names:
        yield f"can be beaten only by {listed(dict.fromkeys(names))}"


def _kept(facts: Facts, control: Move) -> str:
    return f"keeps {_text(facts, control)}, which cannot be beaten"


def _named(facts: Facts, kind: str) -> str:
    return (_BOMBS if kind in facts.bombs else _PLAYS)[kind]


def _plays(number: int) -> str:
    return "one play" if number == 1 else f"{number} plays"


def _text(facts: Facts, cards: Cards | Move) -> str:
    return " ".join(facts.in_order(cards))
