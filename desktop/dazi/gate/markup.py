"""Strip reasoning, markup and stage directions from text that arrives in pieces."""

import regex

_OPENER = regex.compile(r"[<*(（\[【`]")
_REASONING = r"(think|thinking|thought|reasoning)"
# Each kind of span: how it starts, and all of it. The first whose start fits decides.
_SPANS = [
    (kind, regex.compile(start, regex.I), regex.compile(whole, regex.I | regex.S))
    for kind, start, whole in [
        ("silent", rf"<{_REASONING}\b", rf"<{_REASONING}\b[^>]*>.*?</\1>"),
        ("silent", "```", r"```.*?```"),
        ("undo", rf"</{_REASONING}>", r"[^>]*>"),
        ("tag", r"<[/|!]?[a-z]", r"<[^<>\n]{1,200}>"),
        ("kept", r"\*{2,3}[^\s*]", r"(\*+)(?<words>[^\n]+?)\1"),
        ("aside", r"\*[^\s*]", r"\*(?<words>[^*\n]{1,200})\*"),
        ("bracket", r"[(（]", r"[(（](?<words>(?:[^()（）\n]|\([^()]*\)){0,200})[)）]"),
        (
            "tag",
            r"[\[【]",
            r"\[(?<words>[^\]\n]*)\]\([^)\s]*\)|\[+[^\]\n]{0,200}\]+(?!\()|【[^】]*】",
        ),
    ]
]
_LONGEST_START = len("</reasoning>")
_ACTION = regex.compile(
    r"(?i)(?:\w+ly )?(?:(?:laugh|giggl|chuckl|smil|grinn?|wink|wav|nodd?|sigh|shrugg?|gasp|blush"
    r"|cough|yawn|whisper|paus|sipp?|lean|smirk|clapp?|hugg?|purr|pout|snort|groan|facepalm|tilt"
    r"|blink|sniff|stretch|mutter|beam|bounc)(?:e?s|ing|ter)\b|(?:sigh|gasp|cough|pause|wink)$"
    r"|(?:rolls|clears|shakes|raises|looks|takes|adjusts|scratches|points|taps|holds|picks) )"
    r"|.{0,4}(?:笑|挥手|点头|摇头|歪头|叹气|眨眼|脸红|捂脸|小声)"
)
_SENTENCE_END = regex.compile(r"(?:^|[.!?。！？…~\n])[\W_]*$")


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
        if (
            not final
            and len(raw) < _LONGEST_START
            and regex.fullmatch(r"</?\w*|<[|!]|\*+ ?|`+", raw)
        ):
            return False
        for kind, start, whole in _SPANS:
            if not start.match(raw) or (kind == "bracket" and self._before.endswith((":", ";"))):
                continue
            span = whole.match(raw)
            after = raw[span.end() :] if span else ""
            if not final and not after.strip(" "):
                return False
            if span:
                if kind == "undo":  # The opening tag was in the prompt: all so far was reasoning.
                    self.text = ""
                words = span.groupdict().get("words") or ""
                if kind in ("aside", "bracket") and self._is_direction(kind, words, after):
                    words = ""
                self._raw = words + after
                return True
            opens_sentence = _SENTENCE_END.search(self._before)
            if kind == "silent" or (kind != "kept" and opens_sentence) or _ACTION.match(raw[1:]):
                self._raw = ""  # Never closed, so it stays silent.
                return True
            break
        between_numbers = regex.search(r"\d ?$", self._before) and regex.match(r"\* ?\d", raw)
        self._settle("×" if between_numbers else raw[0].strip("*`[【（"), 1)
        return True

    def _is_direction(self, kind: str, words: str, after: str) -> bool:
        """A stage direction stands apart from the sentence, or names an action."""
        if _ACTION.match(words) or not regex.search(r"\w", words):
            return True
        if kind == "bracket" and regex.fullmatch(r"[\p{Han}\W]+", words):
            return True
        if not _SENTENCE_END.search(self._before):
            return False
        if regex.match(r"[.,!?，。！？]", after):
            return False
        continues = regex.match(r" *\p{Ll}", after) is not None
        return kind == "bracket" or not continues or regex.match(r"\p{Ll}+s\b", words) is not None
