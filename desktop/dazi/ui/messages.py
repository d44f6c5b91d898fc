"""The engine's commonest messages, in the window's language.

The engine writes plain English. Each of its sentences that is listed here is translated, and any
other stays as it is."""

import errno
import os
import re
from functools import cache

from PySide6.QtCore import QT_TR_NOOP

from dazi.ui.language import is_chinese, tr

SENTENCES = (
    QT_TR_NOOP("This machine has no {0}."),
    QT_TR_NOOP("microphone"),
    QT_TR_NOOP("speaker"),
    QT_TR_NOOP("Which {0}?"),
    QT_TR_NOOP('None is called "{0}".'),
    QT_TR_NOOP("There are: {0}."),
    QT_TR_NOOP("The microphone {0} cannot be opened: {1}."),
    QT_TR_NOOP("The microphone {0} stopped sending sound."),
    QT_TR_NOOP("The speaker {0} cannot be opened: {1}."),
    QT_TR_NOOP("The speaker {0} stopped playing."),
    QT_TR_NOOP("No speaker is chosen, so replies go out as captions."),
    QT_TR_NOOP("Replies go out as captions."),
    QT_TR_NOOP("The companion is muted."),
    QT_TR_NOOP("Unmute it, and try again."),
    QT_TR_NOOP("There is nothing to listen to."),
    QT_TR_NOOP("Give a chat, a microphone or both."),
    QT_TR_NOOP("{0}: not a chat that Dazi can read."),
    QT_TR_NOOP("Give the live room's address, or a saved XML file."),
    QT_TR_NOOP("Cannot read {0} ({1})."),
    QT_TR_NOOP("Cannot reach {0} ({1})."),
    QT_TR_NOOP("no answer"),
    QT_TR_NOOP("no answer; check the network"),
    QT_TR_NOOP("no answer; check the channel's name"),
    QT_TR_NOOP("the server closed the connection"),
    QT_TR_NOOP("Dazi keeps trying."),
    QT_TR_NOOP("Dazi has stopped reading {0}."),
    QT_TR_NOOP("{0} is not live."),
    QT_TR_NOOP("Dazi joins the chat when it is."),
    QT_TR_NOOP("Bilibili's chat needs Open Live keys."),
    QT_TR_NOOP("YouTube's chat needs an API key."),
    QT_TR_NOOP("{0} is empty, or holds a character that none has."),
    QT_TR_NOOP("Copy it again."),
    QT_TR_NOOP("{0}: the identity code belongs to room {1}, so Dazi reads that room and not {2}."),
    QT_TR_NOOP("Nothing has come from Social Stream Ninja yet."),
    QT_TR_NOOP("The system's keyring is missing or locked, so the key was not saved."),
    QT_TR_NOOP("Dazi also reads it from the variable {0}."),
    QT_TR_NOOP("Not downloaded yet: {0}."),
    QT_TR_NOOP("{0} could not be downloaded: {1}."),
    QT_TR_NOOP("Check the name and the network, then try again; the download will resume."),
    QT_TR_NOOP("No {0} for this persona's language is installed, so {1}."),
    QT_TR_NOOP("generator"),
    QT_TR_NOOP("voice"),
    QT_TR_NOOP("replies come from the persona's examples and facts alone"),
    QT_TR_NOOP("replies go out as captions"),
    QT_TR_NOOP("{0} runs on the CPU."),
    QT_TR_NOOP("Dazi uses its own model until the server is back."),
    QT_TR_NOOP("The overlay cannot use port {0}."),
    QT_TR_NOOP("Close the other Dazi or the program that holds it, or choose another port."),
    QT_TR_NOOP("OBS asks for a password."),
    QT_TR_NOOP("OBS refused the password."),
    QT_TR_NOOP("Cannot reach {0} at {1}."),
    QT_TR_NOOP('Start it, and turn on "Start API" in its settings.'),
    QT_TR_NOOP("{0}: not {1} text."),
    QT_TR_NOOP("{0}: this picture holds no card."),
    QT_TR_NOOP("Chat programs and editors strip it, so get the original file."),
    QT_TR_NOOP("The {0} {1} failed: {2}."),
    QT_TR_NOOP("recogniser"),
    QT_TR_NOOP("encoder"),
    QT_TR_NOOP("gate"),
    QT_TR_NOOP("it crashed"),
    QT_TR_NOOP("it stopped answering"),
    QT_TR_NOOP("The models' process was ended."),
    QT_TR_NOOP("Dazi is starting it again."),
    QT_TR_NOOP("The {0} does not work, so {1}."),
    QT_TR_NOOP("Dazi listens again when it is back."),
    QT_TR_NOOP("Dazi uses it again when it is back."),
    QT_TR_NOOP("This machine slept for {0} min."),
    QT_TR_NOOP("Dazi goes on."),
    QT_TR_NOOP("it is not plugged in"),
    QT_TR_NOOP("another Dazi is still saving it"),
    QT_TR_NOOP("{0} could not be prepared: the disk is too full."),
    QT_TR_NOOP("Make room on the disk of {0}, then try again."),
    QT_TR_NOOP("What Dazi learns is saved once that is mended."),
    QT_TR_NOOP("A server's address is saved and shown, so it cannot hold a password or a key."),
    QT_TR_NOOP("Give the key in the window, or in {0} or {1}."),
    QT_TR_NOOP("Install Dazi again."),
    QT_TR_NOOP("the disk is full"),
    QT_TR_NOOP("the disk is full or failing"),
    QT_TR_NOOP("another program has locked the file"),
    QT_TR_NOOP("the file or its folder is read-only"),
    QT_TR_NOOP("not saved ({0})"),
)
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?]) +")


def told(message: str) -> str:
    """Advice that is meant for a terminal gives way to the window's own."""
    keys = tr("Enter it under Settings, Chat services.")
    for pattern, advice in (
        (r"Install one with: dazi models add \S+$", tr("Download it under Settings, Models.")),
        (r"At (?:open-live\.bilibili|console\.cloud\.google)\.com, .*`dazi connect .*", keys),
        (r"Save it as UTF-8, or name its encoding.*", tr("Choose its encoding below.")),
    ):
        message = re.sub(pattern, advice, message)
    if not is_chinese():
        return message
    sentences = " ".join(map(_translated, _BETWEEN_SENTENCES.split(message)))
    return re.sub(r"(?<=[。？]) ", "", sentences)


def _translated(text: str) -> str:
    for template, pattern in _patterns().items():
        if found := pattern.fullmatch(text):
            return tr(template).format(*map(_translated, found.groups()))
    file, _, cause = text.removesuffix(".").rpartition(": ")
    if file and (translated := _translated(cause)) != cause:
        return f"{file}：{translated}。"
    return _systems_words().get(text, text)


def _systems_words() -> dict[str, str]:
    return {
        os.strerror(errno.ENOENT): tr("no such file"),
        os.strerror(errno.ENOSPC): tr("the disk is full"),
    }


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {
        template: re.compile("(.+?)".join(map(re.escape, re.split(r"\{\d\}", template))))
        for template in map(str, SENTENCES)
    }
