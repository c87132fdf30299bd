"""Whether a screen agrees with the server, and whether a loss was the player's own doing."""

import re

from teahouse_server.table.room import Durations
from tests.support.checkout import ROOT

CLOCK_S = 2
GRACE_S = Durations().grace
NOTICED_S = 12
"""The server cannot know any sooner that a page is frozen."""
_CHINESE, _LATIN = r"[一-鿿]+", r"[A-Za-z]{3,}"


def _catalogue(language):
    """The text of its sentences, which may have the other language's terms beside their own."""
    page = ROOT / "server/web/src"
    source = "".join(each.read_text("utf-8") for each in (page / "i18n" / language).iterdir())
    for each in page.glob("*/words.ts"):  # of a part that is fetched later: English, and then Chinese
        source += each.read_text("utf-8").split("const zh")[language == "zh"]
    source = re.sub(r'(?m)^(import .*| +"[^"]*": )', "", source)
    return re.sub(r"\$\{.*?\}", " ", " ".join(re.findall(r'"[^"\n]*"|`[^`]*`', source)))


_BORROWED = {"en": _catalogue("en"), "zh": _catalogue("zh")}


def foreign_words(screen):
    language = screen["language"][:2]
    words = re.sub(r"http\S+|[Pp]hone\d|\b[2-9A-Z]{6}\b|\b[0-9a-f]{16,}|hello", "", screen["words"])
    found = re.findall(_CHINESE if language == "en" else _LATIN, words)
    return sorted({each for each in found if each not in _BORROWED[language] and each.strip("JQKA")})


def disagreements(screen, due, balances):
    """By aspect. Each is true for a moment after any change, so it counts only if it lasts."""
    due = due or {}
    found = {}

    def compare(aspect, shown, wanted, within=0):
        if shown != wanted and (None in (shown, wanted) or not within or abs(shown - wanted) > within):
            found[aspect] = f"shows {shown}, and the server has {wanted}"

    compare("being at a table", screen["atTable"], bool(due))
    compare("being in a game", screen["playing"], due.get("playing", False))
    compare("hand", sorted(screen["hand"]), due.get("hand", []))
    compare("turn", screen["turn"], due.get("turn", False))
    compare("countdown", screen["readyIn"], due.get("ready_in"), CLOCK_S)
    if screen["tableShown"]:
        compare("clock", screen["clock"], due.get("clock"), CLOCK_S)
    compare("balances", screen["balances"], list(balances[: len(screen["balances"])]))
    if not screen["offered"]:
        found["way forward"] = "offers nothing"
    if re.search("onnecting|Loading|restarting|正在连|重连|加载|正在重启", screen["waiting"]):
        found["waiting"] = f"still says {screen['waiting']}"
    return found


def is_unfair(what, away_s):
    """`away_s` is how long the phone had been away when it happened."""
    if what in ("timeout", "dealt in"):
        return away_s > NOTICED_S
    return away_s < GRACE_S
