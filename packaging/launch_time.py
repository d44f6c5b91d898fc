#!/usr/bin/env python3
"""Time an installed Dazi from its launch until the demo plays in its window.

python packaging/launch_time.py PROGRAM [RUNS]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MARKS = {"comment": "first comment", "heard": "first speech heard", "caption": "first reply"}


def launch(program: str) -> dict[str, float]:
    """Seconds until each mark, for a user who has no settings and no models of their own."""
    seen: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        (log := Path(folder, "events.jsonl")).touch()
        fresh = os.environ | {"DAZI_DATA": folder, "DAZI_MODELS": folder}
        command = [program, "demo", "--events", str(log), "--speaker", f"{folder}/voice.wav"]
        started = time.perf_counter()
        with subprocess.Popen(command, env=fresh) as dazi:
            while dazi.poll() is None and not seen.keys() >= MARKS.keys():
                time.sleep(0.05)
                for line in log.read_bytes().split(b"\n")[:-1]:
                    seen.setdefault(json.loads(line)["type"], time.perf_counter() - started)
            dazi.terminate()
    if missing := MARKS.keys() - seen.keys():
        sys.exit(f"The demo ended without {missing}.")
    return seen


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for _ in range(int(sys.argv[2]) if sys.argv[2:] else 3):
        seconds = launch(sys.argv[1])
        print(
            ", ".join(f"{name} {seconds[mark]:.1f} s" for mark, name in MARKS.items()), flush=True
        )
