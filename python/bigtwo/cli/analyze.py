"""`bigtwo analyze`: each legal move of a position, best first."""

import os
import re
from collections import deque
from collections.abc import Mapping
from itertools import islice
from typing import Annotated, cast

import typer
from rich.text import Text

import bigtwo as bt
from bigtwo._base import counted, listed, whole
from bigtwo._match import has_own_scorer
from bigtwo._players import DEFAULT_ADVISER, Aim, load_adviser
from bigtwo._study import is_dealt_size
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules, split_list
from bigtwo.cli._output import attributes, card_text, make_console, plain_table, print_json


def analyze(
    source: Annotated[
        str, typer.Argument(metavar="HAND|RECORD", help="Your hand in quotes, or a record file.")
    ],
    moves: Annotated[
        list[str] | None,
        typer.Argument(metavar="MOVE", help="Every move so far: cards in quotes, or pass."),
    ] = None,
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="A preset or a rules file.  [default: standard]"),
    ] = None,
    settings: _flags.Set = None,
    seat: Annotated[
        int | None, typer.Option("--seat", metavar="SEAT", help="Yours.  [default: 0]")
    ] = None,
    leader: Annotated[
        int | None,
        typer.Option(metavar="SEAT", help="Who led first, if not by holding the lowest card."),
    ] = None,
    counts: Annotated[
        str | None,
        typer.Option(metavar="N,N...", help="Cards in each hand before the first move."),
    ] = None,
    spares: Annotated[
        str | None, typer.Option(metavar="[SEAT:]CARDS", help="The spare cards that were shown.")
    ] = None,
    stock_size: Annotated[
        int | None, typer.Option(metavar="N", help="Cards in the stock before the first move.")
    ] = None,
    drawn: Annotated[
        str | None, typer.Option(metavar="CARDS", help="The cards that you drew, in order.")
    ] = None,
    hand: Annotated[
        int | None, typer.Option(metavar="N", help="A record's hand, from 1. By default the last.")
    ] = None,
    turn: Annotated[
        int | None, typer.Option(metavar="N", help="Its turn, from 1. By default the next.")
    ] = None,
    aim: _flags.Aim = "payoff",
    simulations: _flags.Simulations = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="A budget in time instead.")
    ] = None,
    seed: _flags.Seed = 0,
    as_json: _flags.Json = False,
    bot: _flags.Adviser = DEFAULT_ADVISER,
) -> None:
    """Rank your options, from your hand and the moves or a record."""
    if _is_record(source):
        facts = {"moves": moves, "--rules": rules, "--set": settings, "--seat": seat}
        facts |= {"--leader": leader, "--counts": counts, "--spares": spares, "--drawn": drawn}
        facts |= {"--stock-size": stock_size}
        _refuse_any(facts, "a record, which holds the whole position")
        view = _recorded_view(source, hand, turn)
    else:
        _refuse_any({"--hand": hand, "--turn": turn}, "cards, only with a record")
        chosen = chosen_rules("standard" if rules is None else rules, settings)
        sizes = None if counts is None else _numbers(counts)
        try:
            view = bt.View(
                chosen,
                source,
                list(map(_with_seat, moves or ())),
                seat=seat or 0,
                leader=leader,
                counts=sizes,
                stock_size=stock_size,
                spares=spares and _with_seat(spares),
                drawn=drawn or (),
            )
        except bt.BigTwoError as error:
            if moves and counts is None and len(bt.Cards(source)) == 1:
                raise bt.BigTwoError(f"{error} (put the whole hand in quotes)") from None
            if moves or leader is not None:
                raise
            hint = "give the moves so far, or --leader and --counts for a lead later in the hand"
            raise bt.BigTwoError(
                f"{error} (unless you open with the lowest card, {hint})"
            ) from None
    ranked = bt.analyze(
        view,
        simulations=simulations,
        seconds=seconds,
        seed=seed,
        aim=cast(Aim, aim),
        bot=load_adviser(bot),
    )
    is_as_dealt = not view.played[view.seat] and is_dealt_size(view.hand, view.rules)
    rating = bt.rate_hand(view.hand, view.rules) if is_as_dealt else None
    if as_json:
        advice = [vars(each) | {"kind": each.move.kind} for each in ranked]
        print_json(
            attributes(view, "seat hand table counts") | {"advice": advice, "rating": rating}
        )
    else:
        _show(view, ranked, rating)


def _is_record(source: str) -> bool:
    """Cards come before a file of the same name, which "./name" reaches."""
    try:
        bt.Cards(source)
    except bt.NotationError:
        if os.path.exists(source) or source.lower().endswith((".jsonl", ".json")):
            return True
        raise
    return False


def _refuse_any(arguments: Mapping[str, object], with_what: str) -> None:
    if given := [name for name, value in arguments.items() if value is not None]:
        raise bt.BigTwoError(f"{listed(given, 'and')} cannot go with {with_what}")


def _with_seat(text: str) -> str | tuple[int, str]:
    """Cards that may name their seat, as a bomb out of turn does: "2:7D 7C 7H 7S 4D"."""
    with_seat = re.fullmatch(r"\s*([0-9])\s*:(.*)", text, re.DOTALL)
    return (int(with_seat[1]), with_seat[2]) if with_seat else text


def _numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in split_list(text)]
    except ValueError:
        raise bt.BigTwoError("--counts takes a number for each seat, such as 5,3,8,2") from None


def _recorded_view(path: str, hand: int | None, turn: int | None) -> bt.View:
    games = (
        (game, record)
        for record in bt.load_all(path)
        for game in (record.games if isinstance(record, bt.Match) else [record])
    )
    wanted = None if hand is None else whole("--hand", hand, 1, 2**31 - 1)
    [(number, (game, record))] = deque(enumerate(islice(games, wanted), 1), maxlen=1)
    if wanted is not None and number < wanted:
        raise bt.BigTwoError(f"{path} holds only {counted(number, 'hand')}")
    if isinstance(record, bt.Match) and has_own_scorer(record):
        raise bt.BigTwoError(
            f"{path} is scored by a Python function, so only Python can advise on it"
        )
    made = len(game.history)
    if game.is_over and (turn is None or not made):
        hint = f"pick one of its turns with --turn, from 1 to {made}" if made else "it had no turn"
        raise bt.BigTwoError(f"hand {number} of {path} is over: {hint}")
    if turn is not None:
        for _ in range(made + 1 - whole("--turn", turn, 1, made + (not game.is_over))):
            game.undo()
    return game.view()


def _show(view: bt.View, ranked: list[bt.Advice], rating: bt.HandRating | None) -> None:
    console, rules = make_console(), view.rules
    task = Text("beat ") + card_text(view.table, rules, console) if view.table else Text("lead")
    hand = card_text(view.hand, rules, console)
    console.print(Text.assemble(f"Seat {view.seat} to ", task, ", with ", hand))
    if rating:
        print(f"Your cards are {rating}.")
    print(f"Cards by seat: {', '.join(map(str, view.counts))}\n")
    rows = [
        (
            card_text(each.move, rules, console),
            f"{each.payoff:+.2f}",
            f"{each.payoff_error:.2f}",
            f"{each.win_chance:.1%}",
            f"{each.win_error:.1%}",
            Text(", ".join(each.reasons), justify="left"),
        )
        for each in ranked
    ]
    console.print(plain_table(("move", "payoff", "error", "wins", "error", ""), rows))
