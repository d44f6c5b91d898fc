"""Who says a line of a novel.

As in SPC (Chen et al., 2023), names become symbols, and the neighbouring lines' speakers are a
side task. The network reads a scene once for each candidate, who is marked in it but never named.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from dazi_models.catalogue import WEIGHTS
from dazi_models.onnx_session import open_session

Cast = Mapping[str, Sequence[str]]
"""Each character's name, and the other names that they go by."""

NARRATOR = ("I", "我")
"""An alias that counts only outside quotes."""
BEFORE, AFTER = 16, 10  # lines of a scene, around the one that is asked about
SCENE_LINES = BEFORE + 1 + AFTER
FILE = WEIGHTS / "speaker.onnx"

SAYS = (
    "said|says|asked|asks|replied|answered|cried|exclaimed|whispered|shouted|muttered|murmured"
    "|added|continued|returned|observed|remarked|called|sighed|laughed|snapped|demanded|inquired"
    "|began|repeated|declared|protested|grumbled|agreed|explained|interrupted|retorted|yelled"
)
TITLES_OF_MEN = (
    "Mr|Mister|Sir|Lord|Dr|Doctor|Captain|Colonel|Major|General|Sergeant|Lieutenant|Inspector"
    "|Professor|Father|Uncle|Master|King|Prince|Count|Monsieur|Parson|Farmer"
)
TITLES_OF_WIVES = "Mrs|Madame|Madam|Lady|Aunt|Mother|Queen|Countess"
TITLES_OF_WOMEN = f"{TITLES_OF_WIVES}|Miss|Ms|Mademoiselle|Princess"

# Words that do the same job share a kind, so what is learnt in one language serves the other.
_KINDS = (
    "他|he",
    "她|she",
    "him|his|himself",
    "her|herself",
    f"说|說|道|问|問|喊|叫|答|骂|罵|嚷|吼|劝|嘟|{SAYS}",
    "对|對|向|给|給|跟|朝|to|at|toward|towards",
    "，|,|；|;",
    "。|.",
    "：|:",
    "？|?",
    "！|!",
    "你|您|you|your",
    "我|i|my|me",
    "的|s",
    "们|們|they|them",
)
_KIND = {word: kind for kind, words in enumerate(_KINDS, 1) for word in words.split("|")}
_MALENESS = {_KIND["he"]: 1, _KIND["his"]: 1, _KIND["she"]: -1, _KIND["her"]: -1}
_TITLED = regex.compile(
    rf"(?i)(?:^|\b(?:the|my|his|her) )(?:({TITLES_OF_MEN}|man|boy)|{TITLES_OF_WOMEN}|girl)\b"
)
SIZES = (len(_KINDS) + 1, 6, 4)
"""How many values a token's kind, its place among the mentions and its clause can take."""

_LETTER = r"[[\p{L}\p{N}]--\p{Han}]"
_TOKEN = regex.compile(rf"(?V1){_LETTER}+|\S")
_KEPT_OF_QUOTE, _KEPT_OF_NARRATION = (8, 6), (22, 14)  # tokens from its start and its end
_PRONOUN_REACH = 25  # tokens

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Line:
    """A quotation without its marks, or a sentence of narration."""

    text: str
    is_quote: bool = False


@dataclass(frozen=True)
class Scene:
    """Its candidates are `names` and, last, anyone else."""

    names: list[str]
    tokens: Ints
    """For each, its word and the three values of `SIZES`."""
    lines: Ints
    owners: Ints
    """For each token, the candidate whom it names, or -1."""
    maleness: list[float]


class Mentions:
    def __init__(self, cast: Cast) -> None:
        self._owners: dict[str, str] = {}
        listed = [(alias, name) for name, aliases in cast.items() for alias in aliases]
        for alias, name in (*zip(cast, cast, strict=True), *listed):
            for form in (alias, alias.upper(), alias[:1].upper() + alias[1:]):
                self._owners.setdefault(form.strip(), name)
        self._owners.pop("", None)
        inside_a_word = rf"(?<={_LETTER}){_LETTER}"
        self._pattern = regex.compile(
            rf"(?V1)(?!{inside_a_word}|我们)\L<aliases>(?!{inside_a_word})",
            aliases=list(self._owners) or ["\0"],
        )

    def __call__(self, line: Line) -> Iterator[tuple[int, int, str]]:
        """Each with its start and its end."""
        for found in self._pattern.finditer(line.text):
            if not (line.is_quote and found[0] in NARRATOR):
                yield found.start(), found.end(), self._owners[found[0]]


def tokens_of(line: Line, mentions: Mentions) -> list[tuple[str, str | None]]:
    """Each with the character whom it stands for. A long line loses its middle, but for those."""
    tokens: list[tuple[str, str | None]] = []
    done = 0
    for start, end, name in mentions(line):
        tokens += [(word, None) for word in _TOKEN.findall(line.text[done:start].lower())]
        tokens.append(("<name>", name))
        done = end
    tokens += [(word, None) for word in _TOKEN.findall(line.text[done:].lower())]
    first, last = _KEPT_OF_QUOTE if line.is_quote else _KEPT_OF_NARRATION
    if len(tokens) > first + last:
        named = dict.fromkeys(token for token in tokens[first:-last] if token[1])
        tokens[first:-last] = [*named, ("<gap>", None)]
    return [("<quote>" if line.is_quote else "<narration>", None), *tokens]


