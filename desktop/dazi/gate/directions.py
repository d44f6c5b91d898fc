"""Tell a stage direction, which is dropped, from emphasis or an aside, which keeps its words."""

import regex

_ACTION = regex.compile(
    r"(?i)(?:\w+ly )?(?:(?:laugh|giggl|chuckl|smil|grinn?|wink|wav|nodd?|sigh|shrugg?|gasp|blush"
    r"|cough|yawn|whisper|paus|sipp?|lean|smirk|clapp?|hugg?|purr|pout|snort|groan|facepalm|tilt"
    r"|blink|sniff|stretch|mutter|beam|bounc)(?:e?s|ing|ter)\b"
    r"|(?:sigh|gasp|cough|pause|wink|smile|laugh|yawn|shrug|grin|nod|hug|sniff)$)"
    r"|.{0,4}(?:(?<![好搞可玩])笑(?!话)|挥手|点头|摇头|歪头|摸头|叹气|眨眼|脸红|捂脸|小声|鼓掌|抱抱)"
)
# "pats your head", "hides behind the desk"
_THIRD_PERSON_PHRASE = regex.compile(
    r"(?i)(?!(?:this|is|was|his|its|as|yes|has|does|always|perhaps|lots|tons|loads|thanks)\b)"
    r"(?:\w+ly )?[a-z]+[^\Wsu]s (?!(?:and|are|or|of|were|is)\b)\w"
)
_STRESSED = regex.compile(
    r"(?i)(?:not?|never|yes|so|very|really|please|always|[不别没].?|绝对.*|真的|非常|千万.*|一定|永远)$"
)
_AFTER_SENTENCE = regex.compile(r"(?:^|[.!?。！？…~\n])[\W_]*$")
_AFTER_CLAUSE = regex.compile(r"(?:^|[.!?,。！？，…~\n]|  )[\W_]*$")


def opens_sentence(before: str) -> bool:
    return _AFTER_SENTENCE.search(before) is not None


def names_action(words: str) -> bool:
    return _ACTION.match(words) is not None


def is_direction(kind: str, before: str, words: str, after: str) -> bool:
    """`kind` is how the words are marked: strong, emphasis, bracket or square."""
    words = words.strip()
    if not regex.search(r"[\p{Latin}\p{Han}\d]", words) or names_action(words):
        return True
    is_chinese = regex.fullmatch(r"[\p{Han}\W]+", words) is not None
    ends_clause = regex.match(r"[.,!?:，。！？：]", after) is not None
    if kind == "square":  # Inside a sentence it is a key or a title: "Press [E] to open".
        return opens_sentence(before) or not regex.match(r" *\w", after)
    if kind == "bracket":
        return is_chinese or (opens_sentence(before) and not ends_clause)
    if _THIRD_PERSON_PHRASE.match(words) and (words[0].islower() or kind == "emphasis"):
        return words[0].islower() or (opens_sentence(before) and not words.istitle())
    if kind == "strong" or ends_clause or _STRESSED.match(words):
        return False
    if is_chinese:
        return len(words) > 1 and _AFTER_CLAUSE.search(before) is not None
    goes_on = regex.match(r" *\p{Ll}", after) is not None
    return opens_sentence(before) and words[0].islower() and (words.endswith("s") or not goes_on)
