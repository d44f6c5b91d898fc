"""Which settings stand where, and what they are called."""

from collections.abc import Awaitable, Callable

from PySide6.QtWidgets import QCompleter

from dazi.stage.overlay import overlay_url
from dazi.ui.downloads import Downloads
from dazi.ui.language import tr
from dazi.ui.preferences import accounts
from dazi.ui.preferences.form import Form
from dazi.ui.sound_check import LevelMeter, VoiceCheck
from dazi.ui.wording import modes, paces
from dazi_models.catalogue import Role, catalogue

_PORTS = (1, 65_535)


def sections() -> dict[str, tuple[str, Callable[[Form], None]]]:
    return {
        "stream": (tr("Stream"), _stream),
        "sound": (tr("Sound"), _sound),
        "chats": (tr("Chat services"), _chats),
        "stage": (tr("OBS and avatar"), _stage),
        "safety": (tr("Safety and memory"), _safety),
        "models": (tr("Models"), _models),
        "window": (tr("Window and keys"), _window),
    }


def languages() -> dict[str, str]:
    return {"system": tr("Follow the system"), "en": "English", "zh": "简体中文"}


def _stream(form: Form) -> None:
    form.heading(tr("Chat"))
    hint = tr("Paste a Twitch, YouTube or Bilibili address. Other sites: see Chat services.")
    form.text("stream.chat", tr("Your channel"), tr("twitch.tv/your_channel"), hint)
    form.lines("stream.more_chats", tr("More chats"))
    form.heading(tr("Who is on air"))
    form.persona("stream.persona", tr("Companion"), tr("The usual one"))
    hint = tr("With one, suggestions are written as you, and checked against your facts.")
    form.persona("stream.host", tr("Your own persona"), tr("None"), hint)
    form.choice("stream.mode", tr("Mode"), modes())
    form.choice("stream.talkativeness", tr("How much it talks"), paces())
    form.switch("stream.approve_first", tr("Approve first"), tr("Each reply waits for your click."))
    form.heading(
        tr("Today's notes"), tr("The companion answers questions about the stream from these.")
    )
    form.pairs("today", tr("Notes"), (tr("About"), tr("Note")), tr("For example: game, Celeste"))


def _sound(form: Form) -> None:
    form.heading(tr("Hearing"))
    form.device("stream.mic", tr("Microphone"), "input")
    form.add("", LevelMeter(form.saved))
    form.switch("stream.push_to_talk", tr("Listen only while the talk key is held"))
    hint = tr("A voice call or alerts. Its sound only keeps the companion quiet.")
    form.device("stream.quiet_input", tr("Quiet input"), "input", hint)
    scripts = {"simplified": tr("Simplified"), "traditional": tr("Traditional")}
    form.choice("stream.script", tr("Chinese script"), scripts)
    form.heading(tr("Voice"))
    form.device("stream.speaker", tr("Speaker"), "output")
    hint = tr("Such as a virtual cable for OBS.")
    form.device("stream.second_speaker", tr("Second output"), "output", hint)
    form.percentage("voice.speed", tr("Speed"), 50, 200)
    form.percentage("voice.volume", tr("Volume"), 0, 100)
    form.add("", VoiceCheck(form.saved))
    reading = {
        "auto": tr("When it has scrolled away"),
        "always": tr("Always"),
        "never": tr("Never"),
    }
    form.choice("voice.read_comments", tr("Read the comment out"), reading)
    columns = (tr("Written"), tr("Spoken"))
    form.pairs("voice.pronounce", tr("Pronunciation"), columns, tr("For example: GG, gee gee"))


def _chats(form: Form) -> None:
    form.heading(
        tr("Moderators"), tr("They can type !dazi mute, unmute, skip, block NAME and unblock NAME.")
    )
    hint = tr("Seconds before a comment is voiced, so that a deletion can arrive.")
    form.number("chat.hold", tr("Hold"), 0.0, 30, hint)
    form.lines("chat.blocked_viewers", tr("Blocked viewers"))
    accounts.youtube(form)
    hint = tr("The day's quota is spread over this time.")
    form.number("chat.hours", tr("Hours that you stream"), 0.1, 24, hint)
    form.number("chat.youtube_quota", tr("Daily quota"), 1, 10**9)
    accounts.bilibili(form)
    accounts.bridge(form)
    form.number("chat.bridge_port", tr("Port"), 1024, 65_535)
    accounts.twitch(form)


