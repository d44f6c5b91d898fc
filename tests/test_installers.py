"""The Windows installer is compiled wherever NSIS is, and run on Windows."""

import importlib
import os
import plistlib
import random
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from PIL import Image

KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Dazi"
PART = 3_000_000
NAMES = ("dazi-window.exe", "LICENSE.txt", "_internal/价 $INSTDIR ; #", "_internal/!v/Mr serious")


def load(name, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "packaging")
    return importlib.import_module(name)


@pytest.fixture
def build(tmp_path, monkeypatch, program):
    """Make an installer around a small bundle, with these further files of these sizes."""
    program("makensis")
    installer = load("windows.installer", monkeypatch)
    monkeypatch.setattr(installer, "LARGEST_PART", PART)

    def make(version, variant="cpu", **sizes):
        bundle = tmp_path / version / "Dazi"
        for name, size in (dict.fromkeys(NAMES, 100) | sizes).items():
            (bundle / name).parent.mkdir(parents=True, exist_ok=True)
            (bundle / name).write_bytes(random.Random(version + name).randbytes(size))
        Image.new("RGB", (32, 32)).save(bundle.parent / "dazi.ico")
        return installer.make(bundle, bundle.parent, version, variant)

    return make


def test_a_large_bundle_is_dealt_over_parts_and_a_smaller_one_leaves_none_behind(build):
    setup = build("1.0", "nvidia", a=1_800_000, b=1_800_000, c=1_800_000, d=500_000)
    made = sorted(setup.parent.glob("Dazi-*"))
    stem = "Dazi-1.0-windows-nvidia"
    assert [file.name for file in made] == [f"{stem}-2.bin", f"{stem}-3.bin", f"{stem}.exe"]
    assert all(1_800_000 < file.stat().st_size < PART for file in made)
    assert build("1.0", "nvidia", a=1, b=1, c=1) == setup
    assert [*setup.parent.glob("Dazi-*")] == [setup]


def test_a_file_that_fits_no_part_is_named(build):
    with pytest.raises(SystemExit, match="huge is too large"):
        build("1.0", huge=PART + 1)


def test_an_app_without_the_microphone_text_gets_no_disk_image(tmp_path, monkeypatch):
    (info := tmp_path / "Dazi.app/Contents/Info.plist").parent.mkdir(parents=True)
    info.write_bytes(plistlib.dumps({"CFBundleName": "Dazi"}))
    with pytest.raises(SystemExit, match="no microphone text"):
        load("macos.disk_image", monkeypatch).make(tmp_path / "Dazi.app", tmp_path, "1.0", "cpu")


def installed_version():
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, KEY) as key:
            return winreg.QueryValueEx(key, "DisplayVersion")[0]
    except FileNotFoundError:
        return None


def shortcuts():
    menu = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs")
    return menu / "Dazi.lnk", platformdirs.user_desktop_path() / "Dazi.lnk"


def install(setup, folder):
    return subprocess.run(f'"{setup}" /S /D={folder}').returncode  # NSIS wants no quotes there.


def uninstall(folder):
    copy = shutil.copy(folder / "uninstall-dazi.exe", folder.parent)  # As it does itself.
    return subprocess.run(f'"{copy}" /S _?={folder}').returncode


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {f.relative_to(folder): f.read_bytes() for f in files if f.name != "uninstall-dazi.exe"}


@pytest.fixture
def folder(tmp_path):
    if sys.platform != "win32" or installed_version():
        pytest.skip("It needs a Windows account without Dazi.")
    yield tmp_path / "张三 的 Dazi"
    for uninstaller in tmp_path.glob("*/uninstall-dazi.exe"):
        uninstall(uninstaller.parent)


def test_it_installs_upgrades_and_leaves_only_the_users_files(folder, build):
    older, newer = build("1.0", old=10), build("2.0", "nvidia", a=2_000_000, b=2_000_000)
    assert install(older, folder) == 0
    assert contents(folder) == contents(older.parent / "Dazi")
    menu, desktop = shortcuts()
    assert installed_version() == "1.0 (CPU)" and menu.exists()
    desktop.unlink()
    (folder / "_internal/mine.toml").write_bytes(b"mine")
    own = {Path("_internal/mine.toml"): b"mine"}

    assert install(newer, folder) == 0
    assert contents(folder) == contents(newer.parent / "Dazi") | own
    assert installed_version() == "2.0 (NVIDIA)" and menu.exists() and not desktop.exists()
    assert uninstall(folder) == 0
    assert sorted(path.name for path in folder.rglob("*")) == ["_internal", "mine.toml"]
    assert not installed_version() and not menu.exists()


def test_moving_to_another_folder_leaves_one_copy(folder, build):
    setup, other = build("1.0"), folder.with_name("other")
    assert install(setup, folder) == install(setup, other) == 0
    assert not folder.exists() and contents(other) == contents(setup.parent / "Dazi")
    assert uninstall(other) == 0
    assert not other.exists() and not any(map(Path.exists, shortcuts()))


def test_a_running_dazi_is_left_alone(folder, build):
    older, newer = build("1.0"), build("2.0")
    install(older, folder)
    program = shutil.copy(os.environ["COMSPEC"], folder / "dazi-window.exe")  # It waits for input.
    before = contents(folder)
    with subprocess.Popen([program], stdin=subprocess.PIPE) as running:
        assert install(newer, folder) == uninstall(folder) == 2
        assert running.poll() is None
    assert contents(folder) == before


def test_a_foreign_damaged_or_missing_part_leaves_the_older_version(folder, build):
    older, newer = (build(version, a=2_000_000, b=2_000_000) for version in ("1.0", "2.0"))
    install(older, folder)
    [part], [foreign] = newer.parent.glob("*.bin"), older.parent.glob("*.bin")
    whole = part.read_bytes()
    for wrong in (foreign.read_bytes(), whole[:-9999], whole[:-9999] + bytes(9999)):
        part.write_bytes(wrong)
        assert install(newer, folder) == 2
    part.unlink()
    assert install(newer, folder) == 2
    assert contents(folder) == contents(older.parent / "Dazi")


def test_another_programs_file_is_not_overwritten(folder, build):
    folder.mkdir()
    (folder / "LICENSE.txt").write_bytes(b"theirs")
    assert install(build("1.0"), folder) == 2
    assert contents(folder) == {Path("LICENSE.txt"): b"theirs"} and not installed_version()
