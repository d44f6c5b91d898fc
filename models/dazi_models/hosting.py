"""Stand-ins for the models in a `ModelProcess`, which start again when they crash or hang."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, cast

from dazi_models import ModelError, loading
from dazi_models.catalogue import Model
from dazi_models.context import Context
from dazi_models.loading import Loaded, Opener
from dazi_models.model_process import Lost, ModelProcess

# In seconds:
PATIENCE = {"recogniser": 60.0, "generator": 20.0, "voice": 20.0, "encoder": 20.0, "gate": 20.0}
_PATIENCE_TO_OPEN = 300.0
_CALLS_WAIT_FOR_OPENING = 20.0
# A model that fails again soon is left alone for longer each time, so that the others can work.
_RESTS = (0.0, 30.0, 120.0, 600.0)
_SOON = 900.0


class Host:
    def __init__(self, tell: Callable[[str], None], opener: Opener = loading.open_runtime) -> None:
        """`tell` gets the faults that no call raises."""
        self._tell = tell
        self._opener = opener
        self._lock = threading.Lock()
        self._process = ModelProcess(opener)
        self._is_closed = False
        self.guests: list[Hosted] = []
        self.turn = threading.Lock()
        """Held while a model opens that may crash, so that no other gets the blame."""

    def load(self, model: Model, may_use_gpu: bool, loaded: Callable[[Loaded], None]) -> "Hosted":
        """`loaded` is told where the model runs, each time that it has been opened."""
        self.guests.append(guest := Hosted(self, model, may_use_gpu, loaded))
        return guest

    def process(self) -> ModelProcess:
        with self._lock:
            if self._is_closed:
                raise ModelError("The stream is over.")
            if not self._process.is_alive:
                if not self._process.was_closed:
                    self._tell("The models' process was ended. Dazi is starting it again.")
                self._process = ModelProcess(self._opener)
            return self._process

    def revive(self) -> None:
        for guest in self.guests:
            guest.revive()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._process.close()


class Hosted:
    """It has the methods and the traits of the model's runtime."""

    def __init__(
        self, host: Host, model: Model, may_use_gpu: bool, loaded: Callable[[Loaded], None]
    ) -> None:
        self._host = host
        self._model = model
        self._name = f"{model.role} {model.name}"
        self._loaded = loaded
        self._wants_gpu = may_use_gpu and loading.preferred_device() == "cuda"
        self._gpu_fault = self._fault = ""
        self._faults = 0
        self._rests_until = self._wait_until = float("-inf")
        self._opening: Future[ModelProcess] = Future()
        self._opening.set_result(self._open(host.turn if self._wants_gpu else nullcontext()))

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def open_context(self) -> Context:
        return Context(cast(Any, self))

    def revive(self) -> None:
        """Open the model again, in the background, if it is gone and need not rest."""
        if self._is_gone() and time.monotonic() >= self._rests_until:
            self._opening, self._wait_until = Future(), time.monotonic() + _CALLS_WAIT_FOR_OPENING
            threading.Thread(target=self._reopen, name="dazi-reopening", daemon=True).start()

    def _call(self, method: str, *arguments: Any, **named: Any) -> Any:
        process = self._process()
        try:
            return process.ask(PATIENCE[self._model.role], self._name, method, *arguments, **named)
        except ModelError as error:
            if self._wants_gpu:
                self._wants_gpu, self._gpu_fault = False, str(error)
                process.close()  # CUDA may refuse all work after an error, and the game needs room.
                return self._call(method, *arguments, **named)
            if not isinstance(error, Lost):
                raise ModelError(f"The {self._name} failed: {error}") from error
            self._rest(f"The {self._name} failed: {error}. Dazi is starting it again.")
            self._host.revive()
            raise ModelError(self._fault) from error

    def _process(self) -> ModelProcess:
        if self._is_gone():
            self._host.revive()
        if not wait([self._opening], max(0, self._wait_until - time.monotonic())).done:
            raise ModelError(self._fault or f"The {self._name} is still loading.")
        if self._is_gone():
            raise ModelError(self._fault or f"The {self._name} is starting again.")
        return self._opening.result()

    def _is_gone(self) -> bool:
        opening = self._opening
        return opening.done() and (bool(opening.exception()) or not opening.result().is_alive)

    def _rest(self, fault: str) -> None:
        now = time.monotonic()
        self._faults = self._faults + 1 if now - self._rests_until < _SOON else 0
        self._fault, self._rests_until = fault, now + _RESTS[min(self._faults, len(_RESTS) - 1)]

    def _open(self, turn: AbstractContextManager[object]) -> ModelProcess:
        def opener(*arguments: Any) -> ModelProcess:
            with turn:
                process = self._host.process()
                vars(self).update(process.ask(_PATIENCE_TO_OPEN, self._name, "open", *arguments))
            return process

        loaded = loading.load(self._model, self._wants_gpu, opener)
        self._wants_gpu = loaded.device == "cuda"
        self._loaded(replace(loaded, fallback=loaded.fallback or self._gpu_fault))
        self._gpu_fault = ""
        return cast(ModelProcess, loaded.runtime)

    def _reopen(self) -> None:
        try:
            self._opening.set_result(self._open(self._host.turn))
        except Exception as error:
            self._rest(f"The {self._name} cannot be started again. {error}")
            self._opening.set_exception(error)
