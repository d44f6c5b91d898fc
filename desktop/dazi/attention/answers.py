"""The streamer's own answer to a comment: what follows the echo of it."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import regex
from rapidfuzz.distance import LCSseq

from dazi.attention.matcher import Match
from dazi.chat.comment import Comment
from dazi.events import Heard
from dazi.gate.speakable import ends_sentence, sentences
from dazi_models.phrase import looks_like_question, spoken_units
from dazi_models.text import WORD, join, language_of, words

_BEGINS_WITHIN = {True: 4.0, False: 2.0}  # seconds after the echo of a question, or of a remark
_GOES_ON_WITHIN = {"en": 2.5, "zh": 1.5}
_BREATH = 0.5  # With no punctuation, a pause this long ends a sentence.
_ENOUGH_WORDS = {"en": 8, "zh": 12}
_NO_MORE_AFTER = {"en": 28, "zh": 26}  # words
_MOST_WORDS_KEPT = 40
_MOST_STRAY_WORDS = {"en": 8, "zh": 3}  # such as "somebody in chat is asking"
_SHARE_ECHOED = 0.6
_STRAY_WORD = 0.4  # what it costs an echo; each of the comment's words gains 1
_LONG_ECHO = 6  # words; a shorter one is cut only at a break
_MOST_ECHOES = 3
_BREAK = regex.compile(
    r"[啊呀啦嘛吗呢哦嗯哈]*(?:[,.!?;:…，。！？]+[\"”]?|[\"”]|\s*\n|\s*$|(?<=[啊呀吗呢]))"
)
_ASKS = regex.compile(r"[?？吗]\W*$")
_OPENS_A_QUESTION = regex.compile(
    r"(?i)\b(?:wh(?:at|ere|en|y|o|ich)|how|(?:do|did|am|was|have|can|will|would) (?:i|you))\b"
)
_OPENING_NOISE = regex.compile(
    r"(?i)^(?:[\s,.!?;:…，。！？、–—]|-\s|[啊呀啦嘛吗呢哦嗯哈呃哎]|(?:u[hm]+|hm+)\b)+"
)
_SPOKEN_WORD = regex.compile(rf"(?V1)(?:{WORD.pattern})(?:['’][a-z]+)?")
# One that the comment lacks makes its words an answer.
_VERDICT = regex.compile(r"(?i)\b(?:yes|yeah|no|not|never)\b|n['’]t\b|[不没对]")


@dataclass(frozen=True)
class Answer:
    match: Match
    text: str
    start: float
    """Where the speech that held the echo began."""
    end: float


class Joiner:
    """Joins the speech after each match until a sentence ends and enough has been said."""

    def __init__(self, done: Callable[[Answer], None]) -> None:
        self._done = done
        self._match: Match | None = None
        self._said = ""
        """The echo and the answer, with a line for each sentence or cue."""
        self._start = self._end = 0.0

    @property
    def answer(self) -> str:
        return without_echo(self._said, self._match.comment.text) if self._match else ""

    def hear(self, speech: Heard, matches: list[Match]) -> str:
        """Return the streamer's own words: the speech without what they read out."""
        pause, language = speech.start - self._end, language_of(speech.text)
        is_question = self._match is not None and looks_like_question(self._match.comment.text)
        limit = _GOES_ON_WITHIN[language] if self.answer else _BEGINS_WITHIN[is_question]
        if pause > limit or (pause >= _BREATH and self._is_enough()):
            self.close()
        parts, own = sentences(speech.text), []
        # A match that was found in the whole speech begins with its first sentence.
        matched = {m.sentence if m.sentence in parts else parts[0]: m for m in matches}
        for text in parts:
            if match := matched.pop(text, None):
                self.close()
                self._match, self._start = match, speech.start
            else:
                own.append(text)
            if self._match:
                self._said += f"{text}\n"
                self._end = speech.end
                is_too_long = len(words(self.answer)) >= _NO_MORE_AFTER[language]
                if is_too_long or (ends_sentence(text) and self._is_enough()):
                    self.close()
        return join(own)

    def close(self) -> None:
        if self._match and words(answer := self.answer):
            self._done(Answer(self._match, _as_one_line(answer), self._start, self._end))
        self._match, self._said = None, ""

    def _is_enough(self) -> bool:
        answer = self.answer
        return len(words(answer)) >= _ENOUGH_WORDS[language_of(answer)]


class Answers:
    """On air, an answer ends with its utterance, and only those to questions are kept."""

    def __init__(self, keep: Callable[[Comment, str], None]) -> None:
        self._keep = keep
        self._joiner = Joiner(self._offer)

    def hear(self, speech: Heard, matches: list[Match]) -> str:
        """Return the streamer's own words: the speech without what they read out."""
        own = self._joiner.hear(speech, matches)
        if self._joiner.answer:
            self._joiner.close()
        return own

    def _offer(self, answer: Answer) -> None:
        asked = answer.match.comment
        if len(words(answer.text)) <= _MOST_WORDS_KEPT and looks_like_question(asked.text):
            self._keep(asked, answer.text)


def without_echo(speech: str, comment: str) -> str:
    """A comment's words stay where they are part of the answer, as in "My dog is a beagle"."""
    first, _, rest = speech.partition("\n")
    is_asked_again = _ASKS.search(first) and looks_like_question(comment)
    if is_asked_again and (language_of(first) == "en" or len(first) <= len(comment) + 4):
        speech = rest
    for _ in range(_MOST_ECHOES):
        speech = _OPENING_NOISE.sub("", speech)
        speech = speech[_end_of_echo(speech, comment) :]
    return _OPENING_NOISE.sub("", speech).strip()


def _end_of_echo(speech: str, comment: str) -> int:
    """0 if the speech does not open with one."""
    language, is_question = language_of(comment), looks_like_question(comment)
    written, heard = _sounds([], _SPOKEN_WORD.findall(comment)), list[str]()
    begins_by_asking = looks_like_question(comment.partition(" ")[0])
    best, end = 0.0, 0
    for word in _SPOKEN_WORD.finditer(speech):
        heard, echo = _sounds(heard, [word[0]]), speech[: word.end()]
        shared = LCSseq.similarity(written, heard)
        strays, stop = len(heard) - shared, _BREAK.match(speech, word.end())
        if strays > _MOST_STRAY_WORDS[language] or _verdicts(echo) > _verdicts(comment):
            break
        is_whole = shared > 0 and heard[-1] in written and shared >= _SHARE_ECHOED * len(written)
        if language == "en" and is_question:
            may_end = is_whole and bool(
                _OPENS_A_QUESTION.search(echo)
                or (written[0] in heard and (stop or begins_by_asking))
            )
        elif stop:
            may_end = is_whole or shared >= max(2, _SHARE_ECHOED * len(heard))
        else:
            may_end = is_whole and shared >= _LONG_ECHO - 2 * is_question
        score = shared - _STRAY_WORD * strays + bool(stop)
        if may_end and score > best:
            best, end = score, stop.end() if stop else word.end()
    return end


def _sounds(so_far: list[str], spoken: list[str]) -> list[str]:
    """A stutter counts once."""
    sounds = [*so_far, *(sound for word in spoken for sound in spoken_units(word)[1])]
    return [sound for sound, _ in itertools.groupby(sounds)]


def _verdicts(text: str) -> int:
    return len(_VERDICT.findall(text))


def _as_one_line(answer: str) -> str:
    """A Chinese cue is a clause, while an English one may break off anywhere."""
    line = join(regex.sub(r"(?<=\p{Han})\n", "，", answer).split("\n"))
    return line[0].upper() + line[1:]
