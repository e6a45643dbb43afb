"""What the drawing says about each part of the machine. The grades are docs/machine.md's."""

from typing import NamedTuple

from seac.hdl.isa import MINOR_CYCLE, Model, Work

GRADES = {"D": "documented", "R": "recalled, not checked", "C": "our convention"}


class Part(NamedTuple):
    name: str
    claims: list[tuple[str, str]]  # each with its grade


def describe_parts(model: Model) -> dict[str, Part]:
    words = model.words_per_line
    lines_grade = "D" if words == Model().words_per_line else "C"
    rounds = model.rounds(Work.MULTIPLY)
    return {
        "line": _part(
            "A mercury delay line",
            (
                lines_grade,
                f"A tube of mercury holds {words} words as {words * MINOR_CYCLE} pulses of sound. "
                "A quartz crystal sends them in at one end, and another hears them at the other. "
                "A word can be used only as it comes out, so the machine often has to wait.",
            ),
        ),
        "amplifier": _part(
            "The amplifier and the way back",
            ("D", "Each pulse that arrives is amplified and sent in again, so the line remembers."),
            ("C", "To write, the machine sends the bits of the bus in their place."),
        ),
        "magnifier": _part(
            "The end of the line, enlarged",
            (
                "D",
                "A burst of sound is a 1 and silence is a 0. One arrives each microsecond. "
                "A word is 45 bits, lowest first, and three empty pulses follow it.",
            ),
            ("R", "The first bit is the sign."),
        ),
        "rack": _part(
            "All the delay lines",
            (
                lines_grade,
                f"There are {model.lines} lines, with 512 words in all. Here each is one row. "
                "They all run all the time. Click a row to keep that line in view.",
            ),
        ),
        "tube": _part(
            "A Williams tube",
            (
                "D",
                "A cathode-ray tube keeps one bit of each of 512 words as a spot of charge. The "
                "beam can go straight to any spot, so there is no wait. Charge leaks away, so "
                "whenever the beam is free it renews one spot after another.",
            ),
            ("C", "The spots lie in rows of 32, and a 1 is drawn as a dash."),
        ),
        "bank": _part(
            "The bank of tubes",
            (
                "D",
                "There are 48 tubes, and each has one bit of a word. Their beams move together, "
                "and read a whole word in 12 microseconds. Click a tube to enlarge it.",
            ),
            ("R", "They hold addresses 512 to 1023."),
        ),
        "shift-register": _part(
            "The shift register",
            (
                "D",
                "The tubes deliver all of a word at once, but the rest of SEAC takes one bit at a "
                "time. This register turns one form into the other.",
            ),
        ),
        "order": _part(
            "The order register",
            (
                "D",
                "An order is an instruction. It has four addresses: two operands, α and β, a place "
                "for the result, γ, and the place of the next order, δ.",
            ),
            ("R", "This is where each lies in the word, with the operation and the halt flag."),
        ),
        "steps": _part(
            "The steps of an order",
            (
                "C",
                "A step takes one minor cycle, after any wait for its word. We fitted the steps to "
                "the published times. They may not be the ones that SEAC took.",
            ),
            ("D", "With the mercury, an addition took 864 microseconds on average."),
        ),
        "clock": _part(
            "The clock",
            (
                "D",
                "A million pulses a second time everything. The outer ring counts the 48 pulses "
                "of a minor cycle, which is the time that one word takes to pass.",
            ),
            (
                "C",
                "The inner ring counts minor cycles, and so says which word leaves every line.",
            ),
        ),
        "loops": _part(
            "The three loops",
            (
                "C",
                "Each register is a loop one word long, whose bits never stand still. One holds β. "
                "The accumulator holds α or the growing product, and the third holds the "
                f"multiplier or the quotient. A multiplication takes {rounds} turns.",
            ),
        ),
        "adder": _part(
            "The adder",
            ("D", "SEAC's arithmetic was serial: it worked on one binary digit at a time."),
            (
                "C",
                "In each pulse this adder takes two bits and the carry, and makes one bit of the "
                "sum. The new carry waits one pulse, and comes back for the next column.",
            ),
        ),
        "columns": _part(
            "The addition, written out",
            (
                "C",
                "SEAC kept no such table. It records what the adder did, a column for each pulse, "
                "from right to left as one adds on paper. The last minor cycle fades behind it.",
            ),
        ),
        "bus": _part(
            "The bus",
            ("D", "Words went between the units one bit at a time."),
            ("C", "One wire carries what is read from the memories, and one what is written."),
            ("R", "Operators connected a loudspeaker to the machine, and listened to it work."),
        ),
        "inout": _part(
            "Input and output",
            (
                "D",
                "The Teletype typed 6 characters a second and the Flexowriter 10, so one word "
                "took as long as a thousand additions or more. Magnetic wire was much quicker.",
            ),
            ("C", "The word waits in a register of its own."),
        ),
    }


def _part(name: str, *claims: tuple[str, str]) -> Part:
    return Part(name, list(claims))