class Script:
    """A text's lines as tokens, from which scenes are cut."""

    def __init__(self, lines: Sequence[Line], cast: Cast, vocabulary: Mapping[str, int]) -> None:
        self._lines, self._vocabulary = lines, vocabulary
        mentions = Mentions(cast)
        self._tokens = [tokens_of(line, mentions) for line in lines]
        self._features = lru_cache(1024)(self._features_of)
        self._maleness = self._maleness_by_pronouns()
        for name, aliases in cast.items():
            if titled := next(filter(None, map(_TITLED.search, (name, *aliases))), None):
                self._maleness[name] = 1 if titled[1] else -1

    def scene(
        self, place: int, before: int = BEFORE, after: int = AFTER, unlisted: str = ""
    ) -> Scene:
        """The line at `place` is number `BEFORE` of it. `unlisted` is taken for no candidate."""
        places = range(max(0, place - before), min(len(self._lines), place + after + 1))
        named = [name for one in places for _, name in self._tokens[one]]
        names = [name for name in dict.fromkeys(named) if name and name != unlisted]
        numbers: dict[str | None, int] = {name: number for number, name in enumerate(names)}
        owners = np.array([numbers.get(name, -1) for name in named])
        tokens = np.concatenate([self._features(one) for one in places])
        tokens[[name == unlisted for name in named], 0] = 0
        lengths = [len(self._tokens[one]) for one in places]
        lines = np.repeat(np.array(places) - place + BEFORE, lengths)
        return Scene(names, tokens, lines, owners, [self._maleness.get(one, 0) for one in names])

    def _features_of(self, place: int) -> Ints:
        rows, named, clause = [], 0, 0
        for word, name in self._tokens[place]:
            kind, order = _KIND.get(word, 0), min(named, 2) + 3 * self._lines[place].is_quote
            rows.append((self._vocabulary.get(word, 0), kind, order, min(clause, 3)))
            named += name is not None
            clause += kind == _KIND[","]
        return np.array(rows, np.int64)

    def _maleness_by_pronouns(self) -> dict[str, float]:
        """From -1 to 1, by the first pronoun that follows each mention in the narration."""
        votes, total = Counter[str](), Counter[str]()
        last, since = None, 0
        for line, tokens in zip(self._lines, self._tokens, strict=True):
            for word, name in () if line.is_quote else tokens:
                last, since = (name, 0) if name else (last, since + 1)
                if last and since < _PRONOUN_REACH and (vote := _MALENESS.get(_KIND.get(word, 0))):
                    votes[last] += vote
                    total[last] += 1
                    last = None
        # A long book has many votes, and a clear lead among them is as good as a title.
        return {name: float(np.tanh(votes[name] / (2 * total[name] ** 0.5))) for name in total}


def network_input(scenes: Sequence[Scene]) -> dict[str, NDArray[Any]]:
    """Several scenes end to end, with the indexes that gather tokens by line and by candidate."""
    counts = [len(scene.names) + 1 for scene in scenes]
    starts = np.cumsum([0, *counts])
    lines = np.concatenate([scene.lines + n * SCENE_LINES for n, scene in enumerate(scenes)])
    slots = [
        np.where(scene.owners < 0, -1, (scene.owners + start) * SCENE_LINES + scene.lines)
        for scene, start in zip(scenes, starts, strict=False)
    ]
    opens = np.diff(lines, prepend=-1) != 0
    traits = [row for s in scenes for row in (*((one, 0) for one in s.maleness), (0, 1))]
    return {
        "tokens": np.concatenate([scene.tokens for scene in scenes]).astype(np.int64),
        "lines": lines.astype(np.int64),
        "slots": np.concatenate(slots).astype(np.int64),
        "edges": np.column_stack([opens, np.roll(opens, -1)]).astype(np.float32),
        "members": np.repeat(np.eye(len(scenes), dtype=np.float32), counts, axis=0),
        "traits": np.array(traits, np.float32),
    }


class SpeakerModel:
    def __init__(self) -> None:
        self._session = open_session(FILE, threads=1)
        words = json.loads(self._session.get_modelmeta().custom_metadata_map["words"])
        self._vocabulary = {word: number for number, word in enumerate(words)}

    def speaker_of(self, lines: Sequence[Line], place: int, cast: Cast) -> str:
        """The likeliest of the cast. Those whom the scene does not name share what is left."""
        chances = self._chances(Script(lines, cast, self._vocabulary).scene(place))
        left = (1 - sum(chances.values())) / max(1, len(cast) - len(chances))
        return max(cast, key=lambda name: chances.get(name, left))

    def attribute(
        self, lines: Sequence[Line], cast: Cast
    ) -> Iterator[tuple[int, dict[str, float]]]:
        """Each quote's place, and each candidate's chance. The rest is that of anyone else."""
        script = Script(lines, cast, self._vocabulary)
        for place, line in enumerate(lines):
            if line.is_quote:
                yield place, self._chances(script.scene(place))

    def _chances(self, scene: Scene) -> dict[str, float]:
        chances = self._session.run(None, network_input([scene]))[0]
        return dict(zip(scene.names, chances.tolist(), strict=False))
