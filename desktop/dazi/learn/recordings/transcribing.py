"""One piece of audio as cues: sentences, cut also where the speaker paused."""

import ctypes
import platform
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from dazi.events import Heard
from dazi.gate.speakable import ends_sentence
from dazi.hearing.transcript import really_spoken
from dazi.learn.recordings.audio import Piece
from dazi.learn.recordings.bench import Bench

if TYPE_CHECKING:
    from dazi_models.long_speech import Word

_PAUSE = {"en": 1.0, "zh": 0.4}  # seconds; Whisper seldom punctuates Chinese
_LONGEST_CUE = 15.0
_SHORTEST_CUE = 0.5


def transcribe(piece: Piece, bench: Bench) -> list[Heard]:
    from dazi_models.long_speech import timed_words

    audio, language = np.divide(piece.samples, 32768, dtype=np.float32), bench.setup.language
    timed = timed_words(bench.models.recogniser.whisper, audio, language)
    cues = []
    for run in _runs(timed, _PAUSE[language]):
        start, end = round(piece.start + run[0].start, 2), round(piece.start + run[-1].end, 2)
        said = "".join(word.text for word in run)
        if text := really_spoken(
            said, max(_SHORTEST_CUE, end - start), language, bench.setup.script
        ):
            cues.append(Heard(text, start, end))
    _give_back_memory()
    return cues


def _give_back_memory() -> None:
    """glibc keeps what each batch freed, in pieces that the next one cannot always use."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _runs(timed: Iterable["Word"], pause: float) -> Iterator[list["Word"]]:
    run: list[Word] = []
    for word in timed:
        if run and (
            ends_sentence(run[-1].text)
            or word.start - run[-1].end >= pause
            or word.end - run[0].start > _LONGEST_CUE
        ):
            yield run
            run = []
        run.append(word)
    if run:
        yield run
