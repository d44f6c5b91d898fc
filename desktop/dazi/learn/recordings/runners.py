"""Run units of work here, or on a Dask cluster. Both call the same functions."""

import itertools
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from typing import Any, Protocol, TypeVar

import regex

from dazi.errors import DaziError, explain
from dazi.learn.recordings.bench import Bench, Setup, standing_bench
from dazi_models.extras import how_to_add

L = TypeVar("L")
U = TypeVar("U")
R = TypeVar("R")

_ADDRESS = regex.compile(r"(?:t(?:cp|ls)://)?(?:[\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}")
_CONNECT_WITHIN = 10  # seconds
_WAIT_FOR_WORKERS = 300
_LOOK_EVERY = 0.2
_MOST_UNDER_WAY = 64  # Each may hold 8 MB of audio.


class Runner(Protocol):
    def map(
        self, work: Callable[[U, Bench], R], units: Iterable[tuple[L, U]]
    ) -> Iterator[tuple[L, R]]:
        """Each unit's label with its result, in any order. Units are taken as they are needed."""


class Local:
    def __init__(self, bench: Bench, tick: Callable[[float], None]) -> None:
        self._bench = replace(bench, tick=tick)

    def map(
        self, work: Callable[[U, Bench], R], units: Iterable[tuple[L, U]]
    ) -> Iterator[tuple[L, R]]:
        return ((label, work(unit, self._bench)) for label, unit in units)


class Cluster:
    """A unit carries its own audio and chat, so the workers need no shared disk. The scheduler
    holds it until it is done, and hands it on if its worker dies."""

    def __init__(self, client: Any, address: str, setup: Setup, tick: Callable[[], None]) -> None:
        self._client = client
        self._address = address
        self._setup = setup
        self._tick = tick

    def map(
        self, work: Callable[[U, Bench], R], units: Iterable[tuple[L, U]]
    ) -> Iterator[tuple[L, R]]:
        labels: dict[Any, L] = {}
        waiting, last_manned = iter(units), time.monotonic()
        while True:
            with self._explained():
                threads = sum(self._client.nthreads().values())
            room = min(_MOST_UNDER_WAY, 2 * threads + 1) - len(labels)
            for label, unit in itertools.islice(waiting, max(0, room)):
                with self._explained():
                    order = _Order(work, unit, self._setup)
                    labels[self._client.submit(order.carry_out, pure=False)] = label
            if not labels:
                return
            if threads:
                last_manned = time.monotonic()
            elif time.monotonic() - last_manned > _WAIT_FOR_WORKERS:
                raise DaziError(f"{self._address}: the cluster has no workers.")
            time.sleep(_LOOK_EVERY)
            for future in [future for future in labels if future.done()]:
                with self._explained():
                    result = future.result()
                yield labels.pop(future), result
            self._tick()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed.comm import CommClosedError

        try:
            yield
        except Exception as error:  # Dask's own, or whatever a worker raised.
            is_lost = isinstance(error, CommClosedError)
            cause = "the connection was lost" if is_lost else explain(error).rstrip(".")
            raise DaziError(
                f"{self._address}: the cluster failed ({cause}). What is done is kept."
            ) from error


class _Order:
    """Dask would take a dataclass argument apart, field by field."""

    def __init__(self, work: Callable[[Any, Bench], Any], unit: Any, setup: Setup) -> None:
        self._work, self._unit, self._setup, self._version = work, unit, setup, version("dazi")

    def carry_out(self) -> Any:
        if self._version != (own := version("dazi")):
            raise DaziError(f"a worker runs Dazi {own}, not {self._version}")
        return self._work(self._unit, standing_bench(self._setup))


@contextmanager
def connected(address: str) -> Iterator[Any]:
    if not _ADDRESS.fullmatch(address):
        raise DaziError(f"{address} is not a scheduler's address, such as tcp://HOST:8786.")
    try:
        from distributed import Client
    except ImportError as error:
        raise DaziError(f"A cluster needs Dask. {how_to_add('cluster')}") from error
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # It logs tracebacks.
    try:
        client = Client(address, timeout=_CONNECT_WITHIN, set_as_default=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise DaziError(f"{address}: no Dask scheduler answers there.") from error
    try:
        yield client
    finally:
        client.close()
