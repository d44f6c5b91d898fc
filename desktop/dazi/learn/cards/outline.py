"""Split a description into labelled values and prose, whichever way it is laid out."""

from collections.abc import Iterator

import regex

from dazi.gate.speakable import sentences
from dazi_models.text import words

_LABEL = r"\p{L}[\p{L} _/'’-]{0,29}"
# W++, as in Likes("tea" + "rain"), and lists such as Likes: ["tea", "rain"]
_BRACKETED = regex.compile(
    rf"(?<![\p{{L}}])({_LABEL})(?:\(\s*(?=\")|[:=]\s*[(\[])([^()\[\]]*+)[)\]]"
)
_NEXT_LABEL = regex.compile(rf"[;；|]\s*(?={_LABEL}[:：=])")
_LABELLED = regex.compile(rf"({_LABEL}?)\s*[:：=]\s*+(?!//)(.*)")
_HEADING = regex.compile(rf"#+\s*({_LABEL})|<({_LABEL})>")
_BULLET = regex.compile(r"^\s*(?:[-*+•]|\d{1,2}\.)\s+")
_MARKUP = regex.compile(r"!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)|</?\w[^<>\n]{0,200}>|[*`#]+")
_LONGEST_LABEL, _LONGEST_ITEM = 4, 6  # words


def outline(description: str) -> Iterator[tuple[str, str]]:
    """Each piece with its label in lower case. Prose comes by the sentence, and may have none."""
    text = _BRACKETED.sub(lambda found: f"\n{found[1]}: {_listed(found[2])}\n", description)
    heading = ""
    for line in regex.split(r"[\n\[\]{}【】]", _NEXT_LABEL.sub("\n", text)):
        title = _HEADING.fullmatch(line.strip())
        is_item = _BULLET.match(line) is not None
        line = " ".join(_MARKUP.sub("", _BULLET.sub("", line)).split()).strip(";；")
        pair = _LABELLED.fullmatch(line)
        if pair and len(words(pair[1])) > _LONGEST_LABEL:
            pair = None
        if title or (pair and not pair[2]):
            heading = _key((title[1] or title[2]) if title else line[:-1])
        elif pair:
            yield from ((_key(pair[1]), one) for one in sentences(_listed(pair[2])))
        elif is_item and len(words(line)) <= _LONGEST_ITEM:
            yield heading, line
        else:
            yield from (("", one) for one in sentences(line))


def _listed(values: str) -> str:
    if not values.lstrip().startswith('"'):
        return values
    return ", ".join(regex.findall(r'"([^"]+)"', values))


def _key(label: str) -> str:
    return str(regex.sub(r"^.*(?:['’]s |的)", "", label.strip().lower().replace("_", " ")))
