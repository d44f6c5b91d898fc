"""From a checked clause to its sound: by a speech server if one is set and works, else by Piper."""

import io
from contextlib import suppress

import regex
import soundfile

from dazi.errors import ServerLost
from dazi.events import Emit
from dazi.models import Models
from dazi.recent import Recent
from dazi.settings import Server, VoiceChoices
from dazi.worker import Priority, Worker
from dazi_models.onnx_session import Floats

Sound = tuple[Floats, int]

_MOST_KEPT = 100


class Voice:
    def __init__(
        self, models: Models, choices: VoiceChoices, server: Server, worker: Worker, emit: Emit
    ) -> None:
        self._models = models
        self._choices = choices
        self._worker = worker
        self._kept: Recent[str, Sound] = Recent(_MOST_KEPT)
        self._spoken_as = {word.lower(): spoken for word, spoken in choices.pronounce.items()}
        self._listed = regex.compile(
            r"(?i)(?<![a-z\d])\L<words>(?![a-z\d])|(?=\p{Han})\L<words>",
            words=[*self._spoken_as] or ["\0"],
        )
        self._link = None
        if server.url:
            from dazi.servers import Link

            self._link = Link("voice", server, emit)

    async def sound(self, text: str, priority: Priority) -> Sound | None:
        """None if there is no voice for the language. A clause that was made ahead is kept."""
        if text not in self._kept:
            spoken = self._listed.sub(lambda word: self._spoken_as.get(word[0].lower(), ""), text)
            made = await self._from_server(spoken) or await self._from_piper(spoken, priority)
            if made is None:
                return None
            self._kept[text] = made[0] * self._choices.volume, made[1]
        return self._kept[text]

    async def close(self) -> None:
        if self._link:
            await self._link.client.close()

    async def _from_piper(self, text: str, priority: Priority) -> Sound | None:
        piper = await self._models.late("synthesiser")
        if piper is None:
            return None
        samples = await self._worker.run(priority, piper.synthesise, text, self._choices.speed)
        return samples, piper.rate

    async def _from_server(self, text: str) -> Sound | None:
        if link := self._link:
            with suppress(ServerLost):
                if link.is_up:
                    with link.watched():
                        answer = await link.client.audio.speech.create(
                            model=link.server.model,
                            voice=link.server.voice,
                            input=text,
                            speed=self._choices.speed,
                            response_format="wav",
                        )
                        samples, rate = soundfile.read(
                            io.BytesIO(answer.content), dtype="float32", always_2d=True
                        )
                        if not len(samples):
                            raise ValueError("no sound came")
                    return samples.mean(axis=1), rate
        return None
