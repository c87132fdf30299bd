import json
import logging

from teahouse_server.runtime.logs import Lines
from teahouse_server.settings.schema import LogFormat

FORGERY = "x\n2026-01-01 ERROR forged\x1b[2J\u202e\u2028"


def record():
    try:
        raise ValueError(FORGERY)
    except ValueError as fault:
        details = (ValueError, fault, fault.__traceback__)
    return logging.makeLogRecord(
        {"levelname": "INFO", "msg": "Said %s", "args": (FORGERY,), "who": FORGERY, "exc_info": details}
    )


def test_no_text_can_forge_a_plain_line():
    first, *rest = Lines(LogFormat.PLAIN).format(record()).split("\n")
    assert r"INFO Said x\n2026-01-01 ERROR forged\x1b[2J\u202e\u2028 who='x\n2026" in first
    assert all(line.startswith("    ") and line.isprintable() for line in rest)


def test_a_json_record_is_one_line():
    line = Lines(LogFormat.JSON).format(record())
    fields = json.loads(line)
    assert line.isprintable()
    assert (fields["level"], fields["message"], fields["who"]) == ("info", f"Said {FORGERY}", FORGERY)
    assert "ValueError" in fields["traceback"]
