"""A deal's actions so far, kept serialised: each costs a dozen bytes instead of a message object.

Protobuf parses messages laid end to end as one, joining their repeated fields. So each action is stored
as a View whose history is that action alone, and one call parses them all.
"""

from teahouse_protocol import pb
from teahouse_server.table.game_api import GameEvents

View = pb.Doudizhu.View | pb.Classic.View


def history_tag(view: type[View]) -> bytes:
    """With this for its first byte, a serialised GameAction is a View whose history is that action."""
    return view(history=[{}]).SerializeToString()[:1]


class History:
    __slots__ = ("_serialised", "_tag")

    def __init__(self, tag: bytes) -> None:
        self._tag = tag
        self._serialised = b""

    def add(self, action: pb.GameAction, new_views: bool = False) -> GameEvents:
        """Keeps the action, and returns the events that announce it."""
        self._serialised += self._tag + action.SerializeToString()[1:]
        return GameEvents((action,), new_views)

    def copy_to(self, view: View) -> None:
        view.MergeFromString(self._serialised)
