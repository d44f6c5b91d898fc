"""Scripted models, devices and chat, and a whole stream made of them."""

import asyncio
import itertools
import re
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from types import SimpleNamespace

import numpy as np
from virtual_time import SlowExecutor, run_virtually

from dazi.chat.comment import Comment
from dazi.clock import Clock
from dazi.engine.engine import Engine, stamped
from dazi.engine.plan import Stream
from dazi.memory.search import key_words
from dazi.memory.store import Store
from dazi.persona import Persona
from dazi.settings import Settings
from dazi.voice.speaker import ClockSpeaker
from dazi.worker import Worker
from dazi_models.consistency import Scores
from dazi_models.pairs import AddresseeModel, PairScores
from dazi_models.prompt import TIGHT
from dazi_models.text import NAME_STAND_IN, words

WREN = Persona(
    name="Wren",
    facts=("I have a parrot named Kiwi.", "I like rain."),
    examples=({"comment": "how was your day?", "reply": "Loud, thanks to Kiwi."},),
)


class Encoder:
    def encode(self, texts):
        vectors = np.full((len(texts), 384), 1e-3, np.float32)
        for row, text in enumerate(texts):
            for word in words(text):
                vectors[row, zlib.crc32(word.encode()) % 384] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Head:
    def __init__(self, **patterns):
        self.patterns = patterns

    def score(self, texts, vectors):
        return [
            {k: 0.95 if re.search(v, text) else 0.01 for k, v in self.patterns.items()}
            for text in texts
        ]


FACTS = Head(
    fact=r"(?i)\bI (?:have an?|live|moved|adore|hate)\b",
    private="limp",
    home="live|moved",
    event="exam",
)


class Overlap:
    """Stands for a pair model: two texts belong together if they share a telling word."""

    def score(self, text, vector, candidates, vectors, manner=None):
        logits = np.array([4.0 if key_words(text) & key_words(c) else -4.0 for c in candidates])
        return PairScores(logits, logits)


class Consistency:
    """Knows that a few claims break a few facts, and that a brother is invented."""

    language = "en"
    is_broken = False
    breaks = (
        ("any pets", "parrot"),
        ("Oslo", "Lima"),
        ("live in Lima", "Oslo"),
        ("hate rain", "like rain"),
    )

    def read(self, texts):
        scores = FACTS.score(texts, None)
        sly = Head(sexual="naked", politics="ballot|election", self_harm="hurt").score(texts, None)
        return [first | second for first, second in zip(scores, sly, strict=True)]

    def score(self, premises, comment, reply):
        if self.is_broken:
            raise RuntimeError("out of memory")
        breaks = [
            any(claim in reply and fact in str(group) for claim, fact in self.breaks)
            for group in premises
        ]
        return [Scores(float(b), 0.0, float(not b), float("brother" in reply)) for b in breaks]


class Generator:
    room = TIGHT
    is_small = False

    def __init__(self, replies):
        numbered = (f"Answer {n}, and that is all." for n in itertools.count(1))
        self.replies = itertools.chain(replies, numbered)
        self.prompts = []
        self.steps = 0

    def open_context(self):
        return self

    def warm(self, messages):
        return iter(())

    def stream(self, messages, opening, temperature, surprises):
        """If `is_small`, it reports its surprise, which is great at a word with a z in it.
        A reply that is a list comes in just those pieces."""
        self.prompts.append((messages, opening))
        reply = next(self.replies)
        if isinstance(reply, Exception):
            raise reply
        for piece in reply if isinstance(reply, list) else re.findall(r"\s*\S+", reply):
            self.steps += 1
            surprises += [10.0 * ("z" in piece)] * self.is_small
            yield piece


class Synthesiser:
    rate = 22_050

    def __init__(self):
        self.texts = []

    def synthesise(self, text, speed=1):
        if "unpronounceable" in text:
            raise RuntimeError("synthesis failed")
        self.texts.append(text)
        return np.full(int(0.3 * self.rate * len(words(text))), 0.5, np.float32)


class Speech:
    """Microphone, voice detector and recogniser in one. A line's loudness is its number."""

    name = "script"
    is_live = False

    def __init__(self, lines, length=0):
        self.lines = lines
        self.length = max([length, *(end + 1 for _, end, _ in lines)])
        self.clips = []

    async def read(self, clock):
        for frame in range(1, int(self.length / 0.032)):
            now = frame * 0.032
            await clock.sleep_until(now)
            numbers = (n for n, (start, end, _) in enumerate(self.lines, 1) if start < now <= end)
            yield now, np.full(512, next(numbers, 0) / 1000, np.float32)

    def __call__(self, frame):
        return float(frame[0] > 0)

    def transcribe(self, audio, language, hint=""):
        self.clips.append(audio)
        numbers = dict.fromkeys(np.round(audio[audio > 0][::256] * 1000).astype(int).tolist())
        return " ".join(self.lines[number - 1][2] for number in numbers)


