"""The packaging's own logic. `packaging/build.py` smoke-tests each real bundle that it builds."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it concerns Linux alone")


def launch(*arguments, before="", **variables):
    """Start the launcher as PyInstaller's boot loader does."""
    code = (
        f"import runpy, sys; {before or 'pass'}; sys.argv = ['dazi', *{arguments!r}]; "
        f"runpy.run_path({str(ROOT / 'packaging/launcher.py')!r}, run_name='__main__')"
    )
    bundle = {"LD_LIBRARY_PATH": "/bundle", "QT_PLUGIN_PATH": "/bundle/plugins"}
    environment = os.environ | bundle | variables
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize("arguments", [("--help",), ("-m", "dazi", "--help")])
def test_the_launcher_is_dazi_and_its_own_python(arguments):
    assert launch(*arguments).stdout.startswith("usage: dazi")


def test_a_childs_failure_ends_with_its_cause_and_never_reaches_the_boot_loader():
    done = launch("-m", "absent", before="sys.excepthook = lambda *_: print('unhandled')")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.strip().endswith("No module named absent")


def test_a_windowed_program_may_print():
    done = launch("models", "list", before="sys.stdin = sys.stdout = sys.stderr = None")
    assert (done.returncode, done.stdout) == (0, "")


@on_linux
def test_other_programs_do_not_inherit_the_bundles_libraries(tmp_path):
    (tmp_path / "child.py").write_text("import os; os.system('env')")
    shown = launch("-m", "child", PYTHONPATH=str(tmp_path), LD_LIBRARY_PATH_ORIG="/mine").stdout
    assert "LD_LIBRARY_PATH=/mine\n" in shown and "/bundle" not in shown


def test_the_model_cards_and_credits_are_among_the_shipped_papers():
    papers = "".join((ROOT / name).read_text(encoding="utf-8") for name in PROJECT["license-files"])
    weights = [file.name for file in (ROOT / "models/dazi_models/weights").iterdir()]
    assert [name for name in [*weights, "LiveChat", "Source offer"] if name not in papers] == []


@on_linux
def test_the_deb_is_readable_by_all_and_depends_on_what_it_links(tmp_path, monkeypatch, program):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    from linux import deb

    program("dpkg-shlibdeps")
    bundle = tmp_path / "直播 Café" / "Dazi"
    icon, weights = "_internal/dazi_assets/avatar/icon.svg", "_internal/models/weights.data"
    for name in (icon, weights, "LICENSE.txt", "NOTICES.txt", "../dazi.png"):
        (bundle / name).parent.mkdir(parents=True, exist_ok=True)
        (bundle / name).touch(mode=0o600)
    shutil.copy(program("true"), bundle / "dazi")

    package = deb.make(bundle, tmp_path, "1.2.3", "cpu")
    listing = subprocess.check_output(["dpkg-deb", "--contents", package], text=True).splitlines()
    modes = {line.split()[5]: " ".join(line.split()[:2]) for line in listing}
    assert modes["./usr/lib/dazi/dazi"] == "-rwxr-xr-x root/root"
    assert modes[f"./usr/lib/dazi/{weights}"] == "-rw-r--r-- root/root"
    assert {"./usr/bin/dazi", "./usr/share/applications/dazi.desktop"} < modes.keys()
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    assert depends.startswith("libc6 (>= ") and "libportaudio2" in depends
