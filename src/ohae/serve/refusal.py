"""A request that is turned down, before any protocol has given the answer its shape."""


class Refusal(Exception):
    """`message` goes to the client. It never holds a comment or a key."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.message = message


class WrongKey(Refusal):
    def __init__(self, missing: bool) -> None:
        super().__init__(401, "this server needs an API key" if missing else "the API key is wrong")
        self.missing = missing


class TextTooLong(Refusal):
    def __init__(self, size: int, limit: int) -> None:
        super().__init__(413, f"a text has {size:,} bytes, over the limit of {limit:,}")
        self.size = size
        self.limit = limit
