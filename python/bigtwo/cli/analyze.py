"""`bigtwo analyze`: each legal move of a position, best first."""

import os
import re
from collections import deque
from collections.abc import Mapping
from itertools import islice
from typing import Annotated, NamedTuple, cast

import typer
from rich.text import Text

import bigtwo as bt
from bigtwo._base import counted, listed, whole
from bigtwo._match import has_own_scorer
from bigtwo._players import DEFAULT_ADVISER, Aim, chance_text, load_adviser, payoff_text
from bigtwo._study import is_dealt_size
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules, split_list
from bigtwo.cli._output import (
    attributes,
    card_text,
    make_console,
    plain_table,
    print_json,
    progress_bar,
    with_cards_drawn,
)

_COUNTS_WANTED = "--counts takes a number for each seat, such as 5,3,8,2"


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
        typer.Option(
            metavar="N,N...",
            help="Cards in each hand at first; with --table or --gone, now.",
        ),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(metavar="[SEAT:]CARDS", help="The play to beat, in the place of the moves."),
    ] = None,
    gone: Annotated[
        str | None,
        typer.Option(metavar="CARDS", help="The cards played before, in the place of the moves."),
    ] = None,
    passed: Annotated[
        str | None,
        typer.Option(metavar="SEAT,SEAT...", help="With --table: who has passed in this trick."),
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
    """Rank your options, from your hand and the moves, a position or a record."""
    if _is_record(source):
        facts = {"moves": moves, "--rules": rules, "--set": settings, "--seat": seat}
        facts |= {"--leader": leader, "--counts": counts, "--spares": spares, "--drawn": drawn}
        facts |= {"--stock-size": stock_size, "--table": table, "--gone": gone, "--passed": passed}
        _refuse_any(facts, "a record, which holds the whole position")
        view = _recorded_view(source, hand, turn)
    else:
        _refuse_any({"--hand": hand, "--turn": turn}, "cards, only with a record")
        chosen = chosen_rules("standard" if rules is None else rules, settings)
        start = _Start(
            chosen,
            source,
            seat or 0,
            None if counts is None else _numbers(counts, _COUNTS_WANTED),
            stock_size,
        )
        if table is None and passed is not None:
            raise bt.BigTwoError("--passed needs --table")
        if table is None and gone is None:
            view = _view_after_moves(start, moves or [], leader, spares, drawn)
        else:
            history = {"moves": moves, "--leader": leader, "--spares": spares, "--drawn": drawn}
            _refuse_any(history, "--table or --gone, which give the position as it is now")
            view = _view_of_position(start, table or "", gone or "", passed or "")
    adviser = load_adviser(bot)
    with progress_bar("Thinking", 1) as advance:
        ranked = bt.analyze(
            view,
            simulations=simulations,
            seconds=seconds,
            seed=seed,
            aim=cast(Aim, aim),
            bot=adviser,
            progress=advance,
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


class _Start(NamedTuple):
    """The arguments that a position needs, whether it is given by moves or by `--table`."""

    rules: bt.Rules
    hand: str
    seat: int
    counts: list[int] | None
    stock_size: int | None


def _view_after_moves(
    start: _Start, moves: list[str], leader: int | None, spares: str | None, drawn: str | None
) -> bt.View:
    try:
        return bt.View(
            start.rules,
            start.hand,
            list(map(_with_seat, moves)),
            seat=start.seat,
            leader=leader,
            counts=start.counts,
            stock_size=start.stock_size,
            spares=spares and _with_seat(spares),
            drawn=drawn or (),
        )
    except bt.BigTwoError as error:
        if moves and start.counts is None and len(bt.Cards(start.hand)) == 1:
            raise bt.BigTwoError(f"{error} (put the whole hand in quotes)") from None
        if moves or leader is not None:
            raise
        hint = "give the moves so far, or --counts with --table or --gone"
        raise bt.BigTwoError(f"{error} (unless you open with the lowest card, {hint})") from None


def _view_of_position(start: _Start, table: str, gone: str, passed: str) -> bt.View:
    if start.counts is None:
        raise bt.BigTwoError(
            "--table and --gone need --counts: the cards that each seat holds now, such as 5,3,8,2"
        )
    noted = _with_seat(table)
    owner, play = (None, noted) if isinstance(noted, str) else noted
    return bt.View.from_position(
        start.rules,
        start.hand,
        start.counts,
        play if bt.Cards(play) else None,
        gone,
        seat=start.seat,
        table_owner=owner,
        passed=_numbers(passed, "--passed takes the numbers of seats, such as 1,2"),
        stock_size=start.stock_size,
    )


def _is_record(source: str) -> bool:
    """Card text takes priority over a file of the same name. Use "./name" for the file."""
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


def _numbers(text: str, wanted: str) -> list[int]:
    try:
        return [int(number) for number in split_list(text)]
    except ValueError:
        raise bt.BigTwoError(wanted) from None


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
            payoff_text(each.payoff, each.payoff_error),
            chance_text(each.win_chance, each.win_error),
            with_cards_drawn("; ".join(each.reasons), console),
        )
        for each in ranked
        if each.same_as is None
    ]
    shown = plain_table(("move", "payoff", "wins", "what it does"), rows, text_columns=4)
    for column in shown.columns[:-1]:
        column.no_wrap = True
    console.print(shown)
    if folded := len(ranked) - len(rows):
        print(f"\nNot shown: {counted(folded, 'move')} in other suits that make no difference.")
