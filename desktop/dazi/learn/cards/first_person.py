"""Retell a description of a character as the character would say it."""

from collections.abc import Sequence

import regex

from dazi_models.text import language_of

# Subject, object, possessive and reflexive.
_PRONOUNS = {
    "she": ("she", "her", "her", "herself"),
    "he": ("he", "him", "his", "himself"),
    "they": ("they", "them", "their", "themsel(?:f|ves)"),
    "you": ("you", "you", "your", "yourself"),
}
_CHINESE_PRONOUNS = {"she": "她", "he": "他", "they": "它", "you": "你"}
_ANYONE = "friend|partner|rival|boss|teacher|mentor|cousin|cat|dog|pet|朋友|老师|师父|师傅|猫|狗"
_OTHERS = {
    "she": f"sister|mother|mum|mom|daughter|aunt|grandmother|wife|girlfriend|姐|妹|妈|母|{_ANYONE}",
    "he": f"brother|father|dad|son|uncle|grandfather|husband|boyfriend|哥|弟|爸|父|{_ANYONE}",
    "they": "parents|friends|siblings|people|humans",
}
_IRREGULAR = {
    **{"is": "am", "are": "am", "isn't": "am not", "aren't": "am not", "were": "was"},
    **{"has": "have", "hasn't": "haven't", "doesn't": "don't"},
    **{verb: verb[:-1] for verb in ("dies", "lies", "ties", "aches")},
    **{verb: verb for verb in ("was", "as", "always", "his", "this", "its")},
}
_ADVERBS = (
    r"(?:(?:\w+ly|also|always|never|often|sometimes|still|just|now|seldom|even|almost|then) ){0,3}"
)
# After "and", only a known verb can be told from a plural.
_COMMON_VERBS = (
    "is|isn't|has|hasn't|does|doesn't|goes|tries|carries|studies|worries|teaches|watches|misses"
    "|blushes|wishes|(?:love|like|hate|enjoy|dislike|prefer|adore|fear|live|work|wear|speak|talk"
    "|keep|own|run|play|know|want|need|make|take|get|spend|tend|use|eat|drink|sleep|collect|dream"
    "|believe|think|feel|find|refuse|avoid|write|read|sing|hide|care|hope|stand|come|give|grow|help"
    "|look|seem|say|call|become|cook|bake|sell|travel|treat|hold|lose|forget|ride|drive)s"
)
_AFTER_SUBJECT = regex.compile(rf"\bI ({_ADVERBS})([a-z']+)")
_JOINED_VERB = regex.compile(rf"((?:,| and| but| or| yet) {_ADVERBS})({_COMMON_VERBS})\b(?= \w)")
_NEW_SUBJECT = regex.compile(r"\b(?:who|which|that|whose|because|when|while|my \w+ (?:is|has))\b")
_PREPOSITIONS = "to|with|for|of|at|on|in|from|by|about|around|near|behind|like|than|beside|against"
_NOT_A_NOUN = rf"(?:{_PREPOSITIONS}|an?|the|and|or|but|as|if|when|that|up|out|off|feel|so|very)\b"
_OPENS_CLAUSE = r"(?<=^\W*|[,;:—] ?|\b(?:and|but|so|yet|when|because|if|that|as|while|though) )"
_FIRST_PERSON = regex.compile(r"\b(?:I|[Mm]y|me)\b|我")


