"""seac.js, against the command line."""

import json

import pytest
import site_server
import vectors

CALL = """async ([name, ...values]) => {
    const seac = await import("./seac.js");
    return seac[name](...values).catch((error) => ({ rejected: error.message }));
}"""
ENDLESS = "again: add a, #1, a, again\na: .int 0"


@pytest.fixture(scope="module")
def page(visiting):
    """A page of someone else's, with none of our scripts."""
    with visiting("licences.txt", ready=False) as page:
        yield page


@pytest.fixture
def call(page):
    return lambda *values: page.evaluate(CALL, list(values))


@pytest.mark.parametrize("name", vectors.NAMES)
def test_vector(call, name):
    *_, max_orders, expected = vectors.load_vector(name)
    image, tape = (vectors.FOLDER / f"{name}{suffix}" for suffix in (".img", ".tape"))
    options = {"maxOrders": max_orders, "dump": True}
    if tape.exists():
        options["input"] = tape.read_text()
    assert call("run", image.name, image.read_text(), options) == expected


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({}, ""),
        (
            {"opponent": "echo:10", "seed": 5, "trials": 3000},
            "--opponent echo:10 --seed 5 --trials 3000",
        ),
        ({"learner": "champion", "lead": 40}, "--learner champion --lead 40"),
        ({"seed": str(2**64 - 1), "trials": 99}, f"--seed {2**64 - 1} --trials 99"),
        ({"model": "words-per-line=4", "trials": 500}, "--model words-per-line=4 --trials 500"),
    ],
)
def test_game_is_the_command_lines(call, seac, options, arguments):
    printed = seac("play", *arguments.split(), "--engine", "fast", "--json").stdout
    played = call("play", options)
    expected = json.loads(printed)
    assert played == expected | {"seed": pytest.approx(expected["seed"])}


def test_text_as_windows_saves_it(call):
    source, tape = "in wire, 1, a\nout! wire, 1, a\na: .int 0\n", "1.5\n"
    saved = ["\ufeff" + text.upper().replace("\n", "\r\n\r\n") for text in (source, tape)]
    assert call("run", "A.SEAC", saved[0], {"input": saved[1]})["output"] == ["60000000000+"]


@pytest.mark.parametrize("tubes", [[], ["--tubes", "default"]])
def test_snapshot_resumes_in_mid_order(call, seac, tmp_path, tubes):
    (tmp_path / "a.seac").write_text(ENDLESS)
    seac("run", "a.seac", *tubes, "--max-cycles", 1001, "--save", "a.snapshot")
    expected = json.loads(seac("run", "a.snapshot", "--max-orders", 50, "--json").stdout)
    text = (tmp_path / "a.snapshot").read_text()
    assert call("run", "a.snapshot", text, {"maxOrders": 50}) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.seac", "add a, b"),
        ("a.img", "start 0\n5 nonsense"),
        ("a.snapshot", "{}"),
        ("a.txt", ""),
        ("deep.seac", f"a: .int {'(' * 3000}1{')' * 3000}\nb"),
        ("long.seac", f"a: .int {'-' * 3000}1\nb"),
        ("circle.seac", ".macro again\nagain\n.endmacro\nagain"),
        ("chain.seac", "".join(f"a{n} = a{n + 1} + 1\n" for n in range(3000)) + ".int a0"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_program_gets_the_command_lines_message(call, seac, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert call("run", name, text) == {"rejected": seac("run", name, expect=2).stderr.strip()}


def test_bad_game_gets_the_command_lines_message(call, seac):
    message = seac("play", "--opponent", "echo:99", expect=2).stderr.strip()
    assert call("play", {"opponent": "echo:99"}) == {"rejected": message}


def test_endless_program_lets_others_in_and_can_be_stopped(page):
    outcome = page.evaluate(
        """async (endless) => {
            const { run } = await import("./seac.js");
            const stopper = new AbortController();
            const running = run("a.seac", endless, { signal: stopper.signal }).catch((e) => e.name);
            const { orders } = await run("b.seac", endless, { maxOrders: 7 });
            stopper.abort();
            return [orders, await running];
        }""",
        ENDLESS,
    )
    assert outcome == [7, "AbortError"]


def test_page_of_another_origin_can_use_it(browser, site_url):
    class SharingHost(site_server.StaticHost):
        def end_headers(self):
            self.send_header("Access-Control-Allow-Origin", "*")
            super().end_headers()

    with site_server.serving(SharingHost) as other, browser.new_page() as page:
        page.goto(site_url + "licences.txt")
        script = "async (module) => (await import(module)).play({ trials: 10 })"
        assert page.evaluate(script, other + "seac.js")["trials"] == 10
