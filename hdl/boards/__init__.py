"""The machine on an FPGA board. None of this is SEAC's; docs/fpga.md describes it.

                                ┌─ teletype ───┐
    serial line ── uart ── link ┴─ responder ──┼── console port, reader and printer
                                       meter ──┤
    button ───────────────────────── restart ──┘

`bare` paces the machine and lights its lamps, and `system` adds all the above, in portable HDL.
`top`, `pll` and `catalogue` fit either to a board.
"""
