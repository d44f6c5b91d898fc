"""Hours of real chat with speech, questions and moderation, on a clock that skips idle time.

The engine, the memory file, the encoder and every trained head are real. The generator, the voice,
the recogniser and the voice detector are scripted. To save time, so is the gate's classifier, and
each line of the logs is encoded only once; --thorough does neither. A model call moves the clock on
by the processor time that it took, so a call that slows down shows in the delay.
"""

import argparse
import asyncio
import itertools
import os
import random
import re
import sys
import tempfile
import time
from concurrent.futures import Executor, Future
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil
from playing import CASES, lines_of, spread

from dazi.chat.comment import Comment, Removal
from dazi.clock import Clock
from dazi.engine.engine import Engine, stamped
from dazi.engine.plan import Stream
from dazi.memory.store import Store
from dazi.models import Models
from dazi.names import Names
from dazi.persona import read_persona
from dazi.recap import Recap
from dazi.recent import Recent
from dazi.settings import Settings
from dazi.voice.speaker import ClockSpeaker
from dazi.worker import Worker
from dazi_models.encoder import DIMENSIONS
from dazi_models.prompt import TIGHT
from dazi_models.training.corpus import json_rows
from dazi_models.voice_detector import FRAME, SAMPLE_RATE

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from fakes import Consistency
from virtual_time import run_virtually

HOUR = 3600
SPEAKS_EVERY, ASKS_EVERY = 20, 6  # seconds; lines
PAID_EVERY, DELETED_EVERY = 300, 200  # comments


class Chat:
    """The logs, one after the other and again. Each time round, all its viewers are new."""

    name, is_live = "logs", False

    def __init__(self, files, seconds):
        self.logs, self.seconds, self.latest = [*map(json_rows, files)], seconds, ""

    async def read(self, clock):
        numbers, start = itertools.count(), 0
        for lap, log in enumerate(itertools.cycle(self.logs)):
            for row, n in zip(log, numbers, strict=False):
                if (t := start + row["t"]) > self.seconds:
                    return
                await clock.sleep_until(t)
                author, amount = f"{row['author']}_{lap}", 5 * (n % PAID_EVERY == 0)
                yield Comment(t, author, row["text"], f"{n:036}", amount=amount)
                self.latest = row["text"] if "?" in row["text"] else self.latest
                if n % DELETED_EVERY == 0:
                    yield Removal("deleted", id=f"{n - 5:036}")
            start = t


class Streamer:
    """Microphone, voice detector and recogniser. The silence between lines is left out."""

    name, is_live = "script", False

    def __init__(self, chat, name):
        questions = [line.replace("Juno", name) for line in lines_of(CASES / "questions.txt")]
        self.chat, self.line = chat, ""
        self.questions = itertools.cycle(questions)
        self.talk = itertools.cycle(lines_of(CASES / "other-talk.txt"))

    async def read(self, clock):
        for n, start in enumerate(range(5, int(self.chat.seconds), SPEAKS_EVERY)):
            await clock.sleep_until(start)
            if n % ASKS_EVERY == 0:
                self.line = next(self.questions)
            elif n % ASKS_EVERY == 3:
                self.line = f"{self.chat.latest[:80]} Yes, I think so."
            else:
                self.line = next(self.talk)
            spoken = 0.25 * len(self.line.split())
            for after in np.arange(0, spoken + 1.5, FRAME / SAMPLE_RATE).tolist():
                await clock.sleep_until(start + after)
                yield start + after, np.full(FRAME, 0.1 * (after < spoken), np.float32)

    def __call__(self, frame):
        return float(frame[0] > 0)

    def transcribe(self, audio, language, hint=""):
        return self.line


class Generator:
    """It says what other personas have said, so the gate has drafts to block."""

    room = TIGHT

    def __init__(self):
        rows = json_rows(CASES / "consistency-test-en.jsonl")
        self.lines = [row["reply"] for row in rows if row["gold"] != "contradicted"]

    def open_context(self):
        return self

    def warm(self, messages):
        return iter(())

    def stream(self, messages, opening, temperature, surprises):
        return iter(re.findall(r"\s*\S+", random.choice(self.lines)))


class Synthesiser:
    rate = 22_050

    def synthesise(self, text, speed):
        return np.full(int(0.3 * self.rate * len(text.split())), 0.5, np.float32)


