"""Slow calls that nobody may have to wait for, such as a download when the user stops."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def on_own_thread(call: Callable[[], T]) -> Future[T]:
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def work() -> None:
        try:
            result.set_result(call())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work, name="dazi-background", daemon=True).start()
    return result


async def in_background(call: Callable[[], T]) -> T:
    return await asyncio.wrap_future(on_own_thread(call))
