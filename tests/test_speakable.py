import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dazi.gate.speakable import LONGEST_REPLY, ClauseSplitter, clauses_of, sentences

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
    ("*不*喜欢。这个*好笑*吗？", ["不喜欢。", "这个好笑吗？"]),
    ("*yes* please. *Minecraft* Java is best.", ["yes please.", "Minecraft Java is best."]),
    ("Aww, *pats your head* good job.", ["Aww,", "good job."]),
    ("**waves at chat** _hides behind desk_ Hello!", ["Hello!"]),
    ("欢迎回来，*递上一杯茶*慢慢喝。", ["欢迎回来，", "慢慢喝。"]),
    ("10~15 min is 2*3 or 4*5.", ["10 to 15 min is 2×3 or 4×5."]),
    ("3：30开始，要3~5周。", ["3：30开始，", "要3到5周。"]),
    ("Awww...thanks!", ["Awww...thanks!"]),
    ("Press [E] to open.", ["Press E to open."]),
    ("我最喜欢【原神】了。", ["我最喜欢原神了。"]),
    ("Assistant: Hello!\nUser: how are you?", ["Hello!"]),
    ("Hello!<|im_end|>\n<|im_start|>user\nWhat now?", ["Hello!"]),
    ("[THINK]plan it. okay[/THINK]Hi!", ["Hi!"]),
    ("Nice (◕‿◕) :smile: -_- one.", ["Nice one."]),
    ("Hi dark_lord_99.", ["Hi dark lord 99."]),
]


@pytest.mark.parametrize(("text", "clauses"), CASES, ids=lambda value: str(value)[:30])
def test_the_voice_gets_words_alone_however_the_text_is_chunked(text, clauses):
    for size in (1, 2, 5, len(text)):
        assert clauses_of(text[n : n + size] for n in range(0, len(text), size)) == clauses


@pytest.mark.parametrize("text", ["&#" + "9" * 5000 + ";", "." * 200_000], ids=["number", "dots"])
def test_an_endless_run_is_no_trouble(text):
    assert clauses_of([text]) == []
    assert len(sentences(text)) <= 1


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
