"""Choose among drafts that have all passed the gate."""

from collections.abc import Mapping

from dazi.models import Models
from dazi.replies.cue import Brief
from dazi.replies.stored import StoredReplies
from dazi_models.text import join


class Reranker:
    def __init__(self, models: Models, stored: StoredReplies) -> None:
        self._encoder = models.encoder
        self._model = models.response
        self._stored = stored

    def best(self, brief: Brief, drafts: Mapping[tuple[str, ...], float]) -> tuple[str, ...]:
        """Each draft comes with how far the facts bear it out."""
        if len(drafts) < 2:
            return next(iter(drafts), ())
        texts = [join(clauses) for clauses in drafts]
        asked, vectors = brief.asked, self._encoder.encode(texts)
        relevance = self._model.score(asked.text, asked.vector, texts, vectors, self._stored.manner)
        scores = dict(zip(drafts, relevance.among.tolist(), strict=True))
        return max(drafts, key=lambda draft: scores[draft] + drafts[draft])
