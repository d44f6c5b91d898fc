"""Character cards (V1, V2 and V3, as PNG, JSON or CHARX) to personas, and back."""

from dazi.learn.cards.container import CARD_SUFFIXES
from dazi.learn.cards.export import write_card
from dazi.learn.cards.reading import left_out_of, read_card

__all__ = ["CARD_SUFFIXES", "left_out_of", "read_card", "write_card"]
