"""The stream as lines in a terminal: a listener to the engine's events."""

import errno
import sys
from contextlib import suppress

import regex

from dazi import events
from dazi.recent import Recent

_CONTROL = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")  # These would steer the terminal.


class Terminal:
    def __init__(self, shows_chat: bool) -> None:
        self._shows_chat = shows_chat
        self._comments: Recent[str, str] = Recent(5000)

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Commented():
                self._comments[event.id] = f"{event.author}: {event.text}"
                if self._shows_chat:
                    _line(event, "chat", self._comments[event.id])
            case events.Hidden() if self._shows_chat:
                _line(event, "hidden", f"({event.reason}) {self._comment(event.id)}")
            case events.Heard():
                _line(event, "streamer", event.text)
            case events.Said():
                to = self._comment(event.to or "")
                cut = " [interrupted]" if event.interrupted else ""
                _line(event, "companion", event.text + cut + (to and f"  <- {to}"))
            case events.Suggested():
                _line(event, "suggested", f"{event.text}  <- {self._comment(event.id)}")
            case events.Answered(by="streamer"):
                _line(event, "answered", self._comment(event.id))
            case events.Blocked():
                _line(event, "blocked", f"{event.text}  ({event.fact or event.reason})")
            case events.Remembered():
                _line(event, "noted", f"{event.author}: {event.fact}")
            case events.Status():
                tell(f"{event.part}: {event.state}")
            case events.Problem():
                tell(f"problem: {event.message}")

    def _comment(self, comment_id: str) -> str:
        return self._comments.get(comment_id, "")


def tell(message: str) -> None:
    with suppress(OSError):  # There is nowhere left to say so.
        print(_CONTROL.sub(" ", message), file=sys.stderr, flush=True)


def show(line: str) -> None:
    print(_CONTROL.sub(" ", line), flush=True)


def _line(event: events.Event, label: str, text: str) -> None:
    minutes, seconds = divmod(int(event.t), 60)
    try:
        show(f"{minutes:2}:{seconds:02} {label:>9}  {text}")
    except OSError as error:
        if error.errno != errno.ENOSPC:  # A full disk does not take the stream off air.
            raise
