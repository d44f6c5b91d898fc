"""Saved chats, in any of the formats that streamers' tools write."""

from dazi.chat.saved.chat_lines import ChatLine, chat_line
from dazi.chat.saved.formats import read_chat
from dazi.chat.saved.playing import SavedChat

__all__ = ["ChatLine", "SavedChat", "chat_line", "read_chat"]
