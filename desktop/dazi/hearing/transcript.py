"""From a clip to the words that were really spoken in it."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import regex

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
_FASTEST_SPEECH = {"en": 8, "zh": 12}  # words a second


def transcribe(
    recogniser: "Recogniser", audio: Floats, language: Language, names: Sequence[str] = ()
) -> str:
    """Empty for a laugh, a cough or words that the recogniser made up."""
    text = _SOUND_LABEL.sub("", recogniser.transcribe(audio, language, ", ".join(names))).strip()
    spoken = [word for word in words(text) if not _NOISE.fullmatch(word)]
    if (
        not spoken
        or " ".join(spoken) in _PHANTOMS
        or _CREDITS.search(text)
        or len(spoken) > _FASTEST_SPEECH[language] * len(audio) / SAMPLE_RATE
    ):
        return ""
    return str(_to_simplified().convert(text)) if language == "zh" else text


@cache
def _to_simplified() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
