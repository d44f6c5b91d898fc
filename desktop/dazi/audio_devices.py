"""Find and open microphones and speakers through sounddevice."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from dazi.errors import DaziError
from dazi.system import why_no_sound

Direction = Literal["input", "output"]

_KINDS = {"input": "microphone", "output": "speaker"}
_LIST_LASTS = 2.0  # seconds

_lock = threading.RLock()
_open_lines: list["Line"] = []
_listed_at = math.inf


@dataclass(frozen=True)
class AudioDevice:
    index: int
    name: str
    rate: int
    channels: int
    api: int = 0


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise DaziError(why_no_sound() or f"Sound is not available: {error}.") from error
    return sounddevice


def devices(direction: Direction) -> list[AudioDevice]:
    """Windows lists each device once for each sound API. The default API's come first."""
    global _listed_at
    with _lock:
        library = portaudio()
        if not _open_lines and time.monotonic() - _listed_at > _LIST_LASTS:
            _list_anew()
        _listed_at = min(_listed_at, time.monotonic())
        default_api = library.default.hostapi
        found = sorted(library.query_devices(), key=lambda info: info["hostapi"] != default_api)
        # Kernel streaming would take the device from OBS and the game.
        found = [
            d for d in found if library.query_hostapis(d["hostapi"])["name"] != "Windows WDM-KS"
        ]
    channels = f"max_{direction}_channels"
    return [
        AudioDevice(d["index"], d["name"], int(d["default_samplerate"]), d[channels], d["hostapi"])
        for d in found
        if d[channels]
    ]


def find_device(choice: str, direction: Direction) -> AudioDevice:
    """By `default`, number, name or a part of the name. Never one in another's place."""
    with _lock:
        available = devices(direction)
        if choice == "default":
            choice = str(portaudio().default.device[direction])
    matches = [d for d in available if choice.casefold() in (str(d.index), d.name.casefold())]
    if not matches and not choice.lstrip("-").isdecimal():
        matches = [d for d in available if choice.casefold() in d.name.casefold()]
    kind = _KINDS[direction]
    if not available:
        raise DaziError(f"This machine has no {kind}.")
    # One Windows API cuts names short, so a name and its longer form are one device.
    if not matches or any(not d.name.startswith(matches[0].name) for d in matches):
        names = "; ".join(dict.fromkeys(d.name for d in matches or available))
        fault = "Several are" if matches else "None is"
        raise DaziError(f'Which {kind}? {fault} called "{choice}". There are: {names}.')
    return matches[0]


class Line:
    """A stream from or to one device, which is found by its name when it has been plugged in
    again. Its methods may block."""

    def __init__(
        self,
        device: AudioDevice,
        direction: Direction,
        is_busy: Callable[[], bool] = lambda: False,
        **options: Any,
    ) -> None:
        """While it `is_busy`, the search for another device does not interrupt it."""
        self._device = device
        self._direction = direction
        self._is_busy = is_busy
        self._options = {"samplerate": device.rate, "dtype": "float32", **options}
        self._stream: Any = None
        self.is_closed = False

    def open(self, was_lost: bool = False) -> None:
        with _lock:
            if self.is_closed:
                return
            self._let_go()
            if was_lost and any(line._is_busy() for line in _open_lines):
                raise self._refusal("it has not been found again yet")
            if was_lost:
                _list_anew()
            self._start()

    def close(self, plays_out: bool = False) -> None:
        with _lock:
            self.is_closed = True
            if self._stream and plays_out:
                self._stream.stop()
            self._let_go()

    def _start(self) -> None:
        library, wanted = portaudio(), self._device
        # Numbers shift when devices come and go, so the old one only tells twins apart.
        same = [d for d in devices(self._direction) if (d.name, d.api) == (wanted.name, wanted.api)]
        if not same:
            raise self._refusal("it is not plugged in")
        index = min((d.index for d in same), key=lambda index: index != wanted.index)
        kind = library.InputStream if self._direction == "input" else library.OutputStream
        try:
            self._stream = kind(device=index, **self._options)
            _open_lines.append(self)
            self._stream.start()
        except library.PortAudioError as error:
            self._let_go()
            raise self._refusal(error) from error

    def _let_go(self) -> None:
        if self._stream:
            self._stream.close()
            self._stream = None
            _open_lines.remove(self)

    def _refusal(self, cause: object) -> DaziError:
        kind = _KINDS[self._direction]
        return DaziError(f"The {kind} {self._device.name} cannot be opened: {cause}.")


def _list_anew() -> None:
    """PortAudio lists the devices only when it starts, and stopping it ends every stream."""
    global _listed_at
    library, interrupted = portaudio(), [*_open_lines]
    for line in interrupted:
        line._let_go()
    try:
        if library._initialized:
            library._terminate()
        library._initialize()
    except library.PortAudioError as error:
        raise DaziError(f"Sound is not available: {error}.") from error
    _listed_at = time.monotonic()
    for line in interrupted:
        with suppress(DaziError):  # Its owner notices the silence.
            line._start()
