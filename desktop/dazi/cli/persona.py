"""`dazi persona`."""

from argparse import Namespace

from tqdm import tqdm

from dazi.cli.terminal import show, tell
from dazi.errors import DaziError
from dazi.learn import cards, novel
from dazi.models import Models
from dazi.persona import Persona, read_persona
from dazi.persona_file import write_persona
from dazi.settings import read_settings


def bring_in(options: Namespace) -> None:
    is_book = options.character is not None or options.file.suffix.lower() in novel.BOOK_SUFFIXES
    if is_book and options.character is None:
        _list_characters(options)
        return
    _check_out(options)
    persona = _from_book(options) if is_book else _from_card(options)
    write_persona(persona, options.out, afresh=True)
    tell(
        f"{persona.name} is in {options.out} (facts: {len(persona.facts)}, examples: "
        f"{len(persona.examples)}, lore: {len(persona.lore)}). Read it before you go live."
    )


def export(options: Namespace) -> None:
    _check_out(options)
    cards.write_card(read_persona(options.file), options.out, options.picture)
    tell(f"The card is in {options.out}.")


def _from_card(options: Namespace) -> Persona:
    models = Models("en", read_settings().models, lambda event: None)
    persona = cards.read_card(options.file, models, options.name)
    for field in cards.left_out_of(options.file):
        tell(f"The card's {field} is left out: Dazi takes no orders from a card.")
    return persona


def _list_characters(options: Namespace) -> None:
    found = novel.characters_in(novel.read_book(options.file, options.encoding))
    for one in found:
        if one.lines:
            show(
                f"{one.lines:5}  {one.name}" + (f"  ({', '.join(one.aliases)})" * bool(one.aliases))
            )
    advice = "Choose one with --character NAME." if found else "Name one with --character NAME."
    if options.out or not found:
        raise DaziError(
            f"{options.file}: no character was {'named' if found else 'found'}. {advice}"
        )
    tell(f"The numbers of lines are estimates. {advice}")


def _from_book(options: Namespace) -> Persona:
    book = novel.read_book(options.file, options.encoding)
    character = novel.character_called(book, options.character, options.alias, options.not_alias)
    tell(f"Looking for {', '.join(character.names)}. --alias and --not-alias correct these names.")
    layout = "reading {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1, bar_format=layout, disable=None, leave=False, delay=1) as bar:

        def progress(done: int, total: int) -> None:
            bar.update(done / total - bar.n)

        persona = novel.persona_from(book, character, progress)
    return persona.model_copy(update={"name": options.name.strip() or persona.name})


def _check_out(options: Namespace) -> None:
    if options.out is None:
        raise DaziError(f"{options.file}: say where its persona goes with --out FILE.")
    if options.out.is_dir():
        raise DaziError(f"{options.out} is a folder. Give --out the name of a file.")
    if options.out.exists() and options.file.exists() and options.out.samefile(options.file):
        raise DaziError(f"{options.out} is the file that is read. Choose another --out.")
    if options.out.exists() and not options.force:
        raise DaziError(f"{options.out} exists. Choose another --out, or replace it with --force.")
