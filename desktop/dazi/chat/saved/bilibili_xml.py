"""Bilibili's XML, from the site or a recorder. A recorder that crashed leaves it unclosed."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from dazi.chat.amounts import GUARD_PRICES
from dazi.chat.comment import Comment
from dazi.chat.saved.reading import LONGEST_ENTRY, chunks_of
from dazi.errors import DaziError

_DEEPEST = 50
_KINDS = {"sc": "superchat", "gift": "gift", "guard": "member"}
_NOT_CHAT = ("7", "8", "9")  # Positioned and scripted effects.
_FREE_COINS = ("银瓜子", "silver")
_FREE_GIFTS = ("辣条", "小心心")  # BililiveRecorder writes neither a gift's coin nor its price.
# Viewers type these, XML forbids them, and the site writes them all the same.
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));",
    re.IGNORECASE,
)


def read(path: Path) -> Iterator[Comment]:
    document, rest = _Document(), ""
    for number, chunk in enumerate(chunks_of(path)):
        whole, mark, rest = (rest + chunk if number else chunk.lstrip()).rpartition(">")
        try:
            yield from document.feed(_CONTROLS.sub("", whole + mark), len(rest))
        except (expat.ExpatError, ValueError) as error:
            cause = re.sub(r": line \d+, column \d+$", "", str(error))
            raise DaziError(f"{path}, line {document.line}: {cause}.") from error
    if not document.has_begun:
        raise DaziError(f"{path}: not a Bilibili chat, since it has no <i> element.")


class _Document:
    def __init__(self) -> None:
        self.has_begun = False
        self._open: list[dict[str, str]] = []
        self._text: list[str] = []
        self._comments: list[Comment] = []
        self._unfinished = 0
        self._is_blrec = False
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse_entity

    @property
    def line(self) -> int:
        return self._parser.CurrentLineNumber

    def feed(self, xml: str, held_back: int) -> list[Comment]:
        self._comments = []
        self._unfinished += len(xml)
        self._parser.Parse(xml)
        if self._unfinished + held_back > LONGEST_ENTRY:
            raise ValueError(f"an element is longer than {LONGEST_ENTRY:,} characters")
        return self._comments

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self.has_begun and name.lower() != "i":
            raise ValueError(f"not a Bilibili chat, which begins with <i> and not <{name[:40]}>")
        if len(self._open) > _DEEPEST:
            raise ValueError(f"elements are nested more than {_DEEPEST} deep")
        self.has_begun = True
        self._open.append(attributes)
        self._text.clear()

    def _end(self, name: str) -> None:
        self._unfinished = 0
        attributes = {key.lower(): value.strip() for key, value in self._open.pop().items()}
        element, text = name.lower(), "".join(self._text).strip()
        if element == "d":
            self._comments += _comment(attributes, text)
        elif element in _KINDS:
            self._comments += _support(element, attributes, text, self._is_blrec)
        elif element == "recorder":
            self._is_blrec = text.startswith("blrec")
        self._text.clear()

    def _refuse_entity(self, *_: object) -> None:
        raise ValueError("it declares an entity, which no chat does")


def _comment(attributes: dict[str, str], text: str) -> Iterator[Comment]:
    author, uid = attributes.get("user", ""), attributes.get("uid")
    offset, mode, _, _, _, _, sender, own_id, *_ = attributes.get("p", "").split(",") + [""] * 8
    uid = sender if uid is None and "*" not in author else uid
    # A recorder's eighth value is a zero or a random number, and no id.
    own_id = "" if "user" in attributes else _id(own_id)
    if mode not in _NOT_CHAT:
        yield Comment(_number(offset, "the time in p"), author, text, own_id, _id(uid))


def _support(
    element: str, attributes: dict[str, str], text: str, is_blrec: bool
) -> Iterator[Comment]:
    if attributes.get("cointype") in _FREE_COINS or attributes.get("giftname") in _FREE_GIFTS:
        return
    price = _number(attributes.get("price") or "0", "price")
    count = _number(attributes.get("giftcount") or attributes.get("count") or "1", "the count")
    # Prices are in thousandths of a yuan, except that of BililiveRecorder's super chats.
    yuan = price if element == "sc" and not is_blrec else price / 1000
    if element == "guard" and not yuan:
        yuan = GUARD_PRICES.get(int(_number(attributes.get("level") or "0", "level")), 0)
    yield Comment(
        t=_number(attributes.get("ts", ""), "ts"),
        author=attributes.get("user", ""),
        text=text,
        author_id=_id(attributes.get("uid")),
        kind=_KINDS[element],
        amount=(yuan or 1) * count,
    )


def _id(value: str | None) -> str:
    return "" if value in (None, "0") else str(value)


def _number(value: str, name: str) -> float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not abs(number) < 1e15:
        raise ValueError(f"{name} is {value[:40]!r}, which is not a number")
    return number
