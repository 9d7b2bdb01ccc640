"""Removing what is not the author's prose: bylines, captions, credits, notices and contact details.

Published petitions have no line breaks, so no rule may take an unbounded "rest of the line". Every repeat that can
be tried from many starting points has a bound, which also keeps the time linear.
"""

import re

# Petitions mask names, addresses and numbers with asterisks.
_URL = r"(?:https?://|(?<![A-Za-z0-9])www\.)[!#-&*-;=?-Z_a-z~]+"
_EMAIL = r"(?<![A-Za-z0-9._%+*-])[A-Za-z0-9._%+*-]{1,64}@[A-Za-z0-9*-]{1,63}(?:\.[A-Za-z*][A-Za-z0-9*-]{1,62}){1,4}"
_PHONE_PREFIX = r"(?:\+82[ -]?0?|0)(?:2|1[016-9]|[3-6][1-5]|50\d?|[78]0)"
_PHONE = (
    r"(?<![\d.,*-])(?:"
    rf"(?:\({_PHONE_PREFIX}\) ?|{_PHONE_PREFIX}(?:\) ?| ?- ?|[. ]))[\d*]{{3,4}}(?: ?- ?|[. ])[\d*]{{4}}"
    r"|01[016-9]\d{7,8}"
    # Service numbers by their real prefixes, or a span of years such as 1592-1598 would go too.
    r"|1(?:5(?:22|33|44|66|77|88|99)|6(?:00|44|61|66|70|88)|8(?:00|11|33|55|77|99))-(?!1[5-9]\d\d)[\d*]{4}"
    r")(?![\d*])"
)
_CONTACT = rf"(?:{_URL}|{_EMAIL}|{_PHONE})"

_OPEN, _CLOSE, _INSIDE = r"[\[(<【〈]", r"[\])>】〉]", r"[^\[\]()<>【】〈〉\n]"
_ROLE = r"(?:(?:선임|수습|인턴|객원|시민|사진|[가-힣]{0,5}전문) ?)?(?:기자|특파원|통신원)"
_NAME = r"[가-힣*]{2,4}"
_REPORTER = rf"(?<![가-힣*]){_NAME} ?{_ROLE}"
# Without the space, only the shape of a Korean name tells 김하늘기자 from 신문기자 or 연기자.
_SURNAME = (
    "[김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허남심노하곽성차주우구민"
    "진나지엄채원천방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용]"
)
_SIGNATURE = rf"(?:{_SURNAME}[가-힣*]{{1,2}} |{_SURNAME}[가-힣*]{{2}}|\*{{2,4}} ?){_ROLE}"
_PRESS = r"[가-힣A-Za-z*]{0,10}(?:뉴스1?|뉴시스|일보|신문|경제|데일리|투데이|타임스|통신|방송|TV)"
_CREDIT = r"(?:(?:자료|사진|이미지|영상|기사) ?)?(?:출처|사진|자료|그래픽|영상|이미지|원본 ?링크)(?: ?제공)?"

