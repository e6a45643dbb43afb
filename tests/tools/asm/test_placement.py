from pathlib import Path
from random import Random
from zlib import crc32

import pytest
from loops import loop_source, run_image

from seac.hdl.isa import MODELS, SEAC, Model, Order
from seac.sim.errors import SeacError
from seac.sim.words import to_int
from seac.tools.asm import Kind, Source, Traffic, assemble, assemble_text, firmware_file
from seac.tools.formats import format_image
from seac.tools.game import Settings, build_game
from seac.tools.profiling import profile_program
from seac.tools.programs import Program

ARITHMETIC = ["add", "add", "sub", "mul", "mulr", "mull", "div", "mask"]


def outcome(program):
    """All that a run computes, with addresses given by name."""
    stop, machine = run_image(program.image, tape=range(100, 160), max_orders=300)
    memory = machine.memory()
    data = {name: memory[at] for name, at in program.symbols.items() if name.startswith("v")}
    return stop, machine.orders, machine.overflow, machine.output, data


def same_either_way(source, **options):
    placed, plain = (assemble(source, optimize=flag, **options) for flag in (True, False))
    assert outcome(placed) == outcome(plain), source.text
    return placed


def unruly_program(seed):
    """Numeric addresses, offsets, blocks of eight and both memories; some touch their orders."""
    chance = Random(seed)
    orders, variables = chance.randint(3, 30), chance.randint(10, 30)
    daring = chance.choice([0, 0, 0.05])

    def word(stored=False):
        variable = f"v{chance.randrange(variables)}"
        if chance.random() < daring:
            return chance.choice([f"o{chance.randrange(orders)}", f"{variable}-9", "1020"])
        literal = variable if stored else f"#{chance.randint(-2, 2)}"
        number = str(chance.choice([0, 512]) + orders + chance.randrange(10, 80))
        rarer = [f"{variable}+{chance.randrange(9)}", number, literal, literal]
        return chance.choice(rarer) if chance.random() < 0.4 else variable

    def order():
        target = f"o{chance.randrange(orders)}" + "+1" * (chance.random() < 0.2)
        kind = chance.random()
        if kind < 0.2:
            return f"{chance.choice(['in', 'out'])} wire, {chance.choice([1, 1, 8])}, {word(True)}"
        if kind < 0.35:
            return f"{chance.choice(['cmp', 'cmpm'])} {word()}, {word()}, {target}"
        return f"{chance.choice(ARITHMETIC)} {word()}, {word()}, {word(True)}"

    lines = [f"o{n}: {order()}" for n in range(orders)] + ["out wire, 1, v0, o0"]
    lines += [f"v{n}: .int {chance.randint(-(1 << 36), 1 << 36)}" for n in range(variables)]
    for _ in range(chance.choice([0, 0, 2])):
        memory = f".memory {chance.choice(['mercury', 'williams'])}"
        lines.insert(chance.randrange(len(lines)), memory)
    return Source("p", "\n".join([".int 0"] * 9 + lines))  # so that v0-9 is an address


@pytest.mark.parametrize("count", [120, pytest.param(3000, marks=pytest.mark.slow)])
def test_placement_never_changes_what_a_program_computes(count):
    moved = sum(not same_either_way(unruly_program(seed)).note for seed in range(count))
    assert count / 2 < moved < count


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (
            "get: out wire, 1, v0\nadd get, step, get\ncmp get, last, get\nadd! v0, v0, v0\n"
            "last: out wire, 1, v2+1, get+1\nstep: .int 16384\nv0: .int 5\nv1: .int 6\nv2: .int 7",
            "p:2 reads an order",
        ),
        ("add v, v, v\nme: out! wire, 1, me\nv: .int 1", "p:2 reads an order"),
        ("in wire, 8, v\nv: .goto a\na: add! 9, 9, 9", "p:1 rewrites an order"),
        ("add v, v, v, w\nv: .int 1\nw: .word 0080100400F-", "p:1 goes to a word"),
        ("out! wire, 1, v\nv: .int v", "p:1 computes with an address"),
        (".start w\nadd! v, v, v\nv: .int 1\nw: .word 0080100400F-", "starts at a word"),
    ],
)
def test_a_program_that_may_depend_on_its_layout_keeps_it(source, reason):
    placed = same_either_way(Source("p", source))
    assert reason in placed.note
    assert placed.image == assemble_text(source, optimize=False).image


@pytest.mark.parametrize("seed", range(8))
def test_a_relocatable_program_is_moved_and_still_walks_calls_and_compares(seed):
    padding = "add v0, v1, v1\n" * seed
    placed = same_either_way(
        Source(
            "p",
            f"""
            .relocatable
            mask #delta(back + 1), #delta(1023), exit, get
    back:   out  wire, 1, #-1
            out! wire, 1, v1
    get:    add  table, #1, v0, more
    more:   {padding}
            out  wire, 1, v0
            add  get, #alpha(1), get
            cmp  get, last, get
    exit:   add  v0, v1, v1, exit
    last:   .order add table + 3, #1, v0, more
    v0:     .int 0
    v1:     .int 0
    table:  .int 10, 20, 30
    """,
        )
    )
    assert not placed.note
    assert [to_int(word) for _, word in outcome(placed)[3]] == [11, 21, 31, 63 * seed + 31]


