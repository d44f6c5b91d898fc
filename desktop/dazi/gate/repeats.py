"""Keep the companion from saying the same thing, or opening the same way, again and again."""

from collections import deque

from rapidfuzz import fuzz

from dazi_models.text import words

_REMEMBERED = 8
_SHORTEST_REPEAT = 5  # words
_SHORTEST_OPENING = 2
_MOST_SAME_OPENINGS = 2
_ALIKE = 90


class Repeats:
    def __init__(self) -> None:
        self._recent: deque[tuple[str, str]] = deque(maxlen=_REMEMBERED)

    def add(self, question: str, reply: str) -> None:
        self._recent.append((" ".join(words(question)), " ".join(words(reply))))

    def is_repeat(self, clause: str, opens_reply: bool, question: str) -> bool:
        """A question that is asked again may get its answer again."""
        spoken, asked = words(clause), " ".join(words(question))
        text = " ".join(spoken)
        others = [said for earlier, said in self._recent if fuzz.ratio(earlier, asked) < _ALIKE]
        if len(spoken) >= _SHORTEST_REPEAT:
            return any(
                len(said) >= 0.8 * len(text) and fuzz.partial_ratio(text, said) >= 95
                for said in others
            )
        same_openings = sum(f"{said} ".startswith(f"{text} ") for said in others)
        return (
            opens_reply
            and len(spoken) >= _SHORTEST_OPENING
            and same_openings >= _MOST_SAME_OPENINGS
        )