_INLINE_RULES = {
    "moderator's notice": rf"(?:\[|\(본){_INSIDE}{{0,100}}관리자에 의해{_INSIDE}{{0,40}}[\])]"
    r"|(?:본 게시물의 )?일부 내용이 [^\n.]{0,30}관리자에 의해 수정되었습니다\.?",
    "bracketed credit": rf"{_OPEN}[ *※]{{0,2}}(?:{_CREDIT} ?[=:]|출처 |저작권자 ?[ⓒ©]|[ⓒ©] ?{_PRESS})"
    rf"{_INSIDE}{{0,300}}{_CLOSE}",
    "bracketed supplier": rf"{_OPEN}(?:{_INSIDE}{{0,30}}(?:자료 ?사진|(?:재판매|DB) 금지)|{_PRESS} 제공)\.?{_CLOSE}",
    "reporter and address": rf"(?<![가-힣*])(?:[가-힣]{{2,8}}=)?{_SIGNATURE} ?(?:{_OPEN} ?{_EMAIL} ?{_CLOSE}|{_EMAIL})",
    "bracketed byline": rf"[\[【](?:{_INSIDE}{{0,30}}[ =|/·])?{_SIGNATURE} ?[\]】]",
    "dateline and reporters": rf"{_OPEN}{_INSIDE}{{1,20}}={_INSIDE}{{1,20}}{_CLOSE} ?"
    rf"(?:[가-힣*]{{2,4}}[ ,·]{{1,2}}){{0,7}}{_NAME} ?{_ROLE} ?=",
    "dateline": rf"{_OPEN}[가-힣A-Za-z*· ]{{1,20}}= ?{_PRESS}{_CLOSE}",
    "reporter before the text": rf"{_REPORTER} ?=(?!=)",
    "wire credit": r"(?<![A-Za-z])[A-Z]{3,20}(?: [A-Z]{2,20}){0,2}(?:, [A-Za-z. ]{2,25})? \(CNN\)(?: ?(?:##|--|/))?"
    r"|\(CNN\) ?(?:##|--|/)|(?:/ ?)?(?<![가-힣])[가-힣]{2,4} ?\(JOINS\)",
    "copyright": r"(?:※ ?)?(?:저작권자 ?(?:[ⓒ©]|\([cC]\))|(?i:copyrights?) ?(?:[ⓒ©]|\([cC]\))|[ⓒ©])"
    r"[^\n]{0,60}?(?:(?:재배포|전재|복제)[^\n.]{0,20}?금지(?![가-힣])|(?i:all rights reserved))\.?",
    "contact": rf"{_OPEN} ?{_CONTACT} ?{_CLOSE}|(?:{_CREDIT} ?: ?)?{_CONTACT}",
}

_LINE_RULES = {
    "byline": rf"(?:(?:{_PRESS}|[A-Z]{{2,6}}|[가-힣]{{2,8}} ?=|글|취재) ?[ /:=|]? ?){{0,2}}/? ?{_SIGNATURE}",
    "broadcast sign-off": rf"[A-Z]{{2,6}} ?(?:뉴스)? {_SURNAME}[가-힣]{{1,2}}입니다\.?",
    "credit": rf"[*※▲/ -]{{0,3}}(?:{_CREDIT} ?[=:]|\[출처\]).*",
    "caption": rf".*(?:[(\[<]{_CREDIT} ?={_INSIDE}{{1,40}}{_CLOSE}|[./] ?{_CREDIT} ?=[^.]{{1,40}})\.?",
    "copyright": r"[\[<(※ -]{0,3}(?:저작권자 ?(?:[ⓒ©]|\([cC]\))|(?i:copyright)|©|ⓒ(?! ?.*다\.$)).*"
    r"|.*제공\) ?[ⓒ©].{0,20}|[^.]{0,40}(?:무단 ?(?:전재|복제).{0,25}금지|(?i:all rights reserved))\W{0,3}",
    "promotion": r"[▶☞].*(?:구독|바로 ?가기|제보|클릭|다운로드).*"
    r"|[^.]*(?:(?:채널|뉴스스탠드) 구독|홈페이지 바로 ?가기)",
    "date": r"【[\d년월일. ]{6,20}】",
}
_LONGEST_CREDIT_LINE = 200

_INLINE = [re.compile(rule) for rule in _INLINE_RULES.values()]
_LINE = re.compile("|".join(_LINE_RULES.values()))
_CLOSING_BYLINE = re.compile(rf"(?<=[다요][.!?]) ?/? ?{_SIGNATURE}$")


def clean(text: str) -> str:
    """Clean a normalised document. A line with nothing to remove comes back exactly as it was."""
    lines = ((line, _clean_line(line)) for line in text.split("\n"))
    return "\n".join(after for before, after in lines if after or not before)


def _clean_line(line: str) -> str:
    if _is_credit(line):
        return ""
    rest = line
    for rule in [*_INLINE, _CLOSING_BYLINE]:
        rest = rule.sub(" ", rest)
    if rest == line:
        return line
    rest = " ".join(rest.split())
    return rest if any(map(str.isalnum, rest)) and not _is_credit(rest) else ""


def _is_credit(line: str) -> bool:
    return len(line) <= _LONGEST_CREDIT_LINE and _LINE.fullmatch(line.strip()) is not None
