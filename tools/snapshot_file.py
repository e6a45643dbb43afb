"""Snapshots as JSON files. docs/snapshots.md describes the format.

Users keep these files: a change of format takes a new version, and every older one must still open.
"""

import hashlib
import json
import reprlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from seac.hdl.isa import MEMORY_WORDS, MINOR_CYCLE, WILLIAMS_SPOTS, Op, Order
from seac.hdl.tube_model import TubeModel
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.snapshot import Reading, Snapshot
from seac.sim.words import format_word, parse_word
from seac.tools.common.files import read_text, write_text

FORMAT = "seac snapshot"
VERSION = 1
MAX_CHARACTERS = 48 << 20  # room for the longest tape that can be read
_MAX_CONTAINERS = 100  # a snapshot has a dozen lists and objects
_COUNTS = 1 << 62
_ADDRESSES = {str(address): address for address in range(MEMORY_WORDS)}

T = TypeVar("T")


def check_snapshot_name(path: Path) -> None:
    """A program's kind is told by its name, so under any other this could not be run."""
    if path.suffix.lower() != ".snapshot":
        raise SeacError(f"{path}: a snapshot's name must end in .snapshot")


def write_snapshot(path: Path | str, snapshot: Snapshot) -> None:
    """Write the file whole or not at all."""
    reading, registers, wear = snapshot.reading, snapshot.registers, snapshot.wear
    state = {
        "cycles": snapshot.cycles,
        "orders": snapshot.orders,
        "next": snapshot.next,
        "overflow": bool(snapshot.overflow),
        "regeneration": snapshot.regeneration,
        "reading": reading and {**reading._asdict(), "order": format_word(reading.order)},
        "registers": registers and dict(registers),
        "memory": {str(at): format_word(word) for at, word in enumerate(snapshot.memory) if word},
        "tape": [format_word(word) for word in snapshot.tape],
        "tubes": snapshot.tubes and asdict(snapshot.tubes),
        "wear": wear and {name: list(values) for name, values in wear.items()},
    }
    document = {"format": FORMAT, "version": VERSION, "checksum": checksum(state), "state": state}
    text = json.dumps(document, indent=1) + "\n"
    if len(text) > MAX_CHARACTERS:
        raise SeacError(f"{path}: a tape of {len(snapshot.tape):,} words is too long to save")
    write_text(Path(path), text)


def read_snapshot(path: Path | str) -> Snapshot:
    """Read a snapshot, or refuse it. Nothing in the file is ever run."""
    document = _parse(Path(path))
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise SeacError(f'{path}:1:1: this is not a snapshot: it lacks "format": "{FORMAT}"')
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise SeacError(
            f"{path}:1:1: this snapshot has format version {version}, and this release reads up "
            f"to {VERSION}: open it with a newer seac"
        )
    try:
        _record(document, "the file", ("format", "version", "checksum", "state"))
        _number(version, "version", VERSION + 1, least=1)
        if document["checksum"] != checksum(document["state"]):
            raise SeacError("its checksum does not match, so it has changed since it was saved")
        return _decode(document["state"])
    except SeacError as error:
        raise SeacError(f"{path}:1:1: the snapshot is damaged: {error}") from None


