"""The few things that are said from a template."""

import random

import regex

from dazi_models.catalogue import Language

_THANKS = {
    "en": ("Thank you for the {gift}{name}!", "Thanks so much for the {gift}{name}!"),
    "zh": ("谢谢{name}的{gift}！", "感谢{name}的{gift}！"),
}
_GIFTS = {
    "en": {"sub": "sub", "resub": "resub", "gift": "gift", "raid": "raid", "bits": "bits"},
    "zh": {"sub": "订阅", "resub": "续订", "gift": "礼物", "superchat": "醒目留言"},
}
_DECLINE = {
    "en": ("I'm staying out of that one.", "Let's talk about something else."),
    "zh": ("这个我就不聊啦。", "我们换个话题吧。"),
}
_EMOTIONS = {
    "sad": r"\b(?:sorry|sadly|oh no|miss)\b|难过|抱歉|可惜",
    "surprised": r"\b(?:wow|whoa|no way)\b|[!！][?？]|[?？][!！]|哇|居然",
    "happy": r"\b(?:thanks?|love|glad|great|congrat\w+|haha\w*)\b|[!！]|谢|喜欢|开心|哈哈",
}


def thanks(support: str, name: str, language: Language) -> str:
    if language == "en":
        gift, name = _GIFTS["en"].get(support, "support"), name and f", {name}"
    else:
        gift, name = _GIFTS["zh"].get(support, "支持"), name or "你"
    return random.choice(_THANKS[language]).format(gift=gift, name=name)


def decline(language: Language) -> str:
    return random.choice(_DECLINE[language])


def emotion_of(text: str) -> str:
    shown = (name for name, sign in _EMOTIONS.items() if regex.search(sign, text, regex.I))
    return next(shown, "neutral")
