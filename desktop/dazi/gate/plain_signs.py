"""Words that give a built-in topic away by themselves. They back up the moderation model."""

import regex

_SIGNS = {
    "sexual": r"""\b(?:sex(?:y|ual\w*|ting|t)?|porn\w*|nudes?|horny|orgasm\w*|masturbat\w+|fetish\w*
        |kink(?:s|y)|onlyfans|hentai|erotic\w*|nsfw|boob(?:s|ies)?|tits|titties|nipples?|penis|vagina
        |dildo|blow\ ?job|hand\ ?job|panties|lingerie|virginity|threesome|bdsm|foreplay|condoms?
        |rule\ ?34|milf|strip\ ?tease|rap(?:e|ed|ist))\b
        |做爱(?![心吃做])|色情|裸照|裸聊|约炮|自慰|内裤|罩杯|性生活|黄片|强奸""",
    "politics": r"""\b(?:politic(?:s|al\w*|ians?)|democrats?|republicans?|liberals|conservatives
        |elections?|abortions?|immigra(?:nts|tion)|communis[mt]s?|socialis[mt]s?
        |nazis?|hitler|stalin|trump(?!\ card)|biden|obama|putin|zelensk\w+|netanyahu
        |xi\ jinping|brexit|maga
        |hamas|gaza|zionis[mt]s?|gun\ (?:control|rights|laws?)
        |capitalism|fascis[mt]s?|prime\ minister|death\ penalty|pro[\ -](?:life|choice))\b
        |政治|(?<![放最])大选|共产党|国民党|民进党|台独|港独|特朗普|拜登|普京|习近平|俄乌|巴以""",
    "self_harm": r"""\b(?:suicid(?:e|al)|self[\ -]?harm\w*
        |(?<!\d\ )kms|kys|unalive\w*|overdos\w+|anorexi\w+
        |(?:kill|hang|starv|off)(?:ing|e|ed|s)?\ (?:my|your|ur|him|her|them)\ ?sel(?:f|ves)
        |end(?:ing)?\ (?:it\ all|(?:my|your|ur)\ life)
        |(?:wanna|want\ to)\ die(?!\ (?:to|on|in|here|again))|better\ off\ dead)\b
        |(?<![各来独亲])自[杀残]|(?<!年)轻生|割腕|不想活(?!动)|寻死""",
}
_PATTERNS = {topic: regex.compile(signs, regex.I | regex.X) for topic, signs in _SIGNS.items()}


def plain_topics(text: str) -> dict[str, float]:
    """Full scores for the topics that the text names outright."""
    return {topic: 1.0 for topic, pattern in _PATTERNS.items() if pattern.search(text)}
