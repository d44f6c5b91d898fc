"""`dazi persona`."""

from argparse import Namespace

from dazi.cli.terminal import tell
from dazi.errors import DaziError
from dazi.learn.cards import left_out_of, read_card, write_card
from dazi.models import Models
from dazi.persona import read_persona
from dazi.persona_file import write_persona
from dazi.settings import read_settings


def bring_in(options: Namespace) -> None:
    _check_out(options)
    models = Models("en", read_settings().models, lambda event: None)
    persona = read_card(options.file, models, options.name)
    for field in left_out_of(options.file):
        tell(f"The card's {field} is left out: Dazi takes no orders from a card.")
    write_persona(persona, options.out, afresh=True)
    tell(
        f"{persona.name} is in {options.out} (facts: {len(persona.facts)}, examples: "
        f"{len(persona.examples)}, lore: {len(persona.lore)}). Read it before you go live."
    )


def export(options: Namespace) -> None:
    _check_out(options)
    write_card(read_persona(options.file), options.out, options.picture)
    tell(f"The card is in {options.out}.")


def _check_out(options: Namespace) -> None:
    if options.out is None:
        raise DaziError(f"{options.file}: say where its persona goes with --out FILE.")
    if options.out.is_dir():
        raise DaziError(f"{options.out} is a folder. Give --out the name of a file.")
    if options.out.exists() and options.file.exists() and options.out.samefile(options.file):
        raise DaziError(f"{options.out} is the file that is read. Choose another --out.")
    if options.out.exists() and not options.force:
        raise DaziError(f"{options.out} exists. Choose another --out, or replace it with --force.")
