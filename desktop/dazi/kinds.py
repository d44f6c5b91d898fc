"""What kind of thing a line asks, where that changes how it is answered."""

from dataclasses import dataclass

import regex

from dazi_models.heads import TextHead
from dazi_models.onnx_session import Floats

# The head misses many follow-ups, since they are short and look like anything else.
_FOLLOW_UP = regex.compile(
    r"(?i)^\W*(?:(?:why(?: not| tho\w*| that)?|really|how come|(?:are you|r u) sure|wbu|hbu)\W*$"
    r"|(?:and|(?:what|how) about)\b|为什么\W*$|那|你呢|真的[吗假])"
)


@dataclass(frozen=True)
class Kind:
    asks_of_self: bool
    """It asks what is remembered of the asker."""
    may_ask_of_self: bool
    is_about_stream: bool
    is_about_life: bool
    """The life of the one who is asked."""
    follows_up: bool


def kind_of(text: str, vector: Floats, head: TextHead) -> Kind:
    [scores] = head.score([text], vector[None])
    return Kind(
        asks_of_self=scores["recall"] >= 0.35,
        may_ask_of_self=scores["recall"] >= 0.12,
        is_about_stream=scores["stream"] >= 0.4,
        is_about_life=scores["life"] >= 0.5,
        follows_up=scores["follow"] >= 0.3 or _FOLLOW_UP.match(text) is not None,
    )
