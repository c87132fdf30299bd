"""The JavaScript example, under Node, against the real server."""

import json
import re

import pytest
from google.protobuf.json_format import MessageToDict

from teahouse_server.table import inputs
from tests.support.real.processes import Server
from tests.support.void_deals import next_deal, void
from tests.support.world import World, deal


@pytest.fixture(scope="module")
def server(node, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("javascript")) as server:
        yield server


@pytest.mark.parametrize("room", ["doudizhu-3", "doudizhu-4", "classic"])
def test_it_plays_resumes_and_verifies_a_deal(node, server, room):
    played = node("main.js", server.url, room)
    assert played.returncode == 0, played.stdout + played.stderr
    assert re.fullmatch(
        r"Logged in as (.+)\n"
        r"Dropping the link with a move in flight\n"
        r"Link lost \(1006\); redialling\n"
        r"Logged in as \1\n"
        r"Sent again, the move was accepted as update \d+\n"
        r"The kept table equalled [1-9]\d* fresh snapshots\n"
        r"Deal \d+-1 verified: ENDING_PLAYED, score -?\d+\n",
        played.stdout,
    ), played.stdout


def test_a_refusal_is_a_failure(node, server):
    played = node("main.js", server.url, "mahjong")
    assert played.returncode == 1
    assert "ERROR_CODE_NO_SUCH_ROOM" in played.stderr


VERIFY_EACH = """
import { verify } from "./verify.js";
const isBytes = (name) => ["seed", "seedHash", "entropy"].includes(name);
const read = (name, value) => (isBytes(name) ? [...Buffer.from(value, "base64")] : value);
for (const [last, result] of JSON.parse(process.argv[1], read)) {
  const previousFirst = last.view?.doudizhu.firstDrawer;
  await verify(result, { ...result.game.participants[0], seedHash: result.game.seedHash, previousFirst });
  console.log(result.game.id);
}
"""


def test_it_verifies_the_deal_after_each_kind_of_void(node):
    world, cases = World(), []
    players = deal(world)
    for how in (inputs.Void(), inputs.Stop(), inputs.PutOut(2), "move", "view", "__init__"):
        void(world, players, how)
        last = MessageToDict(players[0].table.last_result)
        result, _ = next_deal(world, players)
        cases.append([last, MessageToDict(result, always_print_fields_with_no_presence=True)])
        for player in players:
            player.ask(ready={})
    verified = node("--input-type=module", "--eval", VERIFY_EACH, json.dumps(cases))
    assert verified.stdout.split() == [result["game"]["id"] for _, result in cases], verified.stderr


@pytest.mark.parametrize("file", ["example.test.js", "conformance.test.js"])
def test_its_own_tests_pass(node, file):
    tested = node(file)
    assert tested.returncode == 0, tested.stdout + tested.stderr