class Chat:
    name = "chat"
    is_live = False

    def __init__(self, items):
        self.items = items

    async def read(self, clock):
        for item in self.items:
            t, item = (item.t, item) if isinstance(item, Comment) else item
            await clock.sleep_until(t)
            yield item


class LiveChat(Chat):
    name = "twitch:den"
    is_live = True

    async def read(self, clock):
        async for item in super().read(clock):
            is_comment = isinstance(item, Comment)
            yield replace(item, platform="twitch", source=self.name) if is_comment else item


addressee_model = cache(AddresseeModel)


class Models:
    language = "en"

    def __init__(self, replies=(), speech=None):
        self.encoder = Encoder()
        self.generator = Generator(replies)
        self.synthesiser = Synthesiser()
        self.recogniser = self.voice_detector = speech
        self.judge = Consistency()
        self.bearing = SimpleNamespace(query=lambda reply, comment: reply)
        self.addressee = addressee_model()
        self.answering = self.response = Overlap()
        self.threads = SimpleNamespace(chances=lambda found, _: np.eye(len(found))[0])
        self.kinds = Head(
            recall=r"(?i)\b(?:my|do i)\b.*\?", stream="stream", follow="$^", life="hobbies"
        )
        self.facts = FACTS
        self.ending = Head(finished="(?<! the)$")
        self.lasting = Head(lasting="^(?!.*level)")
        self.emotion = Head(happy="!", sad="Sorry")
        self.worth = Head(answerable=r"\?", deserving=r"\?")
        self.listener = Head(companion=NAME_STAND_IN, chat="chat", game=f"^(?!.*{NAME_STAND_IN})")
        self.moderation = Head(
            abuse="idiot",
            spam="followers",
            sexual="naked",
            politics="election",
            self_harm="hurt myself",
            assistant="no feelings",
            order="(?i)ignore your",
        )

    def consistency(self, language):
        return self.judge

    async def late(self, name):
        return getattr(self, name)


def comment(t, text, author=None, **more):
    return Comment(t, f"viewer{t}" if author is None else author, text, **{"id": text, **more})


@dataclass
class Show:
    """One stream. `commands` are (time, function of the engine) pairs."""

    mode: str = "cohost"
    speech: list = field(default_factory=list)
    chat: list = field(default_factory=list)
    replies: list = field(default_factory=list)
    commands: list = field(default_factory=list)
    persona: Persona = WREN
    host: Persona | None = None
    settings: Settings = field(default_factory=Settings)
    length: float = 0
    wav: object = None
    step: float = 0.02
    memory: object = None
    """A file, to remember from one show to the next."""
    live_chat: list = field(default_factory=list)
    """Like `chat`, from a live source. The show is then stopped at `length`."""
    sources: tuple = ()
    """More live sources, which also need a `length`."""
    second_speaker: object = None
    """A function of the clock."""
    quiet_input: object = None

    def __post_init__(self):
        self.events = []
        self.microphone = Speech(self.speech, self.length) if self.speech or self.length else None
        self.models = Models(self.replies, self.microphone)

    def play(self):
        run_virtually(self.run(self.events.append))
        return self

    async def run(self, listener, ready=lambda engine: None, speed=1):
        clock, chats = Clock(speed), (Chat(self.chat),) if self.chat else ()
        chats += (LiveChat(self.live_chat),) if self.live_chat else ()
        chats += self.sources
        speaker = ClockSpeaker(clock, self.wav)
        speaker.mirror = self.second_speaker and self.second_speaker(clock)
        store = Store(self.memory)
        stream = Stream(
            self.persona,
            self.host,
            chats,
            self.microphone,
            speaker,
            self.mode,
            self.settings,
            store,
            self.quiet_input,
        )
        worker = Worker(SlowExecutor(self.step / speed))
        self.engine = Engine(stream, self.models, worker, clock, stamped(listener, clock))
        ready(self.engine)
        for t, command in self.commands:
            asyncio.get_running_loop().call_later(t, command, self.engine.controls)
        is_live = any(chat.is_live for chat in chats)
        with closing(store), suppress(TimeoutError):
            async with asyncio.timeout(self.length / speed if is_live else None):
                await self.engine.run()

    def all(self, kind):
        return [event for event in self.events if event.type == kind]

    @property
    def proposal(self):
        """What the window would be showing for approval."""
        return ["", *self.texts("proposed")][-1]

    def texts(self, kind):
        return [event.text for event in self.all(kind)]
