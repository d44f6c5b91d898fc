"""What happened in one stream: a listener to its events. It is never written to disk."""

from collections import Counter, deque

from dazi import events
from dazi.recent import Recent

SLOT = 5.0  # seconds in each step of the timeline
_MOST_LISTED = 2000
_LEFT_BY_ITSELF = "expired"


class Recap:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.activity: Counter[int] = Counter()
        self.counts: Counter[str] = Counter()
        self.replies: deque[tuple[float, float]] = deque(maxlen=10 * _MOST_LISTED)
        """When each began, and how long it was waited for."""
        self.missed: Recent[str, events.Rank] = Recent(_MOST_LISTED)
        """What reached the answer-next list and has no answer."""
        self.answered: Recent[str, tuple[events.Rank, str]] = Recent(_MOST_LISTED)
        self.viewers: deque[events.Met] = deque(maxlen=_MOST_LISTED)

    @property
    def has_news(self) -> bool:
        return bool(self.activity or self.replies)

    def __call__(self, event: events.Event) -> None:
        self.seconds = max(self.seconds, event.t)
        match event:
            case events.Commented():
                self.activity[int(event.t / SLOT)] += 1
            case events.Ranked():
                for rank in (rank for rank in event.top if rank.text):
                    self.missed[rank.id] = rank
            case events.Answered() if event.id in self.missed:
                self.answered[event.id] = self.missed.pop(event.id), event.by
                self.counts["answered"] += 1
            case events.Withdrawn() if event.reason != _LEFT_BY_ITSELF:
                self.missed.pop(event.id, None)
                self.answered.pop(event.id, None)
            case events.Met():
                self.viewers.append(event)
                self.counts["returning" if event.is_returning else "new"] += 1
            case events.Said():
                self.replies.append((event.start, event.delay))
            case events.Blocked():
                self.counts["blocked"] += 1
