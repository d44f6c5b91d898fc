"""Which files are recordings, and which chat goes with each."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import regex

from dazi.errors import DaziError
from dazi.learn.recordings.exports import EXPORTS
from dazi.learn.recordings.job import Job, Skipped

SUBTITLES = (".srt", ".vtt", ".ass", ".ssa")
MEDIA = (
    *(".wav", ".flac", ".m4a", ".mp3", ".aac", ".ogg", ".opus", ".aiff", ".wma"),
    *(".mp4", ".mkv", ".webm", ".mov", ".flv", ".ts", ".avi", ".m4v", ".wmv"),
)
CHATS = (".jsonl", ".json", ".gz", ".xml", ".csv", ".tsv", ".log", ".irc", ".txt")
# What downloaders add to a stream's name: a language for subtitles, and a word for the chat.
_ADDED_TO_THE_NAME = regex.compile(
    r"(?:\.(?:en|zh)(?:-\w+)*|[ ._-]+(?:live_chat|rechat|chat|danmaku|弹幕))?(?:\.json)?$"
)


@dataclass(frozen=True)
class Recording:
    speech: Path
    chat: Path
    name: str
    """As the exports have it: relative to the folder that was given."""

    @property
    def is_subtitles(self) -> bool:
        return self.speech.suffix.lower() in SUBTITLES


def find_recordings(job: Job) -> tuple[list[Recording], list[Skipped]]:
    given = job.recording
    if not given.exists():
        raise DaziError(f"{given}: no such file or folder.")
    if not given.is_dir():
        beside = [] if job.chat else sorted(given.parent.iterdir())
        if chat := job.chat or _chat_of(given, beside):
            if _is_export(chat, job.out):
                raise DaziError(f"{chat}: the results would overwrite it. Choose another folder.")
            return [Recording(given, chat, given.name)], []
        raise DaziError(f"{given}: no saved chat of that name lies beside it. Choose one (--chat).")
    if job.chat:
        raise DaziError(
            f"{given}: in a folder, each recording's chat lies beside it. Give no chat."
        )
    found, skipped = [], []
    for files in _folders(given, job.out):
        streams = _best_of_each_stream(files)
        chats = _ranked(files, CHATS)
        for speech in streams:
            is_only_pair = len(streams) == len(chats) == 1
            if chat := chats[0] if is_only_pair else _chat_of(speech, chats):
                found.append(Recording(speech, chat, speech.relative_to(given).as_posix()))
            else:
                skipped.append(Skipped(speech, f"{speech}: no saved chat of that name beside it."))
    if not (found or skipped):
        raise DaziError(f"{given}: holds no audio, video or subtitles.")
    return found, skipped


def _folders(root: Path, out: Path) -> list[list[Path]]:
    folders = defaultdict(list)
    for file in sorted(root.rglob("*"), key=Path.as_posix):
        is_hidden = any(part.startswith(".") for part in file.relative_to(root).parts)
        if file.is_file() and not (is_hidden or _is_export(file, out)):
            folders[file.parent].append(file)
    return [*folders.values()]


def _is_export(file: Path, out: Path) -> bool:
    return file.name.lower() in EXPORTS and file.resolve().parent == out.resolve()


def _best_of_each_stream(files: list[Path]) -> list[Path]:
    """Subtitles spare the transcription."""
    best = {_stream_name(file): file for file in reversed(_ranked(files, SUBTITLES + MEDIA))}
    return sorted(best.values(), key=Path.as_posix)


def _chat_of(speech: Path, files: list[Path]) -> Path | None:
    name = _stream_name(speech)
    return next((chat for chat in _ranked(files, CHATS) if _stream_name(chat) == name), None)


def _ranked(files: list[Path], suffixes: tuple[str, ...]) -> list[Path]:
    fitting = [f for f in files if f.suffix.lower() in suffixes and not f.match("*.info.json")]
    return sorted(fitting, key=lambda file: suffixes.index(file.suffix.lower()))


def _stream_name(file: Path) -> str:
    name: str = _ADDED_TO_THE_NAME.sub("", file.stem.casefold())
    return name
