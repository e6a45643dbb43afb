"""The view called The machine."""

import re

import pytest
from playwright.sync_api import expect

PARTS = 15
INK = """unit => {
    const canvas = document.querySelectorAll(`.unit-${unit} canvas`)[1];
    return canvas.toDataURL();
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def clock(page):
    return page.locator(".view-machine [data-count=clock]")


def pulses(page):
    return int(re.sub(r"\D", "", clock(page).inner_text()))


def start_over(page, program="game"):
    page.get_by_label("Program").select_option(program)
    button(page, "Reset").click()
    expect(clock(page)).to_have_text("0:00:00.000000")


@pytest.fixture(scope="module")
def page(visiting):
    with visiting("#machine") as page:
        expect(button(page, "Stop")).to_be_visible()  # it starts by itself
        yield page


def test_steps_go_forward_and_back_and_the_drawing_follows(page):
    start_over(page)
    seen = {}
    for name, time in [
        ("Step one minor cycle", 48),
        ("Step one pulse", 49),
        ("Step one pulse", 50),
        ("Back one pulse", 49),
        ("Step one minor cycle", 96),
        ("Back one minor cycle", 48),
    ]:
        button(page, name).click()
        expect(clock(page)).to_have_text(f"0:00:00.{time:06}")
        drawn = page.evaluate(INK, "mercury")
        assert seen.setdefault(time, drawn) == drawn
    assert len(set(seen.values())) == len(seen)
    for name, orders in [("Step one order", "1"), ("Step one order", "2"), ("Back one order", "1")]:
        button(page, name).click()
        expect(page.locator(".view-machine [data-count=orders]")).to_have_text(orders)


def test_the_slowest_speed_is_a_pulse_a_second_and_the_fastest_ends_the_game(page, seac):
    start_over(page)
    speed = page.get_by_role("slider", name="Speed")
    speed.press("Home")
    expect(speed).to_have_attribute("aria-valuetext", "A pulse a second")
    started = page.evaluate("performance.now()")
    button(page, "Run").click()
    expect(clock(page)).not_to_have_text("0:00:00.000000")
    assert pulses(page) <= (page.evaluate("performance.now()") - started) / 1000
    speed.press("End")
    expect(button(page, "Run again")).to_be_visible()
    expect(page.locator(".narration")).to_contain_text("Halted.")
    cycles = re.search(r'"cycles": (\d+)', seac("play", "--json", "--engine", "fast").stdout)[1]
    minutes, seconds = clock(page).inner_text().split(":")[1:]
    assert round((int(minutes) * 60 + float(seconds)) * 1e6) == int(cycles)


def test_the_keyboard_reaches_every_part_and_each_has_its_grade(page):
    start_over(page)
    button(page, "Step one order").focus()
    names = set()
    for _ in range(PARTS):
        page.keyboard.press("Tab")
        name = page.evaluate("document.activeElement.ariaLabel")
        expect(page.get_by_role("tooltip").get_by_role("heading")).to_have_text(name)
        expect(page.locator(":focus")).to_have_accessible_description(
            re.compile("documented|convention")
        )
        names.add(name)
    assert len(names) == PARTS == page.locator(".part").count()
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()


def test_pointing_names_a_part_and_a_click_enlarges_a_tube(page):
    start_over(page)
    button(page, "The adder").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("carry")
    button(page, "The bank of tubes").hover()
    before = page.evaluate(INK, "williams")
    button(page, "The bank of tubes").click()
    page.wait_for_function(f"before => ({INK})('williams') !== before", arg=before)


def test_the_loudspeaker_is_silent_until_asked(page):
    page.evaluate("""() => {
        window.sounds = 0;
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (at) { sounds++; start.call(this, at); };
    }""")
    start_over(page)
    page.get_by_role("slider", name="Speed").fill("7")
    button(page, "Run").click()
    expect(clock(page)).not_to_have_text("0:00:00.000000")
    assert page.evaluate("sounds") == 0
    button(page, "Loudspeaker").click()
    page.wait_for_function("() => sounds > 2")
    button(page, "Loudspeaker").click()
    button(page, "Stop").click()


def test_a_phone_with_reduced_motion_gets_a_still_drawing_that_fits(visit):
    page = visit("#machine/hello.seac", width=360, reduced_motion="reduce")
    expect(page.locator(".narration")).to_contain_text("just been started")
    expect(page.get_by_label("Program")).to_have_value("hello.seac")
    expect(button(page, "Run")).to_be_visible()
    assert pulses(page) == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for canvas in page.locator(".unit canvas").all():
        assert canvas.bounding_box()["width"] > 280
