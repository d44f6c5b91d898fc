"""Dazi's models: what they are, how they are prepared, and how they run."""

import os

# These are read when the libraries load, so they are set before anything imports them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
# NumPy's matrices here are tiny, and its idle threads would spin beside the models.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Only single characters are looked up, and the phrases would take 45 MB.
os.environ["PYPINYIN_NO_PHRASES"] = os.environ["PYPINYIN_NO_DICT_COPY"] = "1"


class ModelError(Exception):
    """A model cannot be found, prepared or run. The message is written for the user."""
