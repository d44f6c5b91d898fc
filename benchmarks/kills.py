"""Kill Dazi at seeded random moments while it writes memory, settings and a persona.

python benchmarks/kills.py [KILLS]
"""

import itertools
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing

from dazi.memory.live_store import LiveStore
from dazi.memory.memo import Memo
from dazi.memory.store import Store, memory_file
from dazi.persona import Persona, read_persona
from dazi.persona_file import write_persona
from dazi.settings import data_folder, read_settings, update_settings

PARTS = ("memory", "settings", "persona")


def remember(n):
    """As a short stream does. The erasure makes closing rebuild the file."""
    with closing(Store(memory_file())) as stored:
        store = LiveStore(stored)
        for k in range(n, n + 5):
            fact = Memo("file:ann", "fact", str(k), "", time.time(), vector=bytes(384))
            assert store.add(fact).id > 0, store.fault
            print("fact", k, flush=True)
            latest = Memo("file:bo", "fact", str(k), "", time.time())
            store.add(latest, in_place_of=store.of("file:bo", "fact"))
        store.add(Memo("file:cy", "fact", "gone", "", time.time(), viewer="file:cy"))
        store.erase_of("file:cy", lambda memo: memo.viewer == "file:cy", forgets=True)


def write_forever(first):
    writers = {
        "memory": remember,
        "settings": lambda n: update_settings("today", round=str(n)),
        "persona": lambda n: write_persona(
            Persona(name="Wren", facts=(f"I count {n}",)), data_folder() / "wren.toml"
        ),
    }
    for n in itertools.count(first, 5):
        for part, write in writers.items():
            print(part, n, flush=True)
            write(n)
        print("saved", n, flush=True)


def faults_after(lines, facts):
    """What is lost of all that was reported as written. An unreadable file raises."""
    saved = max(int(n) for kind, n in lines if kind == "saved")
    facts.update(n for kind, n in lines if kind == "fact")
    with closing(Store(memory_file())) as store:
        kept, latest = ({m.text for m in store.of(who, "fact")} for who in ("file:ann", "file:bo"))
    with closing(sqlite3.connect(memory_file())) as file:
        is_sound = file.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    [counted] = read_persona(data_folder() / "wren.toml").facts
    checks = {
        "a fact is lost": facts <= kept,
        "a replacement is half done": len(latest) == 1,
        "the memory file is damaged": is_sound,
        "settings are lost": int(read_settings().today["round"]) >= saved,
        "the persona is lost": int(counted.split()[-1]) >= saved,
    }
    return [fault for fault, holds in checks.items() if not holds]


def kill_repeatedly(kills, seed=0):
    """Return the faults, what was being written at each kill, and the number of facts."""
    rng, faults, during, facts = random.Random(seed), [], Counter(), set()
    for kill in range(kills):
        command = [sys.executable, __file__, "--write", str(10**6 * kill)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
            lines = []
            for line in child.stdout:
                lines.append(line.split())
                if line.startswith("saved"):
                    break
            time.sleep(rng.uniform(0, 0.15))
            assert child.poll() is None, "the writer ended by itself"
            child.kill()
            lines += [line.split() for line in child.stdout if line.endswith("\n")]
        during[next(kind for kind, _ in reversed(lines) if kind in PARTS)] += 1
        faults += faults_after(lines, facts)
    return faults, during, len(facts)


def main():
    if sys.argv[1:2] == ["--write"]:
        write_forever(int(sys.argv[2]))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DAZI_DATA"] = folder
        faults, during, facts = kill_repeatedly(int(sys.argv[1]) if sys.argv[1:] else 100)
        drafts = len([*data_folder().glob("*.tmp")])
    print(f"kills while writing: {dict(during)}; facts reported as written: {facts}")
    print(f"faults: {dict(Counter(faults)) or 'none'}; temporary files left: {drafts}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
