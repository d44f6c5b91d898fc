"""A Pipecat voice bot on sound files, in real time. It runs in Pipecat's own environment.

Its turn ends as soon as the transcript is there, with no turn model and no further wait.
"""

import asyncio
import json
import sys
import time
import wave
from pathlib import Path

from openai import AsyncOpenAI
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import EndFrame, InputAudioRawFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

IN_RATE, OUT_RATE, BLOCK = 16_000, 22_050, 320
PARAMS = TransportParams(audio_in_enabled=True, audio_out_enabled=True)


class Microphone(BaseInputTransport):
    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def play(self, path, zero):
        with wave.open(path) as file:
            while block := file.readframes(BLOCK):
                await asyncio.sleep(zero + file.tell() / IN_RATE - time.monotonic())
                await self.push_audio_frame(InputAudioRawFrame(block, IN_RATE, 1))


class Speaker(BaseOutputTransport):
    """Each sample is placed when it would have played."""

    zero = 0.0
    track = bytearray()

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        due = 2 * int((time.monotonic() - self.zero) * OUT_RATE)
        self.track += bytes(max(0, due - len(self.track))) + frame.audio
        await asyncio.sleep((len(self.track) - due) / 2 / OUT_RATE - 0.02)
        return True


async def main(job):
    microphone, speaker, voice = Microphone(PARAMS), Speaker(PARAMS), Path(job["voice"])
    system = {"role": "system", "content": job["system"]}
    turns = UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0)])
    user, assistant = LLMContextAggregatorPair(
        LLMContext([system]),
        user_params=LLMUserAggregatorParams(
            vad_analyzer=SileroVADAnalyzer(), user_turn_strategies=turns
        ),
    )
    hearing = WhisperSTTService.Settings(model=job["recogniser"], hotwords=job["name"])
    # With the usual patience of one second, it would answer before the transcript is there.
    steps = [
        microphone,
        WhisperSTTService(device="cpu", compute_type="int8", settings=hearing, ttfs_p99_latency=3),
        user,
        OpenAILLMService(api_key="none", base_url=job["server"]),
        PiperTTSService(
            download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)
        ),
        speaker,
        assistant,
    ]
    warming = await AsyncOpenAI(api_key="none", base_url=job["server"]).chat.completions.create(
        model="", messages=[system, {"role": "user", "content": "Hello."}], stream=True
    )
    [chunk async for chunk in warming]
    rates = PipelineParams(audio_in_sample_rate=IN_RATE, audio_out_sample_rate=OUT_RATE)
    worker = PipelineWorker(Pipeline(steps), params=rates)
    runner = WorkerRunner()
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    await asyncio.sleep(3)
    speaker.zero = time.monotonic()
    await microphone.play(job["mic"], speaker.zero)
    await worker.queue_frame(EndFrame())
    await running
    with wave.open(job["out"], "wb") as file:
        file.setparams((1, 2, OUT_RATE, 0, "NONE", ""))
        file.writeframes(speaker.track)


asyncio.run(main(json.loads(sys.argv[1])))
