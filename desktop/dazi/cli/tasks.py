"""`dazi predict` and `dazi eval`."""

import asyncio
import importlib
import json
from argparse import Namespace
from collections.abc import AsyncIterator
from typing import Any

from tqdm import tqdm

from dazi.cli.main import TASKS
from dazi.cli.terminal import tell
from dazi.events import Event, Problem
from dazi.files import read_json_lines
from dazi.persona import read_persona
from dazi.settings import read_settings
from dazi.tasks.task import Task


def predict_rows(options: Namespace) -> None:
    async def predict() -> None:
        async for answer in _answers(*_open(options)):
            print(json.dumps({"answer": answer}, ensure_ascii=False))

    asyncio.run(predict())


def eval_rows(options: Namespace) -> None:
    task, rows = _open(options)
    if not rows:
        raise task.refuse("there are no rows to measure")
    for number, row in enumerate(rows, 1):
        if task.needs_gold and row.gold is None:
            raise task.refuse(f"row {number} has no gold")

    async def collect() -> list[Any]:
        return [answer async for answer in _answers(task, rows)]

    print(json.dumps({"rows": len(rows), **task.measure(rows, asyncio.run(collect()))}))


def _open(options: Namespace) -> tuple[Task[Any], list[Any]]:
    """All rows are read first, so that a bad one stops the command before it prints any."""
    module = importlib.import_module(f"dazi.tasks.{TASKS[options.task]}")
    persona = read_persona(options.persona) if options.persona else None
    task: Task[Any] = getattr(module, options.task.title())(
        options.file, persona, read_settings(), _report
    )
    return task, list(read_json_lines(options.file, task.row))


async def _answers(task: Task[Any], rows: list[Any]) -> AsyncIterator[Any]:
    for row in tqdm(rows, unit="row", disable=None, delay=1, leave=False):
        yield await task.answer(row)


def _report(event: Event) -> None:
    if isinstance(event, Problem):
        tell(event.message)
