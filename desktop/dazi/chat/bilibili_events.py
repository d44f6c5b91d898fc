"""Open Live's events as comments and removals."""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import Struct

from dazi.chat.amounts import GUARD_PRICES, Count, Number
from dazi.chat.bilibili_api import Session
from dazi.chat.comment import Comment, Removal, on_platform
from dazi.chat.live import Arrival, Dropped
from dazi.chat.web import decoded

_STICKER = 1


class _User(Struct, frozen=True):
    open_id: str = ""
    uid: int = 0
    uname: str = ""


class _Combo(Struct, frozen=True):
    combo_id: str = ""


class _Data(_User, frozen=True):
    """Each event fills in a few of these."""

    msg_id: str = ""
    timestamp: Number = 0
    msg: str = ""
    dm_type: int = 0
    reply_uname: str = ""
    is_admin: bool = False
    paid: bool = False
    price: Number = 0
    r_price: Number = 0
    gift_num: Count = 1
    combo_info: _Combo | None = None
    message: str = ""
    message_id: int = 0
    message_ids: tuple[int, ...] = ()
    rmb: Number = 0
    user_info: _User | None = None
    guard_level: int = 0
    guard_num: Count = 1
    game_id: str = ""


class _Event(Struct):
    cmd: str
    data: _Data


def arrivals_in(body: bytes, session: Session) -> Iterator[Arrival]:
    if not (event := decoded(body, _Event)):
        return
    what, data = event.cmd.removeprefix("LIVE_OPEN_PLATFORM_"), event.data
    if what == "INTERACTION_END" and data.game_id == session.game_info.game_id:
        raise Dropped("Bilibili ended the session")
    if what == "SUPER_CHAT_DEL":
        yield from (Arrival(Removal("deleted", id=_paid_id(one))) for one in data.message_ids)
    elif comment := _comment(what, data, session):
        yield Arrival(comment, data.timestamp)


def _comment(what: str, data: _Data, session: Session) -> Comment | None:
    user, anchor = data.user_info or data, session.anchor_info
    viewer = user.open_id or str(user.uid or "")
    comment = Comment(0, user.uname, "", on_platform("bilibili", data.msg_id), viewer)
    if what in ("DM", "DM_MIRROR") and data.dm_type != _STICKER:
        is_anchor = bool(viewer) and viewer in (anchor.open_id, str(anchor.uid))
        text = f"@{data.reply_uname} {data.msg}" if data.reply_uname else data.msg
        is_moderator = what == "DM" and (data.is_admin or is_anchor)
        return replace(comment, text=text, is_moderator=is_moderator)
    if what == "SUPER_CHAT":
        own_id = _paid_id(data.message_id) if data.message_id else comment.id
        return replace(comment, text=data.message, id=own_id, kind="superchat", amount=data.rmb)
    if what == "SEND_GIFT" and data.paid:
        # Each tap of a combo is an event. With one id for all, it is thanked once.
        combo = on_platform("bilibili", data.combo_info.combo_id if data.combo_info else "")
        yuan = (data.r_price or data.price) * data.gift_num / 1000
        return replace(comment, id=combo or comment.id, kind="gift", amount=yuan)
    if what == "GUARD":
        yuan = data.price / 1000 or GUARD_PRICES.get(data.guard_level, 1) * data.guard_num
        return replace(comment, kind="member", amount=yuan)
    return None


def _paid_id(message_id: int) -> str:
    return on_platform("bilibili", f"superchat-{message_id}")
