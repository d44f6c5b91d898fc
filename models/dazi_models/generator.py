"""Text generation with onnxruntime-genai, one small step at a time, on a cached prefix."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime_genai as genai

from dazi_models.heads import softmax
from dazi_models.onnx_session import Floats, thread_budget
from dazi_models.prompt import ROOMY, TIGHT, Message
from dazi_models.store import Device

_CONTEXT_TOKENS = {TIGHT: 576, ROOMY: 2048}
SMALL_UP_TO = 1024  # the model's width
REPLY_TOKENS = 48
_CUT = 100  # characters
_PREFILL_STEP = 32
_TOP_K = 20
_TOP_P = 0.9
_REPEAT_PENALTY = 1.0


class Generator:
    def __init__(self, folder: Path, device: Device) -> None:
        config = genai.Config(str(folder))
        config.clear_providers()
        if device == "cuda":
            config.append_provider("cuda")
        session = {"intra_op_num_threads": thread_budget(), "session.force_spinning_stop": "1"}
        config.overlay(json.dumps({"model": {"decoder": {"session_options": session}}}))
        self.model = genai.Model(config)
        self.tokenizer = genai.Tokenizer(self.model)
        shape = json.loads((folder / "genai_config.json").read_bytes())["model"]
        self.room = TIGHT if shape["decoder"]["hidden_size"] <= SMALL_UP_TO else ROOMY
        self.context_tokens: int = min(_CONTEXT_TOKENS[self.room], shape["context_length"])
        added = json.loads((folder / "tokenizer.json").read_bytes())["added_tokens"]
        control = [token["content"] for token in added if len(token["content"].strip()) > 1]
        self._control = re.compile("|".join(map(re.escape, control)))
        # An empty reasoning block tells a model that would think aloud to answer at once.
        self._no_thinking = "<think>\n\n</think>\n\n" if "<think>" in control else ""

    def open_context(self) -> "Context":
        return Context(self)

    def tokens(self, messages: Sequence[Message], opening: str = "") -> list[int]:
        """The prompt, with the reply begun by `opening`. Control tokens in the text stay text. If
        it leaves no room for a reply, its oldest exchange goes, and then the last of the facts."""
        plain = [{**message, "content": self._defuse(message["content"])} for message in messages]
        prompt = self.tokenizer.apply_chat_template(
            json.dumps(plain, ensure_ascii=False), add_generation_prompt=True
        )
        ids: list[int] = self.tokenizer.encode(
            prompt + self._no_thinking + self._defuse(opening)
        ).tolist()
        first, *rest = messages
        if len(ids) <= self.context_tokens - REPLY_TOKENS or not (rest and first["content"]):
            return ids
        if len(rest) > 2:
            return self.tokens([first, *rest[2:]], opening)
        return self.tokens([{**first, "content": first["content"][:-_CUT]}, *rest], opening)

    def _defuse(self, text: str) -> str:
        return self._control.sub(lambda token: f"{token[0][0]} {token[0][1:]}", text)


class Context:
    """One key-value cache. What a prompt shares with the one before is not computed again."""

    def __init__(self, generator: Generator) -> None:
        self.room = generator.room
        self._generator = generator
        parameters = genai.GeneratorParams(generator.model)
        parameters.set_search_options(max_length=generator.context_tokens)
        self._state = genai.Generator(generator.model, parameters)
        self._cached: list[int] = []
        self._rng = np.random.default_rng()

    def warm(self, messages: Sequence[Message]) -> Iterator[str]:
        """Cache a conversation up to where the user's next words will go."""
        blank, filled = (
            self._generator.tokens([*messages, {"role": "user", "content": content}])
            for content in ("", "x")
        )
        shared = min(_shared(blank, filled), self._generator.context_tokens - 1)
        return self._feed(blank[:shared], need_logits=False)

    def stream(
        self, messages: Sequence[Message], opening: str, temperature: float, surprises: list[float]
    ) -> Iterator[str]:
        """Yield the reply's text after each short step of work; a step may add none. Each token's
        negative log-probability is added to `surprises`."""
        tokenizer = self._generator.tokenizer
        prompt = self._generator.tokens(messages, opening)
        reply: list[int] = []
        text = tokenizer.create_stream()
        while len(reply) < min(REPLY_TOKENS, self._generator.context_tokens - len(prompt) - 1):
            yield from self._feed(prompt + reply, need_logits=True)
            logits = self._state.get_logits()[0, -1]
            token = self._sample(logits, reply, temperature)
            if token in tokenizer.eos_token_ids:
                return
            reply.append(token)
            surprises.append(_surprise(logits, token))
            yield text.decode(token)

    def surprises(self, messages: Sequence[Message], reply: str) -> Iterator[float]:
        """The negative log-probability of each of the reply's tokens."""
        start = len(self._generator.tokens(messages))
        tokens = self._generator.tokens(messages, reply)[: self._generator.context_tokens - 1]
        for end in range(start, len(tokens)):
            list(self._feed(tokens[:end], need_logits=True))
            yield _surprise(self._state.get_logits()[0, -1], tokens[end])

    def _feed(self, tokens: list[int], need_logits: bool) -> Iterator[str]:
        # The cache is compared anew at each step: another stream may have used it in between.
        while (kept := _shared(self._cached, tokens)) < len(tokens) or need_logits:
            kept = min(kept, len(tokens) - 1)
            if kept < len(self._cached):
                self._state.rewind_to(kept)
                del self._cached[kept:]
            step = tokens[kept : kept + _PREFILL_STEP]
            self._state.append_tokens(np.array(step, np.int32))
            self._cached += step
            if len(self._cached) == len(tokens):
                return
            yield ""

    def _sample(self, logits: Floats, reply: list[int], temperature: float) -> int:
        scores = logits.astype(np.float64)
        np.subtract.at(scores, reply, _REPEAT_PENALTY)
        best = np.argpartition(-scores, _TOP_K)[:_TOP_K]
        best = best[np.argsort(-scores[best])]
        chances = np.exp((scores[best] - scores[best[0]]) / temperature)
        chances /= chances.sum()
        chances[np.cumsum(chances) - chances >= _TOP_P] = 0
        return int(self._rng.choice(best, p=chances / chances.sum()))


def _surprise(logits: Floats, token: int) -> float:
    return -math.log(max(float(softmax(logits.astype(np.float32))[token]), 1e-30))


def _shared(first: list[int], second: list[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))
