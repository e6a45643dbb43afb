"""What `seac.js` offers to other pages: `seac run --json` and `seac play --json`."""

from collections.abc import Generator
from typing import Any

from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.machine import NO_LIMIT
from seac.tools.common.ranges import check_whole
from seac.tools.formats import parse_tape
from seac.tools.programs import parse_program
from seac.tools.running import run_record
from seac.tools.web.dispatch import exposed
from seac.tools.web.game_options import game_and_seed, read_options
from seac.tools.web.slices import UNWATCHED_SLICE_SECONDS, Slicer, run_in_slices

Record = dict[str, Any]


@exposed
def run(name: object, text: object, options: dict[str, Any]) -> Generator[None, None, Record]:
    given = read_options(options, ("input", "max_orders", "max_cycles", "dump", "model"))
    tape, model = given.get("input", ""), given.get("model")
    if not (isinstance(name, str) and isinstance(text, str) and isinstance(tape, str)):
        raise SeacError("a program's name, its text and the input must be strings")
    max_orders = check_whole("maxOrders", given.get("max_orders", NO_LIMIT), 0, NO_LIMIT)
    max_cycles = check_whole("maxCycles", given.get("max_cycles", NO_LIMIT), 0, NO_LIMIT)
    machine = create_machine(parse_program(name, text, model=model).state, model=model)
    machine.feed(parse_tape("input", tape))
    stop = yield from run_in_slices(machine, max_orders, max_cycles)
    return run_record(machine, stop, bool(given.get("dump")))


@exposed
def play(options: dict[str, Any]) -> Generator[None, None, Record]:
    game, seed = game_and_seed(options)
    if game.settings.human:
        raise SeacError("the opponent human plays on the site's own page, and not through seac.js")
    match, slicer = game.start(seed), Slicer(UNWATCHED_SLICE_SECONDS)
    while not match.over:
        slicer.run(lambda cycles: match.advance(cycles=cycles))
        yield
    return match.result().as_json()
