"""Why something failed. The server and the library say it in English; other languages go by its code."""

import errno
import re
from collections import defaultdict

from teahouse_client.errors import Closed, Unreachable
from teahouse_client.i18n.account import AccountSay
from teahouse_client.i18n.durations import describe_duration, describe_term, with_reason
from teahouse_client.i18n.language import Language, catalogue, current_language
from teahouse_client.i18n.sentence import sanitised, strip_glosses
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal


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
    sentences, english = catalogue(current_language(), "errors"), str(error)
    fields = defaultdict(str, refusal_fields)
    if address := re.search(r"wss?://\S*[^\s:,]", english):
        fields["address"] = f" {address[0]}"
    match error:
        case Refusal():
            key = pb.ErrorCode.Name(error.code) if error.code in pb.ErrorCode.values() else "Refusal"
            if key in refusal_fields:  # the game's display has a sentence of its own for this code
                return refusal_fields[key]
            fields |= {"needed": str(error.needed), "limit": str(error.limit), "code": str(error.code)}
            by_figure = catalogue(current_language(), "figures")
            for name, figure in _figures(error).items():
                if figure and (template := by_figure.get(f"{key}-{name}")):
                    return template.format_map({name: figure})
            general = sentences.get(key, sentences["Refusal"])
        case Closed() | Unreachable() if error.code and error.code in pb.CloseCode.values():
            return sentences.get(pb.CloseCode.Name(pb.CloseCode.ValueType(error.code)), sentences["Closed"])
        case Unreachable() if not english[:1].isascii():
            return ""
        case OSError(errno=int(number)):
            template = sentences.get(errno.errorcode.get(number, ""), sentences["OSError"])
            return template.format(code=number, path=f"：{error.filename}" if error.filename else "")
        case _:
            kinds = (kind.__name__ for kind in type(error).__mro__ if kind is not OSError)
            general = next(filter(None, map(sentences.get, kinds)), "")
    for pattern, template in catalogue(current_language(), "causes").items():
        if general and (found := re.search(pattern, english)):
            return template.format(*found.groups(), address=fields["address"])
    return general.format_map(fields)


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
