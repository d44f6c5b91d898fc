"""Plain signs of what must never be stored. They back up the extractor's own judgement."""

import regex

from dazi.gate.links import LINK
from dazi_models.text import fold

_SIGNS = regex.compile(
    r"""\d(?:[\s().-]{0,2}\d){5}  # a phone, card, account or postal number
    |\w@\w|\b(?=\w*\d\w*\d\w*\d)(?=\w*[a-z])[a-z\d_]{10,}\b
    |\b\d+\w?,?\ (?:\w+\ ){1,3}(?:st|street|rd|road|ave|avenue|lane|ln|drive|blvd|boulevard
        |court|close|crescent|terrace|way)\b
    |\b(?:on|at)\ (?:\w+\ ){1,2}(?:street|avenue|boulevard)\b
    |\b(?:apt|apartment|flat|unit)\.?\ \#?\d
    |\b(?:address|post\ ?code|zip\ ?code|pass(?:word|code|port)|pin\ (?:is|code|number)|api\ key|ssn
        |social\ security|credit\ card|iban|(?:phone|cell)\ number|e-?mail|whatsapp|snapchat
        |(?:discord|insta(?:gram)?|snap|telegram)\ is|salary|debts?|(?:sur|last\ |full\ )name)\b
    |\b(?:diagnos\w+|diseases?|disorders?|syndrome|cancer|chemo\w*|diabet\w+|asthma\w*|epilep\w+
        |depress(?:ion|ed)|anxiety|adhd|autis\w+|bipolar|ptsd|ocd|hiv|covid|pregnan\w+|miscarr\w+
        |surgery|therap(?:y|ies)|medications?|meds|allerg\w+|disab\w+|rehab|sober|addict(?:ion)?
        |gay|lesbian|bisexual|trans(?:gender)?|muslim|christian|jewish|catholic|atheist
        |arrested|probation|parole|undocumented)\b
    |\bi\W?a?m\ (?:only\ )?(?:[5-9]|1[0-7])\b(?!\ ?(?:hours?|min\w*|days?|ft|feet|foot|'))
    |\d+(?:号|栋|幢|单元|室)(?:楼|\d)|[路街巷弄]\d+号|住址|地址|小区|手机号|电话|微信|qq|邮箱|密码|身份证|银行卡
    |工资|月薪|欠了|确诊|抑郁|焦虑症|癌|糖尿病|哮喘|过敏|手术|住院|怀孕|吃药|同性恋|我(?:才|今年)?(?:[5-9]|1[0-7])岁
    """,
    regex.VERBOSE | regex.ASCII,
)


def looks_private(text: str) -> bool:
    folded = fold(text)
    return bool(_SIGNS.search(folded) or LINK.search(folded))
