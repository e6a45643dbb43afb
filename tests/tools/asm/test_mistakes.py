import pickle
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seac.sim.errors import SeacError
from seac.sim.words import to_int
from seac.tools.asm import AssemblyError, Source, assemble, assemble_text, limits
from seac.tools.asm.forms import FORMS
from seac.tools.asm.sources import BLOCK_ENDS

HALT = "\nadd! 1023, 1023, 1023"


def mistakes(text, **options):
    with pytest.raises(AssemblyError) as caught:
        assemble_text(text, name="p", **options)
    return str(pickle.loads(pickle.dumps(caught.value))).split("\n")


@pytest.mark.parametrize(
    ("source", "place", "cause"),
    [
        ("add! cuont, 1, 1\ncount: .int 0", "1:6", "'cuont' is not defined; did you mean 'count'"),
        ("a: .int 1\nA: .int 2", "2:1", "'a' is defined twice, first at p:1"),
        ("  mult 1, 2, 3", "1:3", "no order or macro 'mult'; did you mean"),
        (".memry williams", "1:1", "no directive '.memry'; did you mean '.memory'"),
        (".memory 2", "1:9", "the memories are mercury and williams"),
        ("add 1, 2", "1:1", "3 or 4 operands, not 2"),
        ("add 1 2 3", "1:7", "commas"),
        ("loop add 1, 2, 3", "1:10", "a colon after a label"),
        ("add 1, 2,", "1:10", "ends too soon"),
        ("add 1, 2, 1000 + 24", "1:11", "no address 1024"),
        ("add -1, 2, 3", "1:5", "no address -1"),
        ("a: add a - 1, a, a", "1:4", "comes to -1"),
        ("out 3, 1, 0", "1:5", "a unit"),
        ("in wire, 2, 0", "1:10", "1 or 8"),
        (".int 2 ** 44", "1:6", "does not fit"),
        (".int 1.5", "1:6", "not a whole number"),
        (".fixed 4", "1:8", "between -4 and 4"),
        (".fixed nan", "1:8", "'nan' is not defined"),
        (".word 4000000000+", "1:18", "11 hexadecimal digits"),
        (".word 40000000000", "1:7", "11 hexadecimal digits"),
        (".int alpha(1024)", "1:6", "does not fit in a field"),
        (".int 1 // 0", "1:8", "divides by zero"),
        (".int log(0)", "1:6", "no value at 0"),
        (".int sqr(4)", "1:6", "did you mean 'sqrt'"),
        ("a: .int a % 8", "1:11", "has not chosen addresses"),
        ("add x, x, x\nx: .int 0", "1:1", "runs on into the data at p:2"),
        ("add 1, 1, #1", "1:11", "stores into a literal"),
        ("cmp 1, 1, #1", "1:11", "goes to a literal"),
        ("a = a + 1", "1:5", "in terms of itself"),
        (".if late\n.endif\nlate = 1", "1:5", "not defined before this line"),
        (".start 0\n.start 1", "2:1", "given twice"),
        (".param p", "1:1", "no default"),
        ('.assert 1 > 2, "too few"', "1:11", "too few"),
        (".endif", "1:1", "has no .if"),
        (".repeat -1\n.endrepeat", "1:9", "from 0 to"),
        (".table at=1023\n.space 2\n.endtable", "2:1", "pass the end of memory"),
        (".space 512", "2:1", "the mercury memory is full: 513 words"),
        (".repeat 3000\n.int 0\n.endrepeat", "2:6", "the mercury memory is full"),
        ('.include "absent.seac"', "1:10", "there is no file"),
        (".macro m a\n.endmacro\nm", "3:1", "the argument a is missing"),
        (".macro m\n.int x\n.endmacro\nm\nm", "2:6", "in a macro called from p:4"),
        (".macro m\nm\n.endmacro\nm", "2:1", "macro m calls itself"),
        (".macro a\nb\n.endmacro\n.macro b\na\n.endmacro\na", "5:1", "b -> a -> b"),
        ("0 40000000000+", "1:1", "a line of an image"),
        ("# remark", "1:1", "the ; of a comment"),
    ],
)
def test_each_mistake_has_a_place_and_a_cause(source, place, cause):
    (found,) = mistakes(source + HALT)
    assert found.startswith(f"p:{place}: ")
    assert cause in found


def test_mistakes_at_the_end_of_the_source():
    assert mistakes("; nothing") == ["p:1:1: the source has no orders"]
    assert "no order follows" in mistakes("add 1, 2, 3")[0]
    assert mistakes(".scope s" + HALT) == ["p:1:1: this .scope has no .endscope"]


