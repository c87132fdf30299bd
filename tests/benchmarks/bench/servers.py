"""Starting each server afresh, in a folder of its own, with a driver for it."""

import json
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path

from tests.benchmarks.bench import node
from tests.benchmarks.bench.players.driver import Driver
from tests.benchmarks.bench.players.relays import AutobahnTable, BoardgameTable, ColyseusTable
from tests.benchmarks.bench.players.teahouse import TeahouseTable
from tests.benchmarks.bench.players.wire import HOST, Failure, Loop
from tests.benchmarks.bench.process import Process
from tests.support.real.processes import free_port

DATABASE = "teahouse.db"


class Server(StrEnum):
    TEAHOUSE = "teahouse"
    RELEASE = "release"
    COLYSEUS = "colyseus"
    COLYSEUS_SYNC = "colyseus-sync"
    COLYSEUS_GROUP = "colyseus-group"
    BOARDGAME = "boardgame.io"
    BOARDGAME_FILES = "boardgame.io-files"
    AUTOBAHN = "autobahn"


TABLES = {
    Server.TEAHOUSE: TeahouseTable,
    Server.RELEASE: TeahouseTable,
    Server.COLYSEUS: ColyseusTable,
    Server.COLYSEUS_SYNC: ColyseusTable,
    Server.COLYSEUS_GROUP: ColyseusTable,
    Server.BOARDGAME: BoardgameTable,
    Server.BOARDGAME_FILES: BoardgameTable,
    Server.AUTOBAHN: AutobahnTable,
}


NODE_TABLES = ColyseusTable, BoardgameTable


def note(text):
    print(text, file=sys.stderr, flush=True)


def run_tool(*command):
    try:
        subprocess.run(command, capture_output=True, text=True, check=True)
    except OSError as fault:
        raise Failure(f"this part needs `{command[0]}`: {fault}") from None
    except subprocess.CalledProcessError as fault:
        raise Failure(f"`{command[0]}` failed: {fault.stderr}") from None


@contextmanager
def new_folder(options):
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.folder) as name:
        yield Path(name).resolve()


def _set_up_tls(folder):
    """Returns a new certificate, and the flags that make Teahouse use it."""
    certificate, key, settings = folder / "certificate.pem", folder / "key.pem", folder / "teahouse.toml"
    kind = ["-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    names = ["-subj", "/CN=bench", "-addext", f"subjectAltName=IP:{HOST}"]
    run_tool("openssl", "req", *kind, *names, "-out", certificate, "-keyout", key)
    settings.write_text(
        f"[[listeners]]\ncertificate = {json.dumps(certificate.name)}\nkey = {json.dumps(key.name)}\n"
    )
    return certificate, ["--config", settings]


def _command(server, port, folder):
    match server:
        case Server.TEAHOUSE | Server.RELEASE:
            python = sys.executable if server is Server.TEAHOUSE else node.VENV / "release" / "bin" / "python"
            place = ["--host", HOST, "--port", port, "--database", folder / DATABASE]
            return [python, "-m", "teahouse_server", "serve", *place]
        case Server.COLYSEUS:
            return [*node.command("colyseus.mjs"), port]
        case Server.COLYSEUS_SYNC | Server.COLYSEUS_GROUP:
            return [*node.command("colyseus.mjs"), port, folder / DATABASE, server.partition("-")[2]]
        case Server.BOARDGAME_FILES:
            return [*node.command("boardgame.cjs"), port, folder / "matches"]
        case Server.BOARDGAME:
            return [*node.command("boardgame.cjs"), port]
        case Server.AUTOBAHN:
            return [sys.executable, node.PEERS / "relay.py", port]


@contextmanager
def running(server, folder, options, *, tls=False, limits=False, environment=None):
    """A driver for the server. With `limits`, Teahouse keeps its own, and each client has its own address."""
    port = free_port()
    certificate, flags = _set_up_tls(folder) if tls else (None, [])
    if TABLES[server] is TeahouseTable and not limits:
        flags.append("--load-test")
    command = _command(server, port, folder) + flags
    process = Process(command, options.server_core, folder / "log", options.wrap, environment)
    with closing(Loop(port, certificate, spread=limits)) as loop:
        try:
            process.start()
            note(f"  {server} is process {process.pid}")
            yield Driver(loop, process)
            if "Traceback" in process.log.read_text():
                raise Failure("the server logged an error")
        except (Failure, OSError) as fault:
            raise Failure(f"{fault}\n{process.log.read_text()[-2000:]}") from None
        finally:
            process.stop()


def checkpoints(folder):
    """How often SQLite has emptied its write-ahead log into the database: the log's header counts them."""
    log = folder / f"{DATABASE}-wal"
    if not log.exists():
        return 0
    with log.open("rb") as file:
        return int.from_bytes(file.read(20)[16:])  # the first salt, which goes up by one each time
