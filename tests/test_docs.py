"""The manual's links lead somewhere, and its commands and settings are the product's."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from dazi.cli.main import _parser
from dazi.persona import Persona
from dazi.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?:\$ )?(?:dazi|python3 run\.py)(?! test)( .*|$)")
# A word in capitals stands for a value. Most may be any text.
EXAMPLES = {"TASK": "rank", "SERVICE": "youtube", "N": "2", "SECONDS": "2"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def blocks(page, *languages):
    return [body for kind, body in BLOCK.findall(page.read_text("utf-8")) if kind in languages]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_and_scripts_exist(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    scripts = re.findall(r"\b(?:benchmarks|packaging|tests)/[\w/]+\.py", page.read_text("utf-8"))
    assert broken + [script for script in scripts if not (ROOT / script).exists()] == []


@pytest.mark.parametrize("readme", sorted(ROOT.glob("README*.md")), ids=lambda page: page.name)
def test_the_readme_leads_to_every_page(readme):
    assert [p.name for p in ROOT.glob("docs/*.md") if f"docs/{p.name}" not in prose(readme)] == []


@each_page
def test_commands_parse(page, capsys):
    """One in a block is whole. One in a sentence may leave out what is required."""
    whole = [line for block in blocks(page, "sh", "") for line in block.splitlines()]
    parser, faults = _parser(), []
    for line in whole + re.findall(r"`([^`]+)`", prose(page)):
        if command := COMMAND.match(line):
            words = shlex.split(re.sub(r"[][]| >.*", "", command[1]), comments=True)
            try:
                parser.parse_args([EXAMPLES.get(word, word) for word in words])
            except SystemExit as stop:
                cause = capsys.readouterr().err.rpartition("error: ")[2]
                if stop.code and (line in whole or not re.search("required|expected one", cause)):
                    faults.append(f"{line}: {cause}")
    assert faults == []


@each_page
def test_examples_of_settings_and_personas_open(page):
    for example in map(tomllib.loads, blocks(page, "toml")):
        (Persona if "name" in example else Settings).model_validate(example)


def test_each_field_fault_names_a_test_that_exists():
    table = (ROOT / "tests/field-faults.md").read_text("utf-8").partition("|")[2]
    named = re.findall(r"`(?:(\S+)::test_)?(\w+)`", table)
    assert len(named) >= 29
    for file, name in named:
        source = (ROOT / "tests" / (file or "test_field_faults.py")).read_text("utf-8")
        assert f"def test_{name}(" in source
