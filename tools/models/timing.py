"""Times the same programs on each model, with their words placed for it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from seac.hdl.isa import MODELS, SEAC, Model
from seac.sim.engines import Engine, create_machine
from seac.sim.errors import SeacError
from seac.sim.image import Image
from seac.sim.observer import Stop
from seac.sim.progress import Progress, describing, listening
from seac.tools.asm import assemble, firmware_file
from seac.tools.common.files import printable
from seac.tools.common.ranges import check_whole
from seac.tools.game import build_game
from seac.tools.models.results import GAME, PRIME, PROGRAM, ModelRow, Sweep
from seac.tools.programs import load_image

if TYPE_CHECKING:
    from seac.tools.asm.build import Parameters

MAX_ORDERS = 10_000_000


def sweep_models(
    program: Path | str | None = None,
    *,
    models: Iterable[Model | str] = MODELS,
    parameters: "Parameters | None" = None,
    tape: Sequence[int] = (),
    max_orders: int = MAX_ORDERS,
    engine: Engine | str = Engine.FAST,
) -> Sweep:
    """Time Kirsch's game, the prime test and any `program` of your own, on SEAC and `models`.

    `parameters`, `tape` and `max_orders` are for that program. Source is placed afresh for each
    model, and an image is run as it stands.
    """
    if engine == Engine.BOARD:
        raise SeacError("a board is built as one model, so it cannot time the others")
    max_orders = check_whole("the limit of orders", max_orders, 1, 10**15)
    asked = {SEAC, *map(Model.cast, [models] if isinstance(models, Model | str) else models)}
    titles = {GAME: "Kirsch's game", PRIME: "the prime test"}
    if program is not None:
        titles[PROGRAM] = printable(Path(program).name)
    rows: list[ModelRow] = []
    stop = None
    with describing(lambda: Progress("timing", len(rows), len(asked))):
        for model in (each for each in MODELS if each in asked):
            own = {}
            if program is not None:  # first, so that a mistake in it shows at once
                image = load_image(program, model=model, parameters=parameters)
                own[PROGRAM], stop = _run(image, model, engine, tape, max_orders)
            game = build_game(model=model).play(engine=engine).cycles
            prime, _ = _run(assemble(firmware_file("prime.seac"), model=model).image, model, engine)
            rows.append(ModelRow(model, {GAME: game, PRIME: prime, **own}))
    return Sweep(rows, titles, stop)


def _run(
    image: Image,
    model: Model,
    engine: Engine | str,
    tape: Sequence[int] = (),
    max_orders: int | None = None,
) -> tuple[int, Stop]:
    with create_machine(image, engine, model=model) as machine, listening(machine.drop_output):
        machine.feed(tape)
        stop = machine.run(max_orders=max_orders)
        return machine.cycles, stop
