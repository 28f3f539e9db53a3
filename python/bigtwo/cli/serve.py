"""`bigtwo serve`."""

import webbrowser
from typing import Annotated

import typer

from bigtwo import BigTwoError
from bigtwo._base import printable, require, whole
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
    data: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER", help="Where tables are kept. By default it is your data folder."
        ),
    ] = None,
) -> None:
    """Play, review and keep score in a browser on this machine."""
    whole("--port", port, 0, 65_535)
    for module in ("platformdirs", "starlette", "uvicorn"):
        require(module, "web")
    from platformdirs import user_data_dir

    from bigtwo.web.server import serving
    from bigtwo.web.store import Store

    folder = user_data_dir("bigtwo", appauthor=False) if data is None else data
    store = Store(folder, load_roster(split_players(bots)))
    with serving(port, store) as (address, server):
        print(f"The table is at {address} (Ctrl-C closes it)")
        print(f"Matches are kept in {printable(str(store.folder))}", flush=True)
        if not no_browser:
            webbrowser.open(address)
        # On Windows, Ctrl-C does not end a wait that has no time limit.
        while server.is_alive():
            server.join(0.1)
    raise BigTwoError("the server has stopped")