def test_all_mistakes_come_in_one_pass_and_none_causes_another():
    found = mistakes("add a, b, x\ngo: ad x, x, x\nx: .int (\nx: .fixed 9\ncmp! x, x, go")
    assert [line.split(": ")[0] for line in found] == [
        *("p:1:5", "p:1:8", "p:2:5", "p:3:10", "p:4:1", "p:4:11")
    ]


def test_an_include_cycle_is_shown(tmp_path):
    (tmp_path / "a.seac").write_text('.include "b.seac"' + HALT)
    (tmp_path / "b.seac").write_text('.include "./a.seac"')
    with pytest.raises(AssemblyError, match=r"b\.seac:1:10: .*cycle: .*a\.seac -> .*b\.seac -> "):
        assemble(tmp_path / "a.seac")


@pytest.mark.parametrize(
    "source",
    [
        ".int 2 ** 10 ** 12",
        ".int 1 << 10 ** 12",
        ".int 9 ** 9 ** 9",
        ".int exp(10 ** 12)",
        ".int 1e999999999",
        ".int " + "9" * 5000,
        ".int " + "-" * 5000 + "1",
        ".int " + "1+" * 5000 + "1",
        "c0 = 3\n" + "".join(f"c{n + 1} = c{n} * c{n}\n" for n in range(12)),
        ".int c0\n" + "".join(f"c{n} = c{n + 1}\n" for n in range(160)) + "c160 = 0",
        ".if 1\n" * 5000 + ".endif\n" * 5000,
        ".repeat 1000\n" * 4 + ".endrepeat\n" * 4,
        ".macro m n\n.if n\nm n - 1\nm n - 1\n.endif\n.endmacro\nm 18",
        ".repeat 100000\n.if nothing\n.endif\n.endrepeat",
        ".macro m\nm\nm\n.endmacro\nm",
        ";" * (limits.MAX_SOURCE_CHARACTERS + 1),
        ".int " + "1," * limits.MAX_CODE_CHARACTERS,
        "?\n" * 5000,
    ],
    ids=lambda source: source[:24],
)
def test_source_past_a_limit_is_refused(source):
    assert re.search("limit|at most|stopped after", "".join(mistakes(source + HALT)))


_ATOMS = 'a b m s s.a wire williams add 0 1 8 -0 1023 .5 2**44 00000000000- "f" at=3 align=4 a=1'
_OPERAND = st.recursive(
    st.sampled_from(_ATOMS.split()),
    lambda inner: (
        st.builds(
            "{} {} {}".format,
            inner,
            st.sampled_from(["+", "-", "*", "/", "**", "<<", "<", "&&"]),
            inner,
        )
        | st.builds(
            "{}({})".format, st.sampled_from(["", "#", "-", "alpha", "fixed", "exp", "min"]), inner
        )
        | st.builds("order(add, {}, {}, a)".format, inner, inner)
    ),
    max_leaves=3,
)
_LINE = st.builds(
    "{} {} {}".format,
    st.sampled_from(["", "", "a:", "b:"]),
    st.sampled_from(
        [*FORMS, *BLOCK_ENDS, "add", "add!", "cmp", "in", "m", "b =", ".macro m", ".order add"]
    ),
    st.lists(_OPERAND, max_size=4).map(", ".join),
)


@settings(max_examples=200)
@given(st.lists(_LINE | st.text(max_size=12), max_size=8))
def test_nothing_but_a_located_error_comes_out(lines):
    try:
        assemble_text(
            "\n".join(lines) + HALT, name="p", includes={"f": Source("p2", "a:")}
        ).listing()
    except SeacError as error:
        assert all(re.match(r"p2?:\d+:\d+: ", line) for line in str(error).split("\n"))


def test_a_mistake_that_leaves_no_orders_is_reported_alone():
    assert mistakes(".repeat -1\nadd! 1, 1, 1\n.endrepeat") == [
        "p:1:9: this must be from 0 to 200,000, not -1"
    ]


def test_habits_from_other_assemblers_get_a_hint():
    assert "the orders are add sub " in mistakes("frob 1, 2")[0]
    assert "choose from teletype, flexowriter, wire" in mistakes("out! punch, 1, 2")[0]
    assert "comments start with ;" in mistakes("add! 1, 2, 3 # done")[0]


@pytest.mark.parametrize(
    ("line", "idioms"),
    [
        ("JMP top", [".goto LABEL"]),
        ("call square", ["plants δ", '.include "control.seac"']),
        ("halt", ["add!"]),
        ("mov a, b", ["add x, #0, y"]),
        ("print_int x", ['.include "decimal.seac"']),
    ],
)
def test_another_machines_order_gets_seacs_idiom_and_no_lookalike(line, idioms):
    [message] = mistakes(f'.include "toolkit.seac"\n{line}')
    assert all(idiom in message for idiom in idioms)
    assert "did you mean" not in message


