import io
from itertools import pairwise

import pytest
from PIL import Image
from stage_rig import said, sound

from dazi.errors import DaziError
from dazi.events import Caption, Felt, Hidden, Sounded, Speaking, Status, Withdrawn
from dazi.stage.avatar import POSES, Face, Pose, open_avatar
from dazi.stage.scene import Scene, Words
from dazi.system import why_no_window
from dazi_assets import ICON


class Timed:
    """A face or a scene on a clock that the test sets."""

    def __init__(self, kind):
        self.now = 0.0
        self.it = kind(lambda: self.now)

    def at(self, now, *events):
        self.now = now
        for event in events:
            self.it(event)
        return self.it


def test_the_mouth_follows_the_level_without_flutter_and_closes_in_a_pause():
    face = Timed(Face)
    levels = [0, 0.2, 0.36, 0.33, 0.36, 0.9, 7, 0.25, 0.02]
    steps = [face.at(0, sound(level)).pose(0).mouth for level in levels]
    assert steps == [0, 1, 2, 2, 2, 3, 3, 1, 0]
    talking = face.at(1, sound(0.9))
    assert (talking.level(1.05), talking.still_for(1)) == (0.9, pytest.approx(0.12))
    assert (talking.level(1.2), talking.pose(1.2).mouth) == (0, 0)


def test_an_emotion_lingers_after_its_reply_but_not_into_the_next():
    face = Timed(Face)
    assert face.at(0, Felt("sad")).pose(60).emotion == "sad"
    assert [face.at(60, said()).pose(now).emotion for now in (61, 64)] == ["sad", "neutral"]
    assert face.at(61, Speaking(None, "", "")).pose(61).emotion == "neutral"
    assert face.at(70, Felt("happy"), Speaking(None, "", "")).pose(70).emotion == "happy"
    assert face.at(71, Felt("unheard of")).pose(71).emotion == "neutral"


@pytest.mark.parametrize("cut", [said(interrupted=True), Caption(""), Status("stream", "ended")])
def test_a_cut_clears_the_face_and_the_words(cut):
    events = Speaking("1", "Ana", "Hi"), Caption("Hello.", 1), Felt("happy"), sound(), cut
    assert Timed(Face).at(0, *events).pose(0) == Pose()
    assert Timed(Scene).at(0, *events).words(0) == Words()


def test_a_renderer_that_sleeps_as_told_sees_every_blink():
    face, now, seen = Face(), 1000.0, []
    while now < 1063:
        now += face.still_for(now) + 0.001
        seen.append(face.pose(now).is_blinking)
    assert 15 <= sum(seen) <= 20  # A minute's worth.
    assert all(before != after for before, after in pairwise(seen))


def test_a_caption_keeps_pace_with_the_sound_and_waits_in_a_pause():
    scene = Timed(Scene)
    assert scene.at(0, Caption("Hello there.", 2), sound(seconds=0.5)).words(9).share == 0.25
    for tick in range(11):  # Captions alone: levels come without samples.
        scene.at(10 + tick * 0.05, Sounded(0.5, b"", 0))
    assert scene.it.words(11).share == pytest.approx(0.5)
    assert scene.at(12, said()).words(14) == Words(clauses=("Hello there.",), share=1)
    assert scene.it.words(16) == Words()


@pytest.mark.parametrize("removal", [Withdrawn, Hidden])
def test_a_removed_comment_goes_even_after_its_reply(removal):
    scene = Timed(Scene)
    scene.at(0, Speaking("1", "Ana", "Hi"), Caption("Ana says hi.", 1), said())
    assert scene.at(1, removal("2", "deleted")).words(1).comment == "Hi"
    assert scene.at(1, removal("1", "deleted")).words(1) == Words()


