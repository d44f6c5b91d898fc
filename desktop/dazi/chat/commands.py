"""What moderators can tell Dazi in chat, such as `!dazi block @name`."""

from dataclasses import dataclass
from typing import Literal

import regex

from dazi.chat.comment import LONGEST_COMMENT, Comment

Action = Literal["mute", "unmute", "skip", "block", "unblock"]

_WORDS: dict[Action, tuple[str, ...]] = {
    "mute": ("mute", "静音", "靜音", "闭嘴", "閉嘴"),
    "unmute": ("unmute", "取消静音", "取消靜音", "解除静音", "解除靜音"),
    "skip": ("skip", "跳过", "跳過"),
    "block": ("block", "屏蔽", "拉黑", "封鎖"),
    "unblock": ("unblock", "取消屏蔽", "解除屏蔽", "取消拉黑", "解除拉黑", "解除封鎖"),
}
_ACTIONS = {word: action for action, words in _WORDS.items() for word in words}
_COMMAND = regex.compile(
    r"(?:@(?P<replied_to>\S+)\s+)?[!！]\s*(?:dazi|搭子)\s*"
    r"(?P<word>\L<words>)(?:(?<=\p{Han})|\b)[\s:：]*[@＠]?(?P<name>.*)",
    regex.IGNORECASE,
    words=_ACTIONS,
)
# Chat clients add one of these to get a repeated message past Twitch.
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+$")


@dataclass(frozen=True)
class ModeratorCommand:
    action: Action
    name: str = ""
    """The viewer to block or unblock, as typed but without the @."""


def command_in(comment: Comment) -> ModeratorCommand | None:
    if not comment.is_moderator:
        return None
    found = _COMMAND.fullmatch(_INVISIBLE.sub("", comment.text[:LONGEST_COMMENT].strip()).strip())
    action = _ACTIONS.get(found["word"].lower()) if found else None
    if not (found and action):
        return None
    if action in ("block", "unblock"):
        name = found["name"].rstrip(" ,，。") or found["replied_to"]
        return ModeratorCommand(action, name) if name else None
    # "mute @name" is about a viewer, and must not silence the companion.
    return None if any(map(str.isalnum, found["name"])) else ModeratorCommand(action)
