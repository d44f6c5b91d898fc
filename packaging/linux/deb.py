"""Pack the bundle as a .deb. It needs Debian's dpkg-dev, and the window's libraries installed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

_HERE = Path(__file__).parent
_HOME = "usr/lib/dazi"
# What no library names: PortAudio is opened while running, and text and TLS need data.
_ALSO_NEEDED = ("libportaudio2", "ca-certificates", "fonts-dejavu-core | fonts-noto-core")
_CONTROL = """\
Package: {name}
Version: {version}
Architecture: {architecture}
Maintainer: {maintainer}
Installed-Size: {kibibytes}
Depends: {depends}
Recommends: fonts-noto-cjk | fonts-wqy-microhei, xdg-utils
Suggests: gnome-keyring | kwalletmanager
Conflicts: {other}
Replaces: {other}
Section: sound
Priority: optional
Description: desktop companion for live streamers
 Dazi hears the microphone, reads the chat, keeps a list of what to answer next,
 remembers each viewer and replies by voice in a persona. Its models are in this
 package and run on this computer.
"""


def make(bundle: Path, out: Path, version: str, variant: str) -> Path:
    name, other = ("dazi", "dazi-nvidia") if variant == "cpu" else ("dazi-nvidia", "dazi")
    architecture = _output("dpkg", "--print-architecture")
    package = out / f"{name}_{version}_{architecture}.deb"
    with tempfile.TemporaryDirectory(dir=bundle.parent) as scratch:
        root = Path(scratch) / "debian" / name
        _lay_out(bundle, root, name)
        files = [file for file in root.rglob("*") if file.is_file() and not file.is_symlink()]
        (root / "DEBIAN").mkdir()
        control = _CONTROL.format(
            **{"name": name, "other": other, "version": version, "architecture": architecture},
            maintainer=os.environ.get("DEBEMAIL", "Dazi <dazi@example.invalid>"),
            kibibytes=sum(file.stat().st_size for file in files) // 1024,
            depends=", ".join([_libraries_needed(files, root), *_ALSO_NEEDED]),
        )
        (root / "DEBIAN/control").write_text(control, encoding="utf-8")
        for path in (root, *root.rglob("*")):
            if not path.is_symlink():
                path.chmod(0o755 if path.is_dir() or path == root / _HOME / "dazi" else 0o644)
        _output("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, package)
    return package


def _lay_out(bundle: Path, root: Path, name: str) -> None:
    shutil.copytree(bundle, root / _HOME, symlinks=True, copy_function=os.link)
    copies = {
        "applications/dazi.desktop": _HERE / "dazi.desktop",
        "icons/hicolor/512x512/apps/dazi.png": bundle.parent / "dazi.png",
        "icons/hicolor/scalable/apps/dazi.svg": bundle / "_internal/dazi_assets/avatar/icon.svg",
        f"doc/{name}/copyright": bundle / "LICENSE.txt",
        f"doc/{name}/NOTICES.txt": bundle / "NOTICES.txt",
    }
    for place, source in copies.items():
        (target := root / "usr/share" / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    with (root / f"usr/share/doc/{name}/copyright").open("a", encoding="utf-8") as terms:
        terms.write(
            "\nThat is the licence of Dazi's own code. This package as a whole is under the GPL,\n"
            "version 3: see /usr/share/common-licenses/GPL-3, and NOTICES.txt in this folder.\n"
        )
    (root / "usr/bin").mkdir()
    (root / "usr/bin/dazi").symlink_to("../lib/dazi/dazi")


def _libraries_needed(files: list[Path], root: Path) -> str:
    """Dazi runs without the CUDA ones, which also ask for the graphics driver."""
    programs = [
        file
        for file in files
        if (".so" in file.suffixes or file.name == "dazi")
        and not any(word in str(file.relative_to(root)) for word in ("nvidia", "cuda", "tensorrt"))
    ]
    (root.parent / "control").touch()
    own_folders = [f"-l{folder}" for folder in sorted({file.parent for file in programs})]
    command = ("dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *own_folders)
    return _output(*command, *programs, folder=root.parent.parent).removeprefix("shlibs:Depends=")


def _output(*command: str | Path, folder: Path | None = None) -> str:
    if not shutil.which(command[0]):
        raise SystemExit(f"A .deb needs {command[0]}. Install dpkg-dev, or pass --no-installer.")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout.strip()
