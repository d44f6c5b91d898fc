"""The `[stage]` table: the overlay, the avatar and the programs that Dazi drives."""

from dazi.files import StrictRecord


class StageChoices(StrictRecord):
    overlay: bool = False
