"""The engine's short terms, in the window's language. A term that is not listed stays as it is."""

import re
from functools import cache

from dazi.persona_library import title_of
from dazi.settings import StreamChoices
from dazi.ui.language import is_chinese, tr
from dazi_assets import DEFAULT_PERSONA

_WITH_A_VALUE = re.compile(r"(\d+)( asking)|(loading |listening to |topic: |support: )(.*)")


def modes() -> dict[str, str]:
    return {"assist": tr("Assist"), "cohost": tr("Co-host"), "solo": tr("Solo")}


def mode_hints() -> dict[str, str]:
    return {
        "assist": tr("Stays silent, and shows you what to answer next."),
        "cohost": tr("Answers you, and the good comments that you leave."),
        "solo": tr("Hosts the stream alone."),
    }


def paces() -> dict[str, str]:
    return {"quiet": tr("Quiet"), "normal": tr("Normal"), "chatty": tr("Chatty")}


def devices() -> dict[str, str]:
    return {"default": tr("System default"), "none": tr("None")}


def lineup(choices: StreamChoices) -> dict[str, str]:
    """What each part of a stream is set to."""
    chats = filter(None, [choices.chat, *choices.more_chats])
    return {
        "persona": title_of(choices.persona or DEFAULT_PERSONA.stem),
        "chat": "\n".join(chats) or tr("No channel yet"),
        "microphone": devices().get(choices.mic, choices.mic),
        "speaker": devices().get(choices.speaker, choices.speaker),
    }


def term(text: str) -> str:
    terms = _terms(is_chinese())
    if found := _WITH_A_VALUE.fullmatch(text):
        value = found[1] or found[4]
        return terms[found[2] or found[3]].format(terms.get(value, value))
    return terms.get(text, text)


def terms_in(text: str) -> str:
    return " · ".join(map(term, text.split(", ")))


@cache
def _terms(_is_chinese: bool) -> dict[str, str]:
    return {
        " asking": tr("{0} asking"),
        "loading ": tr("loading {0}"),
        "listening to ": "{0}",
        "topic: ": tr("topic: {0}"),
        "support: ": tr("support: {0}"),
        **{"sub": tr("sub"), "resub": tr("resub"), "gift": tr("gift"), "raid": tr("raid")},
        **{"paid": tr("paid"), "superchat": tr("super chat"), "member": tr("member")},
        "to the companion": tr("to the companion"),
        "first time here": tr("first time here"),
        "back again": tr("back again"),
        "on topic": tr("on topic"),
        "question": tr("question"),
        "worth a reply": tr("worth a reply"),
        **{"connecting": tr("connecting"), "connected": tr("connected")},
        **{"reconnecting": tr("reconnecting"), "stopped": tr("stopped"), "ended": tr("ended")},
        **{"playing": tr("playing"), "serving": tr("serving"), "muted": tr("muted")},
        **{"listening": tr("listening"), "none": tr("captions only")},
        "waiting for approval": tr("waiting for approval"),
        "hotkeys": tr("Hotkeys"),
        "waiting for the focus": tr("only in this window"),
        **{"lost; trying again": tr("lost; trying again"), "failed": tr("failed")},
        "second speaker": tr("Second output"),
        **{"microphone": tr("Microphone"), "speaker": tr("Speaker"), "overlay": tr("Overlay")},
        **{"quiet input": tr("Quiet input"), "moderator": tr("Moderator"), "models": tr("Models")},
        **{"persona": tr("Companion"), "chat": tr("Chat")},
        **{"abuse": tr("abuse"), "spam": tr("spam"), "link": tr("link"), "repeat": tr("repeat")},
        **{"sexual": tr("sexual"), "politics": tr("politics"), "self-harm": tr("self-harm")},
        **{"deleted": tr("deleted"), "banned": tr("banned"), "timed out": tr("timed out")},
        **{"blocked": tr("blocked"), "forgotten": tr("forgotten"), "never say": tr("never say")},
        **{"recogniser": tr("Speech recognition"), "generator": tr("Replies")},
        **{"voice": tr("Voice"), "encoder": tr("Reading chat"), "gate": tr("Fact checking")},
        **{"mute": tr("muted"), "unmute": tr("unmuted"), "skip": tr("skipped")},
        "chat cleared": tr("chat cleared"),
        "blocked word": tr("blocked word"),
        "contradiction": tr("contradiction"),
        "invented biography": tr("invented biography"),
        "invented time": tr("invented time"),
        "the host's life": tr("claims your life"),
        "beside the point": tr("beside the point"),
        "wrong language": tr("wrong language"),
        "assistant": tr("out of character"),
        "prompt text": tr("recites its instructions"),
        "off limits": tr("off limits"),
    }
