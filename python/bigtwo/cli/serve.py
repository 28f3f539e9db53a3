"""`bigtwo serve`."""

import webbrowser
from typing import Annotated

import typer

from bigtwo import BigTwoError
from bigtwo._base import require, whole
from bigtwo._players import load_roster, split_players


def serve(
    port: Annotated[int, typer.Option(metavar="N", help="With 0, any free port.")] = 8222,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
    bots: Annotated[
        str,
        typer.Option(
            metavar="PLAYER[,PLAYER...]",
            help="More players for the page to offer, such as neural:weights=FILE.",
        ),
    ] = "",
) -> None:
    """Play, review and keep score in a browser on this machine."""
    whole("--port", port, 0, 65_535)
    for module in ("starlette", "uvicorn"):
        require(module, "web")
    from bigtwo.web.server import serving

    with serving(port, load_roster(split_players(bots))) as (address, server):
        print(f"The table is at {address} (Ctrl-C closes it)", flush=True)
        if not no_browser:
            webbrowser.open(address)
        # On Windows, Ctrl-C does not end a wait that has no time limit.
        while server.is_alive():
            server.join(0.1)
    raise BigTwoError("the server has stopped")
