"""How many orders a second a board logs through an FTDI chip, in the simulated board's own time.

Usage: python tests/benchmarks/board.py
"""

import sys
from pathlib import Path

from seac.tools.game import build_game

sys.path.append(str(Path(__file__).parents[1] / "support"))
from simulated_board import FTDI_MICROSECONDS, CompiledPins, SimulatedSerial, connect

ORDERS = 500
LINES = {
    "no delay": (0, False),
    "short packets held for 16 ms, as an FTDI chip does": (FTDI_MICROSECONDS, True),
    "every reply held for 16 ms": (FTDI_MICROSECONDS, False),
}


def main():
    image = build_game().image()
    for name, line in LINES.items():
        port = SimulatedSerial(CompiledPins(), *line)
        machine = connect(port)
        machine.load(image)
        begun = port.microseconds
        machine.run(max_orders=ORDERS, log=len)
        print(f"{ORDERS * 1e6 / (port.microseconds - begun):7,.0f} orders a second: {name}")


if __name__ == "__main__":
    main()
