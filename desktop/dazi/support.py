"""The support bundle: one text file with no secrets, no viewers' words and no user's name."""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, Literal, get_origin

from pydantic import BaseModel

from dazi.checkup import Finding, findings
from dazi.errors import EXPECTED
from dazi.files import write_atomically
from dazi.log import log_files
from dazi.redaction import without_home, without_url_secrets
from dazi.settings import data_folder, read_settings

_TITLE = "Dazi support bundle"
# Any other text in the settings may be a viewer's name, a private note or a pasted key.
_SHOWN_TEXT = re.compile(r"(?:models|hotkeys)\..*|stream\.(?:mic|(?:second_)?speaker|quiet_input)")
_KEY_VARIABLE = re.compile(r"(?i).*_(?:key|token)")


def write_bundle(file: Path, found: Iterable[Finding] | None = None) -> None:
    """Unless `found` is given it runs each model once, which takes some seconds."""
    versions = {f"{one.name} {one.version}" for one in distributions()}
    parts = {
        _TITLE: "\n".join(map(str, findings() if found is None else found)),
        "Settings": "\n".join(_settings()),
        **{log.name: _text_of(log) for log in log_files()},
        "Libraries": ", ".join(sorted(versions, key=str.lower)),
    }
    text = "\n\n".join(f"# {title}\n{body.strip()}" for title, body in parts.items() if body)
    for secret in _secrets():
        text = text.replace(secret, "***")
    write_atomically(file, without_home(without_url_secrets(text)) + "\n")


def check_target(file: Path) -> None:
    """Only an older bundle is overwritten."""
    if file.exists() and file.stat().st_size:
        with file.open("rb") as old:
            if _TITLE.encode() not in old.read(100):
                raise FileExistsError(errno.EEXIST, "Another file has this name", str(file))


def _settings() -> Iterator[str]:
    with suppress(*EXPECTED):  # The findings say what is wrong with them.
        yield from _lines(read_settings(), "")


def _lines(table: BaseModel, prefix: str) -> Iterator[str]:
    for name, field in type(table).model_fields.items():
        key, value = prefix + name, getattr(table, name)
        if isinstance(value, BaseModel):
            yield from _lines(value, f"{key}.")
        else:
            is_plain = value == field.default or get_origin(field.annotation) is Literal
            yield f"{key} = {value if is_plain or _SHOWN_TEXT.fullmatch(key) else _outline(value)}"


def _outline(value: Any) -> object:
    if isinstance(value, tuple | dict):
        return f"({len(value)} set)"
    return "(set)" if isinstance(value, str) else value


def _secrets() -> list[str]:
    """None should have come this far. The keyring is not asked, since it may prompt the user."""
    keys = [value for name, value in os.environ.items() if _KEY_VARIABLE.fullmatch(name)]
    tokens = map(_text_of, data_folder().glob("*.token"))
    return [word for secret in (*keys, *tokens) for word in secret.split() if len(word) >= 8]


def _text_of(file: Path) -> str:
    with suppress(OSError):
        return file.read_text(encoding="utf-8", errors="replace")
    return ""
