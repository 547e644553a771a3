"""Why a well-formed request was turned down. Each message is fit to show to the user."""


class Refused(Exception):
    pass


class NotFound(Refused):
    """Also what the public gets for anything private."""


class Gone(Refused):
    """The bytes were destroyed by a redaction."""


class Forbidden(Refused):
    """This person may not do this."""


class Conflict(Refused):
    """The revision is stale, or the state does not allow the action."""


class Stale(Refused):
    """The evaluation changed after the version that the caller edited."""


class TooMany(Refused):
    """A rate limit was reached."""