@pytest.mark.parametrize(
    "value",
    [
        "order(add, x, x, x+1022, x)",
        "order(add, x, x-3, x, x)",
        "order(out, wire, 1, x, x+1022)",
        "delta(x+1022)",
        "gamma(x-3)",
        "beta(x*600)",
        "alpha(1024)",
        "order(add, x, x, 1024)",
    ],
)
@pytest.mark.parametrize("optimize", [False, True])
def test_an_address_cannot_spill_into_the_next_field(value, optimize):
    source = f".relocatable\nadd! x, x, x\n.int {value}\nx: .int 0"
    [message] = mistakes(source, optimize=optimize)
    assert re.match(r"p:3:\d+: .*(address|field)", message)


def test_a_field_takes_its_last_address_and_a_step_back():
    assert "p:2:18: this comes to 1024" in mistakes("x: add! x, x, x\n.order add x, x, x+1024")[0]
    text = "x: add! x, x, x\ny: .int delta(x + 1023), gamma(x - y), gamma(-1)"
    words = assemble_text(text).image.words
    assert [to_int(words[at]) for at in (1, 2, 3)] == [1023 << 4, -1 << 14, -1 << 14]


@pytest.mark.parametrize(
    "line",
    [
        "add! x, #1.0, x",
        "add! x, #-(-1.), x",
        "add! x, #2 * 0.5, x",
        "one = 1.0\nadd! x, #one, x",
        ".macro m v\nadd! x, #v, x\n.endmacro\nm 1.0",
        "add! x, x, x\n.int 1.0",
    ],
)
def test_a_whole_number_with_a_point_is_refused_with_both_spellings(line):
    [message] = mistakes(f"{line}\nx: .int 0")
    assert "#1 " in message and "#fixed(1.0)" in message


def test_a_point_is_harmless_where_the_meaning_is_plain():
    text = "n = 2.0\nadd! x, #0.0, x\nx: .int fixed(1.0), round(n * 1.5), 1e3\n.space n"
    program = assemble_text(text)
    assert [to_int(program.image.words[at]) for at in (1, 2, 3)] == [1 << 42, 3, 1000]
    assert program.constants == {"n": 2}


@pytest.mark.parametrize(
    ("order", "remark"),
    [
        ("add x, 1, x", "p:1:8: warning: 1 is an address here, so this reads the order at p:2"),
        ("cmp x, limit, 0", "write #limit"),
        ("out wire, 1, 2", "reads the data at p:3"),
        ("add x, #1, x", None),
        ("add x, 700, 700", None),
    ],
)
def test_a_forgotten_hash_gets_a_remark(order, remark):
    program = assemble_text(f"{order}\nadd! x, x, x\nx: .int 0\nlimit = 100", name="p")
    assert [remark in str(each) for each in program.remarks] == [True] * bool(remark)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("call sqare", "there is no .routine or .scope 'sqare'; did you mean 'square'"),
        ("call square", "'square' has no label 'e"),
        ("print_fixed x, 14", "places"),
    ],
)
def test_a_mistake_in_a_shipped_macro_is_told_once_at_the_users_line(line, cause):
    source = f'.include "library.seac"\ngo: {line}\nhalt\nx: .int 0\n.routine square\n.endroutine'
    [message] = mistakes(source)
    assert message.startswith("p:2:5: ") and cause in message


def test_a_hash_forgotten_in_a_macros_argument_gets_a_remark():
    [remark] = assemble_text('.include "library.seac"\nprint_int 5\nhalt', name="p").remarks
    assert str(remark).startswith("p:2:1: warning: 5 is an address")


def test_a_player_is_recognised(seac, tmp_path):
    player = "choose: differ rival, #0, move\n.goto chosen\n"
    [message] = mistakes(player)
    assert "is a player" in message
    (tmp_path / "p.seac").write_text(player)
    listing = seac("asm", "p.seac").stdout
    assert "rival, #0, move" in listing and "seac play --opponent p.seac" in listing
    assert "tally.seac" not in listing
    (tmp_path / "p.seac").write_text(player.replace("rival", "rivl"))
    assert "did you mean 'rival'" in seac("asm", "p.seac", expect=2).stderr


def test_source_cannot_command_the_terminal():
    assert mistakes('add! 1, 1, 1\n.assert 0, "\x1b[2J"') == ["p:2:9: ␛[2J"]
