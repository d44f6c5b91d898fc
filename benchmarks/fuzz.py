"""Fuzz one of the parsers in tests/parsers.py, or all in turn. It needs `pip install atheris`.

python benchmarks/fuzz.py [SECONDS_EACH] [PARSER]...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
with atheris.instrument_imports(include=["dazi"]):
    from parsers import PARSERS, attempt


def fuzz(name, seconds):
    """libFuzzer ends the process. What it finds is left in the current folder."""
    with tempfile.TemporaryDirectory() as scratch:
        (corpus := Path(scratch, "corpus")).mkdir()
        for number, sample in enumerate(PARSERS[name][1]):
            (corpus / str(number)).write_bytes(sample)
        options = [f"-max_total_time={seconds}", "-seed=1", "-timeout=5", "-max_len=8000"]
        command = [sys.executable, __file__, "--one", name, scratch, *options]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    lines = (done.stdout + done.stderr).splitlines()
    print(f"{name}: {lines[-1]}" if not done.returncode else f"{name}: FAILED", flush=True)
    if done.returncode:
        print(
            *(line[:200] for line in lines if not line.startswith(("#", "INFO", "WARNING"))),
            sep="\n",
        )
    return done.returncode


if sys.argv[1:2] == ["--one"]:
    name, scratch, *options = sys.argv[2:]
    arguments = [__file__, f"{scratch}/corpus", f"-artifact_prefix={name}-", *options]

    def try_one(data):
        attempt(name, data, Path(scratch, "input"))

    atheris.Setup(arguments, try_one)
    atheris.Fuzz()
else:
    seconds, *names = sys.argv[1:] or ["20"]
    sys.exit(sum(bool(fuzz(name, int(seconds))) for name in names or PARSERS))
