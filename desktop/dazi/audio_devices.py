"""Find microphones and speakers through sounddevice."""

from dataclasses import dataclass
from typing import Any, Literal

from dazi.errors import DaziError
from dazi.system import why_no_sound

Direction = Literal["input", "output"]


@dataclass(frozen=True)
class AudioDevice:
    index: int
    name: str
    rate: int
    channels: int


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise DaziError(why_no_sound() or f"Sound is not available: {error}.") from error
    return sounddevice


def devices(direction: Direction) -> list[AudioDevice]:
    """Windows lists each device once for each sound API. The default API's come first."""
    library = portaudio()
    found = sorted(library.query_devices(), key=lambda d: d["hostapi"] != library.default.hostapi)
    channels = f"max_{direction}_channels"
    return [
        AudioDevice(info["index"], info["name"], int(info["default_samplerate"]), info[channels])
        for info in found
        if info[channels]
    ]


def find_device(choice: str, direction: Direction) -> AudioDevice:
    """By `default`, number, name or a part of the name. Never one in another's place."""
    available = devices(direction)
    if choice == "default":
        choice = str(portaudio().default.device[direction])
    matches = [d for d in available if choice.casefold() in (str(d.index), d.name.casefold())]
    if not matches and not choice.lstrip("-").isdecimal():
        matches = [d for d in available if choice.casefold() in d.name.casefold()]
    kind = "microphone" if direction == "input" else "speaker"
    if not available:
        raise DaziError(f"This machine has no {kind}.")
    # One Windows API cuts names short, so a name and its longer form are one device.
    if not matches or any(not d.name.startswith(matches[0].name) for d in matches):
        names = "; ".join(dict.fromkeys(d.name for d in matches or available))
        fault = "Several are" if matches else "None is"
        raise DaziError(f'Which {kind}? {fault} called "{choice}". There are: {names}.')
    return matches[0]
