"""Read users' text, TOML and JSON Lines files into checked records, and save text."""

import difflib
import io
import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from dazi.errors import DaziError
from dazi_models.saving import replacing

LONGEST_TEXT = 16_000_000  # characters of a TOML file, a card or one JSON value
_MOST_LINES = 1_000_000  # of a file that is read whole
_MOST_ITEMS = 200_000  # of any list in a record
_MOST_KEY_PARTS = 32  # tomllib's memory grows with their square.
_LONGEST_KEY = 60
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+"""
_LONG_DOTTED_KEY = re.compile(
    rf"(?m)(?:^|[\[{{,])(?:{_KEY_PART}\.){{{_MOST_KEY_PARTS},}}+{_KEY_PART}[=\]]"
)
_TOML_SLIPS = {
    r'"[^"]*\\': "Put a path in single quotes, as in 'C:\\Users\\kim'.",
    r"""^[^"']*[“”‘’＝]|["'] *，""": 'Use plain " = and , around the values.',
    r"""^[^"']*[\xa0\u3000]""": "The line holds a no-break or wide space.",
}
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATES = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_CAUSES = {
    "model_type": "expected keys and values",
    "dict_type": "expected keys and values",
    "tuple_type": "expected a list in [ ]",
    "string_too_short": "it is empty",
    "string_too_long": "longer than {max_length:,} characters",
    "too_long": "more than {max_length:,} entries",
}


class NotText(DaziError):
    """The file is in another encoding."""


class Record(BaseModel):
    """Keys and choices may be in any letter case, and a null counts as left out. An unknown key is
    passed over, unless it is one slip of the hand away from a key that is left out."""

    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )
    refuses_unknown_keys: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields, tidy = _fields_of(cls), {}
        for written, value in data.items():
            key = written if written in fields else _key_meant(cls, written[:_LONGEST_KEY])
            if cls.refuses_unknown_keys and key in tidy:
                raise ValueError(f"{key} is given twice, once as {written}")
            if isinstance(value, list) and len(value) > _MOST_ITEMS:
                raise ValueError(f"{key} has more than {_MOST_ITEMS:,} entries")
            if value is not None:
                tidy[key] = lower_case(value) if fields.get(key) else value
        for key in tidy:
            if key not in fields:
                cls._check_unknown(key, tidy)
        return tidy

    @classmethod
    def _check_unknown(cls, key: str, given: dict[str, Any]) -> None:
        fields = _fields_of(cls)
        if cls.refuses_unknown_keys:
            likely = next(iter(difflib.get_close_matches(key, fields, n=1)), "")
        elif not (likely := _misspelt(cls, key)) or likely in given:
            return
        hint = f"did you mean {likely}?" if likely else "known: " + ", ".join(fields)
        raise ValueError(f"unknown key {key} ({hint})")


class StrictRecord(Record):
    """For files written by hand, where an unknown key is a slip that would lose its value."""

    refuses_unknown_keys = True


R = TypeVar("R", bound=Record)


def checked(data: object, record: type[R], where: str) -> R:
    try:
        return record.model_validate(data)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        field = ".".join(str(part)[:_LONGEST_KEY] for part in fault["loc"])
        cause = _CAUSES.get(fault["type"], "").format_map(fault.get("ctx", {}))
        cause = cause or fault["msg"].removeprefix("Value error, ")
        told = f"{field} is missing" if fault["type"] == "missing" else f"{field}: {cause}"
        raise DaziError(f"{where}: {' '.join(told.removeprefix(': ').split())}.") from error


def lower_case(choice: Any) -> Any:
    if isinstance(choice, list):
        return [one.strip().lower() if isinstance(one, str) else one for one in choice]
    return choice.strip().lower() if isinstance(choice, str) else choice


def key_as_written(key: str, table: Any) -> str:
    return next((str(written) for written in table if _bare(written) == _bare(key)), key)


