import pytest

from seac.hdl.isa import Unit
from seac.sim.engines import create_machine
from seac.sim.paper import typed
from seac.tools.asm import AssemblyError, Source, assemble_text, disassemble
from seac.tools.formats import format_image, read_image

SAY = r"""
        .textunit teletype
        .macro  say message
        .repeat words(message), i
        out     teletype, 1, held + i
        .endrepeat
        .goto   after
held:   .text   message
after:
        .endmacro
"""
STOP = "\nadd! x, x, x\nx: .int 0\n"

LIBRARY = Source(
    "library",
    """
        .once
        .relocatable
        .macro  call routine
        mask    #delta(back), #delta(1023), routine.exit, routine.entry
back:
        .endmacro
        .macro  twice_over routine
        call    routine
        call    routine
        .endmacro

        .routine double
entry:
exit:   add     x, x, x, exit
        .endroutine

        .routine quadruple
entry:  twice_over double
exit:   out     wire, 1, x, exit
        .endroutine

        .routine unwanted
        add     nowhere, nowhere, nowhere
        .endroutine
""",
)


def finished(assembly):
    machine = create_machine(assembly.image, engine="fast")
    assert machine.run(max_orders=1000) == "halt"
    return machine


def paper(text):
    machine = finished(assemble_text(text))
    return typed(machine.output, machine.text_units)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"Hello, World\n", "Hello, World\n"),
        (r"a; \"b\" \\n, c", 'a; "b" \\n, c'),
        ("123456", "123456"),
        ("", ""),
    ],
)
def test_text_passes_through_a_macro_and_a_constant(written, shown):
    source = f'{SAY}title = "{written}" ; a "comment\nsay "{written}"\nsay title{STOP}'
    assert paper(source) == shown * 2


def test_text_of_one_word_is_a_number():
    orders = 'out teletype, 1, #"x = "\nout teletype, 1, #"0" + 7\nout flexowriter, 1, #"0"'
    assert paper(f".textunit teletype\n{orders}{STOP}") == "x = 700000000030+\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('.int "seven c"', "holds 6 characters"),
        ('.text "é"', "the typewriter has no 'é'"),
        (r'.text "a\t"', r"but no \\t"),
        ('.text "open', "no closing"),
        (".int words(3)", "words takes one quoted text"),
        (".textunit wire", "only the teletype and the flexowriter"),
    ],
)
def test_bad_text_is_refused(line, cause):
    with pytest.raises(AssemblyError, match=cause):
        assemble_text(STOP + line)


def test_an_image_and_its_disassembly_keep_the_text_units(tmp_path):
    image = assemble_text(f".textunit flexowriter, teletype{STOP}").image
    assert image.text_units == {Unit.TELETYPE, Unit.FLEXOWRITER}
    (tmp_path / "a.img").write_text(format_image(image))
    assert read_image(tmp_path / "a.img").text_units == image.text_units
    assert assemble_text(disassemble(image)).image.text_units == image.text_units


def with_library(text):
    source = f'.include "library"\n.include "library"\n{text}\nadd! x, #0, x\nx: .int 3'
    return assemble_text(source, includes={"library": LIBRARY})


def test_a_program_holds_only_the_routines_that_it_uses():
    assert set(with_library("").symbols) == {"x"}
    assert set(with_library("call double").symbols) == {"x", "double.entry", "double.exit"}
    assert finished(with_library("call quadruple")).output == [(Unit.WIRE, 12 << 1)]
    assert "double.entry" not in with_library(".if 0\ncall double\n.endif").symbols


def test_control_does_not_run_on_into_a_routine():
    with pytest.raises(AssemblyError, match="no order follows this one"):
        assemble_text(".routine r\ne: add! 0, 0, 0\n.endroutine\ncmp 0, 0, r.e")


def test_routines_that_define_each_other_for_ever_are_refused():
    with pytest.raises(AssemblyError, match="limit of 40 deep"):
        assemble_text(f".macro m\n.routine r\nm\ne = 1\n.endroutine\nc = r.e\n.endmacro\nm{STOP}")
