"""Split a paragraph into what is spoken and what is told, by the marks that its book uses."""

from collections.abc import Sequence

import regex

from dazi.gate.speakable import sentences
from dazi_models.speakers import Line
from dazi_models.text import words

# A speech of several paragraphs opens each of them, and closes only the last.
_DOUBLE = regex.compile(
    r'(?|“((?:[^“”"]++|“[^“”]*+”(?=[^“]*”))*+)(?:[”"]|$)|["＂]([^"＂”]*+)(?:["＂”]|$))'
)
_CORNER = regex.compile(r"「([^「」]*+)(?:」|$)")
_WHITE_CORNER = regex.compile(r"『([^『』]*+)(?:』|$)")
_ANGLE = regex.compile(r"«([^«»]*+)(?:»|$)")
# An apostrophe looks the same, so a speech ends only at a mark that follows punctuation.
_SINGLE = regex.compile(
    r"""(?<![\p{Latin}\d.,!?])['‘](?:[\w -]{1,40}['’](?!\p{Latin})(*SKIP)(*F)|(?=\S)"""
    r"""(.+?)(?:(?<=[.,!?;:…—。，！？"”-])['’](?!\p{Latin})|$))"""
)
_DASH = regex.compile(
    r"^[—―] ?(.+?(?:[,!?](?= (?:\w+ ){0,3}(?:said|asked|cried|answered|replied)\b)|$))"
)
_STYLES = (_DOUBLE, _CORNER, _SINGLE, _WHITE_CORNER, _ANGLE, _DASH)
_ENDS_AS_SPEECH = regex.compile(r"""[.,!?;:…—~。，！？；～-]['"’”』]?\s*$""")
_LEADS_IN = regex.compile(r"(?:[:：]|\b(?:said|asked|cried),?) ?$")
_SAMPLE = 2000  # paragraphs


class Splitter:
    def __init__(self, texts: Sequence[str]) -> None:
        """The marks around most of the texts' speech are the book's. Any others are inner ones."""
        sample = texts[:: 1 + len(texts) // _SAMPLE]
        self._style = max(
            _STYLES,
            key=lambda style: sum(len(one[0]) for text in sample for one in _spoken(text, style)),
        )

    def __call__(self, paragraph: str) -> tuple[Line, ...]:
        lines, done = [], 0
        for quote in _spoken(paragraph, self._style):
            lines += [*map(Line, sentences(paragraph[done : quote.start()]))]
            lines.append(Line(quote[1].strip(), is_quote=True))
            done = quote.end()
        return (*lines, *map(Line, sentences(paragraph[done:])))


def _spoken(text: str, style: regex.Pattern[str]) -> list[regex.Match[str]]:
    """A title or a so-called word is in quotes too, but has no punctuation of its own."""
    return [
        quote
        for quote in style.finditer(text)
        if words(quote[1][:80])
        and (
            _ENDS_AS_SPEECH.search(quote[1][-8:])
            or _LEADS_IN.search(text, max(0, quote.start() - 8), quote.start())
            or (quote.start() == 0 and text[quote.end() : quote.end() + 1] in ",.")
        )
    ]
