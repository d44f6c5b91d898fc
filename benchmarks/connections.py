"""Run Dazi under strace with no live source, and list each network address that it tries.

python benchmarks/connections.py
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from dazi_assets import DEMO

_WINDOW_SECONDS = 20


def addresses_tried(arguments, folder, before=()):
    """Its exit status, and each address, loopback too: a name is looked up through that."""
    trace = Path(folder, "trace")
    watch = ["strace", "-f", "-qq", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
    # The variables that would keep the libraries quiet are left to Dazi to set.
    env = {k: v for k, v in os.environ.items() if not re.search("TELEMETRY|OFFLINE|^CI$", k)}
    run = subprocess.run(
        [*watch, "-o", trace, *before, sys.executable, *map(str, arguments)],
        env=env | {"DAZI_DATA": str(Path(folder, "data")), "QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
    )
    return run.returncode, re.findall(r"\{sa_family=AF_INET6?,[^}]*", trace.read_text("latin-1"))


def main():
    with tempfile.TemporaryDirectory() as folder:
        chat = DEMO / "chat.jsonl"
        for arguments, before in (
            ([], ["timeout", "--preserve-status", str(_WINDOW_SECONDS)]),
            (["demo"], []),
            (["doctor", "--bundle", Path(folder, "support.txt")], []),
            (["learn", DEMO / "streamer.ogg", "--chat", chat, "--out", Path(folder, "out")], []),
        ):
            status, tried = addresses_tried(["-m", "dazi", *arguments], folder, before)
            print(json.dumps({"dazi": arguments[:1], "exit": status, "tried": tried}), flush=True)


if __name__ == "__main__":
    main()