def test_a_library_macro_may_walk_lines_that_its_user_never_declared_a_table():
    source = '.include "toolkit.seac"\nload v0, #2, vx\nadd v1, v2, v1\nout! wire, 1, vx\n'
    source += "vx: .int 0\nv0: .int 5\nv1: .int 6\nv2: .int 7"
    placed = same_either_way(Source("p", source))
    assert "p:2 rewrites an order" in placed.note
    assert outcome(placed)[3][0].word == 7 << 1


def walking_program(seed):
    """Walks a table of several lines with the shipped macros. Unless it promises, it may stray."""
    chance = Random(seed)
    promises, length = chance.random() < 0.5, chance.randint(2, 20)
    stray = not promises and chance.random() < 0.5
    table, left = [], length
    while left:
        count = chance.randint(1, min(left, 4))
        label = f"vt{left}:" * (not table or (not promises and chance.random() < 0.5))
        values = ", ".join(str(chance.randrange(99)) for _ in range(count))
        table.append(f"{label} {chance.choice([f'.int {values}', f'.space {count}'])}")
        left -= count
    walked = chance.choice(["top", "v0", "vi + 1", "30"]) if stray else f"vt{length}"
    word = chance.choice(["top", "f.exit", "v1"]) if stray else "v1"
    steps = [
        f"load {walked}, vi, v0",
        f"store v0, {walked}, vi",
        f"remember {word}, v0",
        f"differ v0, #3, {word}",
        f"copy {word}, v2",
        "divide v0, #7, v1, v2",
        'type "a line that is long enough to be walked"',
        "call f",
        "add v0, v1, v2",
    ]
    body = [f"{step}\nout wire, 1, v0" for step in chance.sample(steps, 3)]
    code = ["top:", *body, f"loop vi, #{length - 1 + 9 * stray}, top", "halt"]
    data = [f"vi: .int {-chance.randrange(9) * stray}", "v0: .int 5", "v1: .int 6", "v2: .int 7"]
    parts = ["\n".join(code), "\n".join(table), *data]
    chance.shuffle(parts)
    head = ['.include "toolkit.seac"', '.include "library.seac"', ".relocatable" * promises]
    routine = ".routine f\nentry: add v0, vi, v0\nreturn\n.endroutine"
    return Source("p", "\n".join([*head, ".start top", *parts, routine])), promises


@pytest.mark.parametrize("count", [60, pytest.param(1000, marks=pytest.mark.slow)])
def test_placement_never_changes_what_the_shipped_macros_compute(count):
    moved_unpromised = 0
    for seed in range(count):
        source, promises = walking_program(seed)
        note = same_either_way(source, model=MODELS[seed % len(MODELS)]).note
        assert not (promises and note)
        moved_unpromised += not (promises or note)
    assert moved_unpromised


def test_a_table_may_go_on_in_an_included_file_or_under_another_label():
    source = """.include "toolkit.seac"
    top:  store #1, flags, vi
          add   vi, #1, vi
          cmp   vi, #4, top
          out!  wire, 1, v0
    vi:   .int 0
    flags: .int 0, 0
    last: .int 0
          .include "tail"
    """
    placed = same_either_way(Source("p", source), includes={"tail": Source("t", "v0: .int 0")})
    assert outcome(placed)[3][0].word == 1 << 1


@pytest.mark.parametrize("promise", ["", ".relocatable"])
@pytest.mark.parametrize("line_length", [1, 4])
def test_a_player_plays_the_table_that_it_wrote(tmp_path, promise, line_length):
    moves = ["0"] * 8 + ["1"]
    rows = [".int " + ", ".join(moves[at : at + line_length]) for at in range(0, 9, line_length)]
    code = (
        "choose: load moves, at, move\nadd at, #1, at\ncmp at, #9, chosen\nadd #0, #0, at, chosen"
    )
    (tmp_path / "p.seac").write_text("\n".join([promise, code, "at: .int 0", "moves:", *rows]))
    games = [build_game(Settings(str(tmp_path / "p.seac"), trials=99), optimize=f) for f in (0, 1)]
    plain, placed = (game.play(1, engine="fast") for game in games)
    assert (placed.animal, placed.conditioning) == (plain.animal, plain.conditioning)
    assert bool(games[1].assembly.note) != bool(promise)


@pytest.mark.parametrize("index", [0, 255, 256, 260, 999])
def test_load_and_store_reach_any_table_that_fits_the_machine(index):
    source = f""".include "toolkit.seac"
    store #-7, table, #{index}
    load  table, #{index}, x
    out   wire, 1, x
    out!  wire, 1, table + {index}
    x:    .int 0
    table: .table at=24
          .space 1000
          .endtable
    """
    _, machine = run_image(assemble_text(source).image)
    assert [to_int(word) for _, word in machine.output] == [-7, -7]
    assert not machine.overflow


