"""Read a pose from the name that someone gave to a picture or an expression."""

import re
from dataclasses import dataclass

_EMOTIONS = {
    "neutral": "neutral default normal 默认 普通 平静",
    "happy": "happy smile smiling joy glad 开心 高兴 微笑",
    "amused": "amused laugh laughing lol fun 大笑 哈哈 笑",
    "sad": "sad sorrow cry crying tears 难过 伤心 哭",
    "surprised": "surprised surprise shock shocked wow 惊讶 吃惊 震惊",
    "grumpy": "grumpy angry anger mad annoyed 生气 愤怒",
}
_MOUTHS = {
    0: "closed close shut idle silent quiet inactive 闭嘴 闭口 静音 待机",
    1: "half small 半张",
    2: "open talk talking speak speaking active 张嘴 张口 开口 说话",
    3: "wide loud shout yell 大张",
}
_BLINKS = "blink blinking 眨眼 闭眼"
_FILLERS = "mouth eyes eye face 睁眼"

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PAIR = re.compile(
    r"\b(?:(eyes?|mouth) (open|closed?|shut)|(open|closed?|shut) (eyes?|mouth)"
    r"|no(?:t)? (talk|speak|blink)(?:ing)?)\b"
)
_KNOWN = " ".join([*_EMOTIONS.values(), *_MOUTHS.values(), _BLINKS, _FILLERS]).split()
_CHINESE = "|".join(word for word in _KNOWN if not word.isascii())
_WORD = re.compile(rf"{_CHINESE}|[a-z]+|[0-9]+|[^\W_]")


@dataclass(frozen=True)
class Named:
    emotion: str
    mouth: int
    is_blinking: bool
    unknown: frozenset[str]
    """The words that say nothing of a pose."""
    doubt: tuple[int, bool]
    """How many those are, and whether they are all that there is. Lower is better."""


def read_name(name: str) -> Named:
    spaced = " ".join(_WORD.findall(_CAMEL_CASE.sub(" ", name).lower()))
    words = _PAIR.sub(_as_one_word, spaced).split()
    emotions = [emotion for emotion, names in _EMOTIONS.items() if _has(words, names)]
    mouths = [step for step, names in _MOUTHS.items() if _has(words, names)]
    if mouths == [2] and (step := words[-1].lstrip("0")) in ("1", "2", "3"):
        mouths, words = [int(step)], words[:-1]  # talk1, talk2, talk3
    unknown = frozenset(words).difference(_KNOWN)
    return Named(
        emotions[-1] if emotions else "neutral",
        1 if 1 in mouths else max(mouths, default=0),
        _has(words, _BLINKS),
        unknown,
        (len(unknown), unknown == set(words)),
    )


def _as_one_word(pair: re.Match[str]) -> str:
    """`open` and `closed` speak of the mouth unless they stand beside the eyes."""
    if pair[5]:
        return "eyes" if pair[5] == "blink" else "closed"
    if "eye" in pair[0]:
        return "eyes" if "open" in pair[0] else "blink"
    return "open" if "open" in pair[0] else "closed"


def _has(words: list[str], names: str) -> bool:
    return not set(words).isdisjoint(names.split())
