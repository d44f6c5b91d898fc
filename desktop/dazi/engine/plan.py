"""What a stream is made of, checked before any model loads."""

from dataclasses import dataclass, field
from pathlib import Path

from dazi.chat.comment import ChatSource
from dazi.chat.sources import open_source
from dazi.clock import Clock
from dazi.errors import EXPECTED, DaziError, explain
from dazi.events import Emit, Problem
from dazi.hearing.echo import WithoutEcho
from dazi.hearing.microphone import DeviceMicrophone, FileMicrophone, Microphone
from dazi.memory.store import Store, memory_file
from dazi.persona import Persona, read_persona
from dazi.settings import Mode, Settings, StreamChoices
from dazi.voice.speaker import ClockSpeaker, DeviceSpeaker, Speaker
from dazi_assets import CHINESE_PERSONA, DEFAULT_PERSONA, DEMO
from dazi_models.catalogue import Language

_SOUND_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".m4a", ".aiff")


@dataclass(frozen=True)
class Plan:
    """The user's choices, as they typed them."""

    persona: Path = DEFAULT_PERSONA
    host: Path | None = None
    chats: tuple[str, ...] = ()
    mic: str = "default"
    speaker: str = "default"
    mode: Mode = "cohost"
    speed: float = 1.0
    settings: Settings = field(default_factory=Settings)
    remembers: bool = True


@dataclass(frozen=True)
class Stream:
    """The same, opened."""

    persona: Persona
    host: Persona | None
    chats: tuple[ChatSource, ...]
    microphone: Microphone | None
    speaker: Speaker
    mode: Mode
    settings: Settings
    store: Store

    @property
    def channel(self) -> str:
        """The name under which this streamer's taste in comments is kept."""
        return next((chat.name for chat in self.chats if chat.is_live), "saved chats")


def plan_from(choices: StreamChoices, settings: Settings) -> Plan:
    return Plan(
        persona=Path(choices.persona or DEFAULT_PERSONA),
        host=Path(choices.host) if choices.host else None,
        chats=(choices.chat,) if choices.chat else (),
        mic=choices.mic,
        speaker=choices.speaker,
        mode=choices.mode,
        settings=settings,
    )


def choices_of(plan: Plan) -> StreamChoices:
    return StreamChoices(
        chat=", ".join(chat if ":" in chat[2:] else Path(chat).name for chat in plan.chats),
        persona="" if plan.persona == DEFAULT_PERSONA else str(plan.persona),
        host=str(plan.host or ""),
        mode=plan.mode,
        talkativeness=plan.settings.stream.talkativeness,
        mic=plan.mic,
        speaker=plan.speaker,
    )


def demo_plan(speaker: str, language: Language = "en") -> Plan:
    if language == "zh":
        chats = (str(DEMO / "chat-zh.jsonl"),)
        return Plan(CHINESE_PERSONA, None, chats, "none", speaker, "solo", remembers=False)
    return Plan(
        host=DEMO / "host.toml",
        chats=(str(DEMO / "chat.jsonl"),),
        mic=str(DEMO / "streamer.ogg"),
        speaker=speaker,
        remembers=False,
    )


def open_stream(plan: Plan, clock: Clock, emit: Emit) -> Stream:
    persona, host = read_persona(plan.persona), read_persona(plan.host) if plan.host else None
    chats, microphone = tuple(map(open_source, plan.chats)), _microphone(plan.mic)
    needs_no_speaker = plan.mode == "assist" and not _is_file(plan.speaker)
    speaker = _speaker("none" if needs_no_speaker else plan.speaker, clock)
    is_listening = microphone is not None and microphone.is_live
    if plan.speed != 1 and (is_listening or isinstance(speaker, DeviceSpeaker)):
        raise DaziError("--speed works with files. Give a file or `none` for --mic and --speaker.")
    if not (chats or microphone or plan.mode == "solo"):
        raise DaziError("There is nothing to listen to. Give a chat, a microphone or both.")
    if microphone and is_listening and isinstance(speaker, DeviceSpeaker):
        microphone = WithoutEcho(microphone, speaker.just_played, speaker.rate)
    store = _store(plan, emit)
    return Stream(persona, host, chats, microphone, speaker, plan.mode, plan.settings, store)


def _store(plan: Plan, emit: Emit) -> Store:
    """A memory file that cannot be used is left as it is, and does not keep the stream off air."""
    if plan.remembers and plan.settings.memory.enabled:
        try:
            return Store(memory_file())
        except EXPECTED as error:
            emit(Problem(f"{explain(error)} Nothing from this stream will be remembered."))
    return Store()


def _is_file(choice: str) -> bool:
    return choice.lower().endswith(_SOUND_SUFFIXES) or Path(choice).is_file()


def _microphone(choice: str) -> Microphone | None:
    if choice.lower() == "none":
        return None
    return FileMicrophone(Path(choice)) if _is_file(choice) else DeviceMicrophone(choice)


def _speaker(choice: str, clock: Clock) -> Speaker:
    if choice.lower() == "none":
        return ClockSpeaker(clock)
    if not _is_file(choice):
        return DeviceSpeaker(choice)
    if not choice.lower().endswith(".wav"):
        raise DaziError(
            f"{choice}: a speaker file is written as WAV, so its name must end in .wav."
        )
    return ClockSpeaker(clock, Path(choice))
