"""Running a net on chosen bits, which go in through the machine's input unit."""

from dataclasses import dataclass, replace

from seac.hdl.isa import SEAC, Model
from seac.sim.engines import Engine, create_machine
from seac.sim.image import Image
from seac.sim.machine import Machine
from seac.sim.progress import Progress, describing
from seac.sim.words import from_float, to_float
from seac.tools.parity.bits import parse_bits
from seac.tools.parity.programs import run_to_halt, search_program
from seac.tools.parity.settings import TOLERANCE
from seac.tools.parity.weights import Weights

_INPUTS = {"0": from_float(-1), "1": from_float(1)}
_END_OF_STRING = 0
_CHUNK_BITS = 1 << 14

# The output's word, and then each hidden unit's.
State = tuple[int, ...]


@dataclass(frozen=True)
class Answer:
    bits: int
    zeros: int
    output: float  # 1 means an odd number of zeros
    correct: bool
    cycles: int


def is_right(output: float, zeros: int) -> bool:
    return abs(output - zeros % 2) < TOLERANCE


def classify(
    weights: Weights,
    string: str,
    *,
    engine: Engine | str = Engine.FAST,
    port: str | None = None,
    model: Model | str | None = None,
) -> Answer:
    """Have the machine run the net over a string of 0s and 1s."""
    bits, model, start = parse_bits(string), Model.cast(model), 0
    with (
        create_machine(_reader_image(weights, model), engine, port=port, model=model) as machine,
        describing(lambda: Progress(f"bit {start:,}", start, len(bits))),
    ):
        for start in range(0, len(bits), _CHUNK_BITS):
            _read(machine, bits[start : start + _CHUNK_BITS])
        machine.feed([_END_OF_STRING])
        output, zeros = to_float(run_to_halt(machine)[0]), bits.count("0")
        return Answer(len(bits), zeros, output, is_right(output, zeros), machine.cycles)


def activations(weights: Weights, string: str) -> list[tuple[float, ...]]:
    """After each bit: the output's activation, and then each hidden unit's."""
    stepper = Stepper(weights)
    state, rows = stepper.start, []
    for bit in parse_bits(string):
        state = stepper.step(state, bit)
        rows.append(tuple(map(to_float, state)))
    return rows


class Stepper:
    """Has the machine work out single steps of a net, from any state."""

    def __init__(self, weights: Weights) -> None:
        first = search_program(weights.net, True, SEAC).address("net.output")
        self._addresses = range(first, first + 1 + len(weights.hidden))
        self._machine = create_machine(_reader_image(weights), Engine.FAST)
        self._machine.run()  # as far as asking for the first bit
        self.start = self._state()

    def step(self, state: State, bit: str) -> State:
        for address, word in zip(self._addresses, state, strict=True):
            self._machine.deposit(address, word)
        _read(self._machine, bit)
        return self._state()

    def _state(self) -> State:
        return tuple(map(self._machine.examine, self._addresses))


def _reader_image(weights: Weights, model: Model = SEAC) -> Image:
    program = search_program(weights.net, True, model)
    image = program.patched({"net.weights": weights.words()})
    return replace(image, start=program.address("read"))


def _read(machine: Machine, bits: str) -> None:
    machine.feed(map(_INPUTS.__getitem__, bits))
    machine.run()
