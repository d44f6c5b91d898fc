"""The date that memory goes by. A computer's clock can be years off, and expiry is for good."""

from dataclasses import dataclass

DAY = 86_400
_BELIEVED_WITHIN = 2 * DAY


@dataclass(frozen=True)
class Calendar:
    believed: float
    leap: float = 0
    """A reading far from the believed one. It counts once the clock has gone on a day from it."""

    def at(self, now: float) -> "Calendar":
        if abs(now - self.believed) <= _BELIEVED_WITHIN:
            return Calendar(now)
        is_same_way = (self.leap > self.believed) == (now > self.believed)
        if not (self.leap and is_same_way and now >= self.leap):
            return Calendar(self.believed, now)
        return Calendar(self.leap).at(now) if now - self.leap >= DAY else self

    def was_ahead(self, now: float) -> bool:
        """Whether what was dated from the leap on lies in the future."""
        return self.leap > max(self.believed, now + _BELIEVED_WITHIN)


def oldest_kept(now: float, believed: float, days: float) -> float:
    return min(now, believed) - days * DAY
