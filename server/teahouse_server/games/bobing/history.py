"""A game's deeds so far, kept serialised: each costs a few bytes instead of a message object.

Protobuf parses messages laid end to end as one, joining their repeated fields. So each deed is stored
as a View whose history is that deed alone, and one call parses them all.
"""

from teahouse_protocol import pb


class History:
    __slots__ = ("_serialised",)

    def __init__(self) -> None:
        self._serialised = bytearray()

    def add(self, deed: pb.Bobing.Deed) -> None:
        self._serialised += pb.Bobing.View(history=[deed]).SerializeToString()

    def copy_to(self, view: pb.Bobing.View) -> None:
        view.MergeFromString(bytes(self._serialised))
