"""A second input, such as a voice call or alerts. It is never transcribed."""

from collections.abc import Callable

from dazi.clock import Clock
from dazi.hearing.microphone import Microphone
from dazi.samples import loudness

_SOUND_FROM = 0.01
_LINGERS = 1.0  # seconds, so that the companion does not slip in between two sentences


async def watch_for_sound(
    microphone: Microphone, clock: Clock, changed: Callable[[bool], None]
) -> None:
    last_sound, is_sounding = float("-inf"), False
    try:
        async for now, block in microphone.read(clock):
            last_sound = now if loudness(block) >= _SOUND_FROM else last_sound
            if is_sounding != (now - last_sound < _LINGERS):
                changed(is_sounding := not is_sounding)
    finally:
        changed(False)
