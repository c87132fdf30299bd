import re
from pathlib import Path
from typing import get_args

import teahouse_client
from teahouse_client import Check, Client, events
from teahouse_client.admin import Admin


def test_the_library_page_names_every_public_name():
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    names = {*teahouse_client.__all__, *dir(Client), *dir(Admin), *Check.__members__, "admin", "last_result"}
    names |= {event.__name__ for event in get_args(events.Event)}
    assert {name for name in names if not name.startswith("_")} - set(re.findall(r"`(\w+)", page)) == set()
