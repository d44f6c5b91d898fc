"""The whole job, from files to a persona."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from dazi.errors import DaziError
from dazi.files import checked
from dazi.learn.profile import name_from, settled
from dazi.learn.recordings.anonymising import Anonymiser
from dazi.learn.recordings.bench import Bench, Setup, open_bench
from dazi.learn.recordings.choices import ranker_from
from dazi.learn.recordings.exports import EXPORTS, REPORT_FILE, export
from dazi.learn.recordings.finding import find_recordings
from dazi.learn.recordings.job import Counts, Job, Meter, Outcome, Progress, Skipped
from dazi.learn.recordings.pairs import Pair
from dazi.learn.recordings.portrait import AS_WRITTEN, portrait, save_portrait
from dazi.learn.recordings.report import tally, write_report
from dazi.learn.recordings.runners import Cluster, Local, connected
from dazi.learn.recordings.streams import Streams
from dazi.learn.recordings.workbook import Workbook, open_workbook
from dazi.persona import Persona, unknown_host

_MOST_FACTS = 300


def carry_out(job: Job, progress: Callable[[Progress], None]) -> Outcome:
    recordings, skipped = find_recordings(job)
    _check(job)
    meter = Meter(progress)
    with ExitStack() as stack:
        client = stack.enter_context(connected(job.scheduler)) if job.scheduler else None
        workbook = stack.enter_context(open_workbook(job.out))
        streams = Streams(workbook, meter, skipped)
        streams.read(recordings)
        _stop_if_none_is_left(streams, skipped)
        job.out.mkdir(parents=True, exist_ok=True)

        language, settings = job.language or streams.language(), job.settings
        setup = Setup(language, settings.stream.script, settings.models.recogniser, settings.safety)
        cluster = client and Cluster(client, job.scheduler, setup, meter.tick)
        # The recogniser has a bench of its own, so that its memory is free for the other models.
        streams.transcribe(cluster or Local(open_bench(setup), meter.tick), setup)
        _stop_if_none_is_left(streams, skipped)
        streams.align(job.offset)
        bench = open_bench(setup)
        streams.match(cluster or Local(bench, meter.tick), setup)
        meter.begin("writing")
        outcome = _write(job, streams, skipped, bench, workbook)
    meter.finish()
    return outcome


def _check(job: Job) -> None:
    """Before hours of work."""
    if job.name.strip():
        checked({"name": job.name}, Persona, str(job.out))
    if job.out.is_file():
        raise DaziError(f"{job.out}: is a file. The results need a folder.")
    for file in (job.out / name for name in (*EXPORTS, REPORT_FILE)):
        if file.exists() and not (job.out / AS_WRITTEN).exists():
            raise DaziError(f"{file}: the results would overwrite it. Choose another folder.")


def _write(
    job: Job, streams: Streams, skipped: list[Skipped], bench: Bench, workbook: Workbook
) -> Outcome:
    language = bench.setup.language
    claims = (claim for _, findings in streams.findings() for claim in findings.claims)
    facts = settled(claims, bench.models, _MOST_FACTS)
    name = job.name.strip() or name_from(facts) or unknown_host(language).name
    anonymiser = Anonymiser(workbook.db, workbook.authors(), name)
    facts = [fact for fact in facts if not anonymiser.names_a_viewer(fact, "")]
    persona = portrait(name, facts, _pairs(streams), anonymiser, language)
    ranker = ranker_from(one for _, findings in streams.findings() for one in findings.choices)
    persona_file = save_portrait(persona, ranker.correction, bench, job.out)

    exported = partial(_pairs, streams)
    if not job.keeps_names:
        exported = partial(_anonymised, streams, anonymiser)
    dialogues, counted = export(exported, persona.name, job.out), tally(exported(), streams.all)
    counts = Counts(
        recordings=len(streams.all),
        seconds=sum(stream.seconds for stream in streams.all),
        comments=sum(stream.comments for stream in streams.all),
        pairs=counted.count,
        dialogues=dialogues,
        facts=len(persona.facts),
        replies=len(persona.examples),
    )
    notes = [
        f"{stream.recording.name}: the offset between its clock and the chat's cannot be found. "
        + ("It was taken as 0" if counted.bars[stream.recording.name] else "It gave no pairs")
        + ". Check that the chat is this stream's, or give the offset (--offset)."
        for stream in streams.all
        if stream.offset is None
    ]
    if persona_file.name != "persona.toml":
        notes.append(f"persona.toml has your own changes, so the new one is {persona_file.name}.")
    outcome = Outcome(counts, tuple(skipped), tuple(notes), persona_file, job.out / REPORT_FILE)
    write_report(outcome, persona, ranker, counted, streams.all, workbook)
    return outcome


def _pairs(streams: Streams) -> Iterator[Pair]:
    for stream, findings in streams.findings():
        for pair in findings.pairs:
            yield pair.model_copy(update={"recording": stream.recording.name})


def _anonymised(streams: Streams, anonymiser: Anonymiser) -> Iterator[Pair]:
    return (anonymiser.pair(pair) for pair in _pairs(streams) if not pair.is_private)


def _stop_if_none_is_left(streams: Streams, skipped: list[Skipped]) -> None:
    if not streams.all:
        others = f" ({len(skipped) - 1} more could not be used either.)" * (len(skipped) > 1)
        raise DaziError(skipped[0].message + others)
