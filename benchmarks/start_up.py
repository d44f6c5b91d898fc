"""How long `dazi --help` takes, and a stream until it is live. The files are in the disk cache."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dazi_assets import DEMO

DAZI = [sys.executable, "-m", "dazi"]


def seconds_until(mark, *arguments):
    started = time.perf_counter()
    command = [*DAZI, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as dazi:
        next(line for line in dazi.stdout if mark in line)
        took = time.perf_counter() - started
        dazi.kill()
    return took


with tempfile.TemporaryDirectory() as scratch:
    stream = ["run", "--headless", "--mic", DEMO / "streamer.ogg", "--chat", DEMO / "chat.jsonl"]
    for name, mark, arguments in (
        ("--help", b"usage", ["--help"]),
        ("ready to answer", b"stream: live", [*stream, "--speaker", Path(scratch) / "out.wav"]),
    ):
        median = statistics.median(seconds_until(mark, *arguments) for _ in range(3))
        print(f"{name}: {median:.2f} s")
