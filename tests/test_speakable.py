import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dazi.gate.speakable import LONGEST_REPLY, ClauseSplitter, clauses_of

CASES = [
    ("<think>plan, then speak.</think>Evening!", ["Evening!"]),
    ("<THINK>never closed. Really.", []),
    ("a plan</think>\nHello.", ["Hello."]),
    ("## Tip: **dodge** left 🎮", ["Tip:", "dodge left"]),
    ("- one\n- two", ["one", "two"]),
    ("It weighs 2.75 kilos. I counted 12.", ["It weighs 2.75 kilos.", "I counted 12."]),
    ("1,000 coins by 8:30, easy.", ["1,000 coins by 8:30,", "easy."]),
    ("Dr. Lee lives in the U.S. now. Nice.", ["Dr. Lee lives in the U.S. now.", "Nice."]),
    ("So do I. Really.", ["So do I.", "Really."]),
    ("*waves at chat* Hello there!", ["Hello there!"]),
    ("*sighs, loudly* fine.", ["fine."]),
    ("Hello *waves* there!", ["Hello there!"]),
    ("Good night! *falls asleep*", ["Good night!"]),
    ("That was *really* close, I love *cats*.", ["That was really close,", "I love cats."]),
    ("*Never* again.", ["Never again."]),
    ("It is _so_ ~~bad~~ `good`.", ["It is so bad good."]),
    ("(laughs) The door (the red one) is shut.", ["The door the red one is shut."]),
    ("[smile]", []),
    ("Sure. *leans back and", ["Sure."]),
    ("See [the map](https://a.example/x_y) now.", ["See the map now."]),
    ("Try https://a.example/p?q=1, or not.", ["Try,", "or not."]),
    ("<b>Bold</b> move<|im_end|>", ["Bold move"]),
    ("Here:\n```py\nprint(1)\n```\nDone.", ["Here:", "Done."]),
    ("Love you <3 :) 👨‍👩‍👧", ["Love you"]),
    ("3 * 4 is 12.", ["3 × 4 is 12."]),
    ("Fish &amp; chips.", ["Fish & chips."]),
    ("It costs 1000000 gold.", ["It costs 1000000 gold."]),
    ('She said "run!" So I ran.', ['She said "run!"', "So I ran."]),
    ("ha" * 2000, ["hahaha"]),
    ("I like this game. " * 50, ["I like this game."]),
    ("（歪头）你好呀，今天玩什么？", ["你好呀，", "今天玩什么？"]),
    ("这个*真的*好玩【笑】。", ["这个真的好玩。"]),
    ("他说：“快跑！”我就跑了。", ["他说：", "“快跑！”", "我就跑了。"]),
    ("...", []),
]


@pytest.mark.parametrize(("text", "clauses"), CASES, ids=lambda value: str(value)[:30])
def test_the_voice_gets_words_alone_however_the_text_is_chunked(text, clauses):
    for size in (1, 2, 5, len(text)):
        assert clauses_of(text[n : n + size] for n in range(0, len(text), size)) == clauses


def test_a_clause_is_released_as_soon_as_it_is_certain():
    splitter = ClauseSplitter()
    assert [splitter.feed(chunk) for chunk in ["Oh", ",", " it is 2.", "5"]] == [
        [],
        [],
        ["Oh,"],
        [],
    ]


def test_a_long_first_clause_is_cut_at_a_conjunction():
    assert clauses_of(["I went to the shop and got milk and eggs."]) == [
        "I went to the shop",
        "and got milk and eggs.",
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab 1.,!*_<>/()[]`#\n你。") | st.text(), max_size=30))
def test_any_input_gives_bounded_clauses_without_markup(chunks):
    spoken = "".join(clauses_of(chunks))
    assert len(spoken) <= LONGEST_REPLY
    assert not set(spoken) & set("*_<>[]`\n")
