"""How much a supporter gave, and the numbers that a message may hold."""

import functools
from typing import Annotated

from msgspec import Meta

Number = Annotated[float, Meta(ge=-1e18, le=1e18)]
"""Any finite one."""
Count = Annotated[int, Meta(ge=0, le=10**18)]

GUARD_PRICES = {1: 19_998, 2: 1998, 3: 198}  # On Bilibili, by level, in yuan a month.


@functools.lru_cache(maxsize=1000)
def amount_in(text: str) -> float:
    """The number in "$5.00", "￥1,000" or "3 roses". Support that names none counts as 1."""
    from price_parser import Price

    return Price.fromstring(text[:100]).amount_float or 1
