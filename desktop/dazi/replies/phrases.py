"""The few things that are said from a template."""

import random
from collections.abc import Sequence
from typing import Literal

from dazi.chat.comment import Comment
from dazi.replies.persons import second_person
from dazi_models.catalogue import Language

_THANKS = {
    "en": (
        "Thank you for the {gift}{names}!",
        "Thanks so much for the {gift}{names}!",
        "A big thank you for the {gift}{names}!",
    ),
    "zh": ("谢谢{names}的{gift}！", "感谢{names}的{gift}！", "多谢{names}的{gift}！"),
}
_GIFTS = {
    "en": {"sub": "sub", "resub": "resub", "gift": "gift", "raid": "raid", "bits": "bits"},
    "zh": {"sub": "订阅", "resub": "续订", "gift": "礼物", "superchat": "醒目留言"},
}
_DECLINES = {
    "en": ("I'm staying out of that one.", "Let's talk about something else."),
    "zh": ("这个我就不聊啦。", "我们换个话题吧。"),
}
_UNKNOWN = {
    ("viewer", "en"): (
        "I don't know, you haven't told me that yet.",
        "I don't know that about you yet. Tell me!",
        "I don't know, but tell me and I'll remember.",
    ),
    ("viewer", "zh"): ("我不知道，你还没告诉过我呢。", "这个我还不知道，跟我说说吧！"),
    ("schedule", "en"): (
        "I don't know the schedule, sorry.",
        "I don't know when, nobody has told me yet.",
        "I don't know the plan, so I won't guess.",
    ),
    ("schedule", "zh"): ("具体时间我还不知道。", "这个安排我也不知道，就不乱说啦。"),
}


def gift(supporters: Sequence[Comment], language: Language) -> str:
    kinds = {
        comment.kind.removeprefix("re") if supporters[1:] else comment.kind
        for comment in supporters
    }
    name = _GIFTS[language].get(kinds.pop()) if len(kinds) == 1 else None
    if name is None:
        return "support" if language == "en" else "支持"
    return f"{name.removesuffix('s')}s" if supporters[1:] and language == "en" else name


def thanks(supporters: Sequence[Comment], names: list[str], others: int, language: Language) -> str:
    if language == "zh":
        named = "、".join(names) + "和大家" * bool(names and others)
        named = named or ("大家" if others > 1 else "你")
    else:
        *first, last = [*names, "everyone else"] if names and others else names or [""]
        named = f"{', '.join(first)} and {last}" if first else last or "everyone" * (others > 1)
        named = named and f", {named}"
    return random.choice(_THANKS[language]).format(gift=gift(supporters, language), names=named)


def declines(language: Language) -> tuple[str, ...]:
    return _shuffled(_DECLINES[language])


def unknown(what: Literal["viewer", "schedule"], language: Language) -> tuple[str, ...]:
    return _shuffled(_UNKNOWN[what, language])


def you_told_me(fact: str, language: Language, asks_more: bool = False) -> str:
    told = second_person(fact).rstrip(".!。！ ")
    if language == "zh":
        return f"你跟我说过，{told}。" + "最近怎么样？" * asks_more
    told = told if second_person(fact) != fact else f"this: {told}"  # "just moved to Oslo"
    return f"You told me {told}." + " How is that going?" * asks_more


def today(note: str, language: Language) -> str:
    return f"Today's {note}." if language == "en" else f"今天的{note}。"


def call(name: str, is_greeting: bool, language: Language) -> str:
    if language == "zh":
        return f"{name}，欢迎回来！" if is_greeting else f"对了，{name}，"
    return f"Welcome back, {name}!" if is_greeting else f"One for you, {name}."


def asks(name: str, question: str, language: Language) -> str:
    if language == "zh":
        return f"{name or '有人'}问，{question}？"
    return f"{name or 'Someone'} asks, {question}?"


def _shuffled(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(random.sample(texts, len(texts)))
