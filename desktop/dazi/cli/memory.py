"""`dazi memory`."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from datetime import datetime

from dazi.cli.terminal import show as show_line
from dazi.cli.terminal import tell
from dazi.errors import DaziError
from dazi.memory.browsing import correct, holding, opened
from dazi.memory.export import write_csv, write_json_lines
from dazi.memory.memo import Memo
from dazi.memory.store import Store, memory_file


def show(options: Namespace) -> None:
    with opened() as store:
        memos = store.everything(_owners(store, options.who) if options.who else None)
        _print(store, (memo for memo in memos if not (options.waiting and memo.approved)))


def search(options: Namespace) -> None:
    with opened() as store:
        _print(store, holding(store, " ".join(options.words)))


def export(options: Namespace) -> None:
    with opened() as store:
        memos = store.everything(_owners(store, options.who) if options.who else None)
        (write_csv if options.csv else write_json_lines)(memos, store.names(), sys.stdout)


def edit(options: Namespace) -> None:
    with opened() as store:
        correct(store, _numbered(store, options.id), " ".join(options.text))
    tell(f"Memory {options.id} is changed.")


def approve(options: Namespace) -> None:
    with opened() as store:
        if options.all and not options.ids:
            memos = [memo for memo in store.everything() if not memo.approved]
        else:
            memos = [_numbered(store, number) for number in _some(options.ids)]
        for memo in memos:
            store.approve(memo)
    tell(f"Approved: {len(memos)}.")


def erase(options: Namespace) -> None:
    with opened() as store:
        if options.all and not (options.who or options.ids):
            store.erase_all()
            tell("Everything is erased.")
            return
        owners = _owners(store, options.who) if options.who else []
        if len(owners) > 1:
            raise DaziError(f"Several are called {options.who}. Give one of: {', '.join(owners)}.")
        numbers = options.ids if owners else _some(options.ids)
        memos = [*store.everything(owners), *(_numbered(store, number) for number in numbers)]
        store.erase(memos, owners)
    tell(f"Erased: {len(memos)}.")


def reset_ranking(options: Namespace) -> None:
    with opened() as store:
        store.reset_channels()
    tell("What was learnt of your taste in comments is reset.")


def _owners(store: Store, who: str) -> list[str]:
    """By key, id or display name."""
    known = dict.fromkeys(store.owners(), "") | store.names()
    wanted = who.casefold().removeprefix("@")
    found = [who] * (who in known) or [
        key
        for key, name in known.items()
        if wanted in (name.casefold(), key.partition(":")[2].casefold())
    ]
    if not found:
        raise DaziError(f"{memory_file()}: nothing is remembered of {who}.")
    return found


def _some(numbers: list[int]) -> list[int]:
    if not numbers:
        raise DaziError("Say which memories. `dazi memory list` shows their numbers.")
    return numbers


def _numbered(store: Store, number: int) -> Memo:
    if memo := 0 < number < 2**63 and store.get(number):
        return memo
    raise DaziError(f"{memory_file()}: there is no memory {number}.")


def _print(store: Store, memos: Iterable[Memo]) -> None:
    names, count = store.names(), 0
    for memo in memos:
        who = f"{names[memo.owner]} ({memo.owner})" if memo.owner in names else memo.owner
        text = memo.text if memo.kind == "fact" else f"{memo.source} -> {memo.text}"
        state = "" if memo.approved else "  [waits for approval]"
        show_line(f"{memo.id:>5}  {datetime.fromtimestamp(memo.told_at):%F}  {who}: {text}{state}")
        count += 1
    if not count:
        tell("Nothing found.")
