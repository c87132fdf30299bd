"""Messages built round serialised messages, which cost fifty times as much to parse and serialise again."""

from collections.abc import Iterable

from google.protobuf.wrappers_pb2 import BytesValue

from teahouse_protocol import pb

_LENGTH_DELIMITED = 2


def result_list(request_id: int, results: Iterable[tuple[bytes, int, bool]], cursor: str) -> bytes:
    """A ServerMessage, from serialised GameResults, when they ended, and whether they are reversed."""
    entry = pb.ResultList.Entry
    entries = b"".join(
        _field(
            pb.ResultList.ENTRIES_FIELD_NUMBER,
            _field(entry.RESULT_FIELD_NUMBER, result)
            + entry(ended_at=ended_at, reversed=undone).SerializeToString(),
        )
        for result, ended_at, undone in results
    )
    listing = _field(
        pb.Reply.RESULT_LIST_FIELD_NUMBER, entries + pb.ResultList(next=cursor).SerializeToString()
    )
    return _field(pb.ServerMessage.REPLY_FIELD_NUMBER, pb.Reply(id=request_id).SerializeToString() + listing)


def hints(request_id: int, serialised: bytes) -> bytes:
    """A ServerMessage."""
    reply = pb.Reply(id=request_id).SerializeToString() + _field(pb.Reply.HINTS_FIELD_NUMBER, serialised)
    return _field(pb.ServerMessage.REPLY_FIELD_NUMBER, reply)


def hints_beside(serialised: bytes) -> bytes:
    """To append to a ServerMessage."""
    return _field(pb.ServerMessage.HINTS_FIELD_NUMBER, serialised)


def _field(number: int, message: bytes) -> bytes:
    """On the wire a nested message is the same as bytes. Numbers up to 15 have a tag of one byte."""
    length_and_message = BytesValue(value=message).SerializeToString()[1:] or b"\0"
    return bytes([number << 3 | _LENGTH_DELIMITED]) + length_and_message
