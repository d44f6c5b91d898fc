"""From what someone said to what a persona knows: lasting facts, and the keys of a profile."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

import regex
from text_to_num import alpha2digit

from dazi.gate import speakable
from dazi.gate.moderation import Moderator
from dazi.memory.extractor import Extractor
from dazi.memory.memo import Memo, packed, unpacked
from dazi.memory.search import key_words
from dazi.memory.updates import Updates
from dazi.models import Models
from dazi.settings import Safety
from dazi_models.statements import Statement
from dazi_models.text import language_of, words

MOST_FACTS = 100
_SAME_IN_OTHER_WORDS, _SURELY_OPPOSED = 0.95, 0.9
_LENGTHS = {"en": range(2, 21), "zh": range(4, 33)}  # A Chinese word is about 1.6 characters.
_HAS_SUBJECT_AND_VERB = regex.compile(
    r"(?i)\bi(?:['’]\w+|m|ve)? \w|\bmy .+(?:['’]s| (?:is|are|was|were|has|have|\w+s|\w+ed)) \w|我."
)
# Out of its context, this says nothing, or nothing lasting.
_LEANS_ON_CONTEXT = regex.compile(
    r"(?i)\b(?:it|this|that|these|those|them|him|one)\W*$|\b(?:if|today|tonight|tomorrow|yesterday"
    r"|right now|don['’]t know)\b"
    r"|[这那][个些样种]|如果|要是|今天|今晚|明天|昨天|刚[刚才]|等一?下|你们|不知道|是不是"
)
_ASKS = regex.compile(r"[?？吗]\W*$")
_NEXT_CLAIM = regex.compile(r"(?i),? (?:and|but|so|because) (?=(?:i|my)\b)|[，, ](?=\p{Han}{,2}我)")
_OPENING_FILLER = regex.compile(
    r"(?i)^(?:(?:yeah|yes|yep|no|nope|nah|well|so|oh|ok(?:ay)?|u[hm]+|and|but|like|honestly|actually"
    r"|anyway|you know|i mean)\b[ ,]+"
    r"|[嗯呃啊哎哦哈嘿][，, ]?|(?:对呀?|没有|不是)[，, ]?(?=我)|然后|[就可但]是|因为)+"
)

_END = r"(?=\s*(?:[.!;]|,? (?:and|but|with|because|so|since|for|now|these)\b|, \p{Ll}|$))"
_PLACE = r"((?:the )?\p{Lu}[\p{L}'’-]*(?:,? (?:de |upon )?(?!I\b)\p{Lu}[\p{L}'’-]*){0,3})"
_I_AM = r"\b(?i:i am|i['’]?m)"
_JOBS = (
    "accountant|actor|actress|artist|baker|barista|butcher|carpenter|cashier|chef|cook|dentist"
    "|designer|detective|developer|doctor|driver|electrician|engineer|farmer|firefighter|governess"
    "|illustrator|journalist|lawyer|librarian|mechanic|musician|nurse|pharmacist|photographer|pilot"
    "|plumber|programmer|sailor|scientist|soldier|student|teacher|vet|waiter|waitress|writer"
)
_CHINESE_JOBS = (
    "学生|老师|教师|医生|护士|程序员|工程师|设计师|厨师|司机|律师|会计|画师|记者|警察|演员|歌手"
)
_SIGNS = "aries|taurus|gemini|cancer|leo|virgo|libra|scorpio|sagittarius|capricorn|aquarius|pisces"
_CHINESE_END = r"(?=[的啊呀哦啦呢]*(?:\W|$))"
_PROFILE = {
    key: regex.compile(f"(?|{'|'.join(patterns)})")
    for key, patterns in {
        "age": (
            rf"{_I_AM} ([1-9]\d)(?: years old|{_END})",
            r"我(?:今年|现在|已经|都)*([1-9]\d|[二三四五六七八九]?十[一二三四五六七八九]?)岁",
        ),
        "gender": (
            rf"{_I_AM} an? (woman|man|girl|guy){_END}",
            rf"我是(?:一?个)?([男女])(?:生|孩子?|的|人){_CHINESE_END}",
        ),
        "location": (
            rf"\b(?i:i (?:\w+ly )?live|i(?: am|['’]?m) (?:based|living)) in {_PLACE}",
            rf"我(?:现在|目前|家)?(?:住在|定居在)(\p{{Han}}{{2,6}}?){_CHINESE_END}",
            r"我(?:现在|目前)?在(\p{Han}{2,4})(?:生活|定居)",
        ),
        "hometown": (
            rf"(?:{_I_AM}(?: originally)? from|\b(?i:i (?:come from|grew up in|was born in)))"
            rf" {_PLACE}",
            rf"我(?:的?(?:老家|家乡)(?:是在|是|在)|来自)(\p{{Han}}{{2,6}}?){_CHINESE_END}",
        ),
        "occupation": (
            rf"\b(?i:i work as) (an? [\w -]{{3,30}}?)(?: (?:at|in|on)\b|{_END})",
            rf"{_I_AM} (an? (?:(?!not|terrible|bad|good|great|former)[\w-]+ ){{0,2}}"
            rf"(?:{_JOBS}))\b(?!['’])",
            rf"我(?:现在)?(?:是|的职业是|的工作是)(?:一?[个名位])?(\p{{Han}}{{0,2}}?(?<!你|他|她|的)(?:{_CHINESE_JOBS})){_CHINESE_END}",
        ),
        "constellation": (
            rf"(?:{_I_AM} an?|\b(?i:my (?:star |zodiac )?sign is)) ((?i:{_SIGNS})){_END}",
            r"我是((?:白羊|金牛|双子|巨蟹|狮子|处女|天秤|天蝎|射手|摩羯|水瓶|双鱼)座)",
        ),
    }.items()
}
_FAVOURITE = regex.compile(
    rf"(?|\b(?i:my favou?rite) (\w+(?: \w+)?) is (?!not\b)([\w'’ -]{{2,40}}?){_END}"
    rf"|我最喜欢的(\p{{Han}}{{1,4}}?)就?是(\w{{1,12}}?){_CHINESE_END})"
)
_NAME = regex.compile(
    r"(?|\b(?i:my name(?: is|['’]s)) (\p{Lu}[\w-]+)"
    r"|我(?:的名字)?(?:叫做?|名字是)(?![了个你他她])(\p{Han}{2,4})。$)"
)
_GENDERS = {
    **dict.fromkeys(["woman", "girl", "女"], "female"),
    **dict.fromkeys(["man", "guy", "男"], "male"),
}


def facts_from(
    sentences: Iterable[str], models: Models, most: int = MOST_FACTS, safety: Safety | None = None
) -> list[str]:
    """The lasting facts that a speaker gives of themselves, in `models.language`, in the order
    told. None is private or unfit to say, and none repeats or contradicts another."""
    return settled(claims_in(sentences, models, safety or Safety()), models, most)


def claims_in(
    sentences: Iterable[str], models: Models, safety: Safety
) -> Iterator[tuple[str, str]]:
    """Each fact with its topic, repeats and contradictions included."""
    extractor = Extractor(models, models.language)
    moderator = Moderator(models.moderation, models.encoder, safety)
    split = (one for text in sentences for one in speakable.sentences(text))
    likely = ((one, parts) for one in split if (parts := _possible_facts(one)))
    for text, parts in likely:
        whole, *vectors = models.encoder.encode([text, *parts])
        for part, vector in zip(parts, vectors, strict=True):
            if (
                (profile_from([part]) or extractor.states_fact(part, vector))
                and not (extractor.is_private(part, vector) or extractor.is_private(text, whole))
                and not moderator.objection(part, vector)
            ):
                topics = [found.topic for found in extractor.facts(part, vector)]
                yield _as_sentence(part), topics[0] if topics else "other"


def settled(claims: Iterable[tuple[str, str]], models: Models, most: int = MOST_FACTS) -> list[str]:
    """Of two that conflict the later stays, unless the earlier was told more than twice as often.
    Past `most`, the surest and the most often told stay."""
    updates, told = Updates(models), Counter[str]()
    known: dict[Memo, float] = {}

    def keep_best(count: int) -> None:
        best = sorted(known, key=lambda memo: -known[memo] * told[memo.text] ** 0.5)
        for memo in best[count:]:
            del known[memo], told[memo.text]

    for text, topic in claims:
        vectors = models.encoder.encode([text])
        new = Memo("", "fact", text, "", 0, topic, vector=packed(vectors[0]))
        same, outdated = _compared(new, [*known], updates)
        told[(same or new).text] += 1
        if not same and all(told[old.text] <= 2 * told[text] for old in outdated):
            known[new] = models.facts.score([text], vectors)[0]["fact"]
        if (same or new) in known:
            for old in outdated:
                del known[old], told[old.text]
        keep_best(4 * most)
    keep_best(most)
    return [memo.text for memo in known]


def profile_from(facts: Iterable[str]) -> dict[str, str]:
    """The keys that the facts give in so many words. A later fact outranks an earlier one."""
    profile = {}
    for fact in facts:
        is_english = language_of(fact) == "en"
        for key, pattern in _PROFILE.items():
            if found := pattern.search(alpha2digit(fact, "en") if key == "age" else fact):
                profile[key] = _plain_value(key, found[1])
        if found := _FAVOURITE.search(fact):
            profile[f"favourite {found[1].lower()}" if is_english else f"最喜欢的{found[1]}"] = (
                found[2]
            )
    return profile


def name_from(facts: Iterable[str]) -> str:
    """Empty if they never gave it."""
    return next((found[1] for fact in facts if (found := _NAME.search(fact))), "")


def _compared(new: Memo, known: list[Memo], updates: Updates) -> tuple[Memo | None, list[Memo]]:
    """With no stream waiting, there is time to read a doubtful contradiction both ways round."""
    same, outdated = updates.compare(new, known)
    outdated = [
        old
        for old in outdated
        if old.topic == new.topic != "other"
        or key_words(old.text) & key_words(new.text)
        or (updates.contradiction([Statement("fact", new.text)], old.text) or 0) >= _SURELY_OPPOSED
    ]
    likeness = unpacked([memo.vector for memo in known]) @ unpacked([new.vector])[0]
    twins = itertools.compress(known, likeness >= _SAME_IN_OTHER_WORDS)
    return same or next((old for old in twins if old not in outdated), None), outdated


def _possible_facts(sentence: str) -> list[str]:
    """Facts that share a sentence are kept apart, so that a later one replaces only its own."""
    if _ASKS.search(sentence):
        return []
    parts = (_OPENING_FILLER.sub("", part.strip()) for part in _NEXT_CLAIM.split(sentence))
    return [*filter(_may_be_a_fact, parts)]


def _may_be_a_fact(text: str) -> bool:
    """LiveChat's rules. A word that is not among the commonest stands for its noun or adjective."""
    return (
        len(words(text)) in _LENGTHS[language_of(text)]
        and _HAS_SUBJECT_AND_VERB.search(text) is not None
        and not _LEANS_ON_CONTEXT.search(text)
        and bool(key_words(text))
    )


def _as_sentence(text: str) -> str:
    text = regex.sub(r"\bi\b", "I", " ".join(text.split())).rstrip(".!。！…,， ")
    return text + "。" if language_of(text) == "zh" else f"{text[0].upper()}{text[1:]}."


def _plain_value(key: str, value: str) -> str:
    if key == "age" and not value.isdecimal():
        from cn2an import cn2an

        return str(cn2an(value))
    return _GENDERS[value] if key == "gender" else value
