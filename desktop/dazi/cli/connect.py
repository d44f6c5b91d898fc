"""`dazi connect`. Keys are typed unseen or piped in, since arguments stay in a shell's history."""

import asyncio
import getpass
import sys
from argparse import Namespace
from dataclasses import astuple

from dazi.chat import guides, setup
from dazi.chat.bilibili_api import saved_access
from dazi.chat.youtube_api import saved_key
from dazi.errors import DaziError
from dazi.keys import read_key, save_key, variable_for
from dazi.settings import read_settings, update_settings


def show(options: Namespace) -> None:
    replying = "on" if read_settings().chat.reply_on_twitch else "off"
    login = "logged in" if setup.has_keys("twitch") else "not logged in"
    print(f"twitch    reading needs no key; {login}; replying is {replying}")
    for service in ("youtube", "bilibili"):
        state = "ready" if setup.has_keys(service) else f"no key: dazi connect {service}"
        print(f"{service:<9} {state}")
    print("bridge    needs no key: dazi connect bridge")


def youtube(options: Namespace) -> None:
    _say(guides.YOUTUBE)
    key = _ask("API key")
    asyncio.run(setup.check_youtube_key(key))
    save_key("youtube", key)
    _say("The key works, and is saved.")


def bilibili(options: Namespace) -> None:
    _say(guides.BILIBILI)
    keys = _ask("Access key"), _ask("Its secret"), _ask("Identity code")
    app_id = _ask("Project id", is_secret=False)
    if not (app_id.isdecimal() and len(app_id) < 19):
        raise DaziError("The project id is a number, shown on the project's page.")
    asyncio.run(setup.check_bilibili(*keys, int(app_id)))
    update_settings("chat", bilibili_app_id=int(app_id))
    for name, key in zip(setup.KEY_NAMES["bilibili"], keys, strict=True):
        save_key(name, key)
    _say("The keys work, and are saved.")


def twitch(options: Namespace) -> None:
    choices = read_settings().chat
    client_id = options.client_id.strip() or choices.twitch_client_id
    if not client_id:
        _say(guides.TWITCH)
        client_id = _ask("Client id", is_secret=False)

    def show_code(code: str, url: str) -> None:
        _say(f"Open {url} as the account that Dazi is to write as, and enter {code}.")

    login = asyncio.run(setup.log_in_to_twitch(client_id, show_code))
    replies = options.reply or choices.reply_on_twitch
    update_settings("chat", twitch_client_id=client_id, reply_on_twitch=replies)
    state = "on." if replies else "off: `reply_on_twitch = true` under [chat] turns it on."
    _say(f"Logged in as {login}. Replying is {state}")


def bridge(options: Namespace) -> None:
    _say(f"{guides.BRIDGE} Keep it off the stream. Then give `bridge` as the chat.")
    print(setup.bridge_url(read_settings().chat))


def test(options: Namespace) -> None:
    choices = read_settings().chat
    if options.service == "twitch":
        print(f"Logged in as {asyncio.run(setup.twitch_login(choices.twitch_client_id))}.")
    elif options.service == "youtube":
        asyncio.run(setup.check_youtube_key(saved_key()))
        print("The key works.")
    else:
        asyncio.run(setup.check_bilibili(*astuple(saved_access(choices))))
        print("The keys work.")


def forget(options: Namespace) -> None:
    setup.forget_keys(options.service)
    if options.service == "twitch":
        update_settings("chat", reply_on_twitch=False)
    for name in filter(read_key, setup.KEY_NAMES[options.service]):
        _say(f"The variable {variable_for(name)} still holds a key.")


def _ask(what: str, is_secret: bool = True) -> str:
    if is_secret and sys.stdin.isatty():
        return getpass.getpass(f"{what} (not shown): ").strip()
    if sys.stdin.isatty():
        print(f"{what}: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _say(message: str) -> None:
    print(message, file=sys.stderr)
