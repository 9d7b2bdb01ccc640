"""A comment without what its site or its app put around it: tags, entities, links and a chat's prefixes.

Only ASCII is ever dropped with a tag or a link. A general parser would also drop the Korean in an attribute or at the
end of an address, where abuse could then be hidden.
"""

import html
import re

_BLOCKS = "blockquote|br|dd|div|dt|h[1-6]|hr|li|ol|p|pre|quote|table|tbody|td|th|tr|ul"
_INLINE = "a|b|big|body|center|code|color|del|em|font|html|i|img|ins|mark|s|size|small|span|spoiler|strike|strong"
_TAG = re.compile(rf"[<\[]/?(?:({_BLOCKS})|{_INLINE}|sub|sup|u|url|wbr)((?:[\s=/][^<>\[\]]{{0,2000}})?)[>\]]", re.I)
_DOMAINS = "app|be|co|com|dev|gg|gl|io|kr|link|ly|me|net|org|site|tv|xyz"
_LINK = re.compile(
    rf"(?:https?://|www\.)[!-~]+|(?<![\w.@-])[\w.@-]{{2,100}}\.(?:{_DOMAINS})\b(?:[/?][!-~]*)?|<(?:[@#][!&]?|a?:\w+:)\d+>",
    re.I | re.A,
)
_ASCII = re.compile(r"[!-~]+")
_TIME = r"\[(?:[\d./ -]{6,14})?(?:오[전후] ?)?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?\]"
_CHAT_PREFIX = re.compile(rf"(?:\[([^\[\]\n]{{1,40}})\] ?)?{_TIME}(?: ?\[([^\[\]\n]{{1,40}})\])?")
_MAYBE_MARKED = re.compile(r"[<\[&.:](?:(?<![.:])|[A-Za-z]{2}|//)")
_ENTITY = re.compile(r"&(?:amp;)?#?\w{2,8};", re.A)


def without_markup(text: str) -> list[str]:
    """What was said, and then each name from a chat's prefixes, which is no part of it but can be abusive too."""
    if not _MAYBE_MARKED.search(text):
        return [text]
    text = _LINK.sub(" ", _TAG.sub(_tag_replaced, _unescaped(text)))
    names = dict.fromkeys(name for found in _CHAT_PREFIX.findall(text) for name in found if name)
    return [_CHAT_PREFIX.sub("\n", text), *names]


def with_markup_blanked(text: str) -> str:
    """Spaces in place of tags, links, a chat's times and entities that are no letter, so all else keeps its place."""
    if not _MAYBE_MARKED.search(text):
        return text
    text = _ENTITY.sub(lambda found: found[0] if _unescaped(found[0]).isalnum() else _spaces(found), text)
    text = _TAG.sub(lambda tag: _ASCII.sub(_spaces, tag[0]), text)
    return re.sub(_TIME, _spaces, _LINK.sub(_spaces, text))


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _unescaped(text: str) -> str:
    """Twice, since a site may escape what its editor already has."""
    return html.unescape(html.unescape(text))


def _tag_replaced(tag: re.Match[str]) -> str:
    is_block, words = tag[1], _ASCII.sub("", tag[2]).strip()
    return f"\n{words}\n" if is_block or words else ""