class EncodedOnce:
    """The logs are encoded before the stream starts, so this does not grow during it."""

    def __init__(self, encoder, texts):
        self.encoder, self.others = encoder, Recent(2000)
        self.known = dict(zip(texts, encoder.encode(texts), strict=True))

    def encode(self, texts):
        return np.array([*map(self.vector, texts)], np.float32).reshape(-1, DIMENSIONS)

    def vector(self, text):
        if text in self.known:
            return self.known[text]
        if text not in self.others:
            [self.others[text]] = self.encoder.encode([text])
        return self.others[text]


class Timed(Executor):
    def submit(self, call):
        future, began = Future(), time.process_time()
        try:
            finish, outcome = future.set_result, call()
        except Exception as error:
            finish, outcome = future.set_exception, error
        asyncio.get_running_loop().call_later(time.process_time() - began, finish, outcome)
        return future


@dataclass
class Hour:
    comments: int = 0
    replies: int = 0
    delays: list = field(default_factory=list)
    megabytes: float = 0


class Meter:
    def __init__(self):
        self.hours, self.problems, self.recap = [Hour()], set(), Recap()
        self.processor = 0

    def __call__(self, event):
        self.recap(event)
        hour = self.hours[-1]
        hour.comments += event.type == "comment"
        hour.replies += event.type == "said"
        if event.type == "said" and event.to == "streamer":
            hour.delays.append(event.delay)
        if event.type == "problem":
            self.problems.add(event.message)

    def close_hour(self):
        hour, before, self.processor = self.hours[-1], self.processor, time.process_time()
        hour.megabytes = psutil.Process().memory_info().rss / 1e6
        print(
            f"hour {len(self.hours):2}: {hour.megabytes:.0f} MB, {self.processor - before:.0f} s "
            f"of work, {hour.comments} comments, {hour.replies} replies, {spread(hour.delays)}",
            flush=True,
        )
        self.hours.append(Hour())


async def run(options, folder, meter):
    clock = Clock()
    settings = Settings(stream={"talkativeness": "quiet"}, stage={"overlay_audio": True})
    persona, emit = read_persona(options.persona), stamped(meter, clock)
    chat = Chat(sorted(options.logs.glob("*.jsonl")), options.hours * HOUR)
    streamer, models = Streamer(chat, persona.name), Models("en", settings.models, emit)
    models.generator, models.synthesiser = Generator(), Synthesiser()
    models.recogniser = models.voice_detector = streamer
    if not options.thorough:
        bare = Names(persona.names).bare
        texts = sorted({bare(row["text"]) for log in chat.logs for row in log})
        models.encoder = EncodedOnce(models.encoder, texts)
        models.consistency = lambda language: Consistency()
    with closing(Store(folder / "memory.sqlite")) as store:
        parts = (chat,), streamer, ClockSpeaker(clock), options.mode, settings, store
        engine = Engine(Stream(persona, None, *parts), models, Worker(Timed()), clock, emit)
        for hour in range(1, options.hours):
            asyncio.get_running_loop().call_later(hour * HOUR, meter.close_hour)
        meter.processor = time.process_time()
        await engine.run()
        meter.close_hour()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("persona", type=Path)
    parser.add_argument("logs", type=Path, help="a folder of chat lines")
    parser.add_argument("--hours", type=int, default=12)
    parser.add_argument("--mode", choices=["assist", "cohost", "solo"], default="cohost")
    parser.add_argument("--thorough", action="store_true")
    options, meter = parser.parse_args(), Meter()
    os.environ["DAZI_THREADS"] = "1"  # Processor time is then the time that a call takes.
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        run_virtually(run(options, Path(folder), meter))
    *hours, _ = meter.hours
    warm, last, third = hours[0].megabytes, hours[-1].megabytes, max(1, len(hours) // 3)
    print(f"memory: {warm:.0f} MB after an hour, {last:.0f} MB at the end, {last / warm - 1:+.1%}")
    for name, part in (("first", hours[:third]), ("last", hours[-third:])):
        delays = [delay for hour in part for delay in hour.delays]
        print(f"question to first sound, {name} {third} hours: {spread(delays)}")
    print("problems:", *meter.problems or ["none"])


if __name__ == "__main__":
    main()
