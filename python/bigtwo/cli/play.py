"""`bigtwo play`."""

from typing import Annotated

import typer

from bigtwo import BOTS, BigTwoError, Match, draw_house_rule, load
from bigtwo._base import checked_seat, listed, quoted, seed_or_fresh
from bigtwo._match import LineUp, default_names, has_own_scorer, line_up_of
from bigtwo._players import (
    DEFAULT_ADVISER,
    PLAYER_FORMS,
    load_adviser,
    load_roster,
    player_name,
    split_players,
)
from bigtwo._records import Autosave
from bigtwo._rules import CATEGORIES, match_end
from bigtwo._study import Controller
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules, saving_to, split_list
from bigtwo.cli._output import make_console
from bigtwo.cli._terminal import HELP, Terminal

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
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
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
            metavar="PLAYER[,PLAYER...]",
            help=f"One for all other seats, or one for each: {PLAYER_FORMS}."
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
    auto_pass: Annotated[
        bool, typer.Option("--auto-pass", help="Pass without asking when you have no play.")
    ] = False,
    hints: _flags.Adviser = DEFAULT_ADVISER,
) -> None:
    """Play a match against bots."""
    notes, adviser, is_seed_given = [], load_adviser(hints), seed is not None
    with saving_to(save, resume) as path:
        if resume is not None:
            match = _resumed(resume, context)
        else:
            chosen, seed = chosen_rules(rules, settings), seed_or_fresh(seed)
            if house_rule or categories:
                drawn = draw_house_rule(chosen, categories and split_list(*categories), seed)
                chosen = drawn.apply(chosen)
                notes.append(f"House rule {drawn}")
            match = Match(chosen, seed)
        given = None if bots is None else split_players(bots)
        line_up = _line_up(match, given and [*map(player_name, given)], seat)
        labels = None if names is None else _names(names, line_up)
        controller = Controller(match, line_up, labels, load_roster(given or ()))
        controller.auto_pass = auto_pass
        terminal = Terminal(controller, None if path is None else Autosave(path), adviser)
        terminal.save()

        console = make_console()
        end = match_end(match.rules.match) or "when you quit"
        with_seed = f", seed {match.seed}" if is_seed_given else ""
        console.print(f"Big Two{with_seed}. The match ends {end}.")
        for note in (*notes, HELP):
            console.print(note)
        try:
            terminal.play(is_resumed=resume is not None)
        finally:
            # The seed gives every card, so it stays hidden while the match can go on.
            if not is_seed_given and (path is None or controller.match.is_over):
                console.print(f"The seed was {match.seed}.")


def _resumed(path: str, context: typer.Context) -> Match:
    for parameter, flag in _FIXED_BY_A_RECORD.items():
        source = context.get_parameter_source(parameter)
        if source is not None and source.name != "DEFAULT":
            raise BigTwoError(f"{flag} cannot go with --resume: the record has its rules and seed")
    match = load(path)
    if not isinstance(match, Match):
        raise BigTwoError(f"{path} holds a single hand, and only a match can be resumed")
    if has_own_scorer(match):
        raise BigTwoError(f"{path} is scored by a Python function, so only Python can resume it")
    return match


def _line_up(match: Match, given: list[str] | None, seat: int | None) -> LineUp:
    players, saved = match.rules.players, line_up_of(match)
    saved = saved if saved and saved.count(None) == 1 else None
    if seat is None:
        seat = saved.index(None) if saved else 0
    checked_seat("--seat", seat, players)
    if given is None:
        given = [bot for bot in saved if bot is not None] if saved else [_DEFAULT_BOT]
        # A record may come from anyone, so it must not load a file or start a command.
        if own := [bot for bot in given if bot not in BOTS]:
            raise BigTwoError(
                f"this match was played against {quoted(own[0])}: name its players with --bots"
            )
    if len(given) not in (1, players - 1):
        raise BigTwoError(
            f"--bots takes one player, or one for each of the other seats ({players - 1}),"
            f" not {len(given)}"
        )
    others = given * ((players - 1) // len(given))
    return (*others[:seat], None, *others[seat:])


def _names(text: str, line_up: LineUp) -> list[str]:
    given = split_list(text, at_spaces=False)
    return default_names(line_up, given[0]) if len(given) == 1 else given
