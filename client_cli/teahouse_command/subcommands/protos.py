"""`teahouse protos`: copies out all that a client in another language is built from."""

import argparse
from importlib.resources import files
from pathlib import Path

from teahouse_client.errors import ClientError
from teahouse_command import flags
from teahouse_terminal.i18n import CliSay, Say
from teahouse_terminal.ui.screen import print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help=CliSay.FLAG_FOLDER())
    flags.add_force(parser)


def run(args: argparse.Namespace) -> None:
    package, folder = files("teahouse_protocol"), args.folder / "teahouse_protocol"
    copies = {
        folder / part / source.name: source.read_bytes()
        for part in ("v1", "conformance")
        for source in (package / part).iterdir()
        if part == "conformance" or source.name.endswith((".proto", ".json"))
    }
    for path, content in copies.items():
        if not args.force and path.exists() and path.read_bytes() != content:
            raise ClientError(Say.PROTO_DIFFERS(path=path))
    for path, content in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    print_line(Say.PROTOS_COPIED(count=sum(path.suffix == ".proto" for path in copies), path=folder / "v1"))
    print_line(Say.KIT_COPIED(path=folder / "conformance"))
