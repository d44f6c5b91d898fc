"""What comes from the chat sources: comments, removals and moderators' commands."""

import asyncio
from collections.abc import Callable

from dazi.attention.attention import Attention
from dazi.attention.viewers import asks_to_be_forgotten
from dazi.chat.blocklist import Blocklist, Target
from dazi.chat.commands import ModeratorCommand, command_in
from dazi.chat.comment import ChatSource, Comment, Removal
from dazi.clock import Clock
from dazi.engine.controls import Controls
from dazi.engine.conversation import Conversation, Spawn
from dazi.events import Status
from dazi.replies.studio import Studio
from dazi.settings import read_settings, update_settings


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
        self._blocklist = Blocklist(studio.settings.chat.blocked_viewers)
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
        if self._blocklist.admits(comment):
            self._attention.receive(comment)
        if asks_to_be_forgotten(comment):
            self._withdraw(Removal("forgotten", viewer=comment.viewer))
            self._studio.scribe.erase(comment.person)

    def _obey(self, command: ModeratorCommand) -> None:
        match command.action:
            case "mute" | "unmute":
                if not self._controls.mute_for_moderator(command.action == "mute"):
                    return
            case "skip":
                self._controls.skip()
            case "block" | "unblock" if target := self._blocklist.find(command.name):
                is_blocked = command.action == "block"
                self._blocklist.change(target, is_blocked)
                for viewer in target.viewers if is_blocked else ():
                    self._withdraw(Removal("blocked", viewer=viewer))
                self._spawn(self._save(target, is_blocked))
        self._studio.emit(Status("moderator", f"{command.action} {command.name}".strip()))

    async def _save(self, target: Target, is_blocked: bool) -> None:
        def save() -> None:
            entries = target.edit(read_settings().chat.blocked_viewers, is_blocked)
            update_settings("chat", blocked_viewers=entries)

        async with self._saving:
            await asyncio.to_thread(save)

    def _withdraw(self, removal: Removal) -> None:
        self._conversation.withdraw(removal)
        self._attention.withdraw(removal)
