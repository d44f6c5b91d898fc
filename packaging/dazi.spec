# PyInstaller's recipe. build.py runs it in an environment without torch: dazi.spec -- VARIANT
import sys
from importlib.metadata import version
from pathlib import Path

sys.path.insert(0, SPECPATH)

import contents
import icons
import notices
from bundled_models import folders

HERE, OUT, WORK = Path(SPECPATH), Path(DISTPATH), Path(workpath)
[variant] = sys.argv[1:]

analysis = Analysis(
    [str(HERE / "launcher.py")],
    hiddenimports=contents.modules(),
    datas=contents.data() + [(str(one), f"models/{one.name}") for one in folders(variant)],
    binaries=contents.libraries(),
    excludes=contents.UNUSED_MODULES,
    hookspath=[str(HERE / "hooks")],
)
files = contents.pruned(analysis.binaries + analysis.datas, WORK)
sources = [source for _, source, _ in files + analysis.pure if source]
papers = notices.write(sources, OUT)
icon = icons.draw(OUT)

modules = PYZ(analysis.pure)
# Linux has no windowed kind of program.
kinds = {"dazi": True} if sys.platform == "linux" else {"dazi-window": False, "dazi": True}
programs = [
    EXE(
        modules,
        analysis.scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=has_console,
        icon=None if sys.platform == "linux" else str(icon),
        manifest=str(HERE / "dazi.manifest") if sys.platform == "win32" else None,
        entitlements_file=str(HERE / "macos" / "entitlements.plist"),
        upx=False,
    )
    for name, has_console in kinds.items()
]
folder = COLLECT(*programs, files, name="Dazi", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        [(paper.name, str(paper), "DATA") for paper in papers],
        name="Dazi.app",
        icon=str(icon),
        bundle_identifier="org.dazi.Dazi",
        version=version("dazi"),
        info_plist={
            "CFBundleExecutable": "dazi-window",
            "LSBackgroundOnly": False,  # PyInstaller would set it, for the console program.
            "LSMinimumSystemVersion": "14.0",  # ONNX Runtime's wheels ask for it.
            "NSAppSleepDisabled": True,  # App Nap would slow a hidden, silent Dazi.
            "NSHighResolutionCapable": True,
            "NSMicrophoneUsageDescription": (
                "Dazi listens to you, to know which comment you have answered and when it may "
                "speak. The sound stays on this computer. "
                "Dazi 需要使用麦克风，以判断你回答了哪条弹幕、何时可以开口。声音只在本机处理。"
            ),
        },
    )
for paper in papers:
    paper.replace(OUT / "Dazi" / paper.name)