@contextmanager
def open_text(
    path: Path, source: io.RawIOBase | None = None, encoding: str = "utf-8-sig"
) -> Iterator[io.TextIOWrapper]:
    """`source` gives the bytes of a file that is packed."""
    name = encoding.removesuffix("-sig").upper()
    refusal = f"{path}: not {name} text. Save it again with the UTF-8 encoding."
    try:
        with io.BufferedReader(source) if source else path.open("rb") as buffer:
            # UTF-16 without its mark is valid UTF-8 with a zero beside each letter.
            if "\0" in buffer.peek()[:16].decode(encoding, "ignore"):
                raise NotText(refusal)
            yield io.TextIOWrapper(buffer, encoding)
    except UnicodeError as error:
        raise NotText(refusal) from error


def read_text(path: Path, longest: int = LONGEST_TEXT, encoding: str = "utf-8-sig") -> str:
    with open_text(path, encoding=encoding) as file:
        text = file.read(longest + 1)
    if len(text) > longest:
        raise DaziError(f"{path}: longer than {longest:,} characters.")
    if text.count("\n") > _MOST_LINES:
        raise DaziError(f"{path}: more than {_MOST_LINES:,} lines.")
    return text


def read_lines(path: Path, longest: int, source: io.RawIOBase | None = None) -> Iterator[str]:
    with open_text(path, source) as file:
        for number, line in enumerate(iter(lambda: file.readline(longest + 1), ""), 1):
            if len(line) > longest:
                raise DaziError(f"{path}, line {number}: longer than {longest:,} characters.")
            yield line


def read_toml(path: Path, record: type[R]) -> R:
    return parse_toml(read_text(path), record, str(path))


def parse_toml(text: str, record: type[R], where: str) -> R:
    try:
        if _LONG_DOTTED_KEY.search(text):
            raise RecursionError
        return checked(tomllib.loads(text), record, where)
    except RecursionError as error:
        raise DaziError(f"{where}: nested too deeply.") from error
    except ValueError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1 if number else -1][:2000]
        hints = (f" {hint}" for slip, hint in _TOML_SLIPS.items() if re.search(slip, line))
        raise DaziError(f"{where}: not valid TOML: {error}.{next(hints, '')}") from error


def read_json_lines(path: Path, record: type[R], source: io.RawIOBase | None = None) -> Iterator[R]:
    for number, line in enumerate(read_lines(path, LONGEST_TEXT, source), 1):
        if line.isspace():
            continue
        where = f"{path}, line {number}"
        try:
            data = json.loads(without_half_characters(line))
        except (ValueError, RecursionError) as error:
            cause = json_fault(error)
            raise DaziError(f"{where}: not one JSON object on one line ({cause}).") from error
        yield checked(data, record, where)


def json_fault(error: ValueError | RecursionError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return error.msg
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def without_half_characters(written: str) -> str:
    """JSON can hold half of an emoji that was cut in two. It could be neither shown nor saved."""
    return _SURROGATES.sub(r"\1", written) if _SURROGATE.search(written) else written


def write_atomically(file: Path, content: str | bytes, is_private: bool = False) -> None:
    with replacing(file, is_private) as out:
        out.write(content.encode(errors="replace") if isinstance(content, str) else content)


@cache
def _fields_of(record: type[Record]) -> dict[str, bool]:
    """Each key, and whether its value is one of a few choices."""
    return {
        key: Literal in map(get_origin, (field.annotation, *get_args(field.annotation)))
        for key, field in record.model_fields.items()
    }


@lru_cache(maxsize=1000)
def _key_meant(record: type[Record], written: str) -> str:
    same = (key for key in _fields_of(record) if _bare(key) == _bare(written))
    return next(same, written.strip().lower())


@lru_cache(maxsize=1000)
def _misspelt(record: type[Record], key: str) -> str:
    """A short word is one slip away from too many others, so it counts only if it is needed."""
    from rapidfuzz.distance import OSA

    fields = record.model_fields
    near = (name for name in fields if len(name) > 3 and OSA.distance(name, key) == 1)
    return next((name for name in near if len(name) > 4 or fields[name].is_required()), "")


def _bare(key: str) -> str:
    """`replyTo`, `Reply-To` and `reply_to` are one key."""
    return re.sub(r"[\s_-]", "", key).lower()
