"""What Dazi's own servers share: loopback alone, a bound on clients, and no log of requests."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing

from aiohttp import web

MOST_CLIENTS = 64
_UNHEARD = logging.Logger("local server", logging.CRITICAL)  # A bad request's line holds the token.


@asynccontextmanager
async def serving(
    app: web.Application,
    port: int,
    is_kept: Callable[[web.RequestHandler], bool] = lambda _: False,
) -> AsyncIterator[None]:
    """Past the bound the oldest client goes, so idle ones cannot keep a real one out."""

    def admit() -> web.RequestHandler:
        assert runner.server
        others = [one for one in runner.server.connections if one.transport and not is_kept(one)]
        for connection in others[: 1 - MOST_CLIENTS]:
            connection.force_close()
        return runner.server()

    runner = web.AppRunner(
        app, access_log=None, logger=_UNHEARD, shutdown_timeout=0.2, auto_decompress=False
    )
    await runner.setup()
    try:
        with closing(await asyncio.get_running_loop().create_server(admit, "127.0.0.1", port)):
            yield
    finally:
        await runner.cleanup()
