"""Failures that the user can mend."""

import logging

from dazi_models import ModelError


class DaziError(Exception):
    """Its message is shown as it is, so it names the file or device and the cause."""


EXPECTED = (DaziError, ModelError, OSError)


def explain(error: BaseException) -> str:
    """One plain line for the user."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, EXPECTED):
        return str(error)
    logging.getLogger("dazi.unexpected").debug("", exc_info=error)  # For the log alone.
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200]}"


class ServerLost(Exception):
    """A model server failed, and the user has been told. The local model takes over."""
