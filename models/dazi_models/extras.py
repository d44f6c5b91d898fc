"""The optional parts of the package, and how this kind of installation gets them."""

import importlib.util
import shlex
import subprocess
import sys

IS_BUNDLED = getattr(sys, "frozen", False)


def can_convert() -> bool:
    return all(map(importlib.util.find_spec, ("torch", "optimum", "peft")))


def how_to_add(extra: str) -> str:
    if IS_BUNDLED:
        return "The installed app leaves it out; Dazi's source, started with run.py, has it."
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return f'Install it with: {quoted([sys.executable])} -m pip install "dazi[{extra}]"'
