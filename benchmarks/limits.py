"""Give the command line a file past each limit, and files of ten times the usual size, under a
memory cap. It prints the time, the peak memory and the message. It needs Linux, for `prlimit`.

python benchmarks/limits.py [WORD]...    # only the cases whose name holds one of these words
"""

import gzip
import io
import json
import multiprocessing
import os
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from functools import partial
from pathlib import Path

CAP = 1_500_000_000  # bytes
MILLION = 1_000_000
PERSONA = ("persona", "export", "in", "--out", "out.json")
SETTINGS = ("predict", "speakable", os.devnull)
ROWS = ("predict", "speakable", "in")
CHAT = ("chat", "in")
CARD = ("persona", "import", "in", "--out", "out.toml")
BOOK = ("persona", "import", "in.txt")
SUBTITLES = ("learn", "in.srt", "--chat", os.devnull, "--out", "out")
NAME, CUE = 'name = "Wren"\n', "1\n00:00:01,000 --> 00:00:02,000\n"
SCENE = "Nora Quill shut the door. “Is it still raining in the town?” said Nora.\n\n"


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
        for name, content in members:
            out.writestr(name, content)
    return packed.getvalue()


def epub(chapter, container="<c/>"):
    package = '<p><item id="a" href="a.html"/><itemref idref="a"/></p>'
    names = ("META-INF/container.xml", "content.opf", "a.html")
    return zipped(zip(names, (container, package, chapter), strict=True))


def png(side, *chunks):
    header = struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    every = [b"IHDR" + header, *chunks, b"IDAT" + zlib.compress(bytes(99)), b"IEND"]
    framed = (struct.pack(f">I{len(one)}sI", len(one) - 4, one, zlib.crc32(one)) for one in every)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def entities(root):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE {root} [<!ENTITY e0 "ha">{levels}]><{root}>&e9;</{root}>'


def card(**fields):
    return json.dumps({"name": "Wren", **fields})


def lorebook(count):
    entry = "The stairs of the tower are steep, and {{char}} climbs them twice a day. " * 5
    return card(character_book=[{"keys": [f"place{n}"], "content": entry} for n in range(count)])


def examples(count):
    example = '[[examples]]\ncomment = "what is number {0}?"\nreply = "It is a fine number, {0}."\n'
    return NAME + "".join(map(example.format, range(count)))


def comments(count):
    return "".join(f'{{"t": {n}, "author": "v{n}", "text": "hello"}}\n' for n in range(count))


