"""The engine's promises, over random orders of all that can happen in a stream.

CASES=3000 pytest tests/test_any_stream.py runs many more of them.
"""

import asyncio
import itertools
import os
import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

from fakes import Show, comment
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st
from virtual_time import run_virtually

from dazi.attention.intake import MOST_UNREAD
from dazi.attention.pool import MOST_ENTRIES
from dazi.chat.comment import Removal
from dazi.gate.gate import Gate
from dazi.persona import Persona
from dazi.settings import Settings
from dazi_models.text import words

LONG = "Well now, one two three four five six seven eight nine ten eleven twelve."
DRAFTS = ["Sure.", LONG, "Well, I hate rain.", "A turnip!", "Oh, unpronounceable.", "[smile]"]
NEVER_SAID = re.compile("hate|turnip|idiot|secret", re.IGNORECASE)
MODELS = {
    "encoder": "encode",
    "judge": "score",
    "generator": "stream",
    "synthesiser": "synthesise",
    "recogniser": "transcribe",
    "moderation": "score",
    "emotion": "score",
}
CALM_FOR = 100  # seconds at most in which all works again, and the companion hosts alone


def step(name, *choices):
    return [name], *choices


BOTH, EARLIER = (True, False), range(3)
VIEWERS, MODES = ("Ann", "Bo", "Cy", "Turnip"), ("assist", "cohost", "solo")
TEXTS = ("thing{}?", "thing{}?", "same again?", "Wren, item{}?", "you idiot", "I have a goat")
LINES = ("Wren, why?", "Go left.", "Haha", "What about the", "Same again? Yes.", "Thanks Ann!")
CHAT = (
    step("post", VIEWERS, TEXTS, [0]),
    step("post", VIEWERS, ["thing{}?"], [0, 5]),
    step("post", VIEWERS, [*TEXTS, "", "", "!forgetme"], [0, 5, 5]),
)
TROUBLE = (
    step("remove", ["deleted", "deleted", "banned", "chat cleared"], EARLIER),
    step("replay", EARLIER),
    step("moderate", ["mute", "unmute", "skip", "block bo", "unblock bo"]),
    step("fail", list(MODELS), [0.1, 1, 8]),
    step("fail", list(MODELS), [0.1, 1, 8]),
)
CONTROLS = (
    step("control", ["skip", "panic"]),
    step("control", ["set_mode"], MODES),
    step("control", ["mute_voice", "set_approve_first"], BOTH),
    step("control", ["mute_microphone", "set_push_to_talk", "hold_talk_key"], BOTH),
    step("control", ["tell"], ["how so?"]),
    step("approve", ["", "", "Mine.", "I hate rain."]),
    step(
        "click", ["say", "redraft", "pin", "dismiss", "mark_answered", "keep_suggestion"], EARLIER
    ),
    step("click", ["say"], EARLIER, ["", "Mine.", "I hate rain."]),
)
# What goes wrong while a comment is read, drafted or answered seldom does so by chance.
RACE = step(
    "race",
    [0, 5],
    [
        ("remove", "deleted", 0),
        ("fail", "encoder", 3),
        ("fail", "moderation", 0.1),
        ("control", "mute_voice", True),
        ("speak", "Go left.", 1),
    ],
    [0, 0.01, 0.1, 0.5, 2.5],
)
SPEECH = step("speak", LINES, [0.3, 1, 3])
GAPS = (0, 0.01, 0.03, 0.1, 0.3, 0.7, 1.5, 3, 7)


def random_steps(rng):
    """Hypothesis's own lists repeat a few steps, and found broken code much later."""
    kinds = rng.choices([CHAT, CHAT, [RACE], TROUBLE, CONTROLS, [SPEECH]], k=rng.randint(4, 25))
    return [(rng.choice(GAPS), tuple(map(rng.choice, rng.choice(kind)))) for kind in kinds]


