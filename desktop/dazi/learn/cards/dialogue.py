"""The example dialogues of a card, as lines that a voice can say."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from dazi.gate.speakable import LONGEST_REPLY, sentences
from dazi.learn.cards.macros import expand
from dazi.persona import Example
from dazi_models.text import join, words

_START = regex.compile(r"(?i)<start>|end_of_dialog")
_ASKER = r"\{\{(?:random_)?user\w*\}\}|<user>|user|you|用户"
_ACTION = regex.compile(r"(?<![\w*])\*[^*]++\*(?![.,!?])|(?<=\p{Han})\*[^*]++\*|（[^（）]*+）")
_STRESS = regex.compile(r"\*\*([^*]++)\*\*|(?<=[a-z] )\*(\w+)\*(?= \p{Ll}|[.,!?])")
_QUOTED = regex.compile(r'(?|"([^"]++)"|“([^“”]++)”|「([^「」]++)」)')
_ENDS_AS_SPEECH = regex.compile(r"[.,!?…~。，！？—-]$")


class Dialogue:
    def __init__(self, names: Sequence[str], friend: str) -> None:
        """The first name fills the character's macro, and `friend` the user's."""
        self._name, self._friend = names[0], friend
        own = "|".join([r"\{\{char\}\}|<bot>|<char>", *map(regex.escape, names)])
        self._label = regex.compile(rf"(?im)^[ *]*+(?:(?<own>{own})|{_ASKER})[ *]*+[:：](?:\*\*)?")

    def split_off(self, description: str) -> tuple[str, str]:
        """A description's prose, and the examples that some authors put after it."""
        start = _START.search(description) or next(
            (label for label in self._label.finditer(description) if not label["own"]), None
        )
        cut = start.start() if start else len(description)
        return description[:cut], description[cut:]

    def examples(self, text: str) -> Iterator[Example]:
        for block in _START.split(text):
            labels = list(self._label.finditer(block))
            ends = [label.start() for label in labels[1:]] + [len(block)]
            turns = [
                (bool(label["own"]), self.spoken(block[label.end() : end]))
                for label, end in zip(labels, ends, strict=False)
            ]
            for (was_own, comment), (is_own, reply) in pairwise(turns):
                if is_own and not was_own and comment and reply:
                    yield Example(comment=comment, reply=reply)

    def spoken(self, message: str) -> str:
        """Without actions and narration, and cut at a sentence to the length of a reply."""
        text = _STRESS.sub(r"\1\2", expand(message, self._name, self._friend))
        text = _ACTION.sub("\n", text).replace("*", "").strip()
        quoted = _QUOTED.findall(text)
        if any(map(_ENDS_AS_SPEECH.search, quoted)) or _QUOTED.fullmatch(text):
            text = join(quoted)
            text = regex.sub(r",(?= (?!I\b)\p{Lu}|$)", ".", text)
        kept = ""
        for sentence in sentences(text):
            longer = join([kept, " ".join(sentence.split())])
            if len(longer) > LONGEST_REPLY:
                break
            kept = longer
        return kept if words(kept) else ""
