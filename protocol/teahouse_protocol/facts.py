"""The JSON files beside the .proto files, which state once what clients in every language need."""

import json
from importlib.resources import files
from typing import Any


def read(name: str) -> Any:
    return json.loads(files("teahouse_protocol.v1").joinpath(f"{name}.json").read_bytes())
