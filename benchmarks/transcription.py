"""Time `dazi learn`'s transcription against stock faster-whisper, on clips joined into one file."""

import argparse
import tempfile
import time
from pathlib import Path

import jiwer
import numpy as np
import soundfile

from dazi.hearing.transcript import really_spoken
from dazi.learn.recordings.audio import pieces_of
from dazi.learn.recordings.bench import Setup, open_bench
from dazi.learn.recordings.transcribing import transcribe
from dazi.settings import Safety
from dazi_models.text import words
from dazi_models.training.corpus import json_rows
from dazi_models.voice_detector import SAMPLE_RATE

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="rows of the `transcribe` task, at 16 kHz")
    parser.add_argument("--pause", type=float, default=0.5, help="seconds between the clips")
    options = parser.parse_args()
    rows, pause = [*json_rows(options.rows)], np.zeros(int(options.pause * SAMPLE_RATE))
    language, gold = rows[0]["language"], " ".join(words(" ".join(row["gold"] for row in rows)))
    clips = (soundfile.read(options.rows.parent / row["audio"])[0] for row in rows)
    audio = np.concatenate([part for clip in clips for part in (clip, pause)])
    bench = open_bench(Setup(language, "simplified", "", Safety()))
    whisper = bench.models.recogniser.whisper
    ways = {
        "dazi": lambda file: [cue for piece in pieces_of(file) for cue in transcribe(piece, bench)],
        "stock": lambda file: [*whisper.transcribe(str(file), language)[0]],
    }
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(file := Path(folder) / "joined.flac", audio, SAMPLE_RATE)
        for name, way in ways.items():
            started = time.perf_counter()
            cues = way(file)
            seconds = time.perf_counter() - started
            # Both get the same conversion to simplified Chinese.
            heard = " ".join(really_spoken(cue.text, 30, language) for cue in cues)
            error = jiwer.wer(gold, " ".join(words(heard)))
            print(f"{name}: {len(audio) / SAMPLE_RATE:.0f} s in {seconds:.1f} s, error {error:.2%}")
