"""The overlay's address. It is apart from the server, so that showing it imports little."""

from dazi.keys import local_token
from dazi.settings.stage import StageChoices

HOST = "127.0.0.1"


def overlay_url(choices: StageChoices) -> str:
    return f"http://{HOST}:{choices.overlay_port}/{local_token('overlay')}/"
