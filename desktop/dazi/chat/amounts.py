"""How much a supporter gave."""

import functools

GUARD_PRICES = {1: 19_998, 2: 1998, 3: 198}  # On Bilibili, by level, in yuan a month.


@functools.lru_cache(maxsize=1000)
def amount_in(text: str) -> float:
    """The number in "$5.00", "￥1,000" or "3 roses". Support that names none counts as 1."""
    from price_parser import Price

    return Price.fromstring(text[:100]).amount_float or 1
