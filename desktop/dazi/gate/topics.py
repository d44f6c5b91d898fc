"""The topics that the user has put off limits."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from dazi.gate.wordlist import WordList
from dazi_models.encoder import Encoder
from dazi_models.onnx_session import Floats

_LIKE_ITS_NAME = 0.55
_LIKE_AN_EXAMPLE = 0.58
_ALSO_CALLED = {"spoiler": "spoilers", "剧透": "spoilers", "宗教": "religion", "赌博": "gambling"}


class Topics:
    def __init__(self, topics: Sequence[str], encoder: Encoder) -> None:
        examples = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        self._by_word = WordList(topics, in_disguise=False)
        self._probes = [(topic, topic, _LIKE_ITS_NAME) for topic in topics]
        for topic in topics:
            known = examples.get(_ALSO_CALLED.get(topic.lower(), topic.lower()), ())
            self._probes += [(topic, example, _LIKE_AN_EXAMPLE) for example in known]
        self._vectors = encoder.encode([text for _, text, _ in self._probes])

    def find(self, text: str, vector: Floats) -> str | None:
        for (topic, _, needed), likeness in zip(self._probes, self._vectors @ vector, strict=True):
            if likeness >= needed:
                return topic
        return self._by_word.find(text)
