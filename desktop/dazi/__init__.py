"""Dazi, a desktop companion for live streamers."""

import dazi_models  # noqa: F401  (turns telemetry off before any runtime loads)
