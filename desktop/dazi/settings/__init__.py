"""The user's choices, kept in one TOML file that they may also edit."""

import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import tomlkit
from platformdirs import user_data_path
from pydantic import Field, StringConstraints
from tomlkit.exceptions import TOMLKitError

from dazi.errors import DaziError
from dazi.files import (
    StrictRecord,
    key_as_written,
    parse_toml,
    read_text,
    read_toml,
    write_atomically,
)
from dazi.persona import Place, Text
from dazi.settings.chat import ChatChoices
from dazi.settings.stage import StageChoices

SERVER_URL = r"https?://(?:[\w.-]+|\[[\w:]+\])(?::\d{1,5})?(?:/\S*)?"

_MOST_WORDS, _MOST_TOPICS = 10_000, 1000
_WAIT_FOR_ANOTHER_SAVE = 10  # seconds

Mode = Literal["assist", "cohost", "solo"]
Talkativeness = Literal["quiet", "normal", "chatty"]
Script = Literal["simplified", "traditional"]
BuiltInTopic = Literal["sexual", "politics", "self_harm"]


class StreamChoices(StrictRecord):
    """What the window starts with."""

    chat: Place = ""
    more_chats: tuple[Place, ...] = ()
    persona: Place = ""
    host: Place = ""
    mode: Mode = "cohost"
    talkativeness: Talkativeness = "normal"
    mic: str = "default"
    speaker: str = "default"
    second_speaker: str = "none"
    quiet_input: str = "none"
    approve_first: bool = False
    push_to_talk: bool = False
    script: Script = "simplified"


class WindowChoices(StrictRecord):
    language: Literal["system", "en", "zh"] = "system"
    theme: Literal["system", "dark", "light"] = "system"
    is_set_up: bool = False


class Hotkeys(StrictRecord):
    """As Qt writes them. An empty one is off."""

    mute: str = "Ctrl+Shift+F9"
    talk: str = "Ctrl+Shift+F10"
    skip: str = "Ctrl+Shift+F11"
    panic: str = "Ctrl+Shift+F12"


class ModelChoices(StrictRecord):
    recogniser: Place = ""
    generator: Place = ""
    voice: Place = ""
    gpu_gigabytes: float = Field(default=3, ge=0)


class Server(StrictRecord):
    """An OpenAI-compatible server that takes the place of a local model."""

    url: Annotated[str, StringConstraints(pattern=f"^$|^{SERVER_URL}$")] = ""
    model: str = ""
    voice: str = ""


class Servers(StrictRecord):
    generator: Server = Server()
    voice: Server = Server()


class VoiceChoices(StrictRecord):
    speed: float = Field(default=1.0, ge=0.5, le=2)
    volume: float = Field(default=0.8, ge=0, le=1)
    pronounce: dict[Text, Text] = Field(default={}, max_length=_MOST_WORDS)
    read_comments: Literal["auto", "always", "never"] = "auto"


class MemoryChoices(StrictRecord):
    enabled: bool = True
    days: float = Field(default=180, gt=0)


class Safety(StrictRecord):
    blocked_words: tuple[Text, ...] = Field(default=(), max_length=_MOST_WORDS)
    never_say: tuple[Text, ...] = Field(default=(), max_length=_MOST_WORDS)
    topics: tuple[Text, ...] = Field(default=(), max_length=_MOST_TOPICS)
    allow: tuple[BuiltInTopic, ...] = ()


class Settings(StrictRecord):
    format: Literal[1] = 1
    stream: StreamChoices = StreamChoices()
    models: ModelChoices = ModelChoices()
    servers: Servers = Servers()
    voice: VoiceChoices = VoiceChoices()
    memory: MemoryChoices = MemoryChoices()
    safety: Safety = Safety()
    chat: ChatChoices = ChatChoices()
    stage: StageChoices = StageChoices()
    window: WindowChoices = WindowChoices()
    hotkeys: Hotkeys = Hotkeys()
    today: dict[Text, Text] = Field(default={}, max_length=_MOST_TOPICS)


def data_folder() -> Path:
    chosen = os.environ.get("DAZI_DATA")
    return Path(chosen) if chosen else user_data_path("dazi", False)


def settings_file() -> Path:
    return data_folder() / "settings.toml"


def read_settings() -> Settings:
    return read_toml(settings_file(), Settings) if settings_file().exists() else Settings()


def update_settings(table: str, **values: Any) -> None:
    """Change some values, and keep the rest of the file with its comments."""
    from filelock import FileLock, Timeout

    file = settings_file()
    try:
        # The window, the engine and a command may each be changing another value.
        with FileLock(file.with_suffix(".lock"), timeout=_WAIT_FOR_ANOTHER_SAVE):
            text = read_text(file) if file.exists() else "format = 1\n"
            parse_toml(text, Settings, str(file))  # What is not understood is never overwritten.
            text = _changed(text, table, values)
            parse_toml(text, Settings, "Not saved")
            write_atomically(file, text)
    except Timeout as error:
        raise DaziError(f"{file}: not saved (another Dazi is still saving it).") from error


def _changed(text: str, table: str, values: dict[str, Any]) -> str:
    """tomlkit keeps comments, but trips over some dotted keys. The values outrank the layout."""
    wanted = tomlkit.dumps(_with(tomllib.loads(text), table, values))
    with suppress(ValueError, LookupError, TOMLKitError):
        edited = tomlkit.dumps(_with(tomlkit.parse(text), table, values))
        if tomllib.loads(edited) == tomllib.loads(wanted):
            return edited
    return wanted


def _with(document: Any, table: str, values: dict[str, Any]) -> Any:
    section = document
    for name in filter(None, table.split(".")):
        section = section.setdefault(key_as_written(name, section), {})
    for key, value in values.items():
        section[key_as_written(key, section)] = value
    return document
