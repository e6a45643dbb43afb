import re
from pathlib import Path

from traces import read_changes, sampled

from seac.sim.engines import create_machine
from seac.tools.asm import assemble_text
from seac.tools.waveform import Window, record_waveform

PAGE = (Path(__file__).parents[3] / "docs" / "waveforms.md").read_text(encoding="utf-8")


def test_each_row_of_the_multiplication_table_begins_at_its_pulse_and_lasts_a_minor_cycle(vcd):
    program = assemble_text(re.search(r'title="sum.seac"\n(.*?)```', PAGE, re.S)[1])
    window = Window(from_label="times", for_orders=1)
    with record_waveform(vcd, window, assembly=program) as waveform:
        waveform.run(create_machine(program.image))
    changes = read_changes(vcd)
    rows = re.findall(r"^\| ([\d,]+) \| (.*) \| .* \|$", PAGE, re.M)
    names = [
        "control.step",
        *(f"arithmetic.{n}" for n in ("round", "digit", "accumulator", "multiplier")),
    ]
    assert len(rows) > 5
    for time, row in rows:
        start, cells = int(time.replace(",", "")), row.replace("`", "").split(" | ")
        for name, cell in zip(names, cells, strict=True):
            value = cell if name == names[0] else int(cell, 10 if name == names[1] else 16)
            assert sampled(changes[f"seac.{name}"], range(start, start + 48)) == [value] * 48, name
