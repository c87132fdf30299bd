"""Why something failed. The server and the library say it in English; other languages go by its code."""

from collections import defaultdict

from teahouse_client.errors import Closed, Unreachable
from teahouse_client.i18n.language import catalogue, current_language
from teahouse_client.i18n.sentence import sanitised, strip_glosses
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal


def explain(error: BaseException, **refusal_fields: str) -> str:
    """A translation may quote the English as {detail}. A cause that has none is given in English."""
    key = type(error).__name__
    if isinstance(error, Refusal) and error.code in pb.ErrorCode.values():
        key = pb.ErrorCode.Name(error.code)
    elif isinstance(error, Closed | Unreachable) and error.code in pb.CloseCode.values():
        key = pb.CloseCode.Name(pb.CloseCode.ValueType(error.code or 0))
    if isinstance(error, Refusal):
        refusal_fields = {"needed": str(error.needed), "limit": str(error.limit), **refusal_fields}
    template = catalogue(current_language(), "errors").get(key, "{detail}")
    return strip_glosses(sanitised(template.format_map(defaultdict(str, refusal_fields, detail=str(error)))))
