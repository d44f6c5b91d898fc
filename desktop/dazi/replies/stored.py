"""When a stored reply may be used as it is, when it serves as an example, and when neither."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import regex
from rapidfuzz import fuzz

from dazi.memory.bank import ReplyBank
from dazi.memory.memo import Memo, packed
from dazi.memory.search import stem
from dazi.models import Models
from dazi.persona import Example
from dazi_models.encoder import Encoder
from dazi_models.heads import softmax
from dazi_models.learnt import Learnt
from dazi_models.onnx_session import Floats
from dazi_models.phrase import written_out
from dazi_models.text import join, words

Use = Literal["use", "example", "none"]

MOST_EXAMPLES = 8
_RESPONSE_GAIN = 0.1
_RELATED = 0.35
_SAME_WORDS_FROM, _OTHER_WORDS_FROM = 0.45, 0.75
_SAME_ORDER_FROM = 70
_SYNONYM_FROM = 0.75
_SAME_WORD = {
    **{"which": "what", "whats": "what", "hows": "how", "im": "i", "my": "i", "me": "i"},
    **{"your": "you", "youre": "you", "啥": "什", "咋": "怎", "哪": "什", "您": "你"},
}
_FILLER = frozenset(
    words(
        "a an the is are am do does it its this that there have has got any some so hey hi just "
        "please guys lol to of on in for ever really actually today"
        " 的了吗么呢呀啊吧嘛是个一家这有主播请问都还"
    )
)
# One of these on one side alone changes what is asked.
_DECISIVE = regex.compile(
    r"\d|\b(?:i|not|never|no|(?:do|does|did|is|are|ca|wo)nt|least|worst"
    r"|first|last|next|was|were|did|why|when|who|many|much)\b"
    r"|[我不没别前后次二三四五六七八九十加减乘除]"
)


def use_of(stored: str, comment: str, likeness: float, encoder: Encoder) -> Use:
    """Opposites and near twins are close in meaning, so the words that differ are compared too."""
    if likeness >= _SAME_WORDS_FROM:
        own, asked = _telling(stored), _telling(comment)
        dropped, added = join(_unmatched(own, asked)), join(_unmatched(asked, own))
        if not (dropped or added):
            is_same = fuzz.ratio("".join(own), "".join(asked)) >= _SAME_ORDER_FROM
        elif _DECISIVE.search(f"{dropped} {added}") or not dropped or likeness < _OTHER_WORDS_FROM:
            is_same = False
        else:
            is_same = not added or np.dot(*encoder.encode([dropped, added])) >= _SYNONYM_FROM
        if is_same:
            return "use"
    return "example" if likeness >= _RELATED else "none"


def _telling(text: str) -> list[str]:
    """In a question to the streamer, you goes without saying."""
    same = (_SAME_WORD.get(word, word) for word in written_out(text))
    return [word for word in same if word not in _FILLER and word not in ("you", "你")]


def _unmatched(own: list[str], other: list[str]) -> list[str]:
    def is_in(word: str) -> bool:
        return any(stem(word) == stem(one) or fuzz.ratio(word, one) >= 85 for one in other)

    return [word for word in own if not is_in(word)]


class StoredReplies:
    """One speaker's: the persona's examples, and what memory holds under their name."""

    def __init__(
        self, examples: Sequence[Example], kept: ReplyBank, models: Models, learnt: str = ""
    ) -> None:
        self._encoder = models.encoder
        self._response = models.response
        vectors = Learnt(learnt).encode([example.comment for example in examples], self._encoder)
        written = ReplyBank()
        written.add(
            [
                Memo("", "reply", example.reply, example.comment, 0, vector=packed(vector))
                for example, vector in zip(examples, vectors, strict=True)
            ]
        )
        self._banks = (written, kept)

    def nearest(self, comment: str, vector: Floats) -> list[tuple[Memo, float, Use]]:
        """Each with its fit. Where several may be used, the response model decides between them."""
        found = [one for bank in self._banks for one in bank.nearest(vector, MOST_EXAMPLES)]
        best = sorted(found, key=lambda one: -one[1])[:MOST_EXAMPLES]
        rows = [(memo, fit, use_of(memo.source, comment, fit, self._encoder)) for memo, fit in best]
        usable = [memo.text for memo, _, use in rows if use == "use"]
        if len(usable) < 2:
            return rows
        manner = max((bank.manner for bank in self._banks), key=lambda manner: manner.replies)
        logits = self._response.score(comment, vector, usable, self._encoder.encode(usable), manner)
        gains = dict(zip(usable, (_RESPONSE_GAIN * softmax(logits.among)).tolist(), strict=True))
        return [(memo, fit + gains.get(memo.text, 0), use) for memo, fit, use in rows]
