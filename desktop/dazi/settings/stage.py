"""The `[stage]` table: the overlay, the avatar and the programs that Dazi drives."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from dazi.files import StrictRecord, lower_case
from dazi.persona import Place

Emotion = Literal["neutral", "happy", "amused", "sad", "surprised", "grumpy"]
Theme = Literal["night", "paper", "candy", "plain"]


def _bare_host(host: str) -> str:
    if not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*", host.strip(), re.ASCII):
        raise ValueError("expected a computer's name or IPv4 address, without ws:// or a port")
    return host.strip()


_Port = Annotated[int, Field(ge=1, le=65_535)]
_Host = Annotated[str, AfterValidator(_bare_host)]


class StageChoices(StrictRecord):
    avatar: Place = ""
    """A folder of pictures, or empty for the built-in avatar."""

    overlay: bool = False
    overlay_port: _Port = 7437
    overlay_theme: Theme = "night"
    overlay_side: Literal["left", "right"] = "left"
    overlay_avatar: bool = True
    overlay_captions: bool = True
    overlay_comment: bool = True
    overlay_audio: bool = False

    obs_follow: bool = False
    """Start and stop when OBS starts and stops streaming."""
    obs_captions: bool = False
    obs_host: _Host = "127.0.0.1"
    obs_port: _Port = 4455

    vtube_studio: bool = False
    vtube_studio_host: _Host = "127.0.0.1"
    vtube_studio_port: _Port = 8001
    vtube_studio_mouth: str = "MouthOpen"
    vtube_studio_smile: str = "MouthSmile"
    vtube_studio_expressions: dict[Annotated[Emotion, BeforeValidator(lower_case)], str] = {}  # noqa: RUF012
    """An expression or a hotkey for each emotion. One that is left out is found by its name."""

    vmc: bool = False
    vmc_host: _Host = "127.0.0.1"
    vmc_port: _Port = 39_539
    vmc_names: Literal["vrm0", "vrm1"] = "vrm0"
