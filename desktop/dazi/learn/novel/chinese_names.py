"""The people of a Chinese book. With no capitals to go by, a name is what keeps opening the
clauses around speech, and is no ordinary word."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import regex
import rjieba

from dazi_models.speakers import Line

_CLAUSE = regex.compile(r"[\p{Han}\p{Latin}·]+")
_SAYS = regex.compile("[说說道问問喊叫答骂罵嚷吼笑叹嘆]")
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖萧田董袁潘于蒋蔡余杜叶程苏魏吕丁"
    "任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅方白邹孟熊秦邱江尹薛阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严武戴莫孔"
    "汤温康施文柳乔安易常庄祝楚云慕凌宁岳齐鲁尤花苗張劉陳楊黃趙吳孫馬羅鄭謝許韓馮鄧蕭葉蘇呂盧陸賈賀顧錢"
)
# A name that the dictionary lacks is tagged in pieces, but never as a pronoun, adverb or particle.
_NEVER_IN_A_NAME = regex.compile("r.?|c|p|d.?|u.?|y|e|m.?|ad|z")
_FUNCTION = regex.compile(
    "[他她它你我咱们們这這那的了着著是在就也又都便把被对對和与與说說道问問笑不没沒一]"
)
_LENGTHS = range(2, 9)
_ONE_WORD_FROM = 0.8  # the share of a text's uses in which the same character follows it


def chinese_names(paragraphs: Sequence[Sequence[Line]]) -> list[list[str]]:
    """Each person's names, the fullest first. The narrator is 我."""
    lines = [line for paragraph in paragraphs for line in paragraph]
    opens, speaks = Counter[str](), Counter[str]()
    for place, line in enumerate(lines):
        is_tag = any(near.is_quote for near in lines[max(0, place - 1) : place + 2])
        for clause in () if line.is_quote else _CLAUSE.finditer(line.text):
            for length in (1, *_LENGTHS):
                if length <= len(clause[0]):
                    opens[clause[0][:length]] += 1
                    says = is_tag and _SAYS.search(line.text, clause.start() + length)
                    speaks[clause[0][:length]] += bool(says)
    fewest = 2 + opens.total() // 400_000
    text = "\n".join(line.text for line in lines)
    candidates = {one for one in opens if speaks[one] and opens[one] >= fewest and _is_name(one)}
    longer: dict[str, list[str]] = defaultdict(list)
    for name in candidates:
        longer[name[:-1]].append(name)
    whole = {
        name
        for name in candidates
        if sum(opens[one] for one in longer[name]) < _ONE_WORD_FROM * opens[name]
    }
    names = [name for name in whole if not any(name[:n] in whole for n in range(2, len(name)))]

    people: dict[str, list[str]] = {}
    for name in sorted(names, key=lambda name: (-len(name), -opens[name], name)):
        full = _with_surname(name, text)
        people.setdefault(full, [full])
        given = full[1:] if len(full) == 3 and full[0] in _SURNAMES else ""
        if (
            given
            and given not in people[full]
            and (name == given or (opens[given] and not _is_ordinary(given)))
        ):
            people[full].append(given)
    found = [names for names in people.values() if sum(speaks[one] for one in names) >= fewest]
    narrates = sum(speaks[f"我{verb}"] for verb in "说說问問答") >= fewest
    return found + [["叙述者", "我"]] * narrates


def _is_name(text: str) -> bool:
    if len(text) < 2 or _FUNCTION.search(text) or (len(text) > 4 and "·" not in text):
        return False
    if _is_ordinary(text):
        return False
    tags = [tag for _, tag in rjieba.tag(text)]
    has_surname = text[0] in _SURNAMES and len(text) <= 3
    return has_surname or not (tags[0] == "v" or any(map(_NEVER_IN_A_NAME.fullmatch, tags)))


def _is_ordinary(text: str) -> bool:
    """Whether the dictionary has it, and not as a person's name."""
    return len(rjieba.cut(text, False)) == 1 and not rjieba.tag(text)[0][1].startswith("nr")


def _with_surname(name: str, text: str) -> str:
    """A given name of two characters, with the surname that the book most often puts before it."""
    if len(name) != 2:
        return name
    before = Counter(part[-1:] for part in text.split(name)[:-1])
    surname, count = next(((c, n) for c, n in before.most_common() if c in _SURNAMES), ("", 0))
    return surname + name if 30 * count >= before.total() or count > 2 else name
