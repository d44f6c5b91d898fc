"""From the end of speech to the first sound: Dazi and Pipecat, with the same models and audio.

Pipecat reads no chat, so its one figure stands against each of Dazi's.
"""

import argparse
import json
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from playing import CASES, Played, audible_in, lines_of, play, spread, watch, write_chat
from record_speech import record

from dazi.persona import read_persona
from dazi.replies.drafter import prompts_for
from dazi_models import store
from dazi_models.catalogue import first_for
from dazi_models.onnx_session import thread_budget
from dazi_models.prompt import TIGHT

PEER = Path(__file__).parent / "peer"
PIPECAT = "pipecat-ai[whisper,piper]==1.15.0"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("persona", type=Path)
    parser.add_argument("chat", type=Path, help="chat lines, which are repeated for the flood")
    parser.add_argument("out", type=Path, help="a folder for the sound, the events and Pipecat")
    parser.add_argument("--questions", type=Path, default=CASES / "questions-test.txt")
    parser.add_argument("--every", type=float, default=7, help="seconds between questions")
    parser.add_argument("--rates", type=int, nargs="*", default=[0, 200], help="comments a second")
    parser.add_argument("--alone", action="store_true", help="leave Pipecat out")
    options = parser.parse_args()
    out, questions = options.out, lines_of(options.questions)
    out.mkdir(parents=True, exist_ok=True)
    seconds = 3 + options.every * len(questions)
    starts = np.arange(3, seconds, options.every)
    ends = record(list(zip(starts, questions, strict=True)), out / "mic.wav", seconds)

    theirs = []
    if not options.alone:
        theirs = pipecat(read_persona(options.persona), out).delays(ends)
        print(f"Pipecat: {spread(theirs)}", flush=True)
    for rate in options.rates:
        inputs = ["--persona", options.persona, "--mic", out / "mic.wav"]
        if rate:
            inputs += ["--chat", write_chat(options.chat, out / "chat.jsonl", seconds, rate)]
        played = play(out / f"dazi-{rate}", *inputs)
        answers = [said for said in played.all("said") if said["to"] == "streamer"]
        ours = played.answer_delays(ends)
        print(f"Dazi, {rate} comments a second: {spread(ours)}")
        if theirs:
            print(f"  {np.median(theirs) / np.median(ours):.2f} times sooner")
        report(played, answers)


def report(played, answers):
    for stage in ("hear", "retrieve", "generate", "gate", "voice"):
        median = statistics.median(answer["timings"].get(stage, 0) for answer in answers)
        print(f"  {stage}: {1000 * median:.0f} ms")
    gaps, captions = [], played.all("caption")
    for said in (said for said in played.all("said") if not said["interrupted"]):
        own = (one["seconds"] for one in captions if said["start"] <= one["t"] <= said["end"])
        gaps.append(said["end"] - said["start"] - sum(own))
    print(f"  a gap of over 150 ms in {sum(gap > 0.15 for gap in gaps)} of {len(gaps)} replies")
    print(f"  peak {played.peak_gigabytes:.2f} GB, {played.processor_seconds:.0f} s of processor")


def pipecat(persona, out):
    python = out / "pipecat" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not python.parent.exists():
        subprocess.run([sys.executable, "-m", "venv", out / "pipecat"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", PIPECAT], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    job = {
        "name": persona.name,
        "system": prompts_for(persona)[TIGHT].conversation(all_facts=True)[0]["content"],
        "recogniser": str(store.prepare(first_for("recogniser", "en"))),
        "voice": str(min(store.prepare(first_for("voice", "en")).glob("*.onnx"))),
        "server": f"http://127.0.0.1:{port}/v1",
        "mic": str(out / "mic.wav"),
        "out": str(out / "pipecat.wav"),
    }
    with subprocess.Popen([sys.executable, PEER / "model_server.py", str(port)]) as server:
        try:
            time.sleep(5)
            command = [python, PEER / "pipecat_bot.py", json.dumps(job)]
            usage = watch(command, out / "pipecat.txt", OMP_NUM_THREADS=str(thread_budget()))
        finally:
            server.terminate()
    return Played(audible_in(out / "pipecat.wav"), [], *usage)


if __name__ == "__main__":
    main()
