"""The kit's files, in the format that its README describes."""

import json
from base64 import b64decode, b64encode

from google.protobuf.message import Message

from tests.conformance.draws import draw_cases
from tests.conformance.games import game_cases
from tests.conformance.scenes import SCENES
from tests.conformance.tables import table_cases
from tests.support.checkout import ROOT

FOLDER = ROOT / "protocol" / "teahouse_protocol" / "conformance"


def generate():
    """The text of each file, by its name."""
    scenes = {name: play() for name, play in SCENES.items()}
    files = {
        "draws.json": draw_cases(),
        "tables.json": table_cases(scenes),
        "games.json": game_cases(scenes),
    }
    return {name: json.dumps(list(cases), indent=1, default=_text) + "\n" for name, cases in files.items()}


def committed(name):
    return json.loads((FOLDER / name).read_bytes())


def decode(message_type, text):
    return message_type.FromString(b64decode(text))


def _text(value):
    if isinstance(value, Message):
        return b64encode(value.SerializeToString(deterministic=True)).decode()
    return value.hex()