@pytest.mark.parametrize("model", [Model(2), Model(4, 2), Model(16), Model(32, 4)], ids=str)
def test_placement_follows_the_model(model):
    images = (assemble_text(loop_source(0), model=each).image for each in (model, SEAC))
    fitted, for_seac = (run_image(image, model=model)[1] for image in images)
    assert fitted.output == for_seac.output
    assert fitted.cycles < for_seac.cycles


def test_a_placement_from_the_cache_is_the_one_that_was_found(monkeypatch, tmp_path):
    assemble_text(loop_source(0))  # so that the parser is not made anew
    monkeypatch.setenv("SEAC_CACHE_DIR", str(tmp_path))
    assert assemble_text(loop_source(0)).image == assemble_text(loop_source(0)).image
    assert len(list(tmp_path.glob("placements/*"))) == 1


@pytest.mark.parametrize("seed", range(5))
def test_loops_of_additions_run_at_least_1_75_times_as_fast(seed):
    plain, placed = (
        run_image(assemble_text(loop_source(seed), optimize=flag).image)[1]
        for flag in (False, True)
    )
    assert placed.output == plain.output
    assert plain.cycles >= 1.75 * placed.cycles


def test_a_full_memory_leaves_no_room_for_copies_of_literals():
    chance = Random(0)
    lines = [f"add v{chance.randrange(20)}, #{n % 4}, v{chance.randrange(20)}" for n in range(487)]
    lines += ["out! wire, 1, v0", *(f"v{n}: .int {n}" for n in range(20))]
    assert sorted(same_either_way(Source("p", "\n".join(lines))).lines) == list(range(512))


def test_literals_are_copied_to_save_waits():
    program = assemble_text(
        "top:\n" + "add #1, #1, w\nadd #1, #1, v\n" * 3 + ".goto top\nv: .int 0\nw: .int 0"
    )
    assert sum(line.kind == Kind.LITERAL for line in program.lines.values()) == 4
    first, second = (run_image(program.image, max_orders=n)[1].cycles for n in (6, 12))
    assert second - first == 6 * 4 * 48  # no wait at all


def test_operands_are_swapped_where_that_changes_nothing():
    source = "a: {} t, t+1, t+2, a\nt: .int 0, 0, 0"
    for mnemonic, swapped in [("add", True), ("mull", True), ("sub", False), ("mask", False)]:
        program = assemble_text(source.format(mnemonic))
        order = Order.decode(program.image.words[program.image.start])
        assert (order.beta < order.alpha) == swapped


def test_the_layout_is_the_same_on_every_computer():
    image = assemble_text(loop_source(0)).image
    assert crc32(format_image(image).encode()) == 0xD95445E1


def test_a_profile_favours_the_loop_that_really_runs():
    chance = Random(1)

    def loop(name, turns):
        body = "".join(
            "add v{}, v{}, v{}\n".format(*chance.sample(range(12), 3)) for _ in range(14)
        )
        return f"add #0, #0, n\n{name}: {body}add n, #1, n\ncmp n, #{turns}, {name}\n"

    source = loop("a", 1) + loop("b", 300) + loop("c", 1) + "out! wire, 1, v0\nn: .int 0\n"
    source += "".join(f"v{n}: .int {n}\n" for n in range(12))
    guessed = assemble_text(source)
    profile = profile_program(Program(guessed.image, guessed), engine="fast")
    guided = assemble_text("; a new remark\n" + source, profile=profile.traffic())
    before, after = (run_image(program.image)[1] for program in (guessed, guided))
    assert after.output == before.output
    assert after.cycles < 0.95 * before.cycles
    with pytest.raises(SeacError, match="record it again"):
        assemble_text(source.replace("add n", "sub n"), profile=profile.traffic())


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize(
    ("learner", "opponent"), [("kirsch", "inverse:25"), ("kirsch", "shannon"), ("seer", "echo:10")]
)
def test_a_game_is_the_same_but_quicker(learner, opponent, swap):
    settings = Settings(opponent, learner, forget=1 / 16, forget_every=64, trials=300)
    plain, placed = (
        build_game(settings, optimize=flag, swap_memories=swap).play(3, engine="fast")
        for flag in (False, True)
    )
    assert placed.cycles < plain.cycles
    for name in ("animal", "opponent", "orders", "conditioning"):
        assert getattr(placed, name) == getattr(plain, name)


@pytest.mark.parametrize("name", ["prime.seac", "parity.seac"])
def test_the_shipped_programs_are_placed(name):
    assert not assemble(firmware_file(name)).note


@pytest.mark.parametrize("opponent", ["random", "debruijn:9", "rule:a1^o2", "seer"])
def test_the_shipped_players_are_placed(opponent):
    assert not build_game(Settings(opponent, "champion")).assembly.note


def test_a_profile_that_the_first_release_saved_still_serves():
    source = '.include "toolkit.seac"\nload t, #1, x\nstore x, t, #0\nout! wire, 1, t\n'
    saved = Traffic.read(Path(__file__).parents[2] / "fixtures/version-1.profile")
    program = assemble_text(f"{source}x: .int 0\nt: .int 5, 6\n.relocatable", profile=saved)
    assert run_image(program.image)[1].output[0].word == 6 << 1
