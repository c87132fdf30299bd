"""The TypeScript package and its example, under Node, against the real server."""

import base64
import json
import re
import subprocess

import pytest

from teahouse_server.table import inputs
from tests.support.checkout import ROOT
from tests.support.real.processes import Server
from tests.support.void_deals import next_deal, void
from tests.support.world import World, deal

PACKAGE = ROOT / "protocol" / "typescript"
MANUAL = (PACKAGE / "README.md").read_text("utf-8")


@pytest.fixture(scope="module")
def server(node, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("typescript"), "--dev", "--load-test") as server:
        yield server


def output_of(process):
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.mark.parametrize("file", ["server.test.js", "wechat.test.js"])
def test_its_live_tests_pass(node, server, file):
    output_of(node(f"tests/live/{file}", cwd=PACKAGE, TEAHOUSE_URL=server.url))


@pytest.mark.parametrize("room", ["doudizhu-3", "doudizhu-4", "classic"])
def test_the_example_plays_resumes_and_verifies_a_deal(node, server, room):
    assert re.fullmatch(
        r"Logged in as (.+)\nLink lost; redialling\nLogged in as \1\nGame \d+-1 verified, score -?\d+\n",
        output_of(node("main.js", server.url, room)),
    )


def test_a_refusal_is_a_failure(node, server):
    played = node("main.js", server.url, "mahjong")
    assert played.returncode == 1
    assert "ERROR_CODE_NO_SUCH_ROOM" in played.stderr


VERIFY_EACH = """
import { fromBinary } from "@bufbuild/protobuf";
import { create, pb, verify } from "teahouse-client";
import { observe } from "teahouse-client/internal/session/receipts";
const decoded = (text) => fromBinary(pb.GameResultSchema, Buffer.from(text, "base64"));
for (const pair of JSON.parse(process.argv[1])) {
  const [lastResult, result] = pair.map(decoded);
  const table = create(pb.TableSnapshotSchema, { lastResult, status: { seedHash: result.game.seedHash } });
  console.log(verify(result, observe([], table, () => "")[0]).fair);
}
"""


def test_it_verifies_the_deal_after_each_kind_of_void(node):
    def encoded(result):
        return base64.b64encode(result.SerializeToString()).decode()

    world, cases = World(), []
    players = deal(world)
    for how in (inputs.Void(), inputs.Stop(), inputs.PutOut(2), "move", "view", "__init__"):
        void(world, players, how)
        last = encoded(players[0].table.last_result)
        cases.append([last, encoded(next_deal(world, players)[0])])
        for player in players:
            player.ask(ready={})
    verified = node("--input-type=module", "--eval", VERIFY_EACH, json.dumps(cases), cwd=PACKAGE)
    assert output_of(verified).split() == ["true"] * len(cases)


@pytest.mark.slow
def test_it_installs_from_its_archive_and_its_manual_is_true(node, server, tmp_path):
    def run(*command):
        return output_of(subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120))

    (tmp_path / "package.json").write_text('{"type": "module"}')
    archive = run("npm", "pack", "--ignore-scripts", "--silent", PACKAGE).strip()
    assert archive in MANUAL
    run("npm", "install", "--prefer-offline", "--no-audit", archive, "ws")
    (tmp_path / "bot.mjs").write_text(re.findall(r"```js\n(.*?)```", MANUAL, re.DOTALL)[0], "utf-8")
    (tmp_path / "page.ts").write_text(re.findall(r"```ts\n(.*?)```", MANUAL, re.DOTALL)[0], "utf-8")

    assert output_of(node("bot.mjs", f"127.0.0.1:{server.port}", cwd=tmp_path)).endswith("] true\n")
    for module in ("nodenext", "preserve"):
        run(PACKAGE / "node_modules/.bin/tsc", "--strict", "--noEmit", "--module", module, "page.ts")


def test_its_manual_names_every_call_and_its_version_is_the_projects(node):
    declared = "".join(
        (PACKAGE / f"dist/{name}.d.ts").read_text("utf-8") for name in ("client", "connection")
    )
    calls = set(re.findall(r"^    (?:get )?(\w+)(?:<.*>)?\(", declared, re.MULTILINE)) - {
        "constructor",
        "randomHex",
    }
    assert "logInAsGuest" in calls
    assert [name for name in calls if not re.search(f"`{name}[(`]", MANUAL)] == []
    version = json.loads((PACKAGE / "package.json").read_text())["version"]
    assert f'\nversion = "{version}"\n' in (ROOT / "pyproject.toml").read_text("utf-8")