def checksum(state: object) -> str:
    """Of the content, so that line ends, spacing and the order of keys do not matter."""
    canonical = json.dumps(state, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def _parse(path: Path) -> object:
    text = read_text(path, MAX_CHARACTERS).rstrip()
    if not text:
        raise SeacError(f"{path}:1:1: the snapshot is empty")
    if not text.lstrip().startswith("{") or text.count("[") + text.count("{") > _MAX_CONTAINERS:
        raise SeacError(f"{path}:1:1: this is not a snapshot: seac run --save writes one")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        unclosed = text.count("{") > text.count("}") and error.lineno > text.count("\n")
        cause = "is cut off here" if unclosed else f"is damaged: {error.msg.lower()}"
        raise SeacError(f"{path}:{error.lineno}:{error.colno}: the snapshot {cause}") from None
    except ValueError:  # Python refuses to read a number of thousands of digits
        raise SeacError(f"{path}:1:1: the snapshot is damaged: a number is too long") from None


def _decode(state: Any) -> Snapshot:
    _record(state, "state", Snapshot.__dataclass_fields__.keys() - {"model", "text_units"})
    snapshot = Snapshot(
        memory=_memory(state["memory"]),
        next=_number(state["next"], "next", MEMORY_WORDS),
        cycles=_number(state["cycles"], "cycles"),
        orders=_number(state["orders"], "orders"),
        overflow=_of_type(state["overflow"], "overflow", bool),
        tape=tuple(_word(word, "tape") for word in _of_type(state["tape"], "tape", list)),
        regeneration=_number(state["regeneration"], "regeneration", WILLIAMS_SPOTS),
        reading=_unless_null(_reading, state["reading"]),
        registers=_unless_null(_registers, state["registers"]),
        tubes=_unless_null(_tubes, state["tubes"]),
        wear=_unless_null(_wear, state["wear"]),
    )
    if snapshot.registers is None and snapshot.cycles % MINOR_CYCLE:
        raise SeacError("it stands in the middle of a word, but has no registers")
    if snapshot.reading and (snapshot.registers is not None or not snapshot.cycles):
        raise SeacError("it waits for input, and its registers or its cycles say otherwise")
    if snapshot.wear is not None and snapshot.tubes is None:
        raise SeacError("it has wear, but no fallible tubes")
    if snapshot.registers is not None or snapshot.wear is not None:
        create_machine(snapshot)  # only the HDL knows the registers' names and widths
    if snapshot.registers and _held_by_console(snapshot.registers, snapshot.cycles):
        raise SeacError("its registers say that it both runs and stands still")
    return snapshot


def _held_by_console(registers: Mapping[str, int | str], cycles: int) -> bool:
    """A simulated printer takes a word at once, and a simulated console never stops an order."""
    word_not_taken = bool(registers["word_offered"]) and cycles % MINOR_CYCLE == MINOR_CYCLE - 1
    return word_not_taken or registers["stop_cause"] in ("STOPPED", "OUTPUT")


def _memory(saved: object) -> list[int]:
    memory = [0] * MEMORY_WORDS
    for address, word in _of_type(saved, "memory", dict).items():
        if address not in _ADDRESSES:
            raise _cannot_be("an address", address)
        memory[_ADDRESSES[address]] = _word(word, "memory")
    return memory


def _reading(saved: Any) -> Reading:
    _record(saved, "reading", Reading._fields)
    order = Order.decode(_word(saved["order"], "reading"))
    if order.op != Op.IN or not order.legal:
        raise _cannot_be("the order that waits for input", saved["order"])
    return Reading(order.encode(), _number(saved["words_read"], "words_read", order.words))


def _registers(saved: object) -> dict[str, int | str]:
    return {
        name: value if isinstance(value, str) else _number(value, "a register")
        for name, value in _of_type(saved, "registers", dict).items()
    }


def _tubes(saved: Any) -> TubeModel:
    _record(saved, "tubes", TubeModel.__dataclass_fields__)
    if type(saved["hold"]) not in (int, float):
        raise _cannot_be("hold", saved["hold"])
    _number(saved["read_around"], "read_around")
    _of_type(saved["regenerate"], "regenerate", bool)
    return TubeModel(**saved)


def _wear(saved: object) -> dict[str, list[int]]:
    return {
        name: [_number(value, "wear") for value in _of_type(values, "wear", list)]
        for name, values in _of_type(saved, "wear", dict).items()
    }


def _unless_null(decode: Callable[[Any], T], saved: object) -> T | None:
    return None if saved is None else decode(saved)


def _record(saved: object, name: str, keys: Collection[str]) -> None:
    for key in sorted(_of_type(saved, name, dict).keys() ^ set(keys)):
        raise SeacError(f"{name} {'lacks' if key in keys else 'has no place for'} {key[:40]!r}")


def _of_type(saved: object, name: str, kind: type[T]) -> T:
    if type(saved) is not kind:  # not isinstance, to which true is a number
        raise _cannot_be(name, saved)
    return saved


def _number(saved: object, name: str, limit: int = _COUNTS, least: int = 0) -> int:
    number = _of_type(saved, name, int)
    if not least <= number < limit:
        raise _cannot_be(name, number)
    return number


def _word(saved: object, name: str) -> int:
    return parse_word(_of_type(saved, f"a word of {name}", str))


def _cannot_be(name: str, saved: object) -> SeacError:
    return SeacError(f"{name} cannot be {reprlib.repr(saved)}")
