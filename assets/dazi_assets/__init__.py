"""Files that ship with Dazi."""

from pathlib import Path

PERSONAS = Path(__file__).parent / "personas"
DEFAULT_PERSONA = PERSONAS / "maple.toml"
CHINESE_PERSONA = PERSONAS / "tangyuan.toml"
DEMO = Path(__file__).parent / "demo"
