"""Secrets. They live in the system's keyring, and never in settings, events or logs."""

import os
import re
import secrets

from dazi.errors import DaziError
from dazi.files import write_atomically
from dazi.settings import data_folder


def variable_for(name: str) -> str:
    return f"DAZI_{name.upper()}_KEY"


def read_key(name: str) -> str:
    """Empty if there is none. The environment comes first, for machines without a keyring.
    A locked keyring asks the user, so this may block."""
    if key := os.environ.get(variable_for(name), "").strip():
        return key
    import keyring

    try:
        return keyring.get_password("dazi", name) or ""
    except Exception:  # Windows' backend raises errors of its own.
        return ""


def save_key(name: str, key: str) -> None:
    """An empty key deletes the old one."""
    import keyring

    try:
        if key:
            keyring.set_password("dazi", name, key)
        elif keyring.get_password("dazi", name) is not None:
            keyring.delete_password("dazi", name)
    except Exception as error:
        raise DaziError(
            "The system's keyring is missing or locked, so the key was not saved. "
            f"Dazi also reads it from the variable {variable_for(name)}."
        ) from error


def local_token(name: str) -> str:
    """Guards one of Dazi's loopback servers. It lasts, since its address is pasted elsewhere."""
    file = data_folder() / f"{name}.token"
    token = file.read_text("utf-8-sig", errors="replace").strip() if file.exists() else ""
    if not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):  # An empty one would let anybody in.
        write_atomically(file, token := secrets.token_urlsafe(18), is_private=True)
    return token
