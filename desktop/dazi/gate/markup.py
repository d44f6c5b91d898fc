"""Strip reasoning, markup and stage directions from text that arrives in pieces."""

import regex

from dazi.gate.directions import is_direction, names_action, opens_sentence

_OPENER = regex.compile(r"[<*_(（\[【`]")
REASONING = r"(think|thinking|thought|reasoning)"
# Each kind of span: how it starts, and all of it. The first whose start fits decides.
_SPANS = [
    (kind, regex.compile(start, regex.I), regex.compile(whole, regex.I | regex.S))
    for kind, start, whole in [
        ("silent", rf"<{REASONING}\b", rf"<{REASONING}\b[^>]*>.*?</\1>"),
        ("silent", r"\[think\]", r".*?\[/think\]"),
        ("silent", r"<\|begin_of_thought", r".*?<\|end_of_thought\|>"),
        ("silent", r"<\|channel\|>", r".*?final<\|message\|>"),
        ("silent", r"<\|(?:im_end|eot_id|endoftext)\||</s>", r"(?!)"),  # The turn is over.
        ("silent", "```", r"```.*?```"),
        ("undo", rf"</{REASONING}>", r"[^>]*>"),
        ("tag", r"<[/|!]?[a-z\p{Han}]", r"<[^<>\n]{1,200}>"),
        ("strong", r"\*{2,3}[^\s*]|__[^\s_]", r"(\*+|__)(?<words>[^\n]+?)\1"),
        ("emphasis", r"\*[^\s*]|_[^\s_]", r"([*_])(?<words>[^*_\n]{1,200})\1"),
        ("bracket", r"[(（]", r"[(（](?<words>(?:[^()（）\n]|\([^()]*\)){0,200})[)）]"),
        (
            "square",
            r"[\[【]",
            r"[\[【]+(?<words>[^\]】\n]{0,200})[\]】]++(?:(?<link>\([^)\s]*\))|(?!\())",
        ),
    ]
]
_UNDECIDED = regex.compile(r"<[/|!]?[\w|]{0,18}|\*+ ?|_+|`+")


class MarkupFilter:
    """Holds text back from the start of a span until it knows what the span is."""

    def __init__(self) -> None:
        self.text = ""
        """Settled words that the reader has not taken yet."""
        self._before = ""
        self._raw = ""

    def feed(self, chunk: str, final: bool = False) -> None:
        self._raw += chunk
        while opener := _OPENER.search(self._raw):
            self._settle(self._raw[: opener.start()], opener.start())
            if not self._resolve(final):
                return
        self._settle(self._raw, len(self._raw))

    def _settle(self, words: str, used: int) -> None:
        self.text += words
        self._before = (self._before + words)[-40:]
        self._raw = self._raw[used:]

    def _resolve(self, final: bool) -> bool:
        """Deal with the span at the front. False if more text must come first."""
        raw = self._raw
        if not final and _UNDECIDED.fullmatch(raw):
            return False
        if regex.search(r"\d ?$", self._before) and regex.match(r"\* ?\d", raw):
            self._settle("×", 1)
            return True
        for kind, start, whole in () if self._is_plain_character() else _SPANS:
            if not start.match(raw):
                continue
            span = whole.match(raw)
            after = raw[span.end() :] if span else ""
            if not final and not after.strip(" "):
                return False
            if span:
                self._raw = self._words_of(kind, span, after) + after
                return True
            is_aside = kind != "strong" and opens_sentence(self._before)
            if kind == "silent" or is_aside or names_action(raw[1:]):
                self._raw = ""  # Never closed, so it stays silent.
                return True
            break
        self._settle(raw[0].strip("*`[【（"), 1)
        return True

    def _is_plain_character(self) -> bool:
        """The mouth of a sad face, or an underscore inside a name or an address."""
        last = self._before[-1:]
        if self._raw[0] == "_":
            return regex.fullmatch(r"[a-zA-Z\d/\-^>\\]", last) is not None
        return self._raw[0] == "(" and last in (":", ";")

    def _words_of(self, kind: str, span: regex.Match[str], after: str) -> str:
        if kind == "undo":  # The opening tag was in the prompt: all so far was reasoning.
            self.text = ""
        parts = span.groupdict()
        words = parts.get("words") or ""
        if not parts.get("link") and is_direction(kind, self._before, words, after):
            return ""
        return words
