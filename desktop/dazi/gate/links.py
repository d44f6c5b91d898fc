"""Web and mail addresses, also the ones that are written to slip past a filter."""

import regex

_ENDINGS = "com|net|org|edu|gov|tv|gg|io|ly|xyz|ru|cn|co|uk|de|info|biz|app|dev|tk|ml|cc|example"
# These are words too, so "go.to bed" is an address only with a path after it.
_WORD_ENDINGS = "me|to|be|us|it|in|ai|gl|link|site|shop|store|online|live|top|club|fun"
_REST = r"""(?:[/?#:][^\s\p{Han}，。！？]*[^\s\p{Han}.,!?;:)"'，。！？]|/)"""

LINK = regex.compile(
    rf"""(?:https?://|www\.)[^\s\p{{Han}}，。！？]*[^\s\p{{Han}}.,!?;:)"'，。！？]
    |(?<![a-z0-9])(?:[a-z0-9._+-]{{1,64}}@)?(?:[a-z0-9-]{{1,63}}\.){{1,4}}
        (?:(?:{_ENDINGS})(?![a-z0-9]){_REST}?|(?:{_WORD_ENDINGS})(?=/){_REST})
    |\b[a-z0-9-]{{3,63}}(?:\ ?[(\[](?:dot|\.)[)\]]\ ?|\ dot\ |\ \.\ ?|。)
        (?:com|net|org|ru|xyz)\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
