"""Changes to how a text is worded that leave what it says alone."""

_CLOSING_MARKS = " .,!?~…;^"


def with_ending(text: str, ending: str) -> str:
    """The ending takes the place of any closing punctuation."""
    return (text.rstrip(_CLOSING_MARKS) or text) + ending


def set_between(text: str, before: str, after: str) -> str:
    return " ".join(filter(None, [before, text, after]))
