"""The view called Workbench."""

import json
import re
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest
from playwright.sync_api import expect

FIXTURES = Path(__file__).parents[1] / "fixtures"
OLD_LINK = (FIXTURES / "version-1.link").read_text().strip()
DOUBLED = "0000000002A+\n000000000C8+\n"
COUNTING = "again: add n, #1, n\nout teletype, 1, n\ncmp n, #3, again\nadd! n, #0, n\nn: .int 0\n"
MARKUP = '<img src=x onerror="document.title=1">'


def link(record, version=1):
    packed = zlib.compress(json.dumps(record).encode())
    return f"#workbench/{version}." + urlsafe_b64encode(packed).decode().rstrip("=")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def editor(page):
    return page.get_by_role("textbox", name="Program")


def source(page):
    return "\n".join(page.locator(".cm-line").all_text_contents())


def paper(page):
    return page.get_by_role("region", name="Paper")


def position(page):
    return page.locator(".position")


def follow(page, address):
    page.evaluate("address => location.hash = address", address)


def open_program(page, name, text, **more):
    follow(page, link({"name": name, "text": text, **more}))
    expect(page.get_by_label("Open program")).to_have_value(f"own:{name}")


def run_to(page, news):
    button(page, "Run").click()
    expect(position(page)).to_contain_text(news)


