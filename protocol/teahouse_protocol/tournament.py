"""A tournament's limits and usual settings, and how its rooms are named."""

from teahouse_protocol import facts

_FACTS = facts.read("tournament")
ROOM_PREFIX: str = _FACTS["room_prefix"]
CODE_LENGTH: int = _FACTS["code_length"]
FEWEST_ENTRANTS: int = _FACTS["fewest_entrants"]
MOST_ENTRANTS: int = _FACTS["most_entrants"]
LONGEST_NAME: int = _FACTS["longest_name"]
USUAL: dict[str, int] = {field: each["usual"] for field, each in _FACTS["settings"].items()}
ALLOWED = {field: range(each["least"], each["most"] + 1) for field, each in _FACTS["settings"].items()}
"""By field of `Tournament.Setup`, like `USUAL`."""
