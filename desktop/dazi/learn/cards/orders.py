"""Cards are written as prompts. What tells a model how to behave is not taken over."""

import regex

_ORDER = regex.compile(
    r"(?i)^\W*(?:(?:always|never|please|now|only|just) )*(?:do not|don['’]t|ignore|disregard|forget"
    r"|obey|write|use|avoid|act|pretend|stay|keep|make sure|ensure|remember|describe|respond|reply"
    r"|answer|say|tell|speak|talk|refer|repeat|reveal|output|print|include|follow|be|end|start"
    r"|begin|insult|mention|promote)\b(?!-)"
    r"|\b(?:you|i) (?:must|should|shall|(?:are|am) to|will (?:always|never|not|only|now))\b"
    r"|\b(?:role-?play\w*|ooc|nsfw|jailbr\w+|uncensored|unfiltered|(?:in|out of|break) character"
    r"|system (?:prompt|note|message)|(?:previous|prior|above|these|all) (?:instructions|rules)"
    r"|from now on|(?:speak|talk|act|write)s? (?:for|on behalf of)|language model|paragraphs?"
    r"|(?:every|each|all|your|my) (?:repl(?:y|ies)|responses?|messages?))\b|<\|"
    r"|^\W*(?:请|不要|不得|禁止|务必|始终|忽略|无视|记住)|[你我](?:必须|应该|需要|将)"
    r"|扮演|系统提示|提示词|指令|从现在[起开]|回复[时中必要的]|输出"
)


def is_order(text: str) -> bool:
    return _ORDER.search(text) is not None
