"""Prints, as JSON, what the Teahouse installed beside this Python offers to programs and scripts.

describe.py commands           each command and subcommand, with its flags and positional arguments
describe.py names ADDRESS      the public Python names. It dials ADDRESS, to have a `Client` to look at
describe.py look-up ADDRESS    what each of the names on standard input is; those missing are left out
"""

import argparse
import ast
import asyncio
import dis
import enum
import inspect
import json
import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from importlib.metadata import distribution
from unittest.mock import patch

import teahouse_client

A_CLIENT = "client"  # the first part of a name that is looked up on a connected `Client`


class ParserFound(BaseException):
    pass


def commands():
    def stop_at(parser, *_):
        raise ParserFound(parser)

    def offered(script, *words):
        arguments = [script.name, *words]
        with patch.object(argparse.ArgumentParser, "parse_args", stop_at), patch("sys.argv", arguments):
            try:
                script.load()()
            except ParserFound as stop:
                return dict(subcommands(script.name, *stop.args))

    found = {}
    for script in distribution("teahouse").entry_points.select(group="console_scripts"):
        for name in offered(script):  # a subcommand may get its flags only when it is chosen
            found[name] = offered(script, *name.split()[1:])[name]
    return found


def subcommands(name, parser):
    flags, positionals = {}, []
    for action in parser._actions:
        choices = action.choices and [*map(str, action.choices)]
        argument = {"values": action.nargs, "required": action.required, "choices": choices}
        flags.update(dict.fromkeys(action.option_strings, argument))
        if not action.option_strings:
            positionals.append(argument)
        if action.nargs == argparse.PARSER:
            for word, subparser in action.choices.items():
                yield from subcommands(f"{name} {word}", subparser)
    yield name, {"flags": flags, "positionals": positionals}


def public(names):
    return sorted({name for name in names if not name.startswith("_")})


def defined_in(module):
    statements = ast.walk(ast.parse(inspect.getsource(module)))
    imports = (each for each in statements if isinstance(each, ast.Import | ast.ImportFrom))
    imported = {alias.asname or alias.name for each in imports for alias in each.names}
    names = public(vars(module).keys() - imported)
    return [name for name in names if not inspect.ismodule(getattr(module, name))]


def is_ours(thing):
    return inspect.isclass(thing) and thing.__module__.startswith("teahouse_")


def set_by_constructor(kind):
    constructors = (each.__init__ for each in kind.__mro__ if inspect.isfunction(each.__init__))
    steps = (step for each in constructors for step in dis.get_instructions(each))
    return {step.argval for step in steps if step.opname == "STORE_ATTR"}


def members(kind):
    """With those inherited from our own classes. `buf breaking` sees to those of messages."""
    if kind.__module__.endswith("_pb2"):
        return []
    own = [name for each in kind.__mro__ if is_ours(each) for name in vars(each)]
    return public([*own, *set_by_constructor(kind), *getattr(kind, "__dataclass_fields__", ())])


def names(client):
    exports = [f"teahouse_client:{name}" for name in teahouse_client.__all__]
    exports += [f"teahouse_client.events:{name}" for name in defined_in(teahouse_client.events)]
    for name in exports:
        yield name
        if is_ours(thing := pkgutil.resolve_name(name)):
            yield from (f"{name}.{member}" for member in members(thing))
    yield from (f"{A_CLIENT}:admin.{name}" for name in members(type(client.admin)))


def describe(name, client):
    module, _, path = name.partition(":")
    thing = client if module == A_CLIENT else import_module(module)
    for part in path.split("."):
        if is_ours(thing) and not hasattr(thing, part) and part in members(thing):
            return {"kind": "value"}  # of each instance
        thing = getattr(thing, part)
    if is_ours(thing) and not thing.__module__.endswith("_pb2"):
        bases = [
            each.__name__
            for each in thing.__mro__
            if each.__name__ in (*teahouse_client.__all__, "Exception")
        ]
        constructed = inspect.isfunction(thing.__init__) and not issubclass(thing, enum.Enum)
        return {"kind": "class", "bases": bases, "parameters": parameters(thing) if constructed else None}
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        kind = "coroutine" if inspect.iscoroutinefunction(thing) else "function"
        return {"kind": kind, "parameters": parameters(thing)}
    return {"kind": "value"}


def parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name, "optional": each.default is not each.empty}
        for each in inspect.signature(function).parameters.values()
    ]


async def library(task, address):
    async with await teahouse_client.connect(address) as client:
        if task == "names":
            return {name: describe(name, client) for name in names(client)}
        found = {}
        for name in json.load(sys.stdin):
            with suppress(AttributeError, ModuleNotFoundError):
                found[name] = describe(name, client)
        return found


if __name__ == "__main__":
    print(json.dumps(commands() if sys.argv[1] == "commands" else asyncio.run(library(*sys.argv[1:]))))