class Script:
    """Turns steps into a show. What the user and the moderators do is noted among its events."""

    def __init__(self, steps, is_live, flood_at):
        self.chat, self.speech, self.commands, self.posts, self.outages = [], [], [], [], []
        self.is_live, self.t = is_live, 0.5
        for place, (gap, (name, *arguments)) in enumerate(steps):
            self.t += gap
            if place == flood_at:
                self.chat += [comment(self.t, f"pog{n}") for n in range(3 * MOST_UNREAD)]
            getattr(self, name)(*arguments)
        self.calm_from = max([self.t, *(end for _, end, _ in self.speech + self.outages)]) + 1

    def post(self, author, text, amount):
        number = len(self.posts)
        self.posts.append(
            comment(self.t, text.format(number), author, id=f"#{number}", amount=amount)
        )
        self.chat.append(self.posts[-1])

    def race(self, amount, trouble, after):
        self.post("Cy", "thing{}?", amount)
        self.t += after
        getattr(self, trouble[0])(*trouble[1:])

    def earlier(self, back):
        return self.posts[-1 - back % len(self.posts)] if self.posts else comment(0, "none")

    def replay(self, back):
        self.chat.append(replace(self.earlier(back), t=self.t))

    def remove(self, reason, back):
        post = replace(self.earlier(back), platform="twitch" * self.is_live)
        aim = {"deleted": {"id": post.id}, "banned": {"viewer": post.viewer}}.get(reason, {})
        self.chat.append((self.t, Removal(reason, **aim)))

    def moderate(self, order):
        self.chat.append(comment(self.t, f"!dazi {order}", "mod", id="", is_moderator=True))
        self.control("note", order)

    def fail(self, model, seconds):
        self.outages.append((self.t, self.t + seconds, model))

    def speak(self, text, seconds):
        start = max([self.t, *(end + 0.1 for _, end, _ in self.speech)])
        self.speech.append((start, start + seconds, text))

    def control(self, name, *arguments):
        self.commands.append((self.t, partial(self.give, name, arguments)))

    def click(self, name, back, *more):
        self.control(name, self.earlier(back).id, *more)

    def approve(self, wording):
        def give(controls):
            self.give("approve", (self.show.proposal, wording or self.show.proposal), controls)

        self.commands.append((self.t, give))

    def give(self, name, arguments, controls):
        now = asyncio.get_running_loop().time()
        self.show.events.append(SimpleNamespace(type=name, arguments=arguments, t=now))
        if name != "note":
            getattr(controls, name)(*arguments)

    def play(self, mode, approve_first, drafts, pace, stop_at):
        self.t = self.calm_from
        self.control("set_mode", "solo")
        self.control("mute_voice", False)
        self.control("set_approve_first", False)
        chat = itertools.chain(self.chat, self.until_calm())
        self.show = show = Show(
            *(mode, self.speech, [] if self.is_live else chat, drafts, self.commands),
            host=Persona(name="Ada", facts=("I like rain.",)),
            settings=Settings(
                stream={"approve_first": approve_first},
                stage={"overlay_audio": True},
                safety={"never_say": ["secret"]},
            ),
            live_chat=chat if self.is_live else [],
            step=pace,
        )
        show.length = 2 * (self.calm_from + CALM_FOR)
        show.models.moderation.patterns["abuse"] += "|(?i:turnip)"
        self.passed, self.sizes, self.is_whole = set(), Counter(), stop_at is None
        with (
            patch.object(Gate, "check", self.watched(Gate.check, lambda v: not v.objection)),
            patch.object(Gate, "may_quote", self.watched(Gate.may_quote, bool)),
        ):
            run_virtually(self.run(stop_at and stop_at * self.calm_from))

    def until_calm(self):
        """The chat lasts while there is support to thank for. A live one is then stopped."""
        for waited in range(5, CALM_FOR, 5):
            yield comment(self.calm_from + waited, "bye", id=f"bye{waited}")
            attention = self.show.engine.attention
            is_owed = any(
                e.is_owed_thanks and not (e.is_left or e.is_pinned) for e in attention.pool
            )
            if not (is_owed or len(attention._intake) > 1 or waited < 10):
                break
        if self.is_live:
            self.limit.reschedule(0)

    def watched(self, check, has_passed):
        def watch(gate, text, *more):
            verdict = check(gate, text, *more)
            if has_passed(verdict):
                self.passed.update([text] if isinstance(text, str) else text)
            return verdict

        return watch

    async def run(self, stop_at):
        loop, self.errors = asyncio.get_running_loop(), []
        loop.set_exception_handler(lambda _, context: self.errors.append(context))
        with suppress(TimeoutError):
            async with asyncio.timeout(stop_at) as self.limit:
                await self.show.run(self.listen, self.make_models_fail)
        self.ended_at = loop.time()
        self.tasks_left = asyncio.all_tasks() - {asyncio.current_task()}

    def make_models_fail(self, engine):
        def failing(name, call, *arguments):
            now = asyncio.get_running_loop().time()
            if any(start <= now < end and model == name for start, end, model in self.outages):
                raise RuntimeError("secret 503")
            return call(*arguments)

        for name, method in MODELS.items():
            if model := getattr(self.show.models, name):
                setattr(model, method, partial(failing, name, getattr(model, method)))

    def listen(self, event):
        self.show.events.append(event)
        if event.type != "sounded" and (engine := getattr(self.show, "engine", None)):
            self.sizes |= Counter(
                unread=len(engine.attention._intake),
                open=len(engine.attention.pool),
                orders=len(engine._conversation.desk.waiting),
                calls=len(engine._mouth.worker._waiting),
                tasks=len(asyncio.all_tasks()),
            )


def one_voice_at_a_time(script):
    show = script.show
    assert all(a.end <= b.start + 1e-6 for a, b in itertools.pairwise(show.all("said")))
    turns = [event.type for event in show.events if event.type in ("speaking", "said")]
    assert ("said", "said") not in itertools.pairwise(turns)
    deaf = ("mute_microphone", "set_push_to_talk")
    deaf_from = min((e.t for e in show.events if e.type in deaf and e.arguments[0]), default=1e9)
    for start, end, _ in script.speech:
        over = [e.t for e in show.all("sounded") if start + 0.2 < e.t < min(end, deaf_from)]
        assert not over, "it talked over the streamer"