def upload(page, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    with page.expect_file_chooser() as chooser:
        button(page, "Open a file").click()
    chooser.value.set_files(file)


def download(page, name, folder):
    with page.expect_download() as started:
        button(page, name).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


@pytest.fixture(scope="module")
def page(visiting):
    with visiting("#workbench") as page:
        expect(page.get_by_label("Open program")).to_have_value("example:hello.seac")
        yield page


def test_an_example_is_highlighted_and_types_the_command_lines_paper(page, seac):
    seac("examples", ".")
    offered = page.locator("optgroup[label=Examples] option")
    assert offered.count() >= 9
    page.get_by_label("Open program").select_option("example:roots.seac")
    expect(page.locator(".token-meta").first).to_have_text(re.compile(r"^\.\w+$"))
    run_to(page, "Halted.")
    expected = seac("run", "roots.seac", "--paper", "--engine", "fast").stdout
    expect(paper(page)).to_have_js_property("textContent", expected)
    expect(page.get_by_text("Only the end is shown.")).to_be_hidden()


def test_mistakes_stand_at_their_lines_until_mended(page):
    open_program(page, "wrong.seac", "x: .int 0\nadd! x, nothing, x")
    run_to(page, "cannot run")
    expect(page.get_by_label("Mistakes")).to_contain_text("'nothing'")
    expect(page.locator(".cm-lintRange-error")).to_have_text("nothing")
    button(page, "Line 2").click()
    page.keyboard.press("Control+Delete")
    page.keyboard.type("x")
    expect(page.get_by_label("Mistakes").get_by_role("listitem")).to_have_count(0)
    run_to(page, "Halted.")


def test_breakpoints_and_memory_by_keyboard_alone(page):
    open_program(page, "count.seac", COUNTING)
    editor(page).focus()
    for key in ("ArrowDown", "ArrowDown", "F9", "Control+Enter"):
        page.keyboard.press(key)
    expect(page.locator(".cm-present")).to_have_text("cmp n, #3, again")
    counter = page.get_by_role("row").filter(has=page.get_by_role("cell", name="n", exact=True))
    expect(counter).to_contain_text("00000000001+")
    page.keyboard.press("Control+Enter")
    expect(counter).to_contain_text("00000000002+")
    button(page, "Back one order").press("Enter")
    expect(paper(page)).to_have_text("00000000001+")
    page.get_by_label("Debugger command").fill("deposit n 9")
    page.keyboard.press("Enter")
    expect(counter).to_contain_text("00000000009+")
    editor(page).press("Tab")
    expect(editor(page)).not_to_be_focused()


def test_a_program_goes_on_when_its_tape_is_lengthened(page):
    follow(page, OLD_LINK)
    expect(editor(page)).to_contain_text("Doubles α — “each” word")
    run_to(page, "The tape has run out")
    expect(paper(page)).to_have_js_property("textContent", DOUBLED)
    upload(page, "more.tape", b"\xef\xbb\xbf5\r\n")
    expect(page.get_by_label("Tape")).to_have_value("21\n100\n5\n")
    button(page, "Run").click()
    expect(paper(page)).to_have_js_property("textContent", DOUBLED + "0000000000A+\n")


@pytest.mark.parametrize("unit", ["wire", "flexowriter"])
def test_endless_printing_stops_at_once_and_does_not_grow_the_page(page, unit):
    open_program(page, f"{unit}.seac", f"top: add n, #1, n\nout {unit}, 8, n, top\nn: .space 8")
    button(page, "Run").click()
    expect(page.get_by_text("Only the end is shown.")).to_be_visible()
    size = "[document.body.scrollHeight, document.querySelectorAll('*').length]"
    before, orders = page.evaluate(size), page.locator(".view-workbench [data-count=orders]")
    for _ in range(5):
        expect(orders).not_to_have_text(orders.inner_text())
    assert page.evaluate(size) == before
    assert len(page.locator("main").inner_text()) < 50_000
    button(page, "Stop").click()
    expect(position(page)).to_contain_text("Next:")
    stopped_at = orders.inner_text()
    page.wait_for_timeout(200)
    assert orders.inner_text() == stopped_at


def test_downloads_open_on_the_command_line_and_here(page, seac, tmp_path):
    open_program(page, "files.seac", COUNTING)
    assert download(page, "Source", tmp_path).read_text() == COUNTING
    seac("run", "files.seac", "--vcd", "native.vcd", "--max-cycles", 100_000)
    native, ours = tmp_path / "native.vcd", download(page, "Waveform", tmp_path)
    assert ours.read_bytes() == native.read_bytes()
    button(page, "Step one order").click()
    snapshot = download(page, "Snapshot", tmp_path)
    whole, resumed = (
        seac("run", name, "--json", "--engine", "fast").stdout for name in ("files.seac", snapshot)
    )
    assert json.loads(resumed) == json.loads(whole)
    upload(page, snapshot.name, snapshot.read_bytes())
    expect(page.get_by_label("Open program")).to_have_value("own:files.snapshot")
    run_to(page, "Halted.")
    expect(page.locator(".view-workbench [data-count=orders]")).to_have_text("10")


def test_a_file_from_notepad_opens_and_a_picture_does_not(page):
    upload(page, "Notes.SEAC.txt", COUNTING.replace("\n", "\r\n").encode("utf-8-sig"))
    expect(page.get_by_label("Open program")).to_have_value("own:Notes.SEAC")
    assert source(page) == COUNTING
    upload(page, "cat.png", b"\x89PNG\0")
    expect(page.locator("#notices")).to_contain_text("cat.png: a file's name must end in .seac")


def test_text_from_a_link_stays_text(page):
    escaped = MARKUP.replace('"', '\\"')
    text = f'.include "library.seac"\ntype "{escaped}"\nhalt\n; {MARKUP}'
    follow(page, link({"name": f"../{MARKUP}.seac", "text": text, "tape": f"; {MARKUP}"}))
    expect(editor(page)).to_contain_text(MARKUP)
    run_to(page, "Halted.")
    expect(paper(page)).to_have_text(MARKUP)
    open_program(page, "script.py", "import js; js.postMessage(1)")
    expect(page.get_by_label("Mistakes")).to_contain_text("must end in .seac")
    assert page.locator("main img[src=x]").count() == 0


@pytest.mark.parametrize(
    ("address", "message"),
    [
        (OLD_LINK[:-20], "damaged, or was cut short"),
        ("#workbench/%%%", "damaged"),
        (link([1]), "damaged"),
        (link({"name": "a.seac", "text": 5}), "damaged"),
        (link({}, version=2), "newer version"),
        (link({"name": "a.seac", "text": " " * 20_000_000}), "limit of 2 MB"),
    ],
    ids=["short", "junk", "list", "number", "newer", "huge"],
)
def test_a_bad_link_gets_a_message_and_changes_nothing(page, address, message):
    open_program(page, "kept.seac", COUNTING)
    follow(page, address)
    expect(page.locator("#notices")).to_contain_text(message)
    assert source(page) == COUNTING


def test_a_player_of_ones_own_meets_the_animal(page, seac, tmp_path):
    button(page, "New player").click()
    button(page, "Play a game").click()
    download(page, "Source", tmp_path)
    options = ["--opponent", "player.seac", "--trials", 1000, "--engine", "fast", "--json"]
    result = json.loads(seac("play", *options).stdout)
    expect(page.locator(".player .duel.over")).to_contain_text(str(result["animal"]))
    open_program(page, "loop.seac", "choose: cmp #0, #1, choose, chosen")
    button(page, "Play a game").click()
    expect(page.locator(".player [role=alert]")).to_contain_text("loop.seac")


def test_the_machine_view_shows_the_same_run(page):
    open_program(page, "shared.seac", COUNTING)
    button(page, "Step one order").click()
    button(page, "Watch it in the machine").click()
    expect(page.locator(".narration")).to_contain_text("teletype")
    button(page, "Step one order").click()
    page.get_by_role("link", name="Workbench").click()
    expect(paper(page)).to_have_text("00000000001+")


def test_another_model_takes_the_command_lines_time(page, seac, tmp_path):
    model = "words-per-line=32,multiplier-digits=1"
    open_program(page, "model.seac", COUNTING)
    page.get_by_label("Model").select_option(model)
    run_to(page, "Halted.")
    options = ["--model", model, "--engine", "fast", "--json"]
    cycles = json.loads(seac("run", download(page, "Source", tmp_path), *options).stdout)["cycles"]
    clock = page.locator(".view-workbench [data-count=clock]")
    expect(clock).to_have_text(f"0:00:{cycles / 1e6:09.6f}")


def test_renaming_replaces_nothing_and_another_tab_follows(page):
    open_program(page, "taken.seac", "; taken")
    open_program(page, "draft.seac", "; draft")
    page.once("dialog", lambda dialog: dialog.accept("TAKEN"))
    button(page, "Rename").click()
    expect(page.locator("#notices")).to_contain_text("TAKEN.seac already")
    page.once("dialog", lambda dialog: dialog.accept("final"))
    button(page, "Rename").click()
    expect(page.get_by_label("Open program")).to_have_value("own:final.seac")
    expect(page.get_by_role("option", name="draft.seac")).to_have_count(0)
    with page.context.new_page() as other:
        other.goto(page.url)
        expect(editor(other)).to_have_text("; draft")
        editor(other).fill("; from the other tab")
        expect(editor(page)).to_have_text("; from the other tab")


def test_work_survives_a_reload_and_no_link_replaces_it(visit):
    stored = json.loads((FIXTURES / "version-1-storage.json").read_text())
    fill = f"if (!localStorage.length) Object.assign(localStorage, {json.dumps(stored)})"
    page = visit("#workbench", width=360, prepare=lambda page: page.add_init_script(fill))
    expect(page.get_by_label("Tape")).to_have_value("21\n100\n")
    editor(page).press_sequentially("; mine ")
    mine = source(page)
    page.reload()
    expect(editor(page)).to_contain_text("; mine")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    follow(page, OLD_LINK)
    expect(page.get_by_label("Open program")).to_have_value("own:double-2.seac")
    page.get_by_label("Open program").select_option("own:double.seac")
    assert source(page) == mine

    button(page, "Copy a link").click()
    shared = page.get_by_role("textbox", name="Link").input_value()
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete").click()
    expect(editor(page)).not_to_contain_text("; mine")
    page.goto(shared)
    expect(editor(page)).to_contain_text("; mine")


def test_a_browser_that_stores_nothing_says_so_and_keeps_the_work_for_now(visit):
    refuse = (
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
    )
    page = visit(OLD_LINK, ready=False, prepare=lambda page: page.add_init_script(refuse))
    expect(page.get_by_text("This browser cannot keep your work.")).to_be_visible()
    open_program(page, "other.seac", COUNTING)
    page.get_by_label("Open program").select_option("own:double.seac")
    expect(editor(page)).to_contain_text("Doubles")
