"""Read users' TOML and JSON Lines files into checked records, and save files safely."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, TextIO, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from dazi.errors import DaziError

LARGEST_TOML = 16_000_000  # characters
LONGEST_LINE = 64_000_000
_HALF_A_CHARACTER = re.compile(r"\\u[dD][89a-fA-F]")


class Record(BaseModel):
    """Keys may be in any letter case, and a null counts as left out."""

    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )
    refuses_unknown_keys: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        tidy = {key.strip().lower(): value for key, value in data.items() if value is not None}
        for key in tidy if cls.refuses_unknown_keys else ():
            if key not in cls.model_fields:
                likely = difflib.get_close_matches(key, cls.model_fields, n=1)
                known = (
                    f"did you mean {likely[0]}?"
                    if likely
                    else "known: " + ", ".join(cls.model_fields)
                )
                raise ValueError(f"unknown key {key} ({known})")
        return tidy


class StrictRecord(Record):
    """For files written by hand, where an unknown key is a slip that would lose its value."""

    refuses_unknown_keys = True


R = TypeVar("R", bound=Record)


def read_toml(path: Path, record: type[R]) -> R:
    with open_text(path) as file:
        text = file.read(LARGEST_TOML + 1)
    if len(text) > LARGEST_TOML:
        raise DaziError(f"{path}: larger than {LARGEST_TOML // 1_000_000} MB.")
    try:
        return checked(tomllib.loads(text), record, str(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DaziError(f"{path}: not valid TOML: {error}.") from error


def read_json_lines(path: Path, record: type[R]) -> Iterator[R]:
    with open_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
            if not line.strip():
                continue
            try:
                data = json.loads(line)
                if _HALF_A_CHARACTER.search(line):  # An emoji that was cut in two.
                    data = json.loads(json.dumps(data, ensure_ascii=False).encode(errors="ignore"))
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                raise DaziError(
                    f"{path}, line {number}: not one JSON object on one line ({cause})."
                ) from error
            yield checked(data, record, f"{path}, line {number}")


def write_atomically(file: Path, text: str, is_private: bool = False) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{file.name}.{os.getpid()}.tmp")
    draft.touch(0o600 if is_private else 0o666)
    with draft.open("w", encoding="utf-8") as out:
        out.write(text)
        out.flush()
        os.fsync(out.fileno())
    draft.replace(file)


def key_as_written(key: str, table: Any) -> str:
    return next((str(written) for written in table if written.lower() == key), key)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise DaziError(
            f"{path}: not UTF-8 text. Save it again with the UTF-8 encoding."
        ) from error


def checked(data: object, record: type[R], where: str) -> R:
    try:
        return record.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        if fault["type"] == "missing":
            raise DaziError(f"{where}: {field} is missing.") from error
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "model_type":
            cause = "expected keys and values"
        raise DaziError(f"{where}: {field + ': ' if field else ''}{cause}.") from error
