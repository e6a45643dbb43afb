import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def page(visiting):
    with visiting("#reading") as page:
        yield page


def open_page(page, title):
    page.get_by_role("navigation", name="Rooms").get_by_role("link", name="Reading").click()
    page.get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)


def test_game_in_a_lesson(page):
    open_page(page, "How the animal learns")
    box = page.locator(".experiment").first
    box.get_by_role("button", name="Run").click()
    expect(box.locator(".scores dd")).to_have_text(["191", "9"])


def test_students_program_is_timed_and_kept(page):
    open_page(page, "Why a word waits")
    box = page.locator(".experiment").first
    for text, answer in {
        "again: add a, a, a, again\na: .int 0": "It had not halted",
        "add <i>": "quick.seac:1:",
        ".table at=0\nadd! 8, 16, 24\n.endtable": "1,584 pulses",
    }.items():
        box.get_by_role("textbox").fill(text)
        box.get_by_role("button", name="Run").click()
        expect(box).to_contain_text(answer)
    open_page(page, "A first player")
    page.go_back()
    page.go_back()
    expect(box.get_by_role("textbox")).to_have_value(text)


def test_first_player_plays_and_opens_in_the_workbench(page):
    open_page(page, "A first player")
    box = page.locator(".experiment").first
    box.get_by_role("button", name="Run").click()
    expect(box.locator(".scores dd")).to_have_text(["1,963", "37"])
    box.get_by_role("button", name="Open in the Workbench").click()
    expect(page.locator(".cm-content")).to_contain_text("sub #1, rival, move, chosen")


def test_report_has_its_pictures_and_its_contents_lead_there(page):
    open_page(page, "Kirsch’s learning routine")
    page.locator("article nav a").last.click()
    expect(page.locator("article section").last).to_be_in_viewport()
    assert page.url.endswith("#reading/report")
    pictures = page.locator("article img")
    assert pictures.count() > 5
    pictures.evaluate_all("all => Promise.all(all.map((picture) => picture.decode()))")