def nothing_is_answered_twice_or_after_its_removal(script):
    gone, whole = set(), Counter()
    for event in script.show.events:
        if event.type in ("answered", "speaking", "suggested"):
            assert (event.to if event.type == "speaking" else event.id) not in gone
        if event.type in ("answered", "withdrawn"):
            gone.add(event.id)
        if event.type == "said" and not event.interrupted and re.search(r"all\.$", event.text):
            whole[event.to] += 1
    assert all(whole[post.id] <= 1 for post in script.posts)
    received = [event.id for event in script.show.all("comment") if event.id.startswith("#")]
    assert len(received) == len(set(received))


def no_word_gets_past_the_gate(script):
    show = script.show
    voiced = {*show.texts("caption"), *show.models.synthesiser.texts} - {"", "Loud,"}
    assert voiced <= script.passed
    public = [*voiced, *(t for kind in ("said", "proposed", "suggested") for t in show.texts(kind))]
    assert {word for text in public for word in words(text)} <= {
        "loud",
        *(word for text in script.passed for word in words(text)),
    }
    public += [f"{event.author} {event.comment}" for event in show.all("speaking")]
    assert not NEVER_SAID.search(str(public))


def the_user_is_obeyed(script, approve_first):
    is_muted, allowed, proposed = False, ["Mine."], ""
    for event in script.show.events:
        match event.type:
            case "status" if event.part == "companion":
                is_muted = event.state == "muted"
            case "set_approve_first" if not event.arguments[0]:
                approve_first = False
            case "suggested":
                allowed.append(event.text)
            case "approve":
                allowed.append(proposed)
            case "proposed":
                proposed = event.text
                assert not (proposed and is_muted)
            case "speaking" | "sounded":
                assert not is_muted
            case "said":
                assert not approve_first or any(text.startswith(event.text) for text in allowed)
    assert not proposed


def no_paid_message_is_lost(script):
    """It is closed by an event, or still open. Once all is calm it is thanked for, unless the user
    has kept the companion from it."""
    show, attention = script.show, script.show.engine.attention
    paid = {post.id for post in script.posts if post.amount}
    paid &= {event.id for event in show.all("comment")}
    closed = {event.id for event in show.all("answered") + show.all("withdrawn")}
    if not script.is_whole:
        return
    for comment_id in paid - closed:
        entry = attention.pool.find(comment_id)
        assert entry, f"{comment_id} has vanished"
        is_thanked = any(s.to == comment_id and "hank" in s.text for s in show.all("said"))
        assert is_thanked or entry.is_left or entry.is_pinned, f"{comment_id} got no thanks"
    left = [e for e in attention.pool if e.is_left]
    stops = ("skip", "panic", "note", "say")
    assert not left or any(event.type in stops for event in show.events)


def every_queue_is_bounded(script):
    most = Counter(
        unread=2 * MOST_UNREAD + 30, open=MOST_ENTRIES + 200, orders=6, calls=40, tasks=40
    )
    assert script.sizes <= most


def the_end_is_clean(script):
    show = script.show
    assert not script.tasks_left
    assert not script.errors
    last = [
        event for event in show.events if hasattr(event, "t") and not hasattr(event, "arguments")
    ]
    assert (last[-1].type, last[-1].state) == ("status", "ended")
    assert script.ended_at < script.calm_from + CALM_FOR + 60
    assert not [p for p in show.all("problem") if not re.search("503|synthesis|muted", p.message)]


@settings(
    max_examples=int(os.environ.get("CASES", 40)),
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
@given(st.randoms(use_true_random=True))
def test_any_stream_keeps_the_promises(rng):
    case = {
        "mode": rng.choice(MODES),
        "approve_first": rng.random() < 0.3,
        "is_live": rng.random() < 0.5,
        "steps": random_steps(rng),
        "drafts": rng.choices(DRAFTS, k=rng.randrange(12)),
        "pace": rng.choice([0.003, 0.02, 0.15]),
        "flood_at": 1 if rng.random() < 0.07 else None,
        "stop_at": rng.uniform(0.1, 1) if rng.random() < 0.3 else None,
    }
    note(case)
    check(**case)


def check(mode, approve_first, is_live, steps, drafts, pace, flood_at, stop_at):
    random.seed(0)
    script = Script(steps, is_live, flood_at)
    script.play(mode, approve_first, drafts, pace, stop_at)
    one_voice_at_a_time(script)
    nothing_is_answered_twice_or_after_its_removal(script)
    no_word_gets_past_the_gate(script)
    the_user_is_obeyed(script, approve_first)
    no_paid_message_is_lost(script)
    every_queue_is_bounded(script)
    the_end_is_clean(script)
