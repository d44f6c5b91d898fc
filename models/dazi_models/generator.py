"""Text generation with onnxruntime-genai, one small step at a time, on a cached prefix."""

import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime_genai as genai

from dazi_models.context import REPLY_TOKENS, Context, Token, shared
from dazi_models.heads import softmax
from dazi_models.onnx_session import Floats, thread_budget
from dazi_models.prompt import ROOMY, TIGHT, Message
from dazi_models.store import Device

_CONTEXT_TOKENS = {TIGHT: 576, ROOMY: 2048}
SMALL_UP_TO = 1024  # the model's width
_CUT = 100  # characters
_PREFILL_STEP = 32
_MOST_CACHES = 4  # two speakers, each with and without all their facts
_TOP_K = 20
_TOP_P = 0.9
_REPEAT_PENALTY = 1.0


class _Cache(NamedTuple):
    state: Any
    tokens: list[int]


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
        self._caches: dict[int, _Cache] = {}
        self._rng = np.random.default_rng()

    def open_context(self) -> Context:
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

    def feed(self, cache: int, tokens: list[int], needs_logits: bool = False) -> bool:
        """Take one step towards caching the tokens. Return whether they are all there."""
        state, cached = self._open_cache(cache)
        kept = min(shared(cached, tokens), len(tokens) - needs_logits)
        if kept == len(tokens):
            return True
        if kept < len(cached):
            state.rewind_to(kept)
            del cached[kept:]
        step = tokens[kept : kept + _PREFILL_STEP]
        state.append_tokens(np.array(step, np.int32))
        cached += step
        return len(cached) == len(tokens)

    def next_token(
        self, cache: int, prompt: list[int], reply: list[int], temperature: float
    ) -> Token | None:
        """None if this step went on the prompt."""
        if not self.feed(cache, prompt + reply, needs_logits=True):
            return None
        logits = self._caches[cache].state.get_logits()[0, -1]
        token = self._sample(logits, reply, temperature)
        # A character may span several tokens.
        *_, text = map(self.tokenizer.create_stream().decode, [*reply, token])
        return Token(token, text, _surprise(logits, token), token in self.tokenizer.eos_token_ids)

    def surprise(self, cache: int, before: list[int], token: int) -> float:
        while not self.feed(cache, before, needs_logits=True):
            pass
        return _surprise(self._caches[cache].state.get_logits()[0, -1], token)

    def exercise(self) -> None:
        self.next_token(-1, self.tokens([{"role": "user", "content": ""}])[-8:], [], 1)
        del self._caches[-1]

    def _open_cache(self, cache: int) -> _Cache:
        """The one that has lain unused longest makes room."""
        if not (found := self._caches.pop(cache, None)):
            if len(self._caches) == _MOST_CACHES:
                del self._caches[next(iter(self._caches))]
            parameters = genai.GeneratorParams(self.model)
            parameters.set_search_options(max_length=self.context_tokens)
            found = _Cache(genai.Generator(self.model, parameters), [])
        self._caches[cache] = found
        return found

    def _defuse(self, text: str) -> str:
        return self._control.sub(lambda token: f"{token[0][0]} {token[0][1:]}", text)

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
