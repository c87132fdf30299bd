"""Every name, flag, setting and metric that the release's docs show is still there. More may be added."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from tests.release.versions import RELEASE, RELEASE_FOLDER, TODAY, MeteredServer, run

DESCRIBE = Path(__file__).with_name("describe.py")
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
BY_NAME = ("KEYWORD_ONLY", "POSITIONAL_OR_KEYWORD")
MADE_BY_CONNECT = "teahouse_client:Client"  # its constructor takes objects that are not exported


def describe(version, *args, stdin=""):
    return json.loads(run(*version.python, DESCRIBE, *args, stdin=stdin))


def broken_calls(released, today):
    """The ways in which a call that fitted the released parameters might not fit today's."""
    by_name = {each["name"]: each for each in today}
    for place, old in enumerate(released):
        name, new = old["name"], by_name.get(old["name"])
        if old["kind"].startswith("VAR_"):
            if not any(each["kind"] == old["kind"] for each in today):
                yield f"*{name} is gone"
        elif new is None:
            yield f"{name} is gone"
        elif old["kind"] in BY_POSITION and (new["kind"] not in BY_POSITION or today.index(new) != place):
            yield f"{name} has moved"
        elif old["kind"] in BY_NAME and new["kind"] not in BY_NAME:
            yield f"{name} cannot be given by name"
        elif old["optional"] and not new["optional"]:
            yield f"{name} is now required"
    for name in by_name.keys() - {each["name"] for each in released}:
        if not (by_name[name]["optional"] or by_name[name]["kind"].startswith("VAR_")):
            yield f"{name} is new and required"


def broken_uses(name, released, today):
    if today is None:
        yield "is gone"
    elif today["kind"] != released["kind"]:
        yield f"was a {released['kind']} and is a {today['kind']}"
    else:
        yield from (f"is no {base}" for base in released.get("bases", []) if base not in today["bases"])
        if released.get("parameters") is not None and name != MADE_BY_CONNECT:
            yield from broken_calls(released["parameters"], today["parameters"] or [])


def test_the_library_and_the_protocol_keep_their_names_and_parameters(todays_server):
    docs = "".join(each.read_text("utf-8") for each in (RELEASE_FOLDER / "source/docs").glob("*.md"))
    shown = set(re.findall(r"\w+", " ".join(re.findall(r"(?s)`+([^`]+)`+", docs))))
    exported = describe(RELEASE, "names", todays_server.address)
    released = {name: each for name, each in exported.items() if set(name.split(":")[1].split(".")) <= shown}
    assert released.keys() >= {
        "teahouse_client:Client.play_game",
        "teahouse_client:Refusal.code",
        "teahouse_client:Check.SEED",
        "teahouse_client.events:GameEnded.missed",
        "teahouse_client:pb",
        "client:admin.kick",
    }
    today = describe(TODAY, "look-up", todays_server.address, stdin=json.dumps([*released]))
    broken = [
        f"{name}: {how}" for name, old in released.items() for how in broken_uses(name, old, today.get(name))
    ]
    assert not broken, "\n".join(broken)


def broken_arguments(released, today):
    def arguments(command):
        return command["flags"] | {f"argument {n}": each for n, each in enumerate(command["positionals"], 1)}

    released, today = arguments(released), arguments(today)
    for name, old in released.items():
        if (new := today.get(name)) is None:
            yield f"{name} is gone"
        elif new["values"] != old["values"] and (old["values"], new["values"]) != (None, "?"):
            yield f"{name} takes another number of values"
        elif new["choices"] and not (old["choices"] and set(old["choices"]) <= set(new["choices"])):
            yield f"{name} takes only {new['choices']}"
    for name, new in today.items():
        if new["required"] and not (name in released and released[name]["required"]):
            yield f"{name} is now required"


def test_both_commands_keep_their_subcommands_and_flags():
    released, today = describe(RELEASE, "commands"), describe(TODAY, "commands")
    assert released.keys() >= {"teahouse load", "teahouse-server admin grant"}
    assert released.keys() - today.keys() == set()
    broken = [
        f"{name}: {how}" for name, old in released.items() for how in broken_arguments(old, today[name])
    ]
    assert not broken, "\n".join(broken)


def test_each_command_runs_by_its_name():
    for name in ("teahouse", "teahouse-server"):
        assert run(TODAY.programs / name, "--help").startswith(f"usage: {name} ")


def flattened(value, path=""):
    """Rooms go by their ids, so that one more default room displaces none."""
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        value = {each.get("id", place): each for place, each in enumerate(value)}
    if not isinstance(value, dict):
        return {path: value}
    return {
        key: leaf for name, each in value.items() for key, leaf in flattened(each, f"{path}/{name}").items()
    }


@pytest.mark.parametrize("uncommented", [False, True], ids=["defaults", "every key set"])
def test_the_releases_settings_mean_the_same(tmp_path, uncommented):
    example, effective = tmp_path / "example.toml", tmp_path / "effective.toml"
    text = run(*RELEASE.server, "example-config")
    example.write_text(re.sub(r"(?m)^#(?=\S)", "", text) if uncommented else text, encoding="utf-8")
    printed = run(*RELEASE.server, "check-config", example)
    effective.write_text(printed, encoding="utf-8")
    released = flattened(tomllib.loads(printed))
    assert ("/rooms/high-stakes/stake" if uncommented else "/rooms/doudizhu-3/stake") in released

    for settings in (example, effective):
        today = flattened(tomllib.loads(run(*TODAY.server, "check-config", settings)))
        assert {key: today.get(key) for key in released} == released


def test_metrics_keep_their_names_types_and_labels(tmp_path):
    def metrics(version, folder):
        folder.mkdir()
        with MeteredServer(version, folder) as server:
            login = ("login", "--name", "Nobody", "--server", server.address)
            run(*RELEASE.client, *login, stdin="mooncake\n", status=1)  # so that a refusal is counted
            page = server.metrics_page()
        return {*re.findall(r"(?m)^# TYPE (.*)", page), *re.findall(r"(?m)^(\w+(?:\{\w+)?)", page)}

    released = metrics(RELEASE, tmp_path / "release")
    assert released >= {"teahouse_moves_total counter", "teahouse_refusals_total{code"}
    assert released - metrics(TODAY, tmp_path / "today") == set()
