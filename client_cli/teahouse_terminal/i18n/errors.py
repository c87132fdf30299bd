"""Why something failed. The server and the library say it in English; Chinese is worded from its data."""

import errno
from collections import defaultdict

from teahouse_client.errors import ClientError, Closed, Fault, Unreachable
from teahouse_client.printable import sanitised
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, sentence_of
from teahouse_terminal.i18n.account import AccountSay
from teahouse_terminal.i18n.durations import describe_duration, describe_term, with_reason
from teahouse_terminal.i18n.language import Language, catalogue, current_language
from teahouse_terminal.i18n.sentence import strip_glosses


def explain(error: BaseException, **refusal_fields: str) -> str:
    """One line in the current language."""
    if isinstance(error, Refusal) and (said := _from_figures(error)):
        return said
    translated = _translate(error, refusal_fields) if current_language() is Language.CHINESE else ""
    return strip_glosses(sanitised(translated or str(error)))


def explain_file_error(error: Exception) -> str:
    """The cause alone, for a sentence that names the file itself."""
    if not isinstance(error, OSError):
        return str(error)
    translated = catalogue(current_language(), "errors").get(errno.errorcode.get(error.errno or 0, ""), "")
    return translated.format(path="") or error.strerror or str(error)


def _translate(error: BaseException, refusal_fields: dict[str, str]) -> str:
    """Empty if the error's own text is a sentence of this client's, and so translated already."""
    sentences = catalogue(current_language(), "errors")
    match error:
        case Refusal():
            return _translate_refusal(error, refusal_fields)
        case Closed() | Unreachable() if error.code and error.code in pb.CloseCode.values():
            return sentences.get(pb.CloseCode.Name(pb.CloseCode.ValueType(error.code)), sentences["Closed"])
        case ClientError(fault=Fault() as fault):
            return catalogue(current_language(), "faults")[fault.name].format_map(error.details)
        case OSError(errno=int(number)):
            template = sentences.get(errno.errorcode.get(number, ""), sentences["OSError"])
            return template.format(code=number, path=f"：{error.filename}" if error.filename else "")
    kinds = (kind.__name__ for kind in type(error).__mro__ if kind is not OSError)
    return next(filter(None, map(sentences.get, kinds)), "")


def _translate_refusal(refusal: Refusal, fields: dict[str, str]) -> str:
    """The most particular sentence: the game's own for this code, the cause's, a figure's or the code's."""
    key = pb.ErrorCode.Name(refusal.code) if refusal.code in pb.ErrorCode.values() else "Refusal"
    if said := fields.get(key) or sentence_of(refusal, "zh"):
        return said
    by_code, by_figure = (catalogue(current_language(), name) for name in ("errors", "figures"))
    for name, figure in _figures(refusal).items():
        if figure and (template := by_figure.get(f"{key}-{name}")):
            return template.format_map({name: figure})
    return by_code.get(key, by_code["Refusal"]).format_map(defaultdict(str, vars(refusal) | fields))


def _figures(refusal: Refusal) -> dict[str, object]:
    """The most telling first. A character that cannot be seen is given by its number."""
    return {
        "character": "".join(c if c.isprintable() else f"U+{ord(c):04X}" for c in refusal.character),
        "wait": refusal.wait_seconds and describe_duration(refusal.wait_seconds),
        "needed": refusal.needed,
        "limit": refusal.limit,
    }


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
