"""What goes into the bundle beyond what PyInstaller finds, and what stays out."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

Entry = tuple[str, str, str]
"""A place in the bundle, the file's source and its kind."""

UNUSED_MODULES = [
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PIL.AvifImagePlugin", "PIL.ImageFont", "PIL.ImageQt"),
    *("dazi_models.training", "hf_xet", "onnxruntime.quantization", "onnxruntime_genai.models"),
    *("pkg_resources", "readline", "setuptools", "tkinter"),
]
_WITH_DATA = (
    *("dazi", "dazi_assets", "dazi_models", "anyascii", "confusable_homoglyphs"),
    *("faster_whisper", "opencc", "piper", "pypinyin"),
)
# These load their libraries by path, while running.
_WITH_LIBRARIES = ("ctranslate2", "nvidia", "onnxruntime/capi", "onnxruntime_genai")
_LIBRARY = re.compile(r"(lib.*\.(so[.\d]*|dylib)|.*\.dll)")
_UNUSED_FILES = re.compile(
    r"""
    ^PySide6/.*(
        translations/(?!qtbase_zh_CN) | opengl32sw | Qt6?(Egl|Network|OpenGL|Pdf|Qml|Quick|Virtual)
        | plugins/(egl|generic|networkinformation|tls|xcbgl|wayland-graphics)
        | (lib|/)q(eglfs|linuxfb|minimal|vkkhr|vnc|gtk3|pdf|tiff|tga|wbmp|icns|direct2d)
        | qtvirtualkeyboard
    )
    | ^piper/(hebrew|tashkeel|train|img|templates)/
    | ^opencc/clib/(bin|include|lib|lib64)/ | ^nltk(_data)?/
    | \.dist-info/(licenses/|sboms/|direct_url|RECORD) | \.(pyi|ts)$
    """,
    re.VERBOSE,
)
_WITH_DEBUG_SYMBOLS = re.compile(r"^(aiohttp|av|onnxruntime_genai)/|^libpython|lib-dynload/")
_PACKAGES = Path(sysconfig.get_path("platlib"))


def modules() -> list[str]:
    """Commands, tasks, pages and BLEU's tokenisers are imported by name."""
    own = collect_submodules("dazi_models", lambda name: ".training" not in name)
    keyboard = {"win32": "win32", "darwin": "darwin"}.get(sys.platform, "xorg")
    # PyInstaller's own hook finds pynput's parts only where there is a display.
    keys = [f"pynput.{part}._{keyboard}" for part in ("keyboard", "mouse")]
    by_name = [*collect_submodules("dazi"), *collect_submodules("sacrebleu.tokenizers")]
    return [*by_name, *own, *keys, "self_test"]


def data() -> list[tuple[str, str]]:
    found = [file for package in _WITH_DATA for file in collect_data_files(package)]
    return [*found, *copy_metadata("dazi")]


def libraries() -> list[tuple[str, str]]:
    return [
        (str(file), str(file.parent.relative_to(_PACKAGES)))
        for folder in _WITH_LIBRARIES
        for file in (_PACKAGES / folder).rglob("*")
        if _LIBRARY.fullmatch(file.name)
    ]


def pruned(entries: list[Entry], scratch: Path) -> list[Entry]:
    kept = [entry for entry in entries if not _is_unused(entry)]
    if sys.platform != "linux":
        return kept
    return [_stripped(entry, scratch) for entry in kept if not _is_the_systems(entry)]


def _is_unused(entry: Entry) -> bool:
    place, source, kind = entry
    names = (place, source) if kind == "SYMLINK" else (place,)
    return any(_UNUSED_FILES.search(Path(name).as_posix()) for name in names)


def _is_the_systems(entry: Entry) -> bool:
    """The .deb depends on these, so they get the system's drivers and security updates."""
    place, source, kind = entry
    is_pythons = place.startswith("libpython") or Path(source).is_relative_to(_PACKAGES)
    return kind == "BINARY" and not is_pythons


def _stripped(entry: Entry, scratch: Path) -> Entry:
    """Not all: `strip` can break a library that its wheel has patched."""
    place, source, kind = entry
    if kind not in ("BINARY", "EXTENSION") or not _WITH_DEBUG_SYMBOLS.search(place):
        return entry
    copy = scratch / "stripped" / place
    copy.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return place, str(copy), kind
