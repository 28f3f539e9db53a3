"""`bigtwo play`."""

import os
from typing import Annotated

import typer

from bigtwo._base.checks import checked_seat, seed_or_fresh
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed
from bigtwo._match.match import Match
from bigtwo._match.names import checked_names
from bigtwo._players.bots import BOTS, as_bot
from bigtwo._records.format import Record
from bigtwo._records.store import only_record
from bigtwo._rules.explain import match_end
from bigtwo._rules.house_rules import CATEGORIES, draw_house_rule
from bigtwo.cli._rules_arguments import chosen_rules
from bigtwo.cli._shared import RulesOption, SetOption, check_is_new, make_console, split_list
from bigtwo.cli._story import default_names
from bigtwo.cli._table import HELP, Table

_DEFAULT_BOT = "heuristic"
_FIXED_BY_A_RECORD = {
    "rules": "--rules",
    "settings": "--set",
    "seed": "--seed",
    "house_rule": "--house-rule",
    "categories": "--category",
}


def play(
    context: typer.Context,
    rules: RulesOption = "standard",
    settings: SetOption = None,
    house_rule: Annotated[
        bool, typer.Option("--house-rule", help="Draw a house rule before the match.")
    ] = False,
    categories: Annotated[
        list[str] | None,
        typer.Option(
            "--category",
            metavar="NAME",
            help=f"Draw the house rule from {listed(CATEGORIES)}. May be repeated.",
        ),
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[,NAME...]",
            help=f"One bot for all other seats, or one for each: {listed(BOTS)}."
            f" By default {_DEFAULT_BOT}.",
        ),
    ] = None,
    seat: Annotated[int | None, typer.Option(metavar="N", help="Your seat, from 0.")] = None,
    names: Annotated[
        str | None, typer.Option(metavar="NAME[,NAME...]", help="Your name, or each seat's.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeat a match. By default each is fresh.")
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="A new file, written after every move.")
    ] = None,
    resume: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Go on with a saved match, and keep saving it."),
    ] = None,
) -> None:
    """Play a match against bots."""
    notes = []
    if resume is not None:
        record = _resumed(resume, context)
    else:
        chosen, seed = chosen_rules(rules, settings), seed_or_fresh(seed)
        if house_rule or categories:
            drawn = draw_house_rule(chosen, categories and split_list(*categories), seed)
            chosen = drawn.apply(chosen)
            notes.append(f"House rule {drawn}")
        record = Record(Match(chosen, seed))
    match = record.played
    assert isinstance(match, Match)
    if save is not None and not _is_same_file(save, resume):
        check_is_new(save, "go on with it by --resume")
    line_up, path = _line_up(record, bots, seat), resume if save is None else save
    table = Table(match, record.names if names is None else _names(names, line_up), line_up, path)
    table.save()

    console = make_console()
    end = match_end(match.rules.match) or "when you quit"
    console.print(f"Big Two, seed {match.seed}. The match ends {end}.")
    for note in (*notes, HELP):
        console.print(note)
    table.play(is_resumed=resume is not None)


def _resumed(path: str, context: typer.Context) -> Record:
    for parameter, flag in _FIXED_BY_A_RECORD.items():
        source = context.get_parameter_source(parameter)
        if source is not None and source.name != "DEFAULT":
            raise BigTwoError(f"{flag} cannot go with --resume: the record has its rules and seed")
    record = only_record(path)
    if not isinstance(record.played, Match):
        raise BigTwoError(f"{path} holds a single hand, and only a match can be resumed")
    if record.played._scorer is not None:
        raise BigTwoError(f"{path} is scored by a Python function, so only Python can resume it")
    return record


def _is_same_file(save: str, resume: str | None) -> bool:
    return resume is not None and os.path.exists(save) and os.path.samefile(save, resume)


def _line_up(record: Record, bots: str | None, seat: int | None) -> tuple[str | None, ...]:
    """A bot's name for each seat, and None for the person's."""
    players = record.played.rules.players
    saved = record.bots if record.bots and record.bots.count(None) == 1 else None
    if seat is None:
        seat = saved.index(None) if saved else 0
    checked_seat("--seat", seat, players)
    if bots is not None:
        given = split_list(bots)
    else:
        given = [bot for bot in saved if bot is not None] if saved else [_DEFAULT_BOT]
    if len(given) not in (1, players - 1):
        raise BigTwoError(
            f"--bots takes one name, or one for each of the other seats ({players - 1}),"
            f" not {len(given)}"
        )
    others = [as_bot(bot).name for bot in given] * ((players - 1) // len(given))
    return (*others[:seat], None, *others[seat:])


def _names(text: str, line_up: tuple[str | None, ...]) -> tuple[str, ...] | None:
    given = split_list(text, at_spaces=False)
    return checked_names(
        default_names(line_up, given[0]) if len(given) == 1 else given, len(line_up)
    )
