"""Try a persona and its voice off air. Nothing is remembered. Each call blocks."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from dazi.clock import Clock
from dazi.engine.preflight import require
from dazi.errors import DaziError
from dazi.events import Blocked, Event, Problem
from dazi.gate.clashes import clashes
from dazi.memory.store import Store
from dazi.models import Models, choices_for
from dazi.persona import Persona, unknown_host
from dazi.replies.composer import Composer
from dazi.replies.cue import Cue
from dazi.replies.studio import open_studio
from dazi.settings import Settings
from dazi.voice.playback import Playback
from dazi.voice.speaker import DeviceSpeaker
from dazi.voice.voice import Voice
from dazi.worker import Priority, Worker
from dazi_models.catalogue import Role
from dazi_models.text import join


class Rehearsal:
    """It keeps the models that it has loaded, until it is let go."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._models: dict[object, Models] = {}
        self._one_at_a_time = threading.Lock()

    def clashes(self, persona: Persona, settings: Settings) -> list[tuple[str, str]]:
        with self._using(persona, settings, "encoder", "gate") as models:
            return clashes(persona, models)

    def reply(self, persona: Persona, settings: Settings, text: str) -> tuple[str, list[Blocked]]:
        async def compose(models: Models) -> str:
            with closing(Store()) as store, closing(Worker()) as worker:
                studio = open_studio(models, settings, store, worker, self._events.append)
                composer = Composer(persona, unknown_host(persona.language), studio)
                clauses = await composer.whole(Cue("streamer", text), Priority.REPLY)
                await studio.scribe.catch_up(lambda _: None)
                await studio.writer.close()
            return join(clause.text for clause in clauses)

        local: list[Role] = [] if settings.servers.generator.url else ["generator"]
        with self._using(persona, settings, "encoder", "gate", *local) as models:
            reply = asyncio.run(compose(models))
            return reply, [event for event in self._events if isinstance(event, Blocked)]

    def say(self, persona: Persona, settings: Settings, text: str) -> None:
        async def play(models: Models) -> None:
            choice, tell = settings.stream.speaker, self._events.append
            if choice.lower() == "none":
                raise DaziError("No speaker is chosen, so replies go out as captions.")
            with closing(DeviceSpeaker(choice)) as speaker, closing(Worker()) as worker:
                voice = Voice(models, settings.voice, settings.servers.voice, worker, tell)
                sound = await voice.sound(text, Priority.REPLY)
                await voice.close()
                if sound is None:
                    problems = (e.message for e in self._events if isinstance(e, Problem))
                    raise DaziError(next(problems, "No voice for this language is installed."))
                speaker.open()
                playback = Playback(speaker, Clock(), lambda _: None)
                playback.add(text, sound)
                playback.complete()
                await playback.follow()

        local: list[Role] = [] if settings.servers.voice.url else ["voice"]
        with self._using(persona, settings, *local) as models:
            asyncio.run(play(models))

    @contextmanager
    def _using(self, persona: Persona, settings: Settings, *roles: Role) -> Iterator[Models]:
        with self._one_at_a_time:
            self._events.clear()
            key = persona.language, choices_for(settings.models, persona, None)
            require(roles, *key)
            self._models = {key: self._models.get(key) or Models(*key, self._events.append)}
            yield self._models[key]
