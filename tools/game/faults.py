"""What a user's routine can get wrong, found and put into words."""

from collections.abc import Callable, Collection
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from seac.hdl.isa import ORDER_FIELDS, PULSES_PER_SECOND, STORING_OPS, Order
from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.fence import Breach, Use
from seac.sim.machine import Machine, OrderLog, Stop
from seac.sim.snapshot import Snapshot
from seac.sim.words import format_word, to_int
from seac.tools.asm import FIRMWARE, Assembly, Kind, SourceLine, firmware_file
from seac.tools.asm.mistakes import Location
from seac.tools.common.units import format_cycles
from seac.tools.game.confinement import EXITS, Confinement, WrongExit, owner
from seac.tools.game.firmware import GameFirmware
from seac.tools.game.settings import player_name

# A trial that takes longer than this is taken for an endless loop.
TRIAL_CYCLES = 120 * PULSES_PER_SECOND

_EXITS = "begin must end at begun, choose at chosen, and learn at learned"
_GAMES_SCOPES = ("animal", "opponent", "tally")
_SEAT = str(firmware_file("seat.seac"))
_OWN_WORDS = "a player may use only its own words, and read trials"


class Fault(SeacError):
    """The program in the machine went wrong. `scope` is the seat at fault, if that is known."""

    def __init__(self, message: str, scope: str | None = None) -> None:
        super().__init__(message)
        self.scope = scope


class MachineStuck(Fault):
    """A routine stopped the machine as illegal, or left it waiting for input."""


def check_labels(assembly: Assembly, scope: str, file: str) -> None:
    """Refuse a player that gives another meaning to one of the game's names."""
    # A scope of such a name would hide the game's labels, and could lead the exits anywhere.
    hiding = tuple(f"{scope}.{each}." for each in _GAMES_SCOPES)
    for name in (*assembly.symbols, *assembly.constants):
        if name.startswith(hiding):
            raise SeacError(f"{file}:1:1: the game has a scope {name.split('.')[1]}: rename yours")
    for name in EXITS:
        # One that the player leaves out stands for its exit, which may be the other's mistake.
        known = assembly.symbols
        if f"{scope}.{name}" not in known and f"{scope}.{EXITS[name]}" in known:
            raise SeacError(f"{file}:1:1: {name} must be the label of an order: rename yours")


def check_routine(assembly: Assembly, routine: Confinement, file: str) -> None:
    """Refuse a player that cannot choose, runs off its end or names a word that is not its own."""
    if "choose" not in routine.routines:
        raise SeacError(
            f"{file}:1:1: a player needs a routine labelled choose, which stores 0 or 1 in move "
            "and goes on to chosen, such as 'choose: add rival, #0, move, chosen'"
        )
    starts = [start for start, _ in routine.routines.values()]
    if len(set(starts)) < len(starts) or not routine.own.issuperset(starts):
        raise SeacError(
            f"{file}:1:1: begin, choose and learn must each label an order of their own; {_EXITS}"
        )
    lines, off_the_end = assembly.lines, assembly.address(f"{routine.scope}.off_the_end")
    for address, order in routine.orders.items():
        if off_the_end in order.exits and not order.halt:
            raise SeacError(
                f"{_place(lines[address])}: control runs off the end of the file here; {_EXITS}, "
                "given as a fourth operand or by .goto"
            )
        for operand in sorted({*order.reads} - routine.readable | {*order.stores} - routine.own):
            if operand in lines and owner(lines[operand]) != routine.scope:
                raise SeacError(
                    f"{_place(lines[address])}: this order uses a word of the "
                    f"{owner(lines[operand])}'s, {_word(assembly, operand)}. A player sees the "
                    "other's move only in rival, and may read trials but not change it. A number "
                    "needs a # before it, or it is an address"
                )


def suspects(game: GameFirmware) -> str:
    players = game.settings.players
    return " or ".join(player_name(players[scope]) for scope in game.confinements) or "the game"