@pytest.mark.skipif(bool(why_no_window()), reason="Qt cannot start")
def test_qt_draws_every_pose_whole_and_each_differently(qapp, qtlog):
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    def draw(svg):
        image = QImage(96, 96, QImage.Format.Format_RGBA8888)
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(svg).render(painter)
        return bytes(image.constBits())

    drawn = {pose: draw(open_avatar("").picture(pose)[0]) for pose in POSES}
    smiling_eyes = [p for p in POSES if p.is_blinking and p.emotion in ("happy", "amused")]
    assert len(set(drawn.values())) == len(POSES) - len(smiling_eyes)
    for pixels in [*drawn.values(), draw(ICON.read_bytes())]:
        opacity = pixels[3::4]
        assert (opacity[0], opacity[48 * 96 + 48]) == (0, 255)
    assert not qtlog.records


def picture_set(folder, names):
    """Returns the name of the picture that a pose gets."""
    for width, name in enumerate(names, 1):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (width, 1)).save(folder / name)
    avatar = open_avatar(str(folder))
    return lambda *pose: names[Image.open(io.BytesIO(avatar.picture(Pose(*pose))[0])).width - 1]


@pytest.mark.parametrize(
    "names",
    [
        "idle.png|talk.png|blink.png|talk-blink.png",
        "Maple Idle.PNG|Maple Talking.PNG|Maple Blinking.PNG|Maple Talking Blinking.PNG",
        "cat.png|catOpen.gif|catEyesClosed.webp|catOpenBlink.jpg",
        "mouth_closed_eyes_open.png|mouth_open_eyes_open.png|mouth_closed_eyes_closed.png"
        "|mouth_open_eyes_closed.png",
        "closed mouth, open eyes.png|open mouth, open eyes.png|closed mouth, closed eyes.png"
        "|open mouth, closed eyes.png",
        "not speaking.png|speaking (1).png|not speaking blink.png|speaking blink.png",
        "汤圆闭嘴.png|汤圆张嘴.png|汤圆闭嘴闭眼.png|汤圆张嘴闭眼.png",
        "default/closed.png|default/open.png|default/blink.png|default/open blink.png",
    ],
)
def test_pictures_are_known_by_the_names_that_people_give(tmp_path, names):
    folder = tmp_path / "头像 [new]"
    folder.mkdir()
    for litter in ("Thumbs.db", "._idle.png", "readme.txt"):
        (folder / litter).write_text("not a picture")
    shown = picture_set(folder, names.split("|"))
    poses = [("neutral", mouth, blink) for blink in (False, True) for mouth in (0, 1)]
    assert [shown(*pose) for pose in poses] == names.split("|")


def test_the_nearest_picture_stands_in(tmp_path):
    names = ["idle.png", "blink.png", "talk1.png", "talk3.png", "love.png", "love talk.png"]
    shown = picture_set(tmp_path, [*names, "angry.png", "happy/idle.png", "happy/talk.png"])
    assert [shown("sad", mouth) for mouth in (0, 1, 3)] == ["idle.png", "talk1.png", "talk3.png"]
    assert shown("neutral", 2) in ("talk1.png", "talk3.png")
    assert shown("neutral", 3, True) == "talk3.png"
    assert shown("amused", 1) == "happy/talk.png"
    assert shown("grumpy", 3, True) == "angry.png"


def test_a_picture_is_typed_by_its_content(tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "idle.png", "WEBP")
    assert open_avatar(str(tmp_path)).picture(Pose("sad", 3, True))[1] == "image/webp"


def test_unusable_folders_name_the_cause(tmp_path):
    def refused(cause, folder=tmp_path):
        with pytest.raises(DaziError, match=cause):
            open_avatar(str(folder))

    refused("gone: not a folder", tmp_path / "gone")
    refused("no PNG")
    with pytest.raises(DaziError, match=r"cannot tell 1\.png from 2\.png"):
        picture_set(tmp_path, ["1.png", "2.png"])
    idle = tmp_path / "idle.png"
    idle.write_bytes((tmp_path / "1.png").read_bytes()[:-20])
    refused(r"idle\.png: damaged")
    Image.new("1", (5000, 1)).save(idle)
    refused(r"idle\.png: more than 4096 pixels")
    idle.write_bytes(bytes(17_000_000))
    refused(r"idle\.png: larger than 16 MB")
    for number in range(500):
        (tmp_path / f"{number}.txt").touch()
    refused("more than 500 files")
