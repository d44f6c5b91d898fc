"""OBS, VTube Studio and VMC, each against a stand-in on a loopback port."""

import socket
import subprocess
import sys

import keyring
import pytest
from pythonosc.osc_packet import OscPacket
from stage_rig import FakeObs, FakeVTubeStudio, StandIn, rig_fixture, said, sound, until  # noqa: F401

from dazi.errors import DaziError
from dazi.events import (
    Blocked,
    Caption,
    Commented,
    Felt,
    Heard,
    Problem,
    Speaking,
    Status,
    Withdrawn,
)
from dazi.settings import read_settings, settings_file, update_settings
from dazi.settings.stage import StageChoices
from dazi.stage.closed_captions import closed_caption
from dazi.stage.obs import check_obs


def test_with_everything_off_nothing_heavy_is_imported():
    script = """
import asyncio, sys
from dazi.events import Caption
from dazi.settings.stage import StageChoices
from dazi.stage import avatar, overlay, stage

async def main():
    idle = stage.Stage(StageChoices(), print, print)
    running = asyncio.create_task(idle.run())
    idle(Caption("Hello."))
    await asyncio.wait([running], timeout=0.1)
    assert not running.done()

asyncio.run(main())
avatar.open_avatar("").picture(avatar.Pose())
print(*{"aiohttp", "pythonosc", "PIL", "PySide6", "numpy", "keyring"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_settings_take_any_letter_case_and_name_a_slip():
    update_settings("stage", overlay_theme="Paper", vtube_studio_expressions={"Happy": "Grin"})
    assert read_settings().stage.overlay_theme == "paper"
    assert read_settings().stage.vtube_studio_expressions == {"happy": "Grin"}
    settings_file().write_text('[stage]\nobs_host = "ws://studio:4455"')
    with pytest.raises(DaziError, match=r"stage\.obs_host: .* without ws://"):
        read_settings()


def test_dazi_follows_obs_but_not_its_reconnecting(rig):
    obs = rig.serve(FakeObs("密码 pass"))
    rig.keyring["obs"] = "密码 pass"
    rig.start(obs_follow=True, obs_port=obs.port)
    rig.reaches("connected")
    rig.call(obs.announce("STARTING", "STARTED", "RECONNECTING", "RECONNECTED"))
    rig.send(Caption("Captions are off.", 1))
    rig.call(obs.announce("STOPPING", "STOPPED"))
    until(lambda: False in rig.on_air)
    rig.stop()
    assert rig.on_air == [True, False]
    assert rig.reports == [Status("OBS", state) for state in ("connecting", "connected", "stopped")]
    assert not obs.captions + obs.refused


def test_a_dropped_link_stops_nothing_and_what_was_missed_is_caught_up(rig):
    obs = rig.serve(FakeObs(is_live=True))
    obs.not_ready = 1
    rig.start(obs_follow=True, obs_port=obs.port)
    until(lambda: rig.on_air)
    obs.is_up = False
    rig.call(obs.drop())
    until(lambda: rig.problems)
    assert rig.on_air == [True]
    obs.is_up, obs.is_live = True, False
    until(lambda: rig.on_air == [True, False])
    assert rig.states == ["connecting", "connected", "reconnecting", "connected"]
    [problem] = rig.problems
    assert f"Cannot reach OBS at 127.0.0.1:{obs.port}" in problem


@pytest.mark.parametrize(("password", "cause"), [("", "asks for a"), ("hunter2", "refused the")])
def test_a_wrong_password_is_said_once_and_not_tried_again(rig, password, cause):
    obs = rig.serve(FakeObs("right"))
    rig.keyring["obs"] = password
    rig.start(obs_captions=True, obs_port=obs.port)
    rig.reaches("stopped")
    rig.send(Caption("The stream goes on.", 1))
    [problem] = rig.problems
    assert f"OBS {cause} password" in problem
    assert "hunter2" not in problem
    assert obs.connections == 1
    with pytest.raises(DaziError, match=cause):
        rig.call(check_obs(rig.choices, password))
    rig.call(check_obs(rig.choices, "right"))


def test_dazi_stays_away_once_it_is_kicked(rig):
    obs = rig.serve(FakeObs())
    rig.start(obs_follow=True, obs_port=obs.port)
    rig.reaches("connected")
    rig.call(obs.socket.close(code=4011))
    rig.reaches("stopped")
    assert obs.connections == 1


@pytest.mark.parametrize("greeting", ["<html>", "[]", '{"op": 0, "d": 5}', "{}", None])
def test_another_program_on_the_port_is_not_obs(rig, monkeypatch, greeting):
    class Stranger(StandIn):
        async def talk(self, client):
            if greeting:
                await client.send_str(greeting)
            await client.receive()

    monkeypatch.setattr("dazi.stage.link.ANSWER_WITHIN", 0.3)
    with pytest.raises(DaziError, match="Cannot reach OBS"):
        rig.call(check_obs(StageChoices(obs_port=rig.serve(Stranger()).port), ""))


def test_a_closed_port_is_not_obs(rig):
    with socket.socket() as closed, pytest.raises(DaziError, match="Cannot reach OBS"):
        closed.bind(("127.0.0.1", 0))
        rig.call(check_obs(StageChoices(obs_port=closed.getsockname()[1]), ""))


def test_a_link_that_goes_dead_is_noticed(rig, monkeypatch):
    obs = rig.serve(FakeObs())
    monkeypatch.setattr("dazi.stage.link.PING_EVERY", 0.2)
    rig.start(obs_follow=True, obs_port=obs.port)
    rig.reaches("connected")
    rig.call(obs.go_deaf())
    rig.reaches("connected", times=2)


def test_closed_captions_follow_the_voice_and_carry_nothing_else(rig):
    obs = rig.serve(FakeObs())
    rig.start(obs_captions=True, obs_follow=True, obs_port=obs.port)
    rig.reaches("connected")
    rig.send(Caption("Before the stream.", 1), said(interrupted=True))
    rig.call(obs.announce("STARTED"))
    until(lambda: rig.on_air)
    first = "I would take the long way round the mountain"
    second = "because the bridge is full of angry geese."
    rig.send(
        Commented("1", "x", "chat"),
        Heard("heard", 0, 1),
        Blocked("blocked", "unsafe", None),
        Problem("problem"),
        Speaking("1", "Ana", "Which way?"),
        Caption(f"{first} {second}", 4),
        sound(seconds=1),
    )
    until(lambda: obs.captions)
    assert len(obs.captions) == 1
    rig.send(sound(seconds=2))
    until(lambda: len(obs.captions) == 2)
    rig.send(Withdrawn("1", "deleted"))
    until(lambda: len(obs.captions) == 3)
    rig.send(Caption("你好。", 1))
    assert "Chinese" in until(lambda: rig.problems)[0]
    assert " ".join(obs.captions[:2]) == f"{first} {second}"
    assert max(map(len, obs.captions)) <= 60
    assert (obs.captions[2:], obs.refused) == ([""], [])


def test_closed_captions_keep_to_the_characters_of_cea_608():
    assert closed_caption("It’s a cafe\u0301… in “Łódź” 🙂", 1) == 'It\'s a café... in "Lódz"'
    assert closed_caption("🙂", 0) == ""


def join_studio(rig, studio, **choices):
    rig.start(vtube_studio=True, vtube_studio_port=studio.port, **choices)
    rig.reaches("connected")


def test_vtube_studio_asks_once_and_again_only_for_a_revoked_token(rig):
    studio = rig.serve(FakeVTubeStudio())
    studio.decision = None
    rig.start(vtube_studio=True, vtube_studio_port=studio.port)
    rig.reaches("waiting for approval")
    studio.decision = "allow"
    rig.reaches("connected")
    rig.stop()
    join_studio(rig, studio)
    assert (studio.popups, rig.keyring) == (1, {"vtube_studio": "secret-1"})
    studio.tokens.clear()
    rig.send(Felt("happy"))
    rig.reaches("connected", times=2)
    assert (studio.popups, rig.keyring) == (2, {"vtube_studio": "secret-2"})
    assert not rig.problems


def test_a_denied_plugin_does_not_nag(rig):
    studio = rig.serve(FakeVTubeStudio())
    studio.decision = "deny"
    rig.start(vtube_studio=True, vtube_studio_port=studio.port)
    rig.reaches("stopped")
    assert "denied" in rig.problems[0]
    assert studio.popups == 1


def test_without_a_keyring_the_token_lasts_the_run(rig, monkeypatch):
    def locked(*_):
        raise keyring.errors.KeyringLocked

    monkeypatch.setattr("keyring.set_password", locked)
    studio = rig.serve(FakeVTubeStudio())
    join_studio(rig, studio)
    rig.call(studio.drop())
    rig.reaches("connected", times=2)
    [problem] = rig.problems
    assert "keyring" in problem
    assert studio.popups == 1


def test_the_live2d_mouth_follows_the_voice_and_closes_by_itself(rig):
    studio = rig.serve(FakeVTubeStudio())
    join_studio(rig, studio)
    assert not studio.injected
    until(lambda: rig.send(sound(0.8)) or studio.injected)
    assert studio.injected[0] == {"MouthOpen": 0.8}
    until(lambda: studio.injected[-1] == {"MouthOpen": 0})
    rig.send(Felt("happy"))
    until(lambda: studio.injected.count({"MouthOpen": 0, "MouthSmile": 0.9}) >= 2)  # It is resent.


def test_expressions_are_found_by_name_and_never_left_on(rig):
    studio = rig.serve(FakeVTubeStudio("Hat", "EyesCry", "SignAngry", "开心", "exp_07"))
    studio.expressions["Hat.exp3.json"] = True
    join_studio(rig, studio, vtube_studio_expressions={"amused": "EXP_07", "surprised": "jump"})
    for emotion, name in [("sad", "EyesCry"), ("happy", "开心"), ("amused", "exp_07")]:
        rig.send(Felt(emotion))
        until(lambda name=name: studio.worn == ["Hat", name])
    studio.is_up = False
    rig.call(studio.drop())
    rig.send(Felt("surprised"))
    studio.is_up = True
    until(lambda: studio.pressed == ["a1b2"])
    assert studio.worn == ["Hat"]
    rig.send(Felt("grumpy"))
    until(lambda: studio.worn == ["Hat", "SignAngry"])
    rig.stop()
    until(lambda: studio.worn == ["Hat"])


def test_names_that_the_model_lacks_are_each_reported_once(rig):
    studio = rig.serve(FakeVTubeStudio("Sad"))
    join_studio(rig, studio, vtube_studio_mouth="Jaw", vtube_studio_expressions={"happy": "Grin"})
    rig.send(Felt("happy"))
    until(lambda: len(rig.problems) == 2)
    rig.send(Felt("sad"), sound())
    until(lambda: studio.worn == ["Sad"])
    assert rig.states[-1] == "connected"
    grin, jaw = rig.problems
    assert "Grin" in grin
    assert "Jaw" in jaw


def test_a_frozen_vtube_studio_is_left_and_joined_again(rig, monkeypatch):
    studio = rig.serve(FakeVTubeStudio())
    join_studio(rig, studio)
    monkeypatch.setattr("dazi.stage.link.ANSWER_WITHIN", 0.3)
    studio.is_frozen = True
    rig.send(Felt("sad"))
    rig.reaches("reconnecting")
    studio.is_frozen = False
    until(lambda: studio.injected)


def vmc_receiver(port=0):
    receiver = socket.socket(type=socket.SOCK_DGRAM)
    receiver.bind(("127.0.0.1", port))
    receiver.settimeout(20)
    return receiver


def next_frame(receiver):
    *values, last = (timed.message for timed in OscPacket(receiver.recv(2000)).messages)
    assert {value.address for value in values} == {"/VMC/Ext/Blend/Val"}
    assert (last.address, last.params) == ("/VMC/Ext/Blend/Apply", [])
    assert all(isinstance(value.params[1], float) for value in values)
    return {name: round(weight, 2) for name, weight in (v.params for v in values) if weight}


@pytest.mark.parametrize(
    ("names", "mouth", "sad"), [("vrm0", "A", "Sorrow"), ("vrm1", "aa", "sad")]
)
def test_vmc_moves_the_mouth_fades_in_the_emotion_and_ends_at_rest(rig, names, mouth, sad):
    with vmc_receiver() as receiver:
        rig.start(vmc=True, vmc_port=receiver.getsockname()[1], vmc_names=names)
        rig.reaches("connected")
        until(lambda: rig.send(sound(0.6)) or next_frame(receiver).get(mouth) == 0.6)
        rig.send(Felt("sad"))
        frames = []
        until(lambda: frames.append(next_frame(receiver)) or frames[-1] == {sad: 0.7})
        assert {0.1, 0.4} < {frame.get(sad) for frame in frames}
        rig.stop()
        until(lambda: next_frame(receiver) == {})


def test_vmc_notices_a_receiver_that_closes_and_comes_back(rig):
    with vmc_receiver() as receiver:
        port = receiver.getsockname()[1]
        rig.start(vmc=True, vmc_port=port)
        rig.reaches("connected")
    rig.send(Felt("happy"))
    assert f"Nothing receives VMC at 127.0.0.1:{port}" in until(lambda: rig.problems)[0]
    with vmc_receiver(port) as receiver:
        until(lambda: next_frame(receiver) == {"Fun": 0.7})
        assert rig.states == ["connecting", "connected", "reconnecting", "connected"]
