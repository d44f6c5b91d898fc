"""Writes the companion's spoken replies into Twitch chat, under the comments that they answer."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import regex
from msgspec import Struct

from dazi.chat.comment import LONGEST_COMMENT, Comment
from dazi.chat.live import Dropped, Patience, Refused
from dazi.chat.twitch_account import Login, TwitchAccount
from dazi.chat.web import Answer, Api
from dazi.errors import DaziError
from dazi.events import Emit, Event, Problem, Said, Status, Withdrawn
from dazi.log import note_exception
from dazi.recent import Recent
from dazi.settings.chat import ChatChoices

GAP = 1.6  # seconds between messages, which keeps under Twitch's 20 in 30 s
_STALE = 30.0
_VALIDATE_EVERY = 3600.0
_MOST_WAITING = 10
_LONGEST_MENTION = 27  # Twitch puts "@name " before a reply.
# Twitch's commands begin with / or a dot. Bots', and Dazi's own, begin with ! or another sign.
_BEFORE_THE_WORDS = regex.compile(r"""^[^\p{L}\p{N}"'“‘「(（¿¡]+""")
_NOT_TEXT = regex.compile(r"[\s\p{Cc}\p{Cs}]+")


@dataclass(frozen=True)
class _Reply:
    text: str
    to: str
    made_at: float
    """By the wall clock, which goes on while the machine sleeps."""


class _User(Struct):
    id: str


class _Users(Struct):
    data: list[_User]


class _DropReason(Struct):
    code: str = ""


class _Outcome(Struct):
    is_sent: bool
    drop_reason: _DropReason | None = None


class _Outcomes(Struct):
    data: tuple[_Outcome]


def as_message(text: str) -> str:
    """One line that neither Twitch nor a bot takes for a command."""
    line = _BEFORE_THE_WORDS.sub("", _NOT_TEXT.sub(" ", text))
    return line[: LONGEST_COMMENT - _LONGEST_MENTION].rstrip()


class TwitchReplies:
    def __init__(
        self, channel: str, choices: ChatChoices, emit: Emit, patience: Patience | None = None
    ) -> None:
        """`channel` is a login, or the source's name. It does nothing unless `reply_on_twitch`."""
        self._channel = channel.lower().removeprefix("twitch:")
        self._is_on = choices.reply_on_twitch
        self._emit = emit
        self._patience = patience or Patience()
        self._account = TwitchAccount(choices.twitch_client_id, self._patience.answer, self._tell)
        self._helix = Api("TWITCH_API", "https://api.twitch.tv", self._patience.answer)
        self._login: Login | None = None
        self._channel_id = ""
        self._validate_at = 0.0
        self._answerable: Recent[str, None] = Recent(20_000)
        self._written: deque[str] = deque(maxlen=50)
        self._told: Recent[str, None] = Recent(100)
        self._waiting: deque[_Reply] = deque(maxlen=_MOST_WAITING)
        self._sending: _Reply | None = None
        self._has_work = asyncio.Event()

    def is_own(self, comment: Comment) -> bool:
        """Ask it of every comment as it arrives: only those that it has seen in this channel are
        replied to. What a person types on the same account is not Dazi's own."""
        if comment.source == f"twitch:{self._channel}":
            self._answerable[comment.id] = None
        if not (self._login and comment.person == f"twitch:{self._login.user_id}"):
            return False
        texts = (comment.text, regex.sub(r"^@\S+ ", "", comment.text))
        return any(text.strip() in self._written for text in texts)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Withdrawn):
            self._answerable.pop(event.id, None)
        elif isinstance(event, Status) and (event.part, event.state) == ("companion", "muted"):
            self._waiting.clear()
            self._sending = None
        elif self._is_on and isinstance(event, Said) and not event.interrupted:
            text = as_message(event.text)
            if text and event.to and event.to in self._answerable:
                self._waiting.append(_Reply(text, event.to, time.time()))
                self._has_work.set()

    async def run(self) -> None:
        """Until cancelled, or until a refusal that the streamer has been told of."""
        if not self._is_on:
            return
        async with self._account, self._helix:
            while True:
                try:
                    await self._work()
                except Dropped as error:
                    self._tell(f"Cannot write in Twitch chat ({error}). Dazi keeps trying.")
                    await asyncio.sleep(max(error.wait, 5 * self._patience.first_retry))
                except DaziError as error:
                    self._tell(f"Dazi does not reply in Twitch chat. {error}")
                    self._is_on = False
                    return
                except Exception as error:  # Writing in chat is not worth the stream.
                    note_exception(error)
                    cause = f"an unexpected {type(error).__name__}"
                    self._tell(f"Cannot write in Twitch chat ({cause}). Dazi keeps trying.")
                    await asyncio.sleep(self._patience.longest_retry)

    async def _work(self) -> None:
        if not self._login or time.monotonic() >= self._validate_at:
            self._login = await self._account.validate()
            self._validate_at = time.monotonic() + _VALIDATE_EVERY
        self._channel_id = self._channel_id or await self._find_channel()
        if not self._waiting:
            self._has_work.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._validate_at - time.monotonic()):
                    await self._has_work.wait()
            return
        self._sending = reply = self._waiting.popleft()
        if self._is_wanted(reply):
            await self._send(reply, self._login)
            await asyncio.sleep(GAP)

    def _is_wanted(self, reply: _Reply) -> bool:
        is_fresh = abs(time.time() - reply.made_at) < _STALE
        return is_fresh and reply is self._sending and reply.to in self._answerable

    async def _find_channel(self) -> str:
        answer = await self._ask("GET", "users", params={"login": self._channel})
        if not (users := answer.read(_Users).data):
            raise Refused(f"Twitch has no channel named {self._channel}.")
        return users[0].id

    async def _send(self, reply: _Reply, login: Login) -> None:
        """After a failure it may have arrived all the same, so only a refused one is sent again."""
        self._written.append(reply.text)  # Chat may show it before the answer comes.
        message = {
            "broadcaster_id": self._channel_id,
            "sender_id": login.user_id,
            "message": reply.text,
        }
        threaded = message | {"reply_parent_message_id": reply.to}
        answer = await self._ask("POST", "chat/messages", json=threaded)
        if answer.status == 400:  # The comment is a partner's, in a shared chat.
            await asyncio.sleep(GAP)
            if not self._is_wanted(reply):
                return
            answer = await self._ask("POST", "chat/messages", json=message)
        if answer.status == 429:
            if self._is_wanted(reply):
                self._waiting.appendleft(reply)
            reset = answer.headers.get("Ratelimit-Reset", "")
            wait = int(reset) - time.time() if reset.isdecimal() else 0
            raise Dropped("Twitch asks for fewer messages", min(max(wait, GAP), _STALE))
        if answer.status == 403:
            raise Dropped(f"{login.login} may not write there")
        [outcome] = answer.read(_Outcomes).data
        if not outcome.is_sent:
            code = outcome.drop_reason.code[:40] if outcome.drop_reason else "no reason given"
            self._tell(
                f"Twitch held back a reply ({code}). Making {login.login} a moderator helps."
            )

    async def _ask(self, method: str, resource: str, **request: Any) -> Answer:
        return await self._account.ask_as_user(self._helix, method, f"/helix/{resource}", **request)

    def _tell(self, message: str) -> None:
        if message not in self._told:
            self._told[message] = None
            self._emit(Problem(message))
