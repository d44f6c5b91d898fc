"""Files that ship with Dazi."""

from pathlib import Path

PERSONAS = Path(__file__).parent / "personas"
DEFAULT_PERSONA = PERSONAS / "maple.toml"
CHINESE_PERSONA = PERSONAS / "tangyuan.toml"
DEMO = Path(__file__).parent / "demo"
OVERLAY = Path(__file__).parent / "overlay"
AVATAR = Path(__file__).parent / "avatar" / "panda.svg"
ICON = Path(__file__).parent / "avatar" / "icon.svg"
WINDOW = Path(__file__).parent / "window"
TRANSLATIONS = Path(__file__).parent / "translations"
