"""All that is learnt from about an hour of one stream."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from dazi.attention.answers import Answer, Joiner
from dazi.attention.pool import LIFETIME
from dazi.chat.comment import Comment
from dazi.events import Heard
from dazi.files import Record
from dazi.gate.speakable import sentences
from dazi.learn.profile import claims_in
from dazi.learn.recordings.bench import Bench
from dazi.learn.recordings.choices import Choice, ChoiceReader
from dazi.learn.recordings.pairs import Pair, passed_over, worth_pairing
from dazi.learn.recordings.replay import Replay
from dazi.memory.memory import Memory
from dazi.memory.store import Store
from dazi_models.onnx_session import Floats
from dazi_models.phrase import looks_like_question
from dazi_models.text import fold

_CONTROL_SHIFT = 600.0  # seconds
_OVER_CHANCE = 3
_READ_OUT_FROM = 85
_SHARE_OF_A_CUE = 0.25
# For a question, and for a remark. The first is lower than on air: the user reviews the persona.
_LASTING_FROM = {True: 0.25, False: 0.65}
_ANSWERABLE_FROM = 0.9
_SHARE_FOR_MATCHING = 0.7  # of the work


@dataclass(frozen=True)
class Span:
    start: float
    end: float
    cues: list[Heard]
    """They go on a little past the end, so that the last answer is whole."""
    chat: list[Comment]
    """In order, on the recording's clock, from a little before the start."""
    forgotten: list[Comment]
    """Of viewers who asked for that. They serve only to leave out the cues that read them aloud."""
    is_aligned: bool


class Findings(Record):
    pairs: tuple[Pair, ...] = ()
    claims: tuple[tuple[str, str], ...] = ()
    """Facts that the streamer told, each with its topic."""
    choices: tuple[str, ...] = ()
    """As `ChoiceReader` writes them."""


def study(span: Span, bench: Bench) -> Findings:
    answers, choices, said = _listen(span, bench)
    claims = tuple(claims_in(said, bench.models, bench.setup.safety))
    if not span.is_aligned and len(choices) <= _OVER_CHANCE * _links_by_chance(span, bench):
        return Findings(claims=claims)
    pairs, features = [], []
    answered_at = [answer.match.comment.t for answer in answers]
    with closing(Store()) as store:
        memory = Memory(store, bench.models, days=1)
        reader = ChoiceReader(bench, memory)
        for answer in worth_pairing(answers):
            asked = answer.match.comment
            since = max((t for t in answered_at if t < asked.t), default=float("-inf"))
            pairs.append(_pair(answer, passed_over(span.chat, since, asked), bench, memory))
            features.append(reader.features(choices[asked.id]))
            done = _SHARE_FOR_MATCHING * span.end + (1 - _SHARE_FOR_MATCHING) * answer.start
            bench.tick(done - span.start)
    return Findings(pairs=tuple(pairs), claims=claims, choices=tuple(filter(None, features)))


def _listen(span: Span, bench: Bench) -> tuple[list[Answer], dict[str, Choice], list[str]]:
    """The answers, the choice behind each by its comment's id, and the streamer's own sentences."""
    answers: list[Answer] = []
    replay, joiner = Replay(bench.models, span.chat), Joiner(answers.append)
    choices, said_at, last_said = {}, {}, ""
    for cue in span.cues:
        unwanted = (one.text for one in span.forgotten if 0 < cue.start - one.t < LIFETIME)
        if _is_read_out(cue.text, unwanted, share=_SHARE_OF_A_CUE):
            joiner.close()
            continue
        matches = replay.hear(cue)
        for match in matches:
            choices[match.comment.id] = Choice.of(match, replay.pool, last_said, cue.start)
        open_texts = [entry.comment.text for entry in replay.pool]
        for sentence in sentences(joiner.hear(cue, matches)):
            if cue.start < span.end and not _is_read_out(sentence, open_texts):
                said_at[sentence] = cue.start
        last_said = cue.text
        bench.tick(_SHARE_FOR_MATCHING * (min(cue.start, span.end) - span.start))
    joiner.close()
    answers = [answer for answer in answers if answer.start < span.end]
    for answer in answers:  # One that shares a sentence with its echo has not been counted yet.
        said_at.setdefault(sentences(answer.text)[0], answer.start)
    return answers, choices, sorted(said_at, key=said_at.__getitem__)


def _is_read_out(sentence: str, texts: Iterable[str], share: float = 0.5) -> bool:
    """A viewer's "I have a twin" must not become the streamer's, even if the matcher missed it.
    The comment must make up at least `share` of the sentence."""
    spoken = fold(sentence)
    return any(
        fuzz.partial_ratio(fold(text), spoken, score_cutoff=_READ_OUT_FROM)
        for text in texts
        if len(text) >= share * len(spoken)
    )


def _links_by_chance(span: Span, bench: Bench) -> float:
    links = 0
    for shift in (_CONTROL_SHIFT, -_CONTROL_SHIFT):
        replay = Replay(bench.models, (replace(one, t=one.t + shift) for one in span.chat))
        for cue in span.cues:
            links += len(replay.hear(cue))
            bench.tick(_SHARE_FOR_MATCHING * (span.end - span.start))
    return links / 2


def _pair(answer: Answer, candidates: tuple[str, ...], bench: Bench, memory: Memory) -> Pair:
    asked = answer.match.comment
    texts = [asked.text, answer.text]
    vectors = bench.models.encoder.encode(texts)
    [screening] = bench.moderator.screen(texts[:1], vectors[:1])
    objection = bench.moderator.objection(answer.text, vectors[1])
    return Pair(
        comment=asked.text,
        reply=answer.text,
        author=asked.author,
        author_id=asked.person,
        t=round(asked.t, 2),
        start=answer.start,
        end=answer.end,
        score=round(answer.match.log_odds, 1),
        candidates=candidates,
        is_private=any(map(memory.extractor.is_private, texts, vectors)),
        is_sayable=not (screening.hidden or screening.off_limits or objection),
        is_lasting=_is_lasting(answer, vectors[0], bench, memory),
    )


def _is_lasting(answer: Answer, vector: Floats, bench: Bench, memory: Memory) -> bool:
    """An answer to what a viewer told of themselves is no answer to anyone else."""
    models, asked = bench.models, answer.match.comment.text
    both = [f"{asked} {answer.text}"]
    [worth] = models.worth.score([asked], vector[None])
    [scores] = models.lasting.score(both, models.encoder.encode(both))
    is_question = looks_like_question(asked)
    return (
        (is_question or worth["answerable"] >= _ANSWERABLE_FROM)
        and scores["lasting"] >= _LASTING_FROM[is_question]
        and not memory.extractor.states_fact(asked, vector)
    )
