"""Web and mail addresses, also the ones that are written to slip past a filter."""

import regex

# Other endings are words too ("nice.gg", "go.to bed"), and count only with a path after them.
_ENDINGS = "com|net|org|edu|gov|tv|ly|xyz|ru|cn|co|uk|de|info|biz|tk|ml|cc|vip|store|shop|example"
_REST = r"""[^\s\p{Han}，。！？]*[^\s\p{Han}.,!?;:)"'，。！？]"""

LINK = regex.compile(
    rf"""(?:https?://|(?<![a-z0-9])www\.(?=[a-z0-9])){_REST}
    |(?<![a-z0-9])(?:[a-z0-9._+-]{{1,64}}@)?(?:[a-z0-9-]{{1,63}}\.){{1,4}}
        (?:(?:{_ENDINGS})(?![a-z0-9])(?:[/?\#:]{_REST}|/)?|[a-z]{{2,12}}/{_REST})
    |(?<![a-z0-9])(?!the\ )[a-z0-9-]{{3,63}}(?:\ ?[(\[](?:dot|\.)[)\]]\ ?|\ dot\ |\ ?\.\ ?|[。点])
        (?:(?:com|ru|xyz)(?![a-z0-9])|(?:net|org|gg)/)""",
    regex.IGNORECASE | regex.VERBOSE,
)
