"""Carries the page's calls to the functions that are `exposed`, and their answers back.

Arguments and answers travel as JSON. In an answer, a dataclass becomes an object, and `bytes`
become a `Uint8Array`. A generator runs a slice at a time: the page hears what it yields, other
calls get in between, and cancelling closes it.
"""

import json
import traceback
from collections.abc import Callable, Generator
from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import Any, TypeVar

from seac.sim.errors import SeacError

Function = TypeVar("Function", bound=Callable[..., Any])
Reply = tuple[str, str, list[bytes]]  # its kind, its JSON or message, and the JSON's buffers

_exposed: dict[str, Callable[..., Any]] = {}
_unfinished: dict[int, Generator[Any, None, Any]] = {}


def exposed(function: Function) -> Function:
    """Let the page call `function`, as "MODULE.NAME"."""
    _exposed[f"{function.__module__}.{function.__name__}"] = function
    return function


def begin(call: int, name: str, arguments: str) -> Reply:
    _unfinished[call] = _slices(f"{__package__}.{name}", json.loads(arguments))
    return resume(call)


def resume(call: int) -> Reply:
    slices = _unfinished.pop(call)
    try:
        reply = _encode("progress", next(slices))
    except StopIteration as finished:
        return finished.value  # type: ignore[no-any-return]
    except SeacError as error:
        return "error", str(error), []
    except ModuleNotFoundError as error:
        return "error", f"this needs {error.name}, which the site lacks: use the command line", []
    except Exception as error:
        traceback.print_exc()
        return "error", f"This is a fault of ours, not yours: {error!r}", []
    _unfinished[call] = slices
    return reply


def cancel(call: int) -> None:
    _unfinished.pop(call).close()


def _slices(name: str, arguments: dict[str, Any]) -> Generator[Any, None, Reply]:
    import_module(name.rpartition(".")[0])
    result = _exposed[name](**arguments)
    if isinstance(result, Generator):
        result = yield from result
    return _encode("result", result)


def _encode(kind: str, value: object) -> Reply:
    buffers: list[bytes] = []

    def plain(item: object) -> object:
        if isinstance(item, bytes):
            buffers.append(item)
            return {"$buffer": len(buffers) - 1}
        if is_dataclass(item):
            return {field.name: getattr(item, field.name) for field in fields(item)}
        raise TypeError(f"{type(item).__name__} cannot be sent to the page")

    return kind, json.dumps(value, default=plain, allow_nan=False), buffers
