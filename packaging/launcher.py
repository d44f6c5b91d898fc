"""The bundle's entry. It also stands in for Python when Dazi starts a child process."""

import multiprocessing
import os
import runpy
import sys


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


if __name__ == "__main__":
    give_streams()  # A child never returns from the next line, and needs them too.
    multiprocessing.freeze_support()
    if sys.platform == "linux":
        hide_libraries()
    module = "dazi"
    if len(sys.argv) > 2 and sys.argv[1] == "-m":
        module, sys.argv[1:] = sys.argv[2], sys.argv[3:]
    runpy.run_module(module, run_name="__main__", alter_sys=True)
