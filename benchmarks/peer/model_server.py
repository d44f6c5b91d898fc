"""Dazi's own generator behind an OpenAI-compatible server that caches the prefix, for Pipecat."""

import asyncio
import json
import sys
from contextlib import suppress

from aiohttp import web

from dazi_models.catalogue import first_for
from dazi_models.loading import load

context = load(first_for("generator", "en")).runtime.open_context()
one_at_a_time = asyncio.Lock()


async def complete(request):
    """Only the system prompt and the last line are read, which is the least work possible."""
    system, *_, question = (await request.json())["messages"]
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    with suppress(ConnectionError):  # Pipecat hangs up when it is interrupted.
        async with one_at_a_time:
            pieces = context.stream([system, question], "", 0.2, [])
            while (piece := await asyncio.to_thread(next, pieces, None)) is not None:
                chunk = {"choices": [{"index": 0, "delta": {"content": piece}}]}
                await response.write(f"data: {json.dumps(chunk)}\n\n".encode())
        await response.write(b"data: [DONE]\n\n")
    return response


app = web.Application()
app.router.add_post("/v1/chat/completions", complete)
web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), print=None)
