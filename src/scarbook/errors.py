"""The one family of errors. Each message is a plain sentence that can be shown to a person as it is."""


class ScarbookError(Exception):
    """Something could not be done, and nothing was changed."""


class BadInput(ScarbookError, ValueError):
    """What was typed, sent or read from a file cannot be used."""


class Stale(ScarbookError):
    """The campaign moved on after the sender last looked."""


class Forbidden(ScarbookError):
    """This viewer may not do that."""


class StorageError(ScarbookError):
    """The campaign file cannot be read or written."""
