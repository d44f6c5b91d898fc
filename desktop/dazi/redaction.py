"""Take what is secret or personal out of text that others may see."""

import re
from pathlib import Path

_URL = re.compile(r"(?i)\b([a-z]+://)(?:[^\s/]*@)?([^\s/?#]*)(\S*?)(?=[:.,)]?(?:\s|$))")
_TOKEN = re.compile(r"[\w-]{16,}|(?<=[?#]).+")


def without_url_secrets(text: str) -> str:
    """Addresses lose their password, their query, and any part that is long enough for a token."""
    return _URL.sub(lambda url: url[1] + url[2] + _TOKEN.sub("***", url[3]), text)


def without_home(text: str) -> str:
    """The home folder is usually named after its owner, and so are some devices."""
    home = Path.home()
    if not home.name:
        return text
    folder = r"[\\/]+".join(re.escape(part.rstrip("\\/")) for part in home.parts)
    text = re.sub(rf"(?i){folder}(?!\w)", "~", text)
    return re.sub(rf"(?i)(?<![a-z\d]){re.escape(home.name)}(?![a-z\d])", "USER", text)
