#!/usr/bin/env python3
"""Try every command of a bundled or installed Dazi, with no network, sound or models of the user's.

python packaging/smoke.py PROGRAM
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

DEMO = Path(__file__).resolve().parent.parent / "assets/dazi_assets/demo"
RECORDING, CHAT = DEMO / "streamer.ogg", DEMO / "chat.jsonl"
_LONGEST_COMMAND = 600  # seconds
_ASKED = {"t": 1, "author": "ann", "text": "what keyboard are you using?"}
_ANSWERED = {"start": 5, "end": 8, "text": "What keyboard am I using? A little mechanical one."}
_ROWS: dict[str, dict[str, Any]] = {
    "addressee": {"reply": "I love pizza.", "comments": ["hi", "what food do you love?"]},
    "consistency": {"reply": "我住在北京。", "facts": ["我住在成都。"]},
    "fact": {"text": "I work as a nurse"},
    "match": {"speech": [_ANSWERED], "chat": [_ASKED]},
    "moderation": {"text": "good evening"},
    "rank": {"chat": [_ASKED]},
    "recall": {"turns": [{"id": "a", "text": "My cat is Miso."}], "questions": ["Which cat?"]},
    "response": {"comment": "how are you?", "replies": ["Fine, thanks.", "Blue."]},
    "speakable": {"chunks": ["It costs $5, ", "我有3只猫。"]},
    "speaker": {"before": "", "quote": "Hi.", "after": "said Bo.", "characters": [{"name": "Bo"}]},
    "thread": {"messages": [_ASKED, {"author": "bo", "text": "@ann a blue one"}], "start": 1},
}


class Failure(Exception):
    pass


class Dazi:
    def __init__(self, program: Path, folder: Path) -> None:
        self.folder, self._program = folder, program
        self._environment = os.environ | {
            **{"DAZI_DATA": str(folder / "data"), "DAZI_MODELS": str(folder / "models")},
            **{"HF_HUB_OFFLINE": "1", "DAZI_DEVICE": "cpu"},
            "QT_QPA_PLATFORM": os.environ.get("QT_QPA_PLATFORM", "offscreen"),
        }

    def start(self, *arguments: str | Path) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self._program, *arguments],
            cwd=self.folder,
            env=self._environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def __call__(self, *arguments: str | Path, says: str = "", status: int = 0) -> None:
        with self.start(*arguments) as child:
            try:
                output = child.communicate(timeout=_LONGEST_COMMAND)[0]
            finally:
                child.kill()
        is_right = child.returncode == status and says in output and "Traceback" not in output
        expect(
            is_right, f"{child.args!r} ended with {child.returncode}, not with {says!r}:\n{output}"
        )

    def write(self, name: str, text: str) -> str:
        (file := self.folder / name).parent.mkdir(exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return name


def expect(condition: object, failure: str) -> None:
    if not condition:
        raise Failure(failure)


def parts(dazi: Dazi) -> None:
    dazi("--help", says="usage: dazi")
    dazi("-m", "self_test")
    dazi("doctor", "--bundle", "support.txt", says="gate-zh on the CPU")


def models(dazi: Dazi) -> None:
    dazi("-m", "dazi", "models", "add")  # As the window starts it.
    dazi("models", "list", says="bundled")
    dazi("models", "remove", "minilm", says="a part of the installed app", status=1)
    dazi("models", "add", "smollm2-1.7b", says="need no converting: qwen3-1.7b", status=1)
    dazi("models", "add", "whisper-small", says="Systran/faster-whisper-small", status=1)
    dazi("models", "server", "none")


def demos(dazi: Dazi) -> None:
    for options, wanted in (
        (("--speaker", "voice.wav", "--speed", "3"), {"heard", "ranked", "answered", "said"}),
        (("--language", "zh", "--headless", "--speaker", "none", "--speed", "6"), {"said"}),
    ):
        dazi("demo", *options, "--events", "events.jsonl")
        lines = (dazi.folder / "events.jsonl").read_bytes().splitlines()
        events = [json.loads(line) for line in lines]
        problems = [event["message"] for event in events if event["type"] == "problem"]
        expect(all("this persona's language" in one for one in problems), f"The demo: {problems}")
        missing = wanted - {event["type"] for event in events}
        expect(not missing, f"The demo with {options} had no {missing}.")
    expect(any((dazi.folder / "voice.wav").read_bytes()[100:]), "The demo was silent.")


def overlay(dazi: Dazi) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        dazi.write("data/settings.toml", f"[stage]\noverlay_port = {free.getsockname()[1]}\n")
    stream = ("--chat", CHAT, "--mic", "none", "--speaker", "none", "--speed", "15")
    with dazi.start("run", *stream, "--overlay", "--headless") as child:
        said = ""
        for line in child.stdout or ():
            said += line
            if "stream: live" in line and (address := re.search(r"http://\S+", said)):
                local = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                for page in ("", "overlay.js", "overlay.css"):
                    expect(local.open(address[0] + page).read(), f"The overlay lacks {page}.")
    expect(not child.returncode and "stream: live" in said, f"The stream:\n{said}")
    dazi("memory", "export")


def tasks(dazi: Dazi) -> None:
    for task, row in _ROWS.items():
        dazi("predict", task, dazi.write("row.jsonl", json.dumps(row)), says='{"answer": ')
    row = {"comment": "what is your favorite food?", "gold": "Bamboo."}
    dazi("eval", "reply", dazi.write("row.jsonl", json.dumps(row)), says="rouge")
    row = {"audio": str(RECORDING), "language": "en", "gold": "Welcome back everyone"}
    dazi("eval", "transcribe", dazi.write("row.jsonl", json.dumps(row)))


def files(dazi: Dazi) -> None:
    dazi("chat", DEMO / "chat-zh.jsonl", says="下次还来")
    dazi("connect", "bridge", says="127.0.0.1")
    dazi("persona", "export", "tangyuan", "--out", "card.png")
    dazi("persona", "import", "card.png", "--out", "汤圆.toml")
    book = '"Good morning," said Alice.\n\n"Is it?" asked Robert.\n\n' * 20
    dazi("persona", "import", dazi.write("book.txt", book), says="Alice")
    learn = ("learn", RECORDING, "--chat", CHAT, "--out", "learnt")
    dazi(*learn)
    expect((dazi.folder / "learnt/report.html").exists(), "`dazi learn` wrote no report.")
    dazi(*learn, "--scheduler", "tcp://127.0.0.1:8786", says="run.py", status=1)
    dazi("tune", "learnt", says="run.py", status=1)


CHECKS: tuple[Callable[[Dazi], None], ...] = (parts, models, demos, overlay, tasks, files)


def smoke_test(program: Path) -> None:
    failed = []
    with tempfile.TemporaryDirectory(prefix="直播 Café ") as folder:
        for check in CHECKS:
            print(f"Trying the {check.__name__}.", file=sys.stderr, flush=True)
            try:
                check(Dazi(program.resolve(), Path(folder)))
            except Failure as failure:
                print(failure, file=sys.stderr)
                failed.append(check.__name__)
    if failed:
        sys.exit(f"The smoke test failed in: {', '.join(failed)}.")
    print("The smoke test passed.", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    smoke_test(Path(sys.argv[1]))