def broken_ring(game: GameFirmware) -> Fault:
    return Fault(f"{suspects(game)}: the scores do not add up to the trials; {_EXITS}")


def spoiled_record(game: GameFirmware) -> Fault:
    return Fault(
        f"{suspects(game)}: its printouts are mixed up with the tally's record on the wire; "
        "print on the teletype or the flexowriter"
    )


class Diagnosis:
    """Why a game stopped before its end. `start` returns the state that it can be replayed from."""

    def __init__(self, game: GameFirmware, machine: Machine, start: Callable[[], Snapshot]) -> None:
        self._game, self._assembly = game, game.assembly
        self._machine, self._start = machine, start
        self._when = _when(to_int(machine.examine(game.assembly.address("tally.trials"))))

    def of_stop(self, stop: Stop) -> Fault:
        address = self._machine.next
        if overrun := self._overwritten_order():
            return overrun
        if stop == Stop.HALT:
            return self._bad_move() or self._fault(
                self._halting_order(), f"the routine halted the machine {self._when}; {_EXITS}"
            )
        if stop == Stop.LIMIT:
            return self._fault(
                address,
                "the routine seems to loop for ever: it has spent over "
                f"{format_cycles(TRIAL_CYCLES)} of machine time {self._when}; {_EXITS}",
            )
        word = format_word(self._machine.examine(address))
        line = self._assembly.lines.get(address)
        if stop == Stop.ILLEGAL:
            cause = f"illegal order {word} at address {address}, {self._when}"
        elif line is None or line.kind != Kind.ORDER:
            cause = f"control reached address {address} {self._when}. It holds no order, but {word}"
        else:
            cause = f"the routine asked for input {self._when}, and a game has no tape"
        return self._fault(address, cause, MachineStuck)

    def of_breach(self, breach: Breach) -> Fault:
        address, routine = self._machine.next, self._routine_at(self._machine.next)
        assert routine is not None
        if overrun := self._overwritten_order():
            return overrun
        if address not in routine.orders and address not in routine.rewritten:
            return self.of_stop(Stop.FENCE)
        deed = f"{'read' if breach.use == Use.READ else 'write'} "
        deed += _word(self._assembly, breach.address)
        if table := self._table_left(routine, address, breach):
            return self._fault(
                address, f"its index left {table} {self._when}, and it tried to {deed}"
            )
        return self._fault(address, f"it tried to {deed} {self._when}; {_OWN_WORDS}")

    def of_exit(self, wrong: WrongExit) -> Fault:
        routine = self._routine_at(wrong.entry)
        assert routine is not None
        name = next(name for name, (start, _) in routine.routines.items() if start == wrong.entry)
        ends = {self._assembly.address(f"{routine.scope}.{end}"): end for end in EXITS.values()}
        target = ends.get(wrong.target) or _word(self._assembly, wrong.target)
        cause = f"{name} jumped to {target} {_when(wrong.trial)}, and must end at {EXITS[name]}"
        return self._fault(wrong.order, cause)

    def _bad_move(self) -> Fault | None:
        for scope, routine in self._game.confinements.items():
            if self._machine.next == self._assembly.symbols[f"tally.bad_{scope}_move"]:
                address = self._assembly.address(f"{scope}.move")
                move = self._machine.examine(address)
                orders = [at for at, order in routine.orders.items() if address in order.stores]
                if len(orders) != 1:
                    orders = [at for at, _ in self._stores_to(routine, [address])]
                return self._fault(
                    orders[-1] if orders else address,
                    f"it played {to_int(move)} ({format_word(move)}) {self._when}; "
                    "a move is the whole number 0 or 1, such as #1",
                )
        return None

    def _overwritten_order(self) -> Fault | None:
        """An index that ran on into the routine's own orders is the cause of whatever followed."""
        words, address = self._assembly.image.words, self._machine.next
        routine = self._routine_at(address)
        if routine is None:
            return None
        spoiled = [
            at
            for at in routine.orders.keys() - routine.rewritten
            if self._machine.examine(at) != words.get(at, 0)
        ]
        for order, victim in self._stores_to(routine, spoiled)[:1] if spoiled else ():
            if table := self._table_left(routine, order, Breach(Use.STORE, victim)):
                line = _users_line(self._assembly.lines[victim]).line
                return self._fault(
                    order,
                    f"its index left {table} and overwrote the order on line {line}, so the "
                    f"routine went wrong {self._when}",
                )
        return None

    def _table_left(self, routine: Confinement, address: int, breach: Breach) -> str | None:
        """The table that an order is written to use, if an index has since been added to it."""
        order = routine.orders.get(address)
        if order is None or breach.address in order.reads + order.stores:
            return None
        written = order.reads[::-1] if breach.use == Use.READ else order.stores
        start = next(filter(routine.table_at, written), None)
        if start is None:
            return None
        name = self._assembly.names.get(start, "").removeprefix(f"{routine.scope}.")
        return f"its table {name}".rstrip()

    def _stores_to(self, routine: Confinement, addresses: Collection[int]) -> list[tuple[int, int]]:
        """Play again, to find its first and last orders that stored there, and where they did."""
        found: list[tuple[int, int]] = []

        def note(log: OrderLog) -> None:
            log = log[np.isin(log["address"], list(routine.own))]
            op, gamma = (
                (log["order"] & field.mask) >> field.shift
                for field in (ORDER_FIELDS["op"], ORDER_FIELDS["gamma"])
            )
            hits = np.flatnonzero(np.isin(op, STORING_OPS) & np.isin(gamma, list(addresses)))
            found.extend(
                (int(log["address"][at]), int(gamma[at])) for at in (*hits[:1], *hits[-1:])
            )
            del found[1:-1]

        engine = Engine.FAST if find_spec("numba") else Engine.RTL  # a browser has no numba
        create_machine(self._start(), engine).run(max_orders=self._machine.orders, log=note)
        return found

    def _halting_order(self) -> int | None:
        """A player's order that halts and leads to where the machine now stands."""
        for routine in self._game.confinements.values():
            for address, written in routine.orders.items():
                for order in (Order.decode(self._machine.examine(address)), written):
                    if order.halt and self._machine.next in order.exits:
                        return address
        return None

    def _routine_at(self, address: int | None) -> Confinement | None:
        return next(
            (each for each in self._game.confinements.values() if address in each.own), None
        )

    def _fault(self, address: int | None, cause: str, kind: type[Fault] = Fault) -> Fault:
        routine = self._routine_at(address)
        if routine is None or address is None:
            return kind(f"{suspects(self._game)}: {cause}")
        line = self._assembly.lines[address]
        if line.file == _SEAT:  # a jump to a word such as move: the order that jumps is at fault
            jumps = (at for at, order in routine.orders.items() if address in order.exits)
            line = self._assembly.lines[next(jumps, address)]
        name = player_name(self._game.settings.players[routine.scope])
        place = (
            _place(line)
            if Path(_users_line(line).file) == Path(name)
            else f"{name}: {_place(line)}"
        )
        return kind(f"{place}: {cause}", routine.scope)


def _when(trial: int) -> str:
    return f"in trial {trial:,}" if trial else "before the first trial"


def _word(assembly: Assembly, address: int) -> str:
    line = assembly.lines.get(address)
    if line is None:
        return f"word {address} (unused)"
    if line.kind == Kind.LITERAL:
        return f"word {address} (a literal)"
    return f"word {address} ({assembly.names.get(address, f'in {line.routine}')})"


def _users_line(line: SourceLine) -> Location:
    """The user's line, also where the word came from one of our macros."""
    where = line.where
    while where.call is not None and where.file.startswith(str(FIRMWARE)):
        where = where.call
    return where


def _place(line: SourceLine) -> str:
    where = _users_line(line)
    return f"{where}:{len(where.text) - len(where.text.lstrip()) + 1}"
