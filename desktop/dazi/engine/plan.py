"""What a stream is made of, checked before any model loads."""

from dataclasses import dataclass, field
from pathlib import Path

from dazi.chat.comment import ChatSource
from dazi.chat.sources import open_source
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi.hearing.echo import WithoutEcho
from dazi.hearing.microphone import DeviceMicrophone, FileMicrophone, Microphone
from dazi.memory.store import Store, memory_file
from dazi.persona import Persona, read_persona, unknown_host
from dazi.settings import Mode, Settings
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
    second_speaker: str = "none"
    quiet_input: str = "none"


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
    quiet_input: Microphone | None = None
    why_no_speaker: str = ""
    """`assist` starts without the one that was chosen. This is told if the mode changes."""

    @property
    def is_live(self) -> bool:
        return any(source and source.is_live for source in (*self.chats, self.microphone))

    @property
    def channel(self) -> str:
        """The name under which this streamer's taste in comments is kept."""
        return next((chat.name for chat in self.chats if chat.is_live), "saved chats")

    def suggests_as(self, mode: Mode) -> Persona | None:
        if mode == "solo" or not self.chats:
            return None
        stand_in = self.persona if mode == "assist" else unknown_host(self.persona.language)
        return self.host or stand_in


def plan_from(settings: Settings) -> Plan:
    choices = settings.stream
    return Plan(
        persona=Path(choices.persona or DEFAULT_PERSONA),
        host=Path(choices.host) if choices.host else None,
        chats=tuple(filter(None, [choices.chat, *choices.more_chats])),
        mic=choices.mic,
        speaker=choices.speaker,
        mode=choices.mode,
        settings=settings,
        second_speaker=choices.second_speaker,
        quiet_input=choices.quiet_input,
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


def open_stream(plan: Plan, clock: Clock) -> Stream:
    persona, host = read_persona(plan.persona), read_persona(plan.host) if plan.host else None
    chats = tuple(open_source(chat, plan.settings.chat) for chat in dict.fromkeys(plan.chats))
    microphone, quiet_input = _microphone(plan.mic), _microphone(plan.quiet_input)
    speaker, why_no_speaker = _speakers(plan, clock)
    is_listening = microphone is not None and microphone.is_live
    if plan.speed != 1 and (is_listening or isinstance(speaker, DeviceSpeaker)):
        raise DaziError("--speed works with files. Give a file or `none` for --mic and --speaker.")
    if not (chats or microphone or plan.mode == "solo"):
        raise DaziError("There is nothing to listen to. Give a chat, a microphone or both.")
    if microphone and is_listening and isinstance(speaker, DeviceSpeaker):
        microphone = WithoutEcho(microphone, speaker.just_played, speaker.rate)
    remembers = plan.remembers and plan.settings.memory.enabled
    return Stream(
        *(persona, host, chats, microphone, speaker, plan.mode, plan.settings),
        *(Store(memory_file() if remembers else None), quiet_input, why_no_speaker),
    )


def _speakers(plan: Plan, clock: Clock) -> tuple[Speaker, str]:
    """`assist` needs none, but takes them if they are there, since the mode may change. A device
    comes before a file, because the first one keeps the time and is taken out of the microphone."""
    chosen = dict.fromkeys(n for n in (plan.speaker, plan.second_speaker) if n.lower() != "none")
    found, why_none = [], ""
    for name in sorted(chosen, key=is_sound_file):
        try:
            found.append(_speaker(name, clock))
        except DaziError as error:
            if plan.mode != "assist" or is_sound_file(name):
                raise
            why_none = str(error)
    first, *others = found or [ClockSpeaker(clock)]
    first.mirror = others[0] if others else None
    return first, "" if found else why_none


def is_sound_file(choice: str) -> bool:
    return choice.lower().endswith(_SOUND_SUFFIXES) or Path(choice).is_file()


def _microphone(choice: str) -> Microphone | None:
    if choice.lower() == "none":
        return None
    return FileMicrophone(Path(choice)) if is_sound_file(choice) else DeviceMicrophone(choice)


def _speaker(choice: str, clock: Clock) -> Speaker:
    if not is_sound_file(choice):
        return DeviceSpeaker(choice)
    if not choice.lower().endswith(".wav"):
        raise DaziError(
            f"{choice}: a speaker file is written as WAV, so its name must end in .wav."
        )
    return ClockSpeaker(clock, Path(choice))
