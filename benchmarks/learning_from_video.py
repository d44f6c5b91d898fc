"""Synthesise a streamer over real chat, learn from the MP4, and question the persona.

The questions are planted in the chat, whose clock is then moved.
"""

import argparse
import json
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import soundfile
from record_speech import RATE, record

from dazi.chat.comment import Comment
from dazi.chat.saved import chat_line, read_chat

CASES = Path(__file__).parent / "cases"
TALK = [
    line.split("|")
    for line in (CASES / "answered-on-video.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
]
SECONDS_EACH = 30
MOVED_BY = 1234.0


def write_video(sound, out):
    samples = soundfile.read(sound, dtype="float32")[0]
    with av.open(out, "w") as file:
        picture = file.add_stream("mpeg4", rate=1, width=64, height=64)
        track = file.add_stream("aac", rate=44_100, layout="stereo")
        for second in range(len(samples) // RATE):
            frame = av.AudioFrame.from_ndarray(
                samples[None, second * RATE :][:, :RATE], "flt", "mono"
            )
            frame.sample_rate, frame.pts = RATE, second * RATE
            file.mux(track.encode(frame))
            file.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8))))
        file.mux([*track.encode(), *picture.encode()])


def make_stream(real_chat, folder):
    draw = random.Random(1)
    other_talk = (CASES / "other-talk.txt").read_text("utf-8").splitlines()
    chat, lines = [*read_chat(real_chat)], []
    for number, (written, said, _, _) in enumerate(TALK):
        start = SECONDS_EACH * number + 20
        chat.append(Comment(start - draw.uniform(4, 18), f"asker_{number}", written))
        lines += [(start, said), *((start + t, draw.choice(other_talk)) for t in (11, 20))]
    record(lines, folder / "sound.wav")
    write_video(folder / "sound.wav", folder / "stream.mp4")
    moved = (replace(one, t=one.t + MOVED_BY) for one in sorted(chat, key=lambda one: one.t))
    (folder / "stream.jsonl").write_text("\n".join(map(chat_line, moved)), encoding="utf-8")


def dazi(*arguments):
    command = [sys.executable, "-m", "dazi", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path, help="a real English chat")
    parser.add_argument("folder", type=Path, help="for the video and what is learnt")
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "stream.mp4").exists():
        make_stream(options.chat, folder)
    print(dazi("learn", folder / "stream.mp4", "--out", folder / "out"))
    asked = folder / "asked.jsonl"
    asked.write_text("\n".join(json.dumps({"comment": row[2]}) for row in TALK), encoding="utf-8")
    replies = dazi("predict", "reply", asked, "--persona", folder / "out/persona.toml")
    right = 0
    for (_, _, question, wanted), line in zip(TALK, replies.splitlines(), strict=True):
        reply = json.loads(line)["answer"] or ""
        right += any(word in reply.lower() for word in wanted.split())
        print(f"{question}  ->  {reply}")
    print(f"{right} of {len(TALK)} answered with what the streamer said")
