"""What a reply is checked against, and how that is worded for the consistency classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import regex
from text_to_num import alpha2digit

from dazi_models.catalogue import Language
from dazi_models.places import places


@dataclass(frozen=True)
class Statement:
    kind: Literal["fact", "profile", "said", "viewer"]
    text: str
    about: str = ""
    """A profile entry's key, or the question that a remark answered."""

    def __str__(self) -> str:
        return f"{self.about}: {self.text}" if self.kind == "profile" else self.text


_SAME_KEY = {
    **dict.fromkeys(["city", "residence", "home", "lives in", "所在地", "城市"], "location"),
    **dict.fromkeys(["job", "profession", "职业"], "occupation"),
    **dict.fromkeys(["zodiac", "star sign", "sign", "星座"], "constellation"),
    **{"sex": "gender", "性别": "gender", "年龄": "age", "名字": "name", "家乡": "hometown"},
}
_PROFILE_SENTENCES = {
    "en": {
        "location": "I live in {}.",
        "hometown": "I am from {}.",
        "age": "I am {} years old.",
        "gender": "I am {}.",
        "occupation": "I work as {}.",
        "constellation": "My star sign is {}.",
    },
    "zh": {
        "name": "我叫{}。",
        "location": "我在{}。",
        "hometown": "我老家是{}。",
        "age": "我{}岁。",
        "gender": "我是{}。",
        "occupation": "我的职业是{}。",
        "constellation": "我是{}。",
        "species": "我是{}。",
    },
}
_GENDERS = {
    "en": {"female": "a woman", "male": "a man"},
    "zh": {"female": "女生", "male": "男生", "女": "女生", "男": "男生"},
}
_MARKS = {
    "en": {"here": " (here)", "near": " (nearby)", "away": " (elsewhere)"},
    "zh": {"here": "(本地)", "near": "(附近)", "away": "(外地)"},
}
_SIGN = regex.compile(
    "(白羊|金牛|双子|巨蟹|狮子|处女|天秤|天平|天蝎|射手|摩羯|魔羯|魔蝎|水瓶|双鱼)座?"
)
_SIGN_SPELLINGS = {"天平": "天秤", "魔羯": "摩羯", "魔蝎": "摩羯"}


def profile_key(statement: Statement) -> str:
    """A profile entry's key in its usual spelling; empty for other statements."""
    key = statement.about.lower().replace("_", " ") if statement.kind == "profile" else ""
    return _SAME_KEY.get(key, key)


@lru_cache(maxsize=4096)
def sentence(statement: Statement, language: Language) -> str:
    """The statement as its owner would say it."""
    text, english = statement.text.strip(), language == "en"
    if key := profile_key(statement):
        if key == "gender":
            text = _GENDERS[language].get(text.lower(), text)
        pattern = _PROFILE_SENTENCES[language].get(key)
        if pattern and (key != "age" or text.isdecimal()):
            return pattern.format(text)
        return f"My {key} is {text}." if english else f"我的{key}是{text}。"
    if text[-1:].isalnum():
        text += "." if english else "。"
    if statement.kind == "viewer":
        return f'You said "{text}"' if english else f"你说“{text}”"
    return f"({statement.about}) {text}" if statement.about else text


def classifier_input(
    statements: Sequence[Statement], comment: str, reply: str, language: Language
) -> tuple[str, str]:
    """The premise and the hypothesis, with the profile's structure written into them."""
    question, answer = ("Q: ", " A: ") if language == "en" else ("问:", " 答:")
    hypothesis = f"{question}{comment}{answer}{reply}" if comment else reply
    premise = []
    for statement in statements:
        premise.append(sentence(statement, language))
        key = profile_key(statement)
        if key == "location":
            hypothesis = places().mark(hypothesis, statement.text, _MARKS[language].__getitem__)
        elif key == "constellation":
            hypothesis = _mark_signs(hypothesis, statement.text)
        elif key == "age" and language == "zh" and statement.text.isdecimal():
            from cn2an import an2cn

            premise[-1] = f"我{statement.text}岁({an2cn(statement.text[:12])}岁)。"
    if language == "en":
        return alpha2digit(" ".join(premise), "en"), alpha2digit(hypothesis, "en")
    return "".join(premise), hypothesis


def _mark_signs(text: str, own: str) -> str:
    def marked(sign: regex.Match[str]) -> str:
        return sign[0] + ("(相同)" if _SIGN_SPELLINGS.get(sign[1], sign[1]) in own else "(不同)")

    return _SIGN.sub(marked, text) if _SIGN.search(own) else text
