"""run.py's decisions. CI runs the real thing from a fresh clone."""

import importlib.util
import shutil
import sys
from pathlib import Path

import pytest

from dazi import system

ROOT = Path(__file__).parent.parent


@pytest.fixture
def run(tmp_path, monkeypatch):
    for name in ("run.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.PYTHON.parent.mkdir(parents=True)
    module.PYTHON.touch()
    module.PYTHON.with_name("pip").touch()
    module.calls = []
    monkeypatch.setattr(module, "pip", lambda *arguments: not module.calls.append(arguments))
    return module


def test_the_second_time_installs_nothing_until_the_versions_change(run):
    assert [run.install(gpu=False), run.install(gpu=False)] == [True, False]
    (run.ROOT / "constraints.txt").write_text("numpy==9")
    assert run.install(gpu=False)
    assert [call[-1] for call in run.calls] == [".[dev]", "pynput"] * 2


def test_an_interrupted_installation_is_taken_up_again(run, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(run, "pip", lambda *_: False)
        run.install(gpu=False)
    assert run.install(gpu=False)


def test_nvidia_wheels_go_in_last_and_come_out_before_the_cpu_ones_return(run):
    run.install(gpu=True)
    _, removal, last, _ = run.calls
    assert removal[0] == "uninstall"
    assert set(run.CPU_WHEELS) < set(removal)
    assert last[-3:] == ("--no-deps", *run.GPU_WHEELS)
    run.calls.clear()
    run.install(gpu=False)
    assert [call[0] for call in run.calls] == ["uninstall", "install", "install"]


def test_nvidia_wheels_that_do_not_install_give_way_to_the_cpu_ones(run, monkeypatch, capsys):
    monkeypatch.setattr(run, "pip", lambda *step: run.calls.append(step) or "gpu]" not in step[-1])
    assert run.install(gpu=True)
    assert run.calls[-2][-1] == ".[dev]"
    assert "uses the CPU" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' wheels bring their libraries")
def test_a_missing_library_gets_its_exact_install_line(monkeypatch):
    monkeypatch.setattr(
        system, "_loads", lambda name: "portaudio" not in name and "EGL" not in name
    )
    monkeypatch.setattr(shutil, "which", lambda name: name == "apt-get")
    assert system.install_line("sound", "window") == "sudo apt-get install libportaudio2 libegl1"
    monkeypatch.setattr(shutil, "which", lambda name: name == "dnf")
    assert system.why_no_sound().endswith("sudo dnf install portaudio")
