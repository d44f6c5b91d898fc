"""What comes from the chat sources: comments, removals and moderators' commands."""

import asyncio
from collections.abc import Callable

from dazi.attention.attention import Attention
from dazi.attention.viewers import asks_to_be_forgotten
from dazi.chat.commands import ModeratorCommand, command_in
from dazi.chat.comment import ChatSource, Comment, Removal
from dazi.clock import Clock
from dazi.engine.controls import Controls
from dazi.engine.conversation import Conversation, Spawn
from dazi.events import Status
from dazi.recent import Recent
from dazi.replies.studio import Studio
from dazi.settings import read_settings, update_settings
from dazi_models.text import fold

_MOST_VIEWERS = 20_000


class Feed:
    def __init__(
        self,
        attention: Attention,
        conversation: Conversation,
        controls: Controls,
        studio: Studio,
        is_own: Callable[[Comment], bool],
        spawn: Spawn,
        failed: Callable[[Exception], None],
    ) -> None:
        """`is_own` knows the messages that Dazi itself has sent to chat."""
        self._attention = attention
        self._conversation = conversation
        self._controls = controls
        self._studio = studio
        self._is_own = is_own
        self._spawn = spawn
        self._failed = failed
        self._blocked = set(map(_plain, studio.settings.chat.blocked_viewers))
        self._blocked.discard("")
        self._names: Recent[str, str] = Recent(_MOST_VIEWERS)
        """Of those who have written, by viewer."""
        self._saving = asyncio.Lock()

    async def read(self, source: ChatSource, clock: Clock) -> None:
        async for item in source.read(clock):
            if isinstance(item, Removal):
                self._withdraw(item)
            elif not isinstance(item, Comment):
                self._studio.emit(item)
            elif not self._is_own(item):
                try:
                    if source.is_live and (command := command_in(item)):
                        self._obey(command)
                    else:
                        self._receive(item)
                except Exception as error:  # No comment can end the stream.
                    self._failed(error)

    def _receive(self, comment: Comment) -> None:
        if (name := _plain(comment.author)) not in self._blocked:
            if viewer := comment.viewer:
                self._names[viewer] = name
            self._attention.receive(comment)
        if asks_to_be_forgotten(comment):
            self._withdraw(Removal("forgotten", viewer=comment.viewer))
            self._studio.scribe.erase(comment.person)

    def _obey(self, command: ModeratorCommand) -> None:
        name = _plain(command.name)
        match command.action:
            case "mute" | "unmute":
                if not self._controls.mute_for_moderator(command.action == "mute"):
                    return
            case "skip":
                self._controls.skip()
            case "block" if name:
                self._blocked.add(name)
                for viewer in [viewer for viewer, known in self._names.items() if known == name]:
                    self._withdraw(Removal("blocked", viewer=viewer))
            case "unblock":
                self._blocked.discard(name)
        if name:
            self._spawn(self._save(name, command.action == "block"))
        self._studio.emit(Status("moderator", f"{command.action} {command.name}".strip()))

    async def _save(self, name: str, is_blocked: bool) -> None:
        def save() -> None:
            others = [one for one in read_settings().chat.blocked_viewers if _plain(one) != name]
            update_settings("chat", blocked_viewers=others + [name] * is_blocked)

        async with self._saving:
            await asyncio.to_thread(save)

    def _withdraw(self, removal: Removal) -> None:
        self._conversation.withdraw(removal)
        self._attention.withdraw(removal)


def _plain(name: str) -> str:
    return fold(name).strip().removeprefix("@")
