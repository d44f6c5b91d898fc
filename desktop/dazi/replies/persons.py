"""A fact that was put in the first person, as someone else tells it."""

import regex

from dazi_models.text import language_of

# The verbs that facts mostly open with, and their third-person forms.
_VERBS = {
    **{"am": "is", "have": "has", "don't": "doesn't", "study": "studies", "watch": "watches"},
    **{verb: verb for verb in ("can", "can't", "cannot", "was", "grew", "started", "used")},
    **{verb: verb + "s" for verb in ("use", "like", "love", "hate", "play", "live", "work", "own")},
    **{
        verb: verb + "s" for verb in ("stream", "drink", "eat", "speak", "drive", "collect", "keep")
    },
}
_OPENING = regex.compile(r"(?:I (?<verb>[\w']+)|My\b|我(?!们))(?<rest>.*)")
_NOT_SIMPLE = regex.compile(r"\b(?:I|me|my|mine|myself|we|us|our|but|and (?!\p{Lu}))\b|我")
_TOLD_BACK = {
    **{"i am": "you are", "i was": "you were", "i'm": "you're", "im": "you're", "ive": "you've"},
    **{"i": "you", "me": "you", "my": "your", "myself": "yourself", "we": "you", "our": "your"},
    "我": "你",
}
# In Chinese only the opening is safe to change: 我的世界 is a game.
_OWN_WORDS = regex.compile(
    r"(?ai)\b(?:i am|i was|i['’]?m|ive|i|me|my|myself|we|our)\b|(?<=^|[，, ])我"
)


def third_person(text: str, name: str) -> str:
    """A first-person fact, told of the person with this name. Any but a simple one is quoted."""
    fact = _OPENING.fullmatch(
        text.replace("’", "'").replace("I'm ", "I am ").replace("I've ", "I have ")
    )
    is_chinese = language_of(text) == "zh"
    if not fact or _NOT_SIMPLE.search(fact["rest"]) or fact["verb"] not in (None, *_VERBS):
        return f"{name}说：“{text}”" if is_chinese else f'{name} says, "{text}"'
    joint = f" {_VERBS[fact['verb']]}" if fact["verb"] else "" if is_chinese else "'s"
    return f"{name}{joint}{fact['rest']}"


def second_person(text: str) -> str:
    """A viewer's fact, told back to them."""
    return _OWN_WORDS.sub(lambda word: _TOLD_BACK[word[0].lower().replace("’", "'")], text)
