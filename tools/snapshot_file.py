"""Snapshots as JSON files. docs/running.md describes the format.

Users keep these files: a change of format takes a new version, and every older one must still open.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from seac.hdl.isa import MEMORY_WORDS, MINOR_CYCLE, SEAC, WILLIAMS_SPOTS, Model, Op, Order, Unit
from seac.hdl.tube_model import TubeModel
from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.snapshot import Reading, Snapshot
from seac.sim.words import format_word, parse_word
from seac.tools.common.files import read_text, write_text
from seac.tools.formats import SIZE_LIMITS, plain_text

FORMAT = "seac snapshot"
VERSION = 2
MAX_CHARACTERS = SIZE_LIMITS[".snapshot"]
_MAX_CONTAINERS = 100  # a snapshot has a dozen lists and objects
_ADDRESSES = {str(address): address for address in range(MEMORY_WORDS)}
_ADDED_IN_VERSION_2 = {"model": asdict(SEAC), "text_units": []}

T = TypeVar("T")
_Count = Annotated[int, Meta(ge=0, lt=1 << 62)]


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _SavedReading(_Record):
    order: str
    words_read: _Count


class _SavedTubes(_Record):
    hold: int | float
    read_around: _Count
    regenerate: bool


class _SavedModel(_Record):
    words_per_line: _Count
    multiplier_digits: _Count


class _SavedState(_Record):
    model: _SavedModel
    cycles: _Count
    orders: _Count
    next: Annotated[int, Meta(ge=0, lt=MEMORY_WORDS)]
    overflow: bool
    regeneration: Annotated[int, Meta(ge=0, lt=WILLIAMS_SPOTS)]
    reading: _SavedReading | None
    registers: dict[str, _Count | str] | None
    text_units: list[Literal["teletype", "flexowriter"]]
    memory: dict[str, str]
    tape: list[str]
    tubes: _SavedTubes | None
    wear: dict[str, list[_Count]] | None


class _SavedFile(_Record):
    format: str
    version: Annotated[int, Meta(ge=1)]
    checksum: str
    state: dict[str, Any]


def check_snapshot_name(path: Path) -> None:
    """A program's kind is told by its name, so under any other this could not be run."""
    if path.suffix.lower() != ".snapshot":
        raise SeacError(f"{path}: a snapshot's name must end in .snapshot")


def write_snapshot(path: Path | str, snapshot: Snapshot) -> None:
    """Write the file whole or not at all."""
    write_text(Path(path), format_snapshot(snapshot))


def format_snapshot(snapshot: Snapshot) -> str:
    reading, registers, wear = snapshot.reading, snapshot.registers, snapshot.wear
    state = {
        "model": asdict(snapshot.model),
        "cycles": snapshot.cycles,
        "orders": snapshot.orders,
        "next": snapshot.next,
        "overflow": bool(snapshot.overflow),
        "regeneration": snapshot.regeneration,
        "reading": reading and {**reading._asdict(), "order": format_word(reading.order)},
        "registers": registers and dict(registers),
        "text_units": [unit.name.lower() for unit in sorted(snapshot.text_units)],
        "memory": {str(at): format_word(word) for at, word in enumerate(snapshot.memory) if word},
        "tape": [format_word(word) for word in snapshot.tape],
        "tubes": snapshot.tubes and asdict(snapshot.tubes),
        "wear": wear and {name: list(values) for name, values in wear.items()},
    }
    document = {"format": FORMAT, "version": VERSION, "checksum": checksum(state), "state": state}
    text = json.dumps(document, indent=1) + "\n"
    if len(text) > MAX_CHARACTERS:
        raise SeacError(f"a tape of {len(snapshot.tape):,} words is too long for a snapshot")
    return text


def read_snapshot(path: Path | str) -> Snapshot:
    """Read a snapshot, or refuse it. Nothing in the file is ever run."""
    return parse_snapshot(str(path), read_text(Path(path), MAX_CHARACTERS))


def parse_snapshot(name: str, text: str) -> Snapshot:
    """`read_snapshot` for a text. Mistakes are reported under `name`."""
    document = _parse_json(name, plain_text(name, text, MAX_CHARACTERS).rstrip())
    if document.get("format") != FORMAT:
        raise SeacError(f'{name}:1:1: this is not a snapshot: it lacks "format": "{FORMAT}"')
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise SeacError(
            f"{name}:1:1: this snapshot has format version {version}, and this release reads up "
            f"to {VERSION}: open it with a newer seac"
        )
    try:
        file = _checked(document, _SavedFile)
        if file.checksum != checksum(file.state):
            raise SeacError("its checksum does not match, so it has changed since it was saved")
        state = file.state | _ADDED_IN_VERSION_2 if version == 1 else file.state
        return _decode(_checked(state, _SavedState))
    except SeacError as error:
        raise SeacError(f"{name}:1:1: the snapshot is damaged: {error}") from None


def checksum(state: object) -> str:
    """Of the content, so that line ends, spacing and the order of keys do not matter."""
    canonical = json.dumps(state, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def _parse_json(name: str, text: str) -> Any:
    if not text:
        raise SeacError(f"{name}:1:1: the snapshot is empty")
    if not text.lstrip().startswith("{") or text.count("[") + text.count("{") > _MAX_CONTAINERS:
        raise SeacError(f"{name}:1:1: this is not a snapshot, which is the JSON of a saved run")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        unclosed = text.count("{") > text.count("}") and error.lineno > text.count("\n")
        cause = "is cut off here" if unclosed else f"is damaged: {error.msg.lower()}"
        raise SeacError(f"{name}:{error.lineno}:{error.colno}: the snapshot {cause}") from None
    except ValueError:  # Python refuses to read a number of thousands of digits
        raise SeacError(f"{name}:1:1: the snapshot is damaged: a number is too long") from None


def _checked(saved: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(saved, shape)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:  # JSON allows half a character
        cause, _, key = ascii(str(error))[1:-1].replace("`", "").partition(" - at $.")
        raise SeacError(f"{key}{': ' * bool(key)}{cause[0].lower()}{cause[1:100]}") from None


def _decode(state: _SavedState) -> Snapshot:
    snapshot = Snapshot(
        memory=_memory(state.memory),
        next=state.next,
        cycles=state.cycles,
        orders=state.orders,
        overflow=state.overflow,
        tape=tuple(map(parse_word, state.tape)),
        regeneration=state.regeneration,
        reading=None if state.reading is None else _reading(state.reading),
        registers=state.registers,
        tubes=None if state.tubes is None else TubeModel(**msgspec.structs.asdict(state.tubes)),
        wear=state.wear,
        model=Model(**msgspec.structs.asdict(state.model)),
        text_units=frozenset(Unit[name.upper()] for name in state.text_units),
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


def _memory(saved: Mapping[str, str]) -> list[int]:
    memory = [0] * MEMORY_WORDS
    for address, word in saved.items():
        if address not in _ADDRESSES:
            raise SeacError(f"an address cannot be {address[:40]!r}")
        memory[_ADDRESSES[address]] = parse_word(word)
    return memory


def _reading(saved: _SavedReading) -> Reading:
    order = Order.decode(parse_word(saved.order))
    if order.op != Op.IN or not order.legal or saved.words_read >= order.words:
        raise SeacError(f"{saved.order} cannot wait for input after {saved.words_read} words")
    return Reading(order.encode(), saved.words_read)
