"""What can go wrong in the arena. Each error's text is one English line that names the cause."""

from teahouse_client.errors import ClientError


class ArenaError(ClientError):
    """The base of this package's errors."""


class IllegalMove(ArenaError):
    """The rules refuse the answer, and nothing has changed."""


class PlayerFailed(ArenaError):
    """A script or a program gave no legal answer."""


class TooSlow(PlayerFailed):
    """It may yet answer the next question in time."""


class PlayerEnded(PlayerFailed):
    """It will answer no more."""
