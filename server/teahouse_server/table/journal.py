"""The stored form of a table: a header, then one entry for each input, both as JSON."""

from base64 import b64decode

import msgspec

from teahouse_protocol import pb
from teahouse_server.table.inputs import Input
from teahouse_server.table.state import TableState


class Entry(msgspec.Struct, array_like=True):
    at: int
    input: Input


def _encode_move(move: pb.GameMove) -> bytes:
    return move.SerializeToString()


def _decode_move(_kind: type, text: str) -> pb.GameMove:
    return pb.GameMove.FromString(b64decode(text))


encode = msgspec.json.Encoder(enc_hook=_encode_move).encode
decode_entry = msgspec.json.Decoder(Entry, dec_hook=_decode_move).decode
decode_header = msgspec.json.Decoder(TableState).decode
