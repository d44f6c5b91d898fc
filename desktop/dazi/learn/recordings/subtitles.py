"""SRT, VTT and ASS files as timed speech."""

import html
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pysubs2
import regex

from dazi.errors import DaziError
from dazi.events import Heard
from dazi.files import open_text
from dazi.gate.speakable import ends_sentence
from dazi_models.text import join, words

_LARGEST = 50_000_000  # characters
_LONGEST_CUE = 1000
_NOT_SPOKEN = regex.compile(
    r"<[\d:.]+>|[^\P{Cc}\s]|♪[^♪]*♪|♪"
    r"|\[[^\[\]]*\]:?|\([^()]*\)|（[^（）]*）"  # sounds, and speakers' labels
    r"|^\s*(?:>>|- )|(?<=^\W*)(?:[A-Z]{2,}|Speaker)(?:[ _]\d+)?: "
)
_NOTES = regex.compile(r"(?m)^NOTE\b.*(?:\n.+)*")
_CUE_NAME = regex.compile(r"(?m)(?<=\n\n).+(?<!-->.*)\n(?=.*-->)")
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
    with open_text(path) as file:
        text = file.read(_LARGEST + 1)
    if len(text) > _LARGEST:
        raise DaziError(f"{path}: larger than {_LARGEST // 1_000_000} MB.")
    if text.lstrip().startswith("WEBVTT"):  # pysubs2 would add these to the cue before them.
        text = _CUE_NAME.sub("", _NOTES.sub("", text))
    try:
        with warnings.catch_warnings(action="ignore"):
            events = pysubs2.SSAFile.from_string(text)
    except (pysubs2.exceptions.Pysubs2Error, ValueError, LookupError, TypeError) as error:
        raise DaziError(f"{path}: not SRT, VTT or ASS subtitles, or damaged.") from error
    # Text that moves across the picture is chat that was burnt in.
    spoken = (event for event in events if event.is_text and "\\move" not in event.text)
    # A line may be drawn several times over, for an outline or a glow.
    once = {(event.start, event.plaintext): event for event in spoken}
    return sorted(once.values(), key=lambda event: event.start)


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
