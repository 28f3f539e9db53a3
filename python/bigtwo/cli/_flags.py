"""The flags that several commands share."""

from typing import Annotated, TypeAlias

import typer

Rules: TypeAlias = Annotated[
    str, typer.Option("--rules", metavar="NAME|FILE", help="A preset or a rules file.")
]
Set: TypeAlias = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPTION=VALUE", help="Change one rule. May be repeated."),
]
Json: TypeAlias = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed: TypeAlias = Annotated[
    int, typer.Option("--seed", metavar="N", help="The same seed gives the same result.")
]
Threads: TypeAlias = Annotated[
    int, typer.Option("--threads", metavar="N", help="Threads to play on.")
]
Adviser: TypeAlias = Annotated[
    str,
    typer.Option(
        metavar="ADVISER",
        help="Who advises: expert, neural, master[:weights=FILE], or a Network as file.py:name.",
    ),
]
Aim: TypeAlias = Annotated[
    str, typer.Option("--aim", metavar="payoff|win", help="What to play for.")
]
Simulations: TypeAlias = Annotated[
    int | None, typer.Option("--simulations", metavar="N", help="The search's budget a move.")
]
Toml: TypeAlias = Annotated[bool, typer.Option("--toml", help="Print the rules as a rules file.")]
MoveSeconds: TypeAlias = Annotated[
    float | None,
    typer.Option(
        "--move-seconds", metavar="S", help="A limit for each move. Faults are then only counted."
    ),
]
Scheduler: TypeAlias = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster there."),
]
