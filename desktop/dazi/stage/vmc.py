"""The VMC protocol: blend shapes for a VRM model, as OSC over UDP."""

import asyncio
import contextlib
import socket
import time

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg

from dazi.events import Emit, Event
from dazi.settings.stage import StageChoices
from dazi.stage.face import Face
from dazi.stage.part import Bell, Part, until_one_ends

_ROLES = ("mouth", "blink", "happy", "amused", "sad", "surprised", "grumpy")
_NAMES = {
    "vrm0": ("A", "Blink", "Fun", "Joy", "Sorrow", "Surprised", "Angry"),
    "vrm1": ("aa", "blink", "relaxed", "happy", "sad", "surprised", "angry"),
}
_STRENGTH = 0.7  # At full strength, an expression leaves the mouth no room to move.
_FADE_STEP = 0.1
_FRAME = 1 / 30
_REFUSED_WITHIN = 0.2


class Vmc(Part):
    name = "VMC"

    def __init__(self, choices: StageChoices, report: Emit) -> None:
        super().__init__(report)
        self._choices = choices
        self._face = Face()
        self._bell = Bell()

    def __call__(self, event: Event) -> None:
        self._face(event)
        self._bell.ring()

    def _advice(self) -> str:
        return (
            f"Nothing receives VMC at {self._choices.vmc_host}:{self._choices.vmc_port}. Turn on "
            "the VMC receiver in the program that shows the model."
        )

    async def _work(self) -> None:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as out:
            await asyncio.to_thread(out.connect, (self._choices.vmc_host, self._choices.vmc_port))
            out.setblocking(False)
            try:
                await until_one_ends(self._perform(out), _until_refused(out))
            finally:
                with contextlib.suppress(OSError):
                    self._send(out, {})

    async def _perform(self, out: socket.socket) -> None:
        self._send(out, {})
        await asyncio.sleep(_REFUSED_WITHIN)
        self._set_state("connected")
        sent: dict[str, float] = {}
        while True:
            now = time.monotonic()
            pose = self._face.pose(now)
            goal = {emotion: _STRENGTH * (emotion == pose.emotion) for emotion in _ROLES[2:]}
            faded = {role: _towards(sent.get(role, 0.0), goal[role]) for role in goal}
            shapes = {
                **faded,
                "mouth": self._face.level(now),
                # On top of an expression's own eyes, a blink pushes the lids through the face.
                "blink": float(pose.is_blinking and not any(faded.values())),
            }
            if shapes != sent:
                self._send(out, sent := shapes)
            await self._bell.wait(self._face.still_for(now) if faded == goal else _FRAME)

    def _send(self, out: socket.socket, shapes: dict[str, float]) -> None:
        """Every frame is whole, so a lost one is made good by the next."""
        frame = OscBundleBuilder(IMMEDIATELY)
        for role, name in zip(_ROLES, _NAMES[self._choices.vmc_names], strict=True):
            frame.add_content(build_msg("/VMC/Ext/Blend/Val", [name, shapes.get(role, 0.0)]))
        frame.add_content(build_msg("/VMC/Ext/Blend/Apply", []))
        with contextlib.suppress(BlockingIOError):
            out.send(frame.build().dgram)


async def _until_refused(out: socket.socket) -> None:
    """VMC has no answers, but the system reports a closed port to whoever reads."""
    while True:
        await asyncio.get_running_loop().sock_recv(out, 65_535)
        await asyncio.sleep(_FRAME)


def _towards(value: float, goal: float) -> float:
    return min(max(goal, value - _FADE_STEP), value + _FADE_STEP)
