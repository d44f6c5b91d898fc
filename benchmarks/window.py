"""The window's start, its longest stall in a flood of chat, and its idle use of the processor.

It needs a display (`xvfb-run` will do), and for `idle` a microphone and a speaker."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playing import processor_time

from dazi_assets import DEMO

# The usual start, in a process that says when its window is first painted.
_LAUNCH = """
import os
from dazi.cli.main import main
from dazi.ui.window import Window

Window.paintEvent = lambda *_: (print(flush=True), os._exit(0))
main([])
"""


def launch(options, scratch):
    for name, is_set_up in (("the guide", "false"), ("the live view", "true")):
        (scratch / "settings.toml").write_text(f"[window]\nis_set_up = {is_set_up}\n")
        times = []
        for _ in range(5):
            started = time.perf_counter()
            with subprocess.Popen([sys.executable, "-c", _LAUNCH], stdout=subprocess.PIPE) as dazi:
                assert dazi.stdout.readline()
                times.append(time.perf_counter() - started)
        print(f"launch to {name}: median {statistics.median(times):.2f} s")


def flood(options, scratch):
    from PySide6.QtCore import Qt, QTimer

    from dazi.cli.main import main
    from dazi.ui.app import App

    with options.chat.open(encoding="utf-8") as lines:
        texts = itertools.cycle([json.loads(line)["text"] for line in lines])
    with (chat := scratch / "flood.jsonl").open("w", encoding="utf-8") as out:
        for n in range(options.rate * options.seconds):
            line = {"t": n / options.rate, "author": f"viewer{n % 5000}", "text": next(texts)}
            print(json.dumps(line), file=out)
    ticks, comments, build = [], [], App.__init__

    def watched(app, bridge):
        """A timer that is due every 5 ms runs late by as much as the loop stalls."""
        build(app, bridge)
        app.window.resize(app.window.screen().size())
        timer = QTimer(app, interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: tick(app))
        timer.start()
        bridge.events.connect(lambda new: comments.extend(e.t for e in new if e.type == "comment"))

    def tick(app):
        if comments:
            ticks.append(time.perf_counter())
            if ticks[-1] - ticks[0] > options.seconds:
                app.bridge.stop()

    App.__init__ = watched
    speech = ["--mic", DEMO / "streamer.ogg", "--speaker", scratch / "out.wav"]
    main([str(part) for part in ("run", "--host", DEMO / "host.toml", "--chat", chat, *speech)])
    during = [tick for tick in ticks if tick - ticks[0] <= options.seconds]
    gaps = sorted(1000 * (later - tick) for tick, later in itertools.pairwise(during))
    print(
        f"{len(comments):,} comments in {options.seconds} s. Between turns of the loop: "
        f"longest {gaps[-1]:.0f} ms, 99th percentile {gaps[int(0.99 * len(gaps))]:.0f} ms, "
        f"{sum(gap > 50 for gap in gaps)} over 50 ms"
    )


def idle(options, scratch):
    log = scratch / "events.jsonl"
    devices = ["--mic", options.device, "--speaker", options.device]
    command = [sys.executable, "-m", "dazi", "run", *devices, "--events", log]
    for name, more in (("with the window", []), ("headless", ["--headless"])):
        log.write_text("")
        with psutil.Popen([*command, *more], stderr=subprocess.DEVNULL) as dazi:
            while '"live"' not in log.read_text():
                assert dazi.poll() is None, "The stream did not start."
                time.sleep(0.2)
            time.sleep(10)  # It drafts ahead at first.
            before = processor_time(dazi)
            time.sleep(options.seconds)
            used = processor_time(dazi) - before
            dazi.terminate()
        assert '"problem"' not in log.read_text(), log.read_text()
        print(f"idle, {name}: {100 * used / options.seconds:.1f}% of one core")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (launch, flood, idle)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--rate", type=int, default=1000, help="comments a second")
    parser.add_argument("--chat", type=Path, default=DEMO / "chat.jsonl", help="lines to repeat")
    parser.add_argument("--device", default="default")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DAZI_DATA"] = scratch
        measures[options.measure](options, Path(scratch))
