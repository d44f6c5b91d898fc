import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dazi.errors import DaziError
from dazi.persona import Example, Lore, Persona, read_persona
from dazi.persona_file import write_persona

BY_HAND = """\
# My co-host
Name = "Wren"   # as on the overlay
facts = [
  # Pets first.
  "I have a cat.",   # Biscuit
  'I fear   spiders.',  # since May
  "I like tea.",
]

[profile]
age = 27  # next birthday in June
born = 1999-06-01

[profile.home]
island = "Skerry"

# The greeting matters most.
[[examples]]
Comment = "hello"
reply = "Evening."  # keep it dry

[[examples]]
comment = "bye"
reply = "Mind the stairs."
"""
INLINE = 'name = "Wren"\nprofile.age = 27\nexamples = [{comment = "hi", reply = "Evening."}]\n'


@pytest.fixture
def file(tmp_path):
    (tmp_path / "角色.toml").write_text(BY_HAND, encoding="utf-8-sig", newline="\r\n")
    return tmp_path / "角色.toml"


def test_an_edit_keeps_the_comments_and_the_layout(file):
    old = read_persona(file)
    changes = {
        "facts": ("I row.", *old.facts[:2]),
        "profile": old.profile | {"age": 28},
        "examples": (Example(comment="hello there", reply="Evening."), old.examples[1]),
        "style": "Dry.",
    }
    write_persona(new := old.model_copy(update=changes), file)
    assert read_persona(file) == new
    saved = file.read_text(encoding="utf-8")
    for line in BY_HAND.replace("27", "28").splitlines():
        assert "#" not in line or line in saved
    assert saved.lower().count("comment =") == 2


def test_a_file_that_is_not_understood_is_left_alone(file):
    file.write_text("name = ")
    with pytest.raises(DaziError, match="not valid TOML"):
        write_persona(Persona(name="Wren"), file)
    assert file.read_text() == "name = "


texts = st.sampled_from(["I have a cat.", "I like tea.", "hello", 'a "b" \\ # c', "猫 \x7f\x1b"])
values = texts | st.integers(0, 30) | st.booleans() | st.lists(texts, max_size=2)
keys = st.sampled_from(["age", "home", "island", "a.b c", "年龄"])
personas = st.builds(
    Persona,
    name=texts,
    language=st.sampled_from(["en", "zh"]),
    style=st.just("") | texts,
    aliases=st.lists(texts, max_size=2),
    facts=st.lists(texts, max_size=5),
    profile=st.dictionaries(keys, values | st.dictionaries(keys, values, max_size=2), max_size=3),
    examples=st.lists(st.builds(Example, comment=texts, reply=texts), max_size=3),
    lore=st.lists(st.builds(Lore, text=texts, keys=st.lists(texts, max_size=2)), max_size=2),
)


@pytest.mark.parametrize(
    "start", [BY_HAND, INLINE, 'name = "Wren"'], ids=["tables", "inline", "bare"]
)
@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(edits=st.lists(personas, min_size=1, max_size=2))
def test_whatever_is_saved_reads_back(file, start, edits):
    file.write_text(start, encoding="utf-8")
    for persona in edits:
        write_persona(persona, file)
        assert read_persona(file) == persona
