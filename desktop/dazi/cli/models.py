"""`dazi models`."""

import asyncio
from argparse import Namespace

from dazi.cli.terminal import show as show_line
from dazi.cli.terminal import tell
from dazi.errors import DaziError
from dazi.keys import read_key
from dazi.settings import read_settings, update_settings
from dazi_models import loading, store
from dazi_models.catalogue import CHOOSABLE_ROLES, Model, catalogue, resolve, small_tier


def show(options: Namespace) -> None:
    installed, chosen = store.installed(), read_settings().models.model_dump().values()
    rows = [("NAME", "ROLE", "TIER", "LANGUAGES", "STATE", "SOURCE")]
    for name in {**catalogue(), **installed}:
        files = [file for folder in installed.get(name, []) for file in folder.rglob("*")]
        state = f"{sum(file.stat().st_size for file in files) // 10**6} MB" if files else "-"
        state += ", bundled" if any(file.parent.parent == store.BUNDLED for file in files) else ""
        state += ", chosen" if name in chosen else ""
        if model := catalogue().get(name):
            rows.append(
                (name, model.role, model.tier, " ".join(model.languages), state, model.source)
            )
        else:
            rows.append((name, "", "your own", "", state, ""))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    tell(f"Prepared models are in {store.models_folder()}")


def add(options: Namespace) -> None:
    if options.name is None:
        for model in small_tier():
            loading.prepare(model)
        return
    model = _named(options)
    loading.load(model)
    if options.use and model.role in CHOOSABLE_ROLES:
        update_settings("models", **{model.role: model.source if model.is_local else model.name})
    tell(f"{model.name} is ready{' and in use' if options.use else ''}.")


def remove(options: Namespace) -> None:
    store.remove(options.name)
    for role, choice in read_settings().models.model_dump().items():
        if choice == options.name:
            update_settings("models", **{role: ""})
    tell(f"{options.name} is removed.")


def find(options: Namespace) -> None:
    """Only this machine's usual ports are asked, and only on this request."""
    from dazi.servers import USUAL_PORTS, models_at

    urls = [f"http://127.0.0.1:{port}/v1" for port in USUAL_PORTS]

    async def ask() -> list[list[str]]:
        return await asyncio.gather(*map(models_at, urls))

    served = asyncio.run(ask())
    for url, program, names in zip(urls, USUAL_PORTS.values(), served, strict=True):
        for name in names:
            show_line(f"{url}  {name}  (the port of {program})")
    tell("Use one with: dazi models server URL --model NAME" if any(served) else "None answered.")


def use_server(options: Namespace) -> None:
    from dazi.servers import check_address, models_at

    table, url, model = f"servers.{options.role}", options.url.strip(), options.model
    if url.lower() == "none":
        update_settings(table, url="")
        tell(f"The local {options.role} is in use.")
        return
    check_address(url)
    if not model:
        served = asyncio.run(models_at(url, read_key(options.role)))
        if len(served) != 1:
            found = f"serves {', '.join(served)}" if served else "lists no models"
            raise DaziError(f"{url} {found}. Name one with --model.")
        model = served[0]
    update_settings(table, url=url, model=model, voice=options.voice)
    tell(f"{model} at {url} is in use.")


def _named(options: Namespace) -> Model:
    known = (m.role for m in catalogue().values() if options.name in (m.name, m.source))
    if role := options.role or next(known, None):
        return resolve(role, options.name)
    raise DaziError(
        f"{options.name} is not in the catalogue. Say what it is with --role "
        + "|".join(CHOOSABLE_ROLES)
    )
