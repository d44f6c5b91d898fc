"""Some servers put the opening <think> in the prompt, so their reasoning looks like a reply."""

import regex

from dazi.gate.markup import REASONING

GREETING = 'Say "Hi", and nothing else.'
_GREETS = regex.compile(r"(?i)\W*(?:hi|hello|hey|<think)")
_CLOSER = regex.compile(rf"(?i)</{REASONING}>|\[/think\]")
_OPENER = regex.compile(rf"(?i)<{REASONING}\b|\[think\]")


class ServerHabit:
    """What one server has shown of how it reasons. Until it has, its replies are held whole."""

    def __init__(self) -> None:
        self.omits_opener = False
        self._has_answered_plainly = False

    @property
    def is_trusted(self) -> bool:
        return self._has_answered_plainly and not self.omits_opener

    def note_greeting(self, first_token: str) -> None:
        """Reasoning opens with "Okay" or the like, and not with the answer."""
        self._has_answered_plainly |= _GREETS.match(first_token) is not None

    def note_plain_reply(self) -> None:
        self._has_answered_plainly = True


class Sieve:
    """Gives the part of one reply that is certain not to be untagged reasoning."""

    def __init__(self, server: ServerHabit) -> None:
        self._server = server
        self._is_holding = not server.is_trusted
        self._text = ""

    def feed(self, piece: str) -> str:
        self._text += piece
        if not (closer := _CLOSER.search(self._text)):
            return "" if self._is_holding else piece
        if _OPENER.search(self._text, 0, closer.start()):
            self._server.note_plain_reply()
        else:
            self._server.omits_opener = True
        was_holding, self._is_holding = self._is_holding, False
        self._text = self._text[closer.end() :]
        return self._text if was_holding else piece

    def finish(self) -> str:
        """The model has stopped by itself, so what is still held was no reasoning."""
        self._server.note_plain_reply()
        return self._text if self._is_holding else ""
