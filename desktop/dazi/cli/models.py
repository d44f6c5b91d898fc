"""`dazi models`."""

from argparse import Namespace

from dazi.cli.terminal import tell
from dazi.errors import DaziError
from dazi.settings import read_settings, update_settings
from dazi_models import loading, store
from dazi_models.catalogue import CHOOSABLE_ROLES, Model, catalogue, resolve, small_tier


def show(options: Namespace) -> None:
    installed, chosen = store.installed(), read_settings().models.model_dump().values()
    rows = [("NAME", "ROLE", "TIER", "LANGUAGES", "STATE", "SOURCE")]
    for name in {**catalogue(), **installed}:
        files = [file for folder in installed.get(name, []) for file in folder.rglob("*")]
        state = f"{sum(file.stat().st_size for file in files) // 10**6} MB" if files else "-"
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


def _named(options: Namespace) -> Model:
    known = (m.role for m in catalogue().values() if options.name in (m.name, m.source))
    if role := options.role or next(known, None):
        return resolve(role, options.name)
    raise DaziError(
        f"{options.name} is not in the catalogue. Say what it is with --role "
        + "|".join(CHOOSABLE_ROLES)
    )
