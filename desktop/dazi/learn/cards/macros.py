"""Fill in a card's macros. Choices are made once, and the same card always gives the same text."""

import random

import regex

_MACRO = regex.compile(r"\{\{([^{}]*+)\}\}")
_OLD_MACRO = regex.compile(r"(?i)<(bot|char|user)>")
_CALL = regex.compile(r"(?s)\s*(\w*)\s*(?:::|[: ])?(.*)")
_DICE = regex.compile(r"(?i)\s*(?:\d{0,3}d)?([1-9]\d{0,8})\s*")
_DEEPEST = 8


def expand(text: str, character: str, user: str) -> str:
    """Notes, and macros that stand for another program's state or prompt, leave nothing."""
    rng = random.Random(text.strip())
    character = character.replace("{", "")  # A name that holds its own macro would grow each pass.

    def value(macro: regex.Match[str]) -> str:
        call = _CALL.match(macro[1])
        assert call
        argument = call[2]
        match call[1].lower():
            case "char" | "bot":
                return character
            case "user":
                return user
            case "random" | "pick":
                choices = regex.split("::" if "::" in argument else r"(?<!\\),", argument)
                return str(rng.choice(choices)).replace("\\,", ",").strip()
            case "roll" if dice := _DICE.fullmatch(argument):
                return str(rng.randint(1, int(dice[1])))
            case "reverse":
                return argument[::-1]
            case "newline":
                return "\n"
        return ""

    text = _OLD_MACRO.sub(r"{{\1}}", text)
    for _ in range(_DEEPEST):
        text = _MACRO.sub(value, text)
    return text
