"""The stages that each recording goes through. Each takes up what an earlier run left."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from dazi.attention.pool import LIFETIME
from dazi.chat.saved import read_chat
from dazi.errors import DaziError, explain
from dazi.learn.recordings.audio import Piece, length_of, pieces_of
from dazi.learn.recordings.bench import Setup
from dazi.learn.recordings.finding import Recording
from dazi.learn.recordings.job import Meter, Skipped
from dazi.learn.recordings.offset import find_offset
from dazi.learn.recordings.runners import Runner
from dazi.learn.recordings.study import Findings, Span, study
from dazi.learn.recordings.subtitles import read_subtitles
from dazi.learn.recordings.transcribing import transcribe
from dazi.learn.recordings.workbook import Workbook, key_of
from dazi_models.catalogue import Language
from dazi_models.text import main_language

_LONGEST_RECORDING = 100 * 3600  # seconds
_SPAN, _MOST_COMMENTS_A_SPAN = 3600, 20_000
_LAST_ANSWER_ENDS_WITHIN = 30.0
_MOST_CUES_ALIGNED = 4000
_LINES_FOR_LANGUAGE = 500
_FINDINGS = "findings/"


@dataclass
class Stream:
    """One recording with its chat, filled in as the stages go by."""

    number: int
    recording: Recording
    seconds: float
    comments: int
    speech: str = ""
    """The key of its cues in the workbook."""
    offset: float | None = None
    findings: tuple[str, ...] = ()
    """The key of each span's."""


class Streams:
    def __init__(self, workbook: Workbook, meter: Meter, skipped: list[Skipped]) -> None:
        self.all: list[Stream] = []
        self._book = workbook
        self._meter = meter
        self._skipped = skipped

    def read(self, recordings: list[Recording]) -> None:
        self._meter.begin("reading")
        for number, recording in enumerate(recordings):
            try:
                self.all.append(self._opened(number, recording))
            except (DaziError, OSError) as error:
                self._skipped.append(Skipped(recording.speech, explain(error)))
            self._meter.tick()
        audio = sum(stream.seconds for stream in self.all if not stream.recording.is_subtitles)
        self._meter.plan(sum(stream.seconds for stream in self.all), audio)

    def language(self) -> Language:
        """That of most of the subtitles or, for audio, of its chat."""
        chinese = 0.0
        for stream in self.all:
            texts = (cue.text for cue in self._book.cues(stream.speech))
            if not stream.speech:
                texts = (comment.text for comment in self._book.chat(stream.number))
            some = " ".join(itertools.islice(texts, _LINES_FOR_LANGUAGE))
            is_chinese = main_language(some) == "zh"
            chinese += stream.seconds if is_chinese else -stream.seconds
        return "zh" if chinese > 0 else "en"

    def transcribe(self, runner: Runner, setup: Setup) -> None:
        unheard = [stream for stream in self.all if not stream.speech]
        if unheard:
            self._meter.begin("transcribing")
        pieces = (piece for stream in unheard for piece in self._pieces(stream, setup))
        for (speech, key, seconds), cues in runner.map(transcribe, pieces):
            self._book.add_cues(speech, cues)
            self._book.put(key, seconds)
            self._meter.advance(seconds)
        for stream in unheard:
            if stream in self.all and next(self._book.cues(stream.speech), None) is None:
                self._skip(stream, f"{stream.recording.speech}: no speech was heard in it.")

    def align(self, given: float | None) -> None:
        self._meter.begin("aligning")
        for stream in self.all:
            key = key_of("offset", stream.speech, stream.recording.chat)
            if given is None and self._book.get(key) is None:
                cues = [*itertools.islice(self._book.cues(stream.speech), _MOST_CUES_ALIGNED)]
                self._book.put(key, [find_offset(cues, self._book.chat(stream.number))])
            stream.offset = self._book.get(key)[0] if given is None else given
            self._meter.advance(stream.seconds)

    def match(self, runner: Runner, setup: Setup) -> None:
        self._meter.begin("matching")
        spans = (span for stream in self.all for span in self._spans(stream, setup))
        for (key, seconds), findings in runner.map(study, spans):
            self._book.put(key, findings.model_dump(mode="json"))
            self._meter.advance(seconds)
        self._book.drop_unused(_FINDINGS)

    def findings(self) -> Iterator[tuple[Stream, Findings]]:
        """In the order of the recordings, however they were shared out."""
        for stream in self.all:
            for key in stream.findings:
                self._meter.tick()
                yield stream, Findings.model_validate(self._book.get(key))

    def _opened(self, number: int, recording: Recording) -> Stream:
        speech = ""
        if recording.is_subtitles:
            speech = key_of(recording.name, recording.speech)
            if (seconds := self._book.get(speech)) is None:
                self._book.add_cues(speech, cues := read_subtitles(recording.speech))
                self._book.put(speech, seconds := max(cue.end for cue in cues))
        else:
            seconds = length_of(recording.speech)
        if seconds > _LONGEST_RECORDING:
            raise DaziError(f"{recording.speech}: longer than {_LONGEST_RECORDING // 3600} hours.")
        if not (comments := self._book.add_chat(number, read_chat(recording.chat))):
            raise DaziError(f"{recording.chat}: holds no comments.")
        return Stream(number, recording, seconds, comments, speech)

    def _pieces(
        self, stream: Stream, setup: Setup
    ) -> Iterator[tuple[tuple[str, str, float], Piece]]:
        file, number = stream.recording.speech, 0
        try:
            stream.speech = speech = key_of(
                stream.recording.name, file, setup.language, setup.script, setup.recogniser
            )
            count = self._book.get(speech)
            if count and all(self._book.get(f"{speech}/{n + 1}") for n in range(count)):
                self._meter.reuse(stream.seconds)
                return
            for number, piece in enumerate(pieces_of(file), 1):
                if self._book.get(f"{speech}/{number}"):
                    self._meter.reuse(piece.seconds)
                    self._meter.tick()
                else:
                    yield (speech, f"{speech}/{number}", piece.seconds), piece
            self._book.put(speech, number)
        except (DaziError, OSError) as error:
            self._skip(stream, explain(error))

    def _spans(self, stream: Stream, setup: Setup) -> Iterator[tuple[tuple[str, float], Span]]:
        offset = stream.offset or 0.0
        length = 1 + max(cue.start for cue in self._book.cues(stream.speech))
        count = max(round(length / _SPAN), math.ceil(stream.comments / _MOST_COMMENTS_A_SPAN))
        for start, end in itertools.pairwise(length * n / count for n in range(count + 1)):
            last = end + _LAST_ANSWER_ENDS_WITHIN
            cues = [*self._book.cues(stream.speech, start, last)]
            chat, forgotten = (
                [*self._book.chat(stream.number, offset, start - LIFETIME, last, forgotten)]
                for forgotten in (False, True)
            )
            span = Span(start, end, cues, chat, forgotten, is_aligned=stream.offset is not None)
            key = _FINDINGS + key_of(span, setup.language, setup.safety)
            stream.findings += (key,)
            if self._book.get(key) is None:
                yield (key, stream.seconds / count), span
            else:
                self._meter.reuse(stream.seconds / count)

    def _skip(self, stream: Stream, message: str) -> None:
        self.all.remove(stream)
        self._skipped.append(Skipped(stream.recording.speech, message))
