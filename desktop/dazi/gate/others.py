"""Clauses that are only about someone else, and so cannot break the speaker's own profile."""

from collections.abc import Sequence

import regex

from dazi_models.places import places
from dazi_models.spelling import is_common
from dazi_models.statements import Statement, profile_key
from dazi_models.text import join, words

_OF_ONESELF = {"name", "gender", "age", "location", "hometown", "occupation", "constellation"}
_CLAUSE_END = regex.compile(r"(?<=[,;!?]|(?<!\b(?:Mrs?|Ms|Dr|St))\.)\s+|(?<=[，。！？；])")
_SUBJECT = regex.compile(
    r"(?:(?i:and|but|because|so) )?(?:(?P<plain>[Hh]e|[Ss]he|[他她](?!们))(?![a-z])"
    r"|(?P<title>(?:Mrs?|Ms|Miss|Dr|Sir|Lady|Lord|Captain|Colonel|Aunt|Uncle)\.? )?"
    r"(?P<name>\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?)(?:['’]s| (?:is|was|has|had|[a-z]+(?:s|ed)))\b"
    r"|(?P<title>)(?P<name>\p{Han}{1,4})(?:先生|小姐|夫人|太太|老师))"
)
_THE_SPEAKER = regex.compile(r"(?i)\b(?:i|my|me|mine|myself|we|us|our|here)\b|[我咱]|这里|这儿")
_LIKEWISE = regex.compile(
    r"(?i)\b(?:like (?:me|myself)|(?:so|as) (?:am|do|have) i|as i|same|too|both)\b|一样|我也"
)
_MAY_MEAN_THE_SPEAKER = regex.compile(r"(?i)\b(?:s?he|her|his|him|streamer)\b|[他她]|主播")
_ASKS_OF_THE_SPEAKER = regex.compile(r"(?i)\b(?:your|ur|(?:you|u)(?! (?:think|like|know|feel)))\b")


def is_about_oneself(statement: Statement) -> bool:
    return profile_key(statement) in _OF_ONESELF


def without_others(reply: str, question: str, own_names: Sequence[str]) -> str:
    """The reply without each clause whose subject is another person, and that leaves it at that."""
    if _LIKEWISE.search(reply):
        return reply
    clauses = _CLAUSE_END.split(reply)
    kept = [clause for clause in clauses if not _is_about_another(clause, question, own_names)]
    return reply if kept == clauses else join(kept)


def _is_about_another(clause: str, question: str, own_names: Sequence[str]) -> bool:
    subject = _SUBJECT.match(clause)
    if not subject or _THE_SPEAKER.search(clause):
        return False
    if subject["plain"]:
        return not (_MAY_MEAN_THE_SPEAKER.search(question) or _names_any(question, own_names))
    name = subject["name"]
    is_place = places().mark(name, "", lambda _: "*") != name
    if is_place or _names_any(name, own_names):
        return False
    if subject["title"] is not None:
        return True
    # Any word is capitalised at the start of a sentence: "Teaching is the job."
    is_named = regex.search(rf"\w\W+{name}\b", question) or not all(map(is_common, words(name)))
    return bool(is_named) and not _ASKS_OF_THE_SPEAKER.search(question)


def _names_any(text: str, names: Sequence[str]) -> bool:
    return not set(words(text)).isdisjoint(words(join(names)))
