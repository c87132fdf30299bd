"""What the tests of fair play and of the admin's page share."""

import json
from uuid import uuid4

from teahouse_protocol import pb
from tests.support.real.processes import server_command
from tests.support.real.raw import Raw

LONG_TURNS = "durations = { turn = 99, ready = 300 }\ngames.doudizhu.clocks = { grab = 99, yield = 99 }"
PASSWORD = "correct horse"
TOO_WIDE = """[...document.querySelectorAll('.page-body, nav, .sheet > .stack')]
    .some((each) => each.scrollWidth > each.clientWidth)"""


def grant(server, name):
    assert server_command("admin", "grant", name, "--database", server.database).returncode == 0


def registered(server, name):
    client = Raw(server)
    client.ask(register=pb.Register(name=name, password=PASSWORD))
    return client


def raw_admin(server):
    client = registered(server, "掌柜")
    grant(server, "掌柜")
    return client.again()


def administer(admin, player, **act):
    return admin.ask(administer=pb.Administer(key=uuid4().hex, player=player, **act))


def escape(player):
    player.ask(leave=pb.Leave(accept=player.ask(leave={}).quote))


def follow(phone, text):
    phone.page.get_by_role("link", name=text).first.tap()


def downloaded(phone, button):
    with phone.page.expect_download() as download:
        phone.tap(button)
    return json.loads(download.value.path().read_text("utf-8"))


def fits(phone, name):
    assert not phone.page.evaluate(TOO_WIDE)
    phone.photograph(name)