REFUSED = {
    "persona: 200 MB": (PERSONA, lambda: "#" * 200 * MILLION),
    "persona: 2 million lines": (PERSONA, lambda: "#\n" * 2 * MILLION),
    "persona: a key of a million parts": (PERSONA, lambda: "a." * MILLION + "a = 1"),
    "persona: nested a million deep": (PERSONA, lambda: "a = " + "[" * MILLION),
    "persona: 100,000 facts": (PERSONA, lambda: f"{NAME}facts = {['I row.'] * 100_000}"),
    "persona: 30,000 examples": (PERSONA, lambda: examples(30_000)),
    "persona: a fact of 10 MB": (PERSONA, lambda: f"{NAME}facts = {['a' * 10 * MILLION]}"),
    "persona: a pattern that repeats": (
        PERSONA,
        lambda: f'{NAME}[[lore]]\ntext = "a"\nkeys = ["/(a{{9999}}){{9999}}/"]',
    ),
    "settings: 100,000 words": (SETTINGS, lambda: f"safety.blocked_words = {['a'] * 100_000}"),
    "rows: a line of 200 MB": (ROWS, lambda: "[" * 200 * MILLION),
    "rows: 5 million entries": (ROWS, lambda: f'{{"chunks": [{"[]," * 5 * MILLION}[]]}}'),
    "chat: a line of 200 MB": (CHAT, lambda: "time,author,text\n" + "a" * 200 * MILLION),
    "chat: an entry of 200 MB": (CHAT, lambda: '[{"text": "' + "a" * 200 * MILLION),
    "chat: nested a million deep": (CHAT, lambda: '[{"text": ' + "[" * MILLION),
    "chat: XML entities": (CHAT, lambda: entities("i")),
    "chat: gzip of 5 GB": (CHAT, lambda: gzip.compress((b" " * 9999 + b"\n") * 1000) * 500),
    "card: 200 MB": (CARD, lambda: "{" + " " * 200 * MILLION),
    "card: 3 million entries": (CARD, lambda: card(character_book=[{}] * 3 * MILLION)),
    "card: a field of 10 MB": (CARD, lambda: card(description="a " * 5 * MILLION)),
    "card: zip of 500 MB": (CARD, lambda: zipped([("card.json", bytes(500 * MILLION))])),
    "card: zip of 250,000 files": (CARD, lambda: zipped((str(n), "") for n in range(250_000))),
    "card: PNG text of 500 MB": (
        CARD,
        lambda: png(1, b"zTXtchara\0\0" + zlib.compress(bytes(500 * MILLION), 1)),
    ),
    "card: PNG of 100 megapixels": (CARD, lambda: png(10_000)),
    "book: 200 MB": (BOOK, lambda: "a " * 100 * MILLION),
    "book: one paragraph": (BOOK, lambda: SCENE.strip() * 100_000),
    "book: EPUB of 500 MB": (BOOK, lambda: epub(bytes(500 * MILLION))),
    "book: EPUB of 10 million tags": (BOOK, lambda: epub("<p>" * 10 * MILLION)),
    "book: EPUB entities": (BOOK, lambda: epub("", entities("c"))),
    "subtitles: 200 MB": (SUBTITLES, lambda: CUE + "a" * 200 * MILLION),
    "subtitles: a cue of 10 MB": (SUBTITLES, lambda: CUE + "<a" * 5 * MILLION),
}
GROWN = {
    "persona: {:,} examples": (PERSONA, examples, 2000),
    "chat: {:,} comments": (CHAT, comments, 20_000),
    "card: {:,} lore entries": (CARD, lorebook, 500),
    "card: {:,} sentences": (CARD, lambda n: card(description="The tower is old. " * n), 1000),
    "book: {:,} paragraphs": (BOOK, lambda n: SCENE * n, 5000),
}


def write(file, make):
    content = make()
    file.write_bytes(content.encode() if isinstance(content, str) else content)


def run(name, arguments, make, status):
    """Whether it ended with this status, and with no more than one line besides its progress."""
    if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
        return True
    with tempfile.TemporaryDirectory() as scratch:
        given = next((one for one in arguments if one.startswith("in")), "settings.toml")
        # Made in a child, since a command's peak memory starts from its parent's.
        maker = multiprocessing.get_context("fork").Process(
            target=write, args=(Path(scratch, given), make)
        )
        maker.start()
        maker.join()
        started = time.perf_counter()
        with subprocess.Popen(
            ["prlimit", f"--data={CAP}", sys.executable, "-m", "dazi", *arguments],
            cwd=scratch,
            env=os.environ | {"DAZI_DATA": "."},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        ) as dazi:
            lines = dazi.stderr.read().decode().splitlines()
            told = [line for line in lines if not line.startswith("reading: ")]
            _, ending, usage = os.wait4(dazi.pid, 0)
    seconds, megabytes = time.perf_counter() - started, usage.ru_maxrss / 1024
    is_right = os.waitstatus_to_exitcode(ending) == status and len(told) <= 1
    message = "" if is_right and not status else ("" if is_right else "FAILED ") + told[-1][:90]
    print(f"{name:36}{seconds:5.1f} s{megabytes:6.0f} MB  {message}", flush=True)
    return is_right


outcomes = [run(name, *case, status=1) for name, case in REFUSED.items()]
for title, (arguments, make, usual) in GROWN.items():
    for count in (usual, 10 * usual):
        outcomes.append(run(title.format(count), arguments, partial(make, count), status=0))
sys.exit(not all(outcomes))
