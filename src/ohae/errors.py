"""The one exception that users are meant to see."""


class OhaeError(Exception):
    """A mistake that the user can mend. The message is one line that names the file, row or key."""
