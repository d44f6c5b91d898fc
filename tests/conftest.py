import os
import shutil

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from dazi.settings import ModelChoices
from dazi.system import why_no_window

if why_no_window():
    collect_ignore_glob = ["test_window*.py"]
else:
    pytest_plugins = ["pytestqt.plugin"]


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DAZI_DATA", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def models():
    from dazi.models import Models

    return Models("en", ModelChoices(), lambda event: None)


@pytest.fixture(scope="session")
def program():
    """Find a system program. CI installs them all, so there a missing one is a failure."""

    def find(name):
        path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
        if not path:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture
def dazi(capsys):
    """Run a command in this process. Return its exit status or message, and its output."""
    from dazi.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            return stop.code, capsys.readouterr().out
        return 0, capsys.readouterr().out

    return run
