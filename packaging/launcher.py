"""The bundle's entry. It also stands in for Python when Dazi starts a child process."""

import multiprocessing
import os
import runpy
import sys
import traceback


def give_streams() -> None:
    """A windowed program on Windows starts without any."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115


def hide_libraries() -> None:
    """A browser or file manager that Dazi opens must not load the bundle's Qt. This process has
    read its library path already, and each of Dazi's own children sets it up anew."""
    del os.environ["LD_LIBRARY_PATH"], os.environ["QT_PLUGIN_PATH"]
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def run_as_child(module: str, arguments: list[str]) -> None:
    """Its parent reads the cause of a failure from the last line. The boot loader would add a line
    of its own, or in the windowed program open a dialog."""
    sys.argv[1:] = arguments
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except Exception:
        sys.exit(traceback.format_exc())


if __name__ == "__main__":
    give_streams()  # A child never returns from the next line, and needs them too.
    multiprocessing.freeze_support()
    if sys.platform == "linux":
        hide_libraries()
    if len(sys.argv) > 2 and sys.argv[1] == "-m":
        run_as_child(sys.argv[2], sys.argv[3:])
    else:
        runpy.run_module("dazi", run_name="__main__", alter_sys=True)