def _stage(form: Form) -> None:
    def check_obs(password: str) -> Awaitable[None]:
        from dazi.stage import obs

        return obs.check_obs(form.saved.now.stage, password)

    def server(name: str) -> None:
        form.text(f"stage.{name}_host", tr("Computer"))
        form.number(f"stage.{name}_port", tr("Port"), *_PORTS)

    form.heading(tr("Overlay"), tr("Captions, the comment and the avatar, on top of your game."))
    form.switch("stage.overlay", tr("Serve the overlay"))
    hint = tr("In OBS, add a Browser source and paste it there.")
    accounts.address(form, tr("Address"), lambda: overlay_url(form.saved.now.stage), hint)
    themes = {
        "night": tr("Night"),
        "paper": tr("Paper"),
        "candy": tr("Candy"),
        "plain": tr("Plain"),
    }
    form.choice("stage.overlay_theme", tr("Theme"), themes)
    form.choice("stage.overlay_side", tr("Side"), {"left": tr("Left"), "right": tr("Right")})
    form.switch("stage.overlay_avatar", tr("Show the avatar"))
    form.switch("stage.overlay_captions", tr("Show captions"))
    form.switch("stage.overlay_comment", tr("Show the comment that is answered"))
    form.switch("stage.overlay_audio", tr("Play the voice in the overlay too"))
    form.number("stage.overlay_port", tr("Port"), *_PORTS)
    hint = tr("A folder with pictures such as idle.png, talking.png and blink.png.")
    form.folder("stage.avatar", tr("Your own avatar"), tr("The red panda"), hint)
    form.heading("OBS", tr("In OBS, turn on Tools, WebSocket Server Settings."))
    form.switch("stage.obs_follow", tr("Start and stop with OBS's stream"))
    form.switch("stage.obs_captions", tr("Send closed captions"))
    server("obs")
    accounts.secrets(form, {"obs": tr("Password")}, check_obs)
    form.heading("VTube Studio", tr("Turn on its plugin API, then allow Dazi when it asks."))
    form.switch("stage.vtube_studio", tr("Move a Live2D model"))
    server("vtube_studio")
    form.text("stage.vtube_studio_mouth", tr("Mouth parameter"))
    form.text("stage.vtube_studio_smile", tr("Smile parameter"))
    columns, example = (tr("Emotion"), tr("Expression or hotkey")), tr("For example: happy, Smile")
    form.pairs("stage.vtube_studio_expressions", tr("Expressions"), columns, example)
    form.heading("VMC")
    form.switch("stage.vmc", tr("Move a VRM model"))
    server("vmc")
    form.choice("stage.vmc_names", tr("Shape names"), {"vrm0": "VRM 0", "vrm1": "VRM 1"})


def _safety(form: Form) -> None:
    form.heading(tr("Off limits"))
    hint = tr("Comments with them are hidden, however they are spelt.")
    form.lines("safety.blocked_words", tr("Blocked words"), hint)
    form.lines("safety.never_say", tr("Never say"), tr("Your real name, your town and the like."))
    form.lines("safety.topics", tr("Topics to stay out of"), tr("Spoilers, for example."))
    topics = {"sexual": tr("sexual"), "politics": tr("politics"), "self_harm": tr("self-harm")}
    form.members("safety.allow", tr("Allow these topics"), topics)
    form.heading(tr("Memory"), tr("A viewer can type !forgetme at any time."))
    form.switch("memory.enabled", tr("Remember viewers from one stream to the next"))
    form.number("memory.days", tr("Days to keep it"), 0.01, 36_500)


def _models(form: Form) -> None:
    def model(role: Role, title: str) -> None:
        field = form.text(f"models.{role}", title, tr("The usual one"))
        names = [name for name, one in catalogue().items() if one.role == role]
        field.setCompleter(completer := QCompleter(names, field))
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)

    form.heading(tr("On this computer"), tr("A name from the list, a hub id or a folder."))
    model("recogniser", tr("Speech recognition"))
    model("generator", tr("Replies"))
    model("voice", tr("Voice"))
    hint = tr("Models that do not fit run on the CPU. The rest stays with your game.")
    form.number("models.gpu_gigabytes", tr("GPU memory, in GB"), 0.0, 200, hint)
    form.heading(tr("Downloads"))
    form.span(Downloads(form.saved))
    for role, title in (
        ("generator", tr("A server for replies")),
        ("voice", tr("A server for the voice")),
    ):
        form.heading(title, tr("Any OpenAI-compatible one, such as Ollama or LM Studio."))
        form.server_address(f"servers.{role}.url", tr("Address"), "http://localhost:11434/v1")
        form.text(f"servers.{role}.model", tr("Model"))
        if role == "voice":
            form.text("servers.voice.voice", tr("Voice"))
        accounts.secrets(form, {role: tr("API key")})


def _window(form: Form) -> None:
    form.heading(tr("Window"))
    form.choice("window.language", "Language / 语言", languages())
    themes = {"system": tr("Follow the system"), "dark": tr("Dark"), "light": tr("Light")}
    form.choice("window.theme", tr("Theme"), themes)
    form.heading(
        tr("Hotkeys"), tr("During a stream, they also work while your game has the focus.")
    )
    form.shortcut("hotkeys.mute", tr("Mute"))
    form.shortcut("hotkeys.talk", tr("Talk"), tr("Hold it to speak to the companion."))
    form.shortcut("hotkeys.skip", tr("Skip"))
    form.shortcut("hotkeys.panic", tr("Panic stop"))
