"""What a different SEAC would have gained."""

from functools import partial

from seac.tools.models import account, plot_sweep, sweep_models
from seac.tools.reproduce.results import Chapter, Chart, Plan, Table


def chapter(plan: Plan) -> Chapter:
    sweep = sweep_models(engine=plan.engine)
    body: list[str | Chart | Table] = [
        "Which change would have bought NBS the most? We built SEAC again with other numbers of "
        "words in a delay line, and with a multiplier that takes two or four binary digits at a "
        "time. A shorter line brings each word round sooner, but the same memory needs more "
        "lines. A wider multiplier needs one more serial adder for each digit. These machines are "
        "our convention, and none of them existed.",
        Table("The same programs on each model, placed afresh for it.", *account.table_of(sweep)),
        *account.notes(sweep),
        Chart("Time against size, for every model.", partial(plot_sweep, sweep)),
        *account.findings(sweep),
        "Counting a delay line and an adder alike is a rough measure of cost. The command "
        "seac sweep --board counts the logic cells of an FPGA instead.",
    ]
    return Chapter("What would it have cost?", body)
