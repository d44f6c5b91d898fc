"""From a model's stream of text to clauses that a voice can say."""

import html
from collections.abc import Iterable, Sequence

import emoji
import regex

from dazi.gate.links import LINK
from dazi.gate.markup import MarkupFilter
from dazi_models.text import fold, language_of, words

LONGEST_REPLY = 400  # characters
_LONGEST_INPUT = 20_000
_LONGEST_PIECE = 4000  # html.unescape raises on a longer number
_MOST_REPEATS = 3

# A mark ends a clause once the next character shows that it is not inside a number or an address.
_BOUNDARY = regex.compile(
    r"""(?<!&#?\w{2,6}(?=;)|:\w+(?=:))[.!?…,;:]++["'”’]*+(?=\s|\p{Han})"""
    r"""|(?!(?<=\d)[，：]\d)[，。！？；：…]++[”’」』]*+(?=.)|\n"""
    r"|[.!?…,;:，。！？；：]{20,}+(*SKIP)(*F)",  # A long run is not tried again from each mark.
    regex.S,
)
_NOT_AN_END = regex.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Lt|Sgt|Capt|[Vv]s|approx|[Ll]vl?|[A-HJ-Z])"
    r"|\b(?:[A-Za-z]\.)+[A-Za-z]|^\s*\d{1,2}(?=\.\s+\w))\.(?=\s)",
    regex.REVERSE,
)
_CONJUNCTION = regex.compile(r"^\s*(?:\S+ ){4,}?\S+(?= (?:and|but|because|so|which) )")
_SENTENCE_END = regex.compile(r"""[.!?。！？…]["'”’」』]*$""")
_LINE_MARK = regex.compile(r"^\s*(?:(?:#{1,6}|>+|[-+•])\s+)+")
_EMOTICON = regex.compile(
    r"(?<!\w)(?:[:;=]-?[()DPpO3]+|</?3+|[xX]D+|\^_*\^|[T>-]_+[T<-]|:[a-z][a-z_]+:)(?!\w)|¯\S*¯"
)
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Co}\p{Cs}\ufe0f]")
_UNSAYABLE = regex.compile(r"(?V1)[\p{So}\uff61-\uff9f|~～^\\{}()）\]】<>_--[°]]|-{3,}")
_BETWEEN_NUMBERS = regex.compile(r"(?<=\d) ?([~～^<>]) ?(?=\d)")
_OPERATORS = {
    "en": {"~": " to ", "^": " to the ", "<": " is less than ", ">": " is more than "},
    "zh": {"~": "到", "^": "的", "<": "小于", ">": "大于"},
}
# A model that writes a script labels its own line, then goes on to write the other side's.
_OWN_LABELS = ("assistant", "ai", "bot", "助手")
_OTHERS_LABEL = regex.compile(r"(?i)\s*(?:user|human|chat|viewer|system|用户|观众|弹幕)[:：]")
_REPEAT = regex.compile(
    rf"(?i)(?<![\d.,])((?<unit>\D{{1,40}}?)(?:\g<unit>){{{_MOST_REPEATS - 1}}})(?:\g<unit>)+"
)


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for mark in _BOUNDARY.finditer(text):
        if (mark[0] == "\n" or ends_sentence(mark[0])) and not _is_abbreviation(text, mark):
            found.append(text[start : mark.end()])
            start = mark.end()
    return [one.strip() for one in (*found, text[start:]) if words(one)]


def _is_abbreviation(text: str, mark: regex.Match[str]) -> bool:
    found = _NOT_AN_END.search(text, max(0, mark.start() - 20), mark.end() + 2)
    return found is not None and found.end() == mark.end()


def ends_sentence(clause: str) -> bool:
    return _SENTENCE_END.search(clause) is not None


class ClauseSplitter:
    def __init__(self, names: Sequence[str] = ()) -> None:
        """`names` are the speaker's own."""
        self._labels = [words(name) for name in (*names, *_OWN_LABELS)]
        self._at_line_start = True
        self._markup = MarkupFilter()
        self._released: list[tuple[str, ...]] = []
        self._length = self._fed = 0

    def feed(self, chunk: str, final: bool = False) -> list[str]:
        """The clauses that this chunk completes; with `final`, all that is left."""
        chunk = chunk[: max(0, _LONGEST_INPUT - self._fed)]
        self._fed += len(chunk)
        self._markup.feed(emoji.replace_emoji(chunk, "  "), final)
        clauses = []
        while cut := self._next_cut(final):
            piece, self._markup.text = self._markup.text[:cut], self._markup.text[cut:]
            if self._at_line_start and self._released and _OTHERS_LABEL.match(piece):
                self._length = LONGEST_REPLY + 1
            self._at_line_start = piece.endswith("\n")
            if not self._released and piece.endswith((":", "：")) and words(piece) in self._labels:
                continue
            if clause := self._admit(_plain(piece)):
                clauses.append(clause)
        return clauses

    def _next_cut(self, final: bool) -> int:
        text = self._markup.text
        cuts = [len(text)] if final else []
        for mark in _BOUNDARY.finditer(text):
            if mark[0] == "." and text[: mark.start()].strip().isdecimal() and not final:
                break  # A list number or a short answer: what follows will tell.
            if not _is_abbreviation(text, mark):
                cuts.append(mark.end())
                break
        # A long first clause would keep the listener waiting.
        if not self._released and (opening := _CONJUNCTION.match(text)):
            cuts.append(opening.end())
        return min(cuts, default=0)

    def _admit(self, clause: str) -> str:
        spoken = tuple(words(clause))
        allowed = _MOST_REPEATS if len(spoken) <= 2 else 1
        if not spoken or self._released.count(spoken) >= allowed or self._length > LONGEST_REPLY:
            return ""
        room = LONGEST_REPLY - self._length
        self._length += len(clause)
        if len(clause) > room:
            clause = "" if self._released else clause[:room].rsplit(" ", 1)[0]
        self._released.append(spoken)
        return clause


def clauses_of(chunks: Iterable[str]) -> list[str]:
    splitter = ClauseSplitter()
    return [clause for chunk in chunks for clause in splitter.feed(chunk)] + splitter.feed("", True)


def _plain(text: str) -> str:
    text = LINK.sub("", _LINE_MARK.sub("", html.unescape(text[:_LONGEST_PIECE])))
    operators = _OPERATORS[language_of(text)]
    text = _BETWEEN_NUMBERS.sub(lambda sign: operators[fold(sign[1])], text)
    text = _UNSAYABLE.sub(" ", _EMOTICON.sub("", _INVISIBLE.sub("", text)))
    text = regex.sub(r"#(?=\D)|[\s\p{Cc}]+", " ", text)
    text = _REPEAT.sub(r"\1", " ".join(text.split()) + " ")
    text = regex.sub(r" (?=[.,!?;:](?!\d)|[，。！？])|(?<=\p{Han}) (?=\p{Han})", "", text)
    return text.strip().lstrip(",;:，；：").strip()
