"""The paragraphs of an EPUB, in reading order."""

import posixpath
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

import lxml.etree
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from dazi.errors import DaziError
from dazi.learn.archive import Archive

_LARGEST_TEXT = 60_000_000  # bytes
_MOST_TAGS = 2_000_000
_LOCKS = "META-INF/encryption.xml"
_BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "section", *(f"h{n}" for n in range(1, 7)))
_NOT_THE_STORY = ("head", "script", "style", "nav", "aside", "sup", "rt", "rp")
_NUMBERS = {"pagebreak", "noteref", "doc-pagebreak", "doc-noteref", "pagenum"}
_BREAK = "\u2029"


def paragraphs_of_epub(path: Path) -> list[str]:
    with Archive(path, _LARGEST_TEXT) as archive:
        tags_left = _MOST_TAGS

        def markup(name: str) -> str:
            nonlocal tags_left
            text = archive.read_text(name)
            if (tags_left := tags_left - 1 - text.count("<")) < 0:
                raise DaziError(f"{path}: holds more than {_MOST_TAGS:,} tags.")
            return text

        def elements(name: str, *tags: str) -> list[list[Element]]:
            try:
                root = fromstring(markup(name).lstrip())
            except DefusedXmlException as error:
                raise DaziError(
                    f"{path}: {name} declares an entity, which no book needs."
                ) from error
            except (ParseError, ValueError, LookupError) as error:
                raise DaziError(f"{path}: {name} is not valid XML ({error}).") from error
            return [root.findall(f".//{{*}}{tag}") for tag in tags]

        roots = elements("META-INF/container.xml", "rootfile")[0]
        package = roots[0].get("full-path", "") if roots else "content.opf"
        items, spine = elements(package, "item", "itemref")
        files = {item.get("id"): unquote(item.get("href", "")) for item in items}
        chapters = [
            posixpath.normpath(posixpath.join(posixpath.dirname(package), file))
            for entry in spine
            if entry.get("linear") != "no" and (file := files.get(entry.get("idref")))
        ]
        locks = elements(_LOCKS, "CipherReference")[0] if _LOCKS in archive else []
        if {unquote(lock.get("URI", "")) for lock in locks}.intersection(chapters):
            raise DaziError(f"{path}: the book is locked with DRM.")
        pages = [(name, markup(name)) for name in chapters]
    return [text for name, page in pages for text in _paragraphs(page, f"{path}: {name}")]


def _paragraphs(page: str, where: str) -> list[str]:
    parser = lxml.etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = lxml.etree.fromstring(page.encode() or b" ", parser)
    if any(fault.type_name == "ERR_RESOURCE_LIMIT" for fault in parser.error_log):
        raise DaziError(f"{where} is nested too deeply, or has too long a text.")
    if root is None:
        return []
    pieces, walk = [], lxml.etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        if event == "start" and _is_left_out(element):
            walk.skip_subtree()
        else:
            text = element.text if event == "start" else element.tail
            pieces += [_BREAK * (element.tag in _BLOCKS), text or ""]
    return [text for text in "".join(pieces).split(_BREAK) if text.strip()]


def _is_left_out(element: Any) -> bool:
    if element.tag not in ("a", "span"):
        return element.tag in _NOT_THE_STORY
    kinds = " ".join(element.get(key, "") for key in ("epub:type", "role", "class"))
    return not _NUMBERS.isdisjoint(kinds.split())
