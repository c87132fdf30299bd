"""From TOML values to the schema's types. An error names the key, and what its type allows."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec
from msgspec import inspect

from teahouse_server.settings.errors import SettingsError
from teahouse_server.settings.schema import Settings

T = TypeVar("T")

_TYPE_NAMES: dict[type, str] = {
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    bool: "true or false",
    list: "a list",
    dict: "a [table]",
}
_TOML_TYPES: dict[type[inspect.Type], tuple[type, ...]] = {
    inspect.IntType: (int,),
    inspect.FloatType: (float, int),
    inspect.StrType: (str,),
    inspect.BoolType: (bool,),
    inspect.ListType: (list,),
    inspect.VarTupleType: (list,),
    inspect.DictType: (dict,),
    inspect.StructType: (dict,),
}
"""The TOML values that each type of the schema accepts. Messages name the first."""


def convert(value: object, kind: type[T], where: str) -> T:
    """`where` is the value's key, such as `rooms[2].stake`; it is empty for the whole file."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        for part, part_kind, part_where in _parts(value, kind, where):
            convert(part, part_kind, part_where)  # raises for the first part that is wrong
        raise SettingsError(f"{where}: {_problem(value, inspect.type_info(kind))}") from None


def _parts(value: object, kind: Any, where: str) -> Iterator[tuple[object, Any, str]]:
    """The value, type and key of each item in a list or table."""
    if get_origin(kind) is Annotated:
        kind = get_args(kind)[0]
    match inspect.type_info(kind), value:
        case inspect.StructType(), dict(table):
            kinds = {field.name: field.type for field in msgspec.structs.fields(kind)}
            check_keys(table, kinds, where)
            for key, item in table.items():
                yield item, kinds[key], _join(where, key)
        case inspect.DictType(), dict(table):
            for key, item in table.items():
                yield item, get_args(kind)[1], _join(where, key)
        case inspect.ListType() | inspect.VarTupleType(), list(items):
            for place, item in enumerate(items, 1):
                yield item, get_args(kind)[0], f"{where}[{place}]"


def _join(where: str, key: str) -> str:
    shown = key if key.isascii() and key.isidentifier() else repr(key)
    return f"{where}.{shown:.60}".lstrip(".")


def _problem(value: Any, schema: inspect.Type) -> str:
    """Why msgspec refused a value that has no wrong part."""
    if isinstance(schema, inspect.EnumType):
        return f"must be one of {', '.join(repr(member.value) for member in schema.cls)}"
    accepted = _TOML_TYPES[type(schema)]
    expected = f"expected {_TYPE_NAMES[accepted[0]]}"
    if type(value) not in accepted:
        return f"{expected}, got {_TYPE_NAMES.get(type(value), 'a date or time')}"
    match schema:
        case inspect.StructType(fields=fields):
            missing = next(field.name for field in fields if field.required and field.name not in value)
            return f"needs the key {missing}"
        case inspect.StrType(pattern=None, max_length=most):
            return f"has {len(value)} characters, and may have {most}"
        case inspect.StrType():  # a room's id is the only text with a pattern
            return "must be 1 to 32 lower-case letters, digits and hyphens"
        case inspect.IntType(ge=least, le=most) | inspect.FloatType(ge=least, le=most):
            return f"{expected} {_broken_bound(value, least, most)}"
        case inspect.VarTupleType(min_length=least, max_length=most):
            return f"{expected} of length {_broken_bound(len(value), least, most)}"
    return expected


def _broken_bound(number: float, least: float | None, most: float | None) -> str:
    return f"<= {most}" if most is not None and number > most else f">= {least}"


def check_keys(table: Mapping[str, object], known: Collection[str], where: str) -> None:
    for key in table:
        if key not in known:
            raise SettingsError(
                f"{where + ': ' if where else ''}unknown key {key!r:.60}{suggest(key, known)}"
            )


def suggest(given: str, known: Collection[str]) -> str:
    """Advice to append to the message about an unknown key or name."""
    if given in ("host", "port") and "listeners" in known:
        return "; put it under a line that says [[listeners]]"
    if given in Settings.__struct_fields__[:4]:
        return "; put it at the top of the file, before any [table]"
    if close := difflib.get_close_matches(given.lower(), list(known), 1):
        return f"; did you mean {close[0]!r}?"
    return f"; the choices are {', '.join(sorted(known))}" if known else "; there are none to set here"
