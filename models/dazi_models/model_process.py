"""A child process that holds a stream's large models.

A native call that hangs can only be ended with its process, and one that crashes takes the process
along. The generator's also keeps Python's lock, which would stall the sound and the window. There
is one process for all the models, since each further one would cost a CUDA context.
"""

import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any

from dazi_models import ModelError
from dazi_models.loading import Opener, last_line

_LINES = 6  # so that the models load side by side
_TRAITS = ("room", "context_tokens", "rate", "language")
_WAIT = 0.5  # seconds


class Lost(ModelError):
    """The process has crashed, or has been ended."""


class ModelProcess:
    def __init__(self, opener: Opener) -> None:
        spawn = multiprocessing.get_context("spawn")
        ours, theirs = zip(*(spawn.Pipe() for _ in range(_LINES)), strict=True)
        self._child = spawn.Process(target=serve, args=(theirs, opener), daemon=True)
        self._child.start()
        self.was_closed = False
        self._ending = threading.Lock()
        self._free: LifoQueue[Connection] = LifoQueue()
        for near, far in zip(ours, theirs, strict=True):
            self._free.put(near)
            far.close()

    @property
    def is_alive(self) -> bool:
        return self._child.is_alive()

    def ask(self, patience: float, name: str, method: str, *arguments: Any, **named: Any) -> Any:
        """Call a method of the model of that name. `open` takes the opener's arguments, and
        returns the model's traits."""
        line = self._free.get()
        try:
            line.send((name, method, arguments, named))
            # Waits are counted, since a clock may run on while the machine sleeps.
            if not any(line.poll(_WAIT) for _ in range(round(patience / _WAIT))):
                self.close()
                raise Lost("it stopped answering")
            has_failed, answer = line.recv()
        except (EOFError, OSError) as error:
            self.close()
            raise Lost("it crashed") from error
        finally:
            self._free.put(line)
        if has_failed:
            raise ModelError(answer)
        return answer

    def close(self) -> None:
        with self._ending:
            self.was_closed = True
            self._child.kill()
            self._child.join(5)  # A stuck driver can hold up even this.


def serve(lines: tuple[Connection, ...], opener: Opener) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent.
    runtimes: dict[str, Any] = {}

    def call(name: str, method: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if method != "open":
            return getattr(runtimes[name], method)(*arguments, **named)
        runtime = runtimes[name] = opener(*arguments)
        return {trait: getattr(runtime, trait) for trait in _TRAITS if hasattr(runtime, trait)}

    def answer(line: Connection) -> None:
        try:
            while True:
                request = line.recv()
                try:
                    result = False, call(*request)
                except Exception as error:  # Each runtime has exception types of its own.
                    result = True, last_line(str(error)) or type(error).__name__
                line.send(result)
        finally:  # The parent has gone.
            os._exit(0)

    for line in lines[1:]:
        threading.Thread(target=answer, args=[line]).start()
    answer(lines[0])
