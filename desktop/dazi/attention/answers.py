"""The streamer's own answer to a comment: what follows the echo of it."""

from collections.abc import Callable

from rapidfuzz import fuzz

from dazi.attention.matcher import Match
from dazi.chat.comment import Comment
from dazi.events import Heard
from dazi.gate.speakable import sentences
from dazi_models.phrase import looks_like_question, phrase_of
from dazi_models.text import join, words

_ANSWER_FOLLOWS_WITHIN = 3.0  # seconds
_ENOUGH_WORDS = 6
_MOST_WORDS = 40
_ECHO_FROM = 70


class Answers:
    def __init__(self, keep: Callable[[Comment, str], None]) -> None:
        self._keep = keep
        self._asked: Comment | None = None
        self._said: list[str] = []
        self._last_end = 0.0

    def hear(self, speech: Heard, matches: list[Match]) -> str:
        """Return the streamer's own words: the speech without what they read out."""
        if speech.start - self._last_end > _ANSWER_FOLLOWS_WITHIN:
            self.close()
        self._last_end, own = speech.end, []
        matched = {match.sentence: match.comment for match in matches}
        for text in sentences(speech.text):
            if asked := matched.get(text):
                self.close()
                self._asked = asked
                if _is_echo(text, asked):
                    continue
            else:
                own.append(text)
            if self._asked:
                self._said.append(text)
                if len(words(join(self._said))) >= _ENOUGH_WORDS:
                    self.close()
        if self._said:
            self.close()
        return join(own)

    def close(self) -> None:
        answer = join(self._said)
        fits = 0 < len(words(answer)) <= _MOST_WORDS
        if self._asked and fits and looks_like_question(self._asked.text):
            self._keep(self._asked, answer)
        self._asked, self._said = None, []


def _is_echo(text: str, asked: Comment) -> bool:
    spoken = phrase_of(text)
    return spoken.is_question or (
        len(spoken.words.units) <= len(phrase_of(asked.text).words.units)
        and fuzz.ratio(spoken.letters, phrase_of(asked.text).letters) >= _ECHO_FROM
    )