class Reteller:
    """Sentences are given in order, since a pronoun may lean on the one before."""

    def __init__(self, names: Sequence[str], description: str) -> None:
        longest_first = sorted(names, key=len, reverse=True)
        self._name = f"(?:{'|'.join(map(regex.escape, longest_first))})"
        self._pronoun = _pronoun_in(description, self._name)
        self._is_subject = True

    def retold(self, sentence: str) -> str | None:
        """None if it is not about the character. A pronoun that may mean another stays."""
        if language_of(regex.sub(self._name, "", sentence)) == "en":
            retell, subject = self._english, rf"(?i)\b{self._pronoun}\b"
        else:
            retell, subject = self._chinese, rf"{_CHINESE_PRONOUNS[self._pronoun]}(?![们的])"
        pronoun = regex.search(subject, sentence)
        opening = sentence[: pronoun.start()] if pronoun else sentence
        if regex.search(rf"{self._name}(?!['’]s|的)", opening):
            self._is_subject = True
        elif self._names_other(opening):
            self._is_subject = False
        meant = sentence if self._is_subject else opening
        told = retell(meant)
        return told + sentence[len(meant) :] if _FIRST_PERSON.search(told) else None

    def where_named(self, sentence: str) -> str:
        """For text about the world, in which a pronoun alone is seldom the character."""
        is_named = regex.search(rf"(?a)(?<!\w){self._name}(?!\w)", sentence)
        return (is_named and self.retold(sentence)) or sentence

    def _names_other(self, opening: str) -> bool:
        """Whether it brings in someone for whom the same pronoun would stand."""
        if self._pronoun == "you":
            return False
        others = _OTHERS[self._pronoun]
        named = rf"^(?!{self._name}|It\b|Th|Hair|Eyes)\p{{Lu}}\w+ (?:is|was|has)\b"
        return (
            regex.search(rf"(?a)\b(?:{others})\b|(?<=的.?)(?:{others})|{named}", opening)
            is not None
        )

    def _chinese(self, sentence: str) -> str:
        sentence = regex.sub(
            rf"(?<!其){_CHINESE_PRONOUNS[self._pronoun]}(?![们人])", "我", sentence
        )
        return str(regex.sub(rf"(?<![叫是为]){self._name}", "我", sentence))

    def _english(self, sentence: str) -> str:
        subject, object_, possessive, reflexive = _PRONOUNS[self._pronoun]
        name = rf"(?<!\b(?:named|called|is|are|am|as) )\b{self._name}(?!\w)"
        before_verb = rf"(?= {_ADVERBS}(?:{_COMMON_VERBS}|was|can|will|had)\b)"
        text = sentence.replace("’", "'")
        for pattern, replacement in (
            (rf"^{self._name}, (an? [^,]+|the [^,]+|\d+), ", rf"{subject} is \1 and "),
            (rf"(?i)\b{subject}'s(?= (?:been|got|had|never \w+n)\b)", "I have"),
            (rf"(?i)\b{subject}'(?:s|re)\b", "I am"),
            (rf"\b{self._name}'s?(?!\w)", "my"),
            (rf"(?i)\b{reflexive}\b", "myself"),
            (rf"(?i)\b{possessive}\b(?= (?!{_NOT_A_NOUN})\w)", "my"),
            (rf"{_OPENS_CLAUSE}{name}|{name}{before_verb}", "I"),
            (rf"(?i)(?<!\b(?:{_PREPOSITIONS}|makes?|calls?) )\b{subject}\b(?=[ '])", "I"),
            (rf"(?i:\b{object_}\b)|{name}", "me"),
        ):
            text = regex.sub(pattern, replacement, text)
        text = _AFTER_SUBJECT.sub(lambda found: f"I {found[1]}{_plain_verb(found[2])}", text)
        text = _JOINED_VERB.sub(_joined_verb, text)
        return text[:1].upper() + text[1:]


def _pronoun_in(description: str, name: str) -> str:
    if regex.search(rf"(?i)\byou(?: are|['’]re) {name}|你(?:是|叫){name}", description):
        return "you"
    counts = {
        pronoun: len(
            regex.findall(
                rf"(?i)\b(?:{'|'.join(forms)})\b|{_CHINESE_PRONOUNS[pronoun]}", description
            )
        )
        for pronoun, forms in _PRONOUNS.items()
    }
    if counts["she"] or counts["he"]:
        return "she" if counts["she"] >= counts["he"] else "he"
    return "they"


def _joined_verb(found: regex.Match[str]) -> str:
    _, subject, since = found.string[: found.start()].rpartition("I ")
    if not subject or _NEW_SUBJECT.search(since):
        return found[0]
    return found[1] + _plain_verb(found[2])


def _plain_verb(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    return str(regex.sub(r"(?<=ch|sh|ss|x|zz|o)es$|(?<!s)s$", "", regex.sub("ies$", "y", verb)))
