"""Dazi's live transcription beside stock faster-whisper with the same model."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import jiwer
from faster_whisper import WhisperModel
from opencc import OpenCC

from dazi_models import store
from dazi_models.catalogue import first_for
from dazi_models.onnx_session import thread_budget
from dazi_models.text import words


def error(rows, texts):
    """Both are put in one script, so that stock Whisper loses nothing by its choice of it."""
    simplified = OpenCC("t2s").convert
    plain = [" ".join(words(simplified(text))) for text in texts]
    return 100 * jiwer.wer([" ".join(words(row["gold"])) for row in rows], plain)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", type=Path, nargs="+", help="rows of the transcribe task")
folder = store.prepare(first_for("recogniser", "en"))
whisper = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=thread_budget())
for file in parser.parse_args().files:
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    printed = subprocess.check_output([sys.executable, "-m", "dazi", "predict", "transcribe", file])
    ours = [json.loads(line)["answer"] for line in printed.splitlines()]
    stock = [
        "".join(
            part.text for part in whisper.transcribe(file.parent / r["audio"], r["language"])[0]
        )
        for r in rows
    ]
    print(f"{file.name}: Dazi {error(rows, ours):.1f}%, stock {error(rows, stock):.1f}%")
