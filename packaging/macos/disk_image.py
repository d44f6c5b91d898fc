"""Put the app in a disk image, beside a link to Applications."""

import platform
import plistlib
import subprocess
import sys
import tempfile
from pathlib import Path


def make(bundle: Path, out: Path, version: str, variant: str) -> Path:
    """macOS has one variant."""
    info = bundle / "Contents/Info.plist"
    if not plistlib.loads(info.read_bytes()).get("NSMicrophoneUsageDescription"):
        sys.exit(f"{info} has no microphone text, so macOS would end Dazi when it listens.")
    _run("codesign", "--verify", "--deep", "--strict", bundle)
    out.mkdir(parents=True, exist_ok=True)
    image = out / f"Dazi-{version}-macos-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        _run("ditto", bundle, Path(scratch, bundle.name))  # It keeps links and signatures.
        Path(scratch, "Applications").symlink_to("/Applications")
        options = ("-volname", "Dazi", "-fs", "HFS+", "-format", "ULFO", "-ov")
        _run("hdiutil", "create", *options, "-srcfolder", scratch, image)
    return image


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(f"The disk image was not made: {command[0]} failed.")
