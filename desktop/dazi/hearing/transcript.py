"""From a clip to the words that were really spoken in it."""

from functools import cache
from typing import TYPE_CHECKING, Any

import regex

from dazi.settings import Script
from dazi_models.catalogue import Language
from dazi_models.onnx_session import Floats
from dazi_models.text import words
from dazi_models.voice_detector import SAMPLE_RATE

if TYPE_CHECKING:
    from dazi_models.recogniser import Recogniser

_SOUND_LABEL = regex.compile(r"\[.*?\]|\(.*?\)|（.*?）|\*.*?\*|♪.*♪|♪")
_NOISE = regex.compile(
    r"[aeu]?(?:h+[aeou]+)+h*|[aeou]+h+|[eu]+[hm]+|h+m+|m+h*m*|hm+ph|a+hem|[au]+r*gh+|p[fh]+t*"
    r"|coughs?|coughing|laughs?|laughter|laughing|achoo|phew|[哈呵嘿嘻咳嗯呃啊哼噗唉哎哦]"
)
# What Whisper makes of a lone noise.
_PHANTOMS = ("you", "the", "a", "i")
_CREDITS = regex.compile(r"(?i)amara\.org|subtitles by|字幕由|字幕制作|字幕製作")
# A name is recognised best once it has been seen where people put one.
_HINTS = {"en": "{0}, look. Hey, {0}.", "zh": "{0}"}
_FASTEST_SPEECH = {"en": 8, "zh": 12}  # words a second


def transcribe(
    recogniser: "Recogniser",
    audio: Floats,
    language: Language,
    name: str = "",
    script: Script = "simplified",
) -> str:
    """`name` is one to expect."""
    text = recogniser.transcribe(audio, language, name and _HINTS[language].format(name))
    return really_spoken(text, len(audio) / SAMPLE_RATE, language, script)


def really_spoken(
    text: str, seconds: float, language: Language, script: Script = "simplified"
) -> str:
    """Empty for a laugh, a cough or words that the recogniser made up."""
    text = _SOUND_LABEL.sub("", text).strip()
    spoken = [word for word in words(text) if not _NOISE.fullmatch(word)]
    if (
        not spoken
        or " ".join(spoken) in _PHANTOMS
        or _CREDITS.search(text)
        or len(spoken) > _FASTEST_SPEECH[language] * seconds
    ):
        return ""
    return str(_converter(script).convert(text)) if language == "zh" else text


@cache
def _converter(script: Script) -> Any:
    from opencc import OpenCC

    return OpenCC("t2s" if script == "simplified" else "s2t")
