"""What a user's routine can get wrong, found and put into words."""

from seac.hdl.isa import COMPARE_OPS, PULSES_PER_SECOND, TRANSFER_OPS, Op, Order
from seac.sim.errors import SeacError
from seac.sim.machine import Machine, Stop
from seac.sim.words import format_word, to_int
from seac.tools.asm import FIRMWARE, Assembly, SourceLine
from seac.tools.common.units import format_cycles
from seac.tools.game.firmware import GameFirmware
from seac.tools.game.seats import ANIMAL, OPPONENT, SCOPES
from seac.tools.game.settings import is_routine, player_name

# A trial that takes longer than this is taken for an endless loop.
TRIAL_CYCLES = 120 * PULSES_PER_SECOND

_EXITS = "begin must end at begun, choose at chosen, and learn at learned"


class Fault(SeacError):
    """The program in the machine went wrong."""


class MachineStuck(Fault):
    """A routine stopped the machine as illegal, or left it waiting for input."""


def check_routine(assembly: Assembly, scope: str, file: str) -> None:
    """Refuse a player that cannot choose, runs off its end or names a word that is not its own.

    This catches mistakes. It is no wall: SEAC had none against an address that is computed.
    """
    if assembly.address(f"{scope}.choose") == assembly.address(f"{scope}.chosen"):
        raise SeacError(
            f"{file}:1:1: a player needs a routine labelled choose, which stores 0 or 1 in move "
            "and goes on to chosen, such as 'choose: add rival, #0, move, chosen'"
        )
    lines = assembly.lines
    for address, line in lines.items():
        if line.kind != "order" or _owner(line) != scope:
            continue
        order = Order.decode(assembly.image.words.get(address, 0))
        ways_on = (order.delta, order.gamma) if order.op in COMPARE_OPS else (order.delta,)
        if assembly.address(f"{scope}.off_the_end") in ways_on and not order.halt:
            raise SeacError(
                f"{_place(line)}: control runs off the end of the file here; {_EXITS}, "
                "given as a fourth operand or by .goto"
            )
        used = [] if order.op in TRANSFER_OPS else [order.alpha, order.beta]
        used += [order.gamma] if order.op == Op.OUT else []
        used = [operand for operand in used if operand != assembly.address("tally.trials")]
        used += [] if order.op in (*COMPARE_OPS, Op.OUT) else [order.gamma]
        for operand in used:
            other = lines.get(operand)
            if other and other.kind != "literal" and _owner(other) != scope:
                raise SeacError(
                    f"{_place(line)}: this order uses a word of the {_owner(other)}'s. A player "
                    "sees the other's move only in rival, and may read trials but not change it. "
                    "A number needs a # before it, or it is an address"
                )


def explain_stop(game: GameFirmware, machine: Machine, stop: Stop, trial: int) -> Fault:
    """Why a game stopped before its end."""
    assembly, address = game.assembly, machine.next
    when = f"in trial {trial:,}" if trial else "before the first trial"
    if stop == Stop.HALT:
        for scope in SCOPES:
            if address == assembly.symbols.get(f"tally.bad_{scope}_move"):
                move = machine.examine(assembly.address(f"{scope}.move"))
                return Fault(
                    f"{_name(game, scope)}: it played {to_int(move)} ({format_word(move)}) {when}; "
                    "a move is the whole number 0 or 1, such as #1"
                )
        where = _blame(game, _halting_order(assembly, machine))
        return Fault(f"{where}: the routine halted the machine {when}; {_EXITS}")
    where = _blame(game, address)
    if stop == Stop.LIMIT:
        return Fault(
            f"{where}: the routine seems to loop for ever: it has spent over "
            f"{format_cycles(TRIAL_CYCLES)} of machine time {when}; {_EXITS}"
        )
    word = format_word(machine.examine(address))
    if stop == Stop.ILLEGAL:
        return MachineStuck(f"{where}: illegal order {word} at address {address}, {when}")
    line = assembly.lines.get(address)
    if line is None or line.kind != "order":
        return MachineStuck(
            f"{where}: control reached address {address} {when}. It holds no order, and its word, "
            f"{word}, reads input"
        )
    return MachineStuck(f"{where}: the routine asked for input {when}, and a game has no tape")


def broken_ring(game: GameFirmware) -> Fault:
    return Fault(f"{_suspects(game)}: the scores do not add up to the trials; {_EXITS}")


def spoiled_record(game: GameFirmware) -> Fault:
    return Fault(
        f"{_suspects(game)}: its printouts are mixed up with the tally's record on the wire; "
        "print on the teletype or the flexowriter"
    )


def _halting_order(assembly: Assembly, machine: Machine) -> int | None:
    """A player's order that halts and leads to where the machine now stands."""
    for address, line in assembly.lines.items():
        order = Order.decode(machine.examine(address))
        leads_here = machine.next in (order.delta, order.gamma)
        if line.kind == "order" and _owner(line) in SCOPES and order.halt and leads_here:
            return address
    return None


def _owner(line: SourceLine) -> str:
    return line.scope.partition(".")[0]


def _place(line: SourceLine) -> str:
    """The user's line, also where the word came from one of our macros."""
    where = line.where
    while where.call is not None and where.file.startswith(str(FIRMWARE)):
        where = where.call
    return f"{where}:{len(where.text) - len(where.text.lstrip()) + 1}"


def _blame(game: GameFirmware, address: int | None) -> str:
    line = None if address is None else game.assembly.lines.get(address)
    if line is not None and _owner(line) in _users_scopes(game):
        return _place(line)
    return _suspects(game)


def _name(game: GameFirmware, scope: str) -> str:
    return player_name(game.settings.learner if scope == ANIMAL else game.settings.opponent)


def _users_scopes(game: GameFirmware) -> list[str]:
    players = {ANIMAL: game.settings.learner, OPPONENT: game.settings.opponent}
    return [scope for scope, player in players.items() if is_routine(player)]


def _suspects(game: GameFirmware) -> str:
    return " or ".join(_name(game, scope) for scope in _users_scopes(game)) or "the game"
