"""SRT, VTT and ASS files as timed speech."""

import html
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pysubs2
import regex

from dazi.errors import DaziError
from dazi.events import Heard
from dazi.files import read_text
from dazi.gate.speakable import ends_sentence
from dazi_models.text import join, words

_LARGEST = 50_000_000  # characters
_LONGEST_BLOCK = 5000  # from one cue's times to the next
_LONGEST_CUE = 1000
_READ_FOR_FORMAT = 100_000
_FORMATS = ("srt", "vtt", "ass", "ssa")
# A drawing, or text that moves across the picture: that is chat which was burnt in.
_NOT_SPEECH = regex.compile(r"\\p[1-9]|\\move")
_NOT_SPOKEN = regex.compile(
    r"<[\d:.]+>|[^\P{Cc}\s]|♪[^♪]*♪|♪"
    r"|\[[^\[\]]*\]:?|\([^()]*\)|（[^（）]*）"  # sounds, and speakers' labels
    r"|^\s*(?:>>|- )|(?<=^\W*)(?:[A-Z]{2,}|Speaker)(?:[ _]\d+)?: "
)
_ROLLS_ON_WITHIN = 0.05  # seconds
_SENTENCE_GOES_ON_WITHIN = 0.6
_LONGEST_SENTENCE = 40  # words


def read_subtitles(path: Path) -> list[Heard]:
    cues = [*_spoken(_events(path))]
    if not cues:
        raise DaziError(f"{path}: holds no subtitles with words in them.")
    is_punctuated = 4 * sum(ends_sentence(cue.text) for cue in cues) >= len(cues)
    return [*_whole_sentences(cues)] if is_punctuated else cues


def _events(path: Path) -> list[pysubs2.SSAEvent]:
    text = unicodedata.normalize("NFC", read_text(path, _LARGEST))
    try:
        kind = pysubs2.formats.autodetect_format(text[:_READ_FOR_FORMAT])
        if kind not in _FORMATS:
            raise ValueError(kind)
        if kind in ("srt", "vtt"):
            text = "\n".join(_cue_lines(text.split("\n"), has_notes=kind == "vtt"))
            if max(map(len, text.split("-->")[1:]), default=0) > _LONGEST_BLOCK:
                raise DaziError(f"{path}: a cue is longer than {_LONGEST_BLOCK:,} characters.")
        with warnings.catch_warnings(action="ignore"):
            events = pysubs2.SSAFile.from_string(text, kind)
    except (pysubs2.exceptions.Pysubs2Error, ValueError, LookupError, TypeError) as error:
        raise DaziError(f"{path}: not SRT, VTT or ASS subtitles, or damaged.") from error
    lines = (event for event in events if not event.is_comment and len(event.text) < _LONGEST_BLOCK)
    spoken = (event for event in lines if not _NOT_SPEECH.search(event.text))
    # A line may be drawn several times over, for an outline or a glow.
    once = {(event.start, event.plaintext): event for event in spoken}
    return sorted(once.values(), key=lambda event: event.start)


def _cue_lines(lines: list[str], has_notes: bool) -> Iterator[str]:
    """pysubs2 would add a note, or a cue's name or number, to the cue before it."""
    is_note = False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        opens_block = not before.strip()
        is_note = is_note or (has_notes and opens_block and line.startswith("NOTE"))
        is_note = is_note and bool(line.strip())
        if "-->" in line:
            is_note = False
            yield line
        elif line.strip() and not (is_note or (opens_block and "-->" in after)):
            yield line


def _spoken(events: Iterable[pysubs2.SSAEvent]) -> Iterator[Heard]:
    """Rolling captions show each line again above the next one."""
    shown: list[str] = []
    shown_until = 0.0
    for event in events:
        start, end = event.start / 1000, max(event.start, event.end) / 1000
        text = html.unescape(event.plaintext[:_LONGEST_CUE])
        lines = [" ".join(_NOT_SPOKEN.sub("", line).split()) for line in text.splitlines()]
        lines = [*filter(words, lines)]
        is_rolling = start - shown_until <= _ROLLS_ON_WITHIN and lines[:1] == shown[-1:]
        if new := join(lines[is_rolling:]):
            yield Heard(new, start, end)
        shown, shown_until = lines, end


def _whole_sentences(cues: list[Heard]) -> Iterator[Heard]:
    """A sentence that was broken to fit the screen is matched as it is on air: whole."""
    begun = cues[0]
    for cue in cues[1:]:
        is_over = ends_sentence(begun.text) or len(words(begun.text)) >= _LONGEST_SENTENCE
        if is_over or cue.start - begun.end > _SENTENCE_GOES_ON_WITHIN:
            yield begun
            begun = cue
        else:
            begun = replace(begun, text=join([begun.text, cue.text]), end=cue.end)
    yield begun
