"""Files that ship with Dazi."""

from pathlib import Path

DEFAULT_PERSONA = Path(__file__).parent / "personas" / "maple.toml"
DEMO = Path(__file__).parent / "demo"
