"""Second names for arguments."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])


def alias(name: str, second: str) -> Callable[[_Function], _Function]:
    """Lets the argument `name` be given as `second=`. The function's `alias` attribute is the pair."""

    def decorate(function: _Function) -> _Function:
        position = list(inspect.signature(function).parameters).index(name)

        def call(*args: Any, **named: Any) -> Any:
            if second in named:
                if name in named or len(args) > position:
                    raise TypeError(
                        f"{function.__name__}() got both {name} and {second}, "
                        "which are two names for one argument"
                    )
                named[name] = named.pop(second)
            return function(*args, **named)

        async def call_and_await(*args: Any, **named: Any) -> Any:
            return await call(*args, **named)

        wrapper = wraps(function)(call_and_await if inspect.iscoroutinefunction(function) else call)
        vars(wrapper)["alias"] = name, second
        return cast(_Function, wrapper)

    return decorate
