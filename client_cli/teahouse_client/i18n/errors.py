"""Why something failed. The server and the library say it in English; other languages go by its code."""

from collections import defaultdict

from teahouse_client.errors import Closed, Unreachable
from teahouse_client.i18n.account import AccountSay
from teahouse_client.i18n.durations import describe_duration, describe_term, with_reason
from teahouse_client.i18n.language import catalogue, current_language
from teahouse_client.i18n.sentence import sanitised, strip_glosses
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal


def explain(error: BaseException, **refusal_fields: str) -> str:
    """A translation may quote the English as {detail}. A cause that has none is given in English."""
    if isinstance(error, Refusal) and (said := _from_figures(error)):
        return said
    key = type(error).__name__
    if isinstance(error, Refusal) and error.code in pb.ErrorCode.values():
        key = pb.ErrorCode.Name(error.code)
    elif isinstance(error, Closed | Unreachable) and error.code in pb.CloseCode.values():
        key = pb.CloseCode.Name(pb.CloseCode.ValueType(error.code or 0))
    if isinstance(error, Refusal):
        refusal_fields = {"needed": str(error.needed), "limit": str(error.limit), **refusal_fields}
    template = catalogue(current_language(), "errors").get(key, "{detail}")
    return strip_glosses(sanitised(template.format_map(defaultdict(str, refusal_fields, detail=str(error)))))


def _from_figures(refusal: Refusal) -> str:
    """Where the figures say more than the message, or the remedy is a command of this client's."""
    wait_s = refusal.wait_seconds
    match refusal.code:
        case pb.ERROR_CODE_BANNED if wait_s:
            return with_reason(AccountSay.BANNED(term=describe_term(wait_s)), refusal.reason)
        case pb.ERROR_CODE_MUTED if wait_s:
            return with_reason(AccountSay.MUTED(term=describe_term(wait_s)), refusal.reason)
        case pb.ERROR_CODE_ESCAPED_TOO_OFTEN:
            return AccountSay.ESCAPE_WAIT(time=describe_duration(wait_s))
        case pb.ERROR_CODE_RELIEF_CLAIMED:
            return AccountSay.RELIEF_CLAIMED(time=describe_duration(wait_s))
        case pb.ERROR_CODE_NO_RELIEF if refusal.needed:
            return AccountSay.NOT_SHORT(needed=refusal.needed)
        case pb.ERROR_CODE_NOT_ENOUGH_COINS if refusal.relief:
            return AccountSay.SHORT_OF_COINS(needed=refusal.needed, relief=refusal.relief)
        case pb.ERROR_CODE_REGISTRATION_NEEDED:
            return AccountSay.NEEDS_REGISTRATION()
    return ""
