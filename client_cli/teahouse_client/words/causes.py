"""Why something failed. The server and the library say it in English; other languages go by its code."""

from collections import defaultdict

from teahouse_client.errors import Closed, Unreachable
from teahouse_client.words.language import catalogue, spoken
from teahouse_client.words.sentence import glossed, harmless
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal


def why(error: BaseException, **particulars: str) -> str:
    """A translation may quote the English as {detail}. A cause that has none is given in English."""
    key = type(error).__name__
    if isinstance(error, Refusal) and error.code in pb.ErrorCode.values():
        key = pb.ErrorCode.Name(error.code)
    elif isinstance(error, Closed | Unreachable) and error.code in pb.CloseCode.values():
        key = pb.CloseCode.Name(pb.CloseCode.ValueType(error.code or 0))
    template = catalogue(spoken(), "causes").get(key, "{detail}")
    return glossed(harmless(template.format_map(defaultdict(str, particulars, detail=str(error)))))
