"""Getting, testing and saving the keys that some services need."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QLineEdit, QPushButton

from dazi.chat import setup
from dazi.keys import read_key, save_key
from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.preferences.form import Form
from dazi.ui.widgets import Note, button

Check = Callable[..., Awaitable[object]]


def secrets(
    form: Form, titles: Mapping[str, str], check: Check | None = None, site: str = ""
) -> None:
    """Keys are saved once they pass `check`. A saved one is never shown."""
    fields = {name: QLineEdit(echoMode=QLineEdit.EchoMode.Password) for name in titles}
    note = Note()
    job = Job(form, note.fail)

    def mark(are_saved: list[bool]) -> None:
        for field, is_saved in zip(fields.values(), are_saved, strict=True):
            field.setPlaceholderText(tr("Saved in the system's keyring") if is_saved else "")

    def keep(typed: dict[str, str]) -> list[bool]:
        keys = {name: key or read_key(name) for name, key in typed.items()}
        if check:
            asyncio.run(_awaited(check(*keys.values())))
        for name in (name for name, key in typed.items() if key):
            save_key(name, keys[name])
        return [*map(bool, keys.values())]

    def forget() -> list[bool]:
        for name in fields:
            save_key(name, "")
        return [False] * len(fields)

    def finished(outcome: str, are_saved: list[bool]) -> None:
        mark(are_saved)
        for field in fields.values():
            field.clear()
        note.say(outcome)
        form.saved.changed.emit(f"keys.{next(iter(fields))}")

    def start() -> None:
        note.say(tr("One moment…"), "small")
        typed = {name: field.text().strip() for name, field in fields.items()}
        job.start(
            partial(keep, typed), partial(finished, tr("It works.") if check else tr("Saved."))
        )

    for name, field in fields.items():
        field.setAccessibleName(titles[name])
        form.fields[f"keys.{name}"] = field
        form.add(titles[name], field)
    form.fields[f"save.{name}"] = save = button(tr("Test and save") if check else tr("Save"), start)
    drop = button(tr("Forget"), lambda: job.start(forget, partial(finished, tr("Erased."))))
    form.fields[f"note.{name}"] = note
    form.add("", save, drop, *_link(site), (note, 1), None)
    Job(form, note.fail).start(lambda: [bool(read_key(name)) for name in fields], mark)


def address(form: Form, title: str, url: Callable[[], str], hint: str) -> None:
    """It holds a secret and the user may be on air, so it is copied, and never shown."""
    note = Note()

    def copy(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        note.say(tr("Copied."))

    job = Job(form, note.fail)
    form.add(
        title, button(tr("Copy the address"), lambda: job.start(url, copy)), note, None, hint=hint
    )


def youtube(form: Form) -> None:
    form.heading(
        "YouTube",
        tr(
            "YouTube needs a key, which is free.\n"
            "1. Open the site and make a project.\n"
            "2. Enable YouTube Data API v3.\n"
            "3. Under Credentials, create an API key, and paste it here."
        ),
    )
    site = "https://console.cloud.google.com/apis/library/youtube.googleapis.com"
    secrets(form, {"youtube": tr("API key")}, setup.check_youtube_key, site)


def bilibili(form: Form) -> None:
    form.heading(
        tr("Bilibili"),
        tr(
            "1. Open the site and register as a developer, for an access key and its secret.\n"
            "2. Create a project, for its id.\n"
            "3. Copy your identity code from play-live.bilibili.com."
        ),
    )
    form.number("chat.bilibili_app_id", tr("Project id"), 0, 10**18)
    titles = [tr("Access key"), tr("Secret"), tr("Identity code")]
    secrets(
        form,
        dict(zip(setup.KEY_NAMES["bilibili"], titles, strict=True)),
        lambda key, secret, code: setup.check_bilibili(
            key, secret, code, form.saved.now.chat.bilibili_app_id
        ),
        "https://open-live.bilibili.com",
    )


def bridge(form: Form) -> None:
    form.heading(
        tr("Any other site, with no key"),
        tr(
            "For TikTok, Kick and the rest, or in place of a key.\n"
            "1. Install Social Stream Ninja and open your chat in it.\n"
            "2. Turn on “Send all to POST server”, and paste this address there.\n"
            "3. In Dazi, give “bridge” as your channel."
        ),
    )
    address(form, "Social Stream Ninja", lambda: setup.bridge_url(form.saved.now.chat), "")


def twitch(form: Form) -> None:
    form.heading(
        tr("Replying in Twitch chat"),
        tr(
            "Reading needs no account. To write:\n"
            "1. Open the site and register an application of the type Public, with "
            "http://localhost as its redirect.\n"
            "2. Paste its client id here.\n"
            "3. Log in."
        ),
    )
    form.switch("chat.reply_on_twitch", tr("Also write each reply in Twitch chat"))
    form.text("chat.twitch_client_id", tr("Client id"))
    note = Note()
    job = Job(form, note.fail)

    def show(code: str, url: str) -> None:
        note.say(tr("Enter the code {0} in your browser.").format(code), "warn")
        if QUrl(url).scheme() == "https":
            QDesktopServices.openUrl(QUrl(url))

    def log_in() -> str:
        client_id = form.saved.now.chat.twitch_client_id
        return asyncio.run(
            setup.log_in_to_twitch(client_id, lambda *told: job.report(partial(show, *told)))
        )

    def logged_in(name: str) -> None:
        note.say(tr("Logged in as {0}.").format(name))

    def log_out() -> None:
        job.start(partial(setup.forget_keys, "twitch"), lambda _: note.say(tr("Erased.")))

    buttons = (
        button(tr("Log in"), lambda: job.start(log_in, logged_in)),
        button(tr("Log out"), log_out),
    )
    form.add("", *buttons, *_link("https://dev.twitch.tv/console/apps"), (note, 1), None)


def _link(site: str) -> list[QPushButton]:
    return (
        [button(tr("Open the site"), lambda: QDesktopServices.openUrl(QUrl(site)))] if site else []
    )


async def _awaited(check: Awaitable[object]) -> None:
    await check
