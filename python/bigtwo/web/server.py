"""The page's routes over HTTP, for this machine alone."""

import errno
import json
import mimetypes
import socket
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import anyio.to_thread
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from bigtwo import BigTwoError
from bigtwo.web.calls import MAX_REQUEST_BYTES, Call, RefusalError
from bigtwo.web.routes import ROUTES, Handler
from bigtwo.web.store import Store

_ADDRESS = "127.0.0.1"
_WORKER_THREADS = 4
_STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Without this header a browser may mix the scripts of two releases.
    "Cache-Control": "no-cache",
}


def make_app(store: Store) -> Starlette:
    # Windows' registry may call scripts plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    return Starlette(
        routes=[
            Route("/", lambda request: FileResponse(_STATIC / "index.html")),
            *(
                Route(path, _endpoint(handler, store), methods=[method])
                for (method, path), handler in ROUTES.items()
            ),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[_ADDRESS, "localhost"])],
        lifespan=_with_few_workers,
        max_body_size=MAX_REQUEST_BYTES,
    )


@contextmanager
def serving(port: int, store: Store) -> Iterator[tuple[str, threading.Thread]]:
    """Serve in a thread, and give the page's address and that thread. Port 0 is any free one."""
    try:
        listener = socket.create_server((_ADDRESS, port))
    except OSError as error:
        reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise BigTwoError(
            f"cannot serve on port {port} ({reason}): choose another with --port"
        ) from None
    # Asyncio does this only for sockets that it made. Without it each answer waits some 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        make_app(store),
        headers=[*_HEADERS.items()],
        log_config=None,
        proxy_headers=False,
        ws="none",
    )
    server = uvicorn.Server(config)
    # No signal reaches a search in a worker thread. Threads that a daemon starts are daemons too,
    # so Ctrl-C waits for none. That is safe, since a table's files are written atomically.
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    address = f"http://{_ADDRESS}:{listener.getsockname()[1]}/"
    thread.start()
    try:
        yield address, thread
    finally:
        server.should_exit = True


@asynccontextmanager
async def _with_few_workers(app: Starlette) -> AsyncIterator[None]:
    # Starlette's usual 40 threads would reserve gigabytes of address space.
    anyio.to_thread.current_default_thread_limiter().total_tokens = _WORKER_THREADS
    yield


def _endpoint(handler: Handler, store: Store) -> Callable[[Request], Awaitable[Response]]:
    def answer(call: Call) -> Response:
        result = handler(store, call)
        is_file = isinstance(result, bytes)
        return Response(result, media_type="application/octet-stream") if is_file else _json(result)

    async def endpoint(request: Request) -> Response:
        own_origin = f"http://{request.headers['host']}"
        try:
            if request.headers.get("origin", own_origin) != own_origin:
                raise RefusalError(403, "only the page itself may ask this")
            call = Call({**request.query_params, **request.path_params}, await request.body())
            return await run_in_threadpool(answer, call)
        except BigTwoError as error:
            status = error.status if isinstance(error, RefusalError) else 400
            return _json({"error": str(error)}, status)
        except OSError as error:
            return _json({"error": f"{error.filename or store.folder}: {error.strerror}"}, 507)
        except ClientDisconnect:
            return Response(status_code=400)

    return endpoint


def _json(data: object, status: int = 200) -> Response:
    # As ASCII, since a user's text may hold half of a surrogate pair, which UTF-8 cannot.
    return Response(json.dumps(data, allow_nan=False), status, media_type="application/json")
