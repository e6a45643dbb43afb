"""What holds for the whole site: its size, small screens, the keyboard, and failures."""

import gzip
import re
from pathlib import Path

import pytest
import site_server
from playwright.sync_api import expect

PAGES = [
    *("play", "play/watch?trials=50", "machine", "workbench", "reading"),
    *(f"reading/{name}" for name in ("learning", "waiting", "player", "report")),
]
NAMELESS = re.compile(r'- (button|link|textbox|combobox|checkbox|slider|img)(?! ")')


def test_site_is_at_most_15_mb_compressed():
    files = [path.read_bytes() for path in site_server.SITE.rglob("*") if path.is_file()]
    assert sum(min(len(each), len(gzip.compress(each, 1))) for each in files) <= 15_000_000


@pytest.fixture(scope="module")
def phone(visiting):
    with visiting(width=360, reduced_motion="reduce") as page:
        yield page


@pytest.mark.parametrize("address", PAGES)
def test_page_fits_a_phone_and_its_controls_have_names(phone, address):
    heading = phone.get_by_role("heading", level=1)
    phone.evaluate(
        "location.hash = '#play/watch?trials=1'" if address == "play" else "location.hash = '#play'"
    )
    expect(heading).to_contain_text("Watch" if address == "play" else "Outwit")
    before = heading.text_content()
    phone.evaluate("(address) => { location.hash = address }", address)
    expect(heading).not_to_have_text(before)
    expect(phone.locator("#notices")).to_be_empty()
    phone.locator("details").evaluate_all("all => all.forEach((each) => { each.open = true })")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    assert not NAMELESS.findall(phone.locator("body").aria_snapshot())
    assert phone.evaluate("document.getAnimations().length") == 0


def test_keyboard_reaches_every_view(visit):
    page = visit(ready=False)
    page.wait_for_selector(".coins")
    for _ in range(6):  # the skip link, the name, and four views
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page).to_have_title("Reading · SEAC")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("How the animal learns")


@pytest.mark.parametrize("address", ["#nowhere", "#constructor", "#%E0%A4%A", "#reading/<i>"])
def test_bad_link_gets_a_message(phone, address):
    phone.evaluate("(address) => { location.hash = address }", address)
    expect(phone.locator("#notices")).to_contain_text("This link names no")
    phone.get_by_role("button", name="Dismiss").click()


@pytest.mark.parametrize(
    ("file", "fault"),
    [
        *((file, "missing") for file in ("main.js", "worker.js", "manifest.json", "play-")),
        ("python/interpreter", "missing"),
        ("python/libraries", "cut short"),
        ("manifest.json", "cut short"),
    ],
)
def test_failed_download_gets_a_message(browser, file, fault):
    class FaultyHost(site_server.StaticHost):
        def do_GET(self):
            if not self.path.startswith(site_server.SUBFOLDER + file):
                super().do_GET()
            elif fault == "missing":
                self.send_error(404)
            else:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(Path(self.translate_path(self.path)).read_bytes()[:200])

    with site_server.serving(FaultyHost) as site, browser.new_page() as page:
        page.goto(site)
        expect(page.locator(".notice")).to_contain_text("could not be downloaded", timeout=120_000)


@pytest.mark.parametrize(
    ("file", "script"),
    [
        ("main.js", "new syntax that is unknown"),
        ("worker.js", "delete self.DecompressionStream;"),
        ("worker.js", "WebAssembly.compile = () => Promise.reject();"),
        ("worker.js", "WebAssembly.validate = () => false;"),
    ],
)
def test_old_browser_gets_a_message(browser, site_url, file, script):
    source = script + (site_server.SITE / file).read_text(encoding="utf-8")
    with browser.new_page() as page:
        page.route(
            f"**/{file}", lambda route: route.fulfill(body=source, content_type="text/javascript")
        )
        page.goto(site_url)
        expect(page.locator(".notice")).to_contain_text("too old", timeout=120_000)


def test_page_opened_from_a_folder_says_to_serve_it(browser):
    with browser.new_page() as page:
        page.goto((site_server.SITE / "index.html").as_uri())
        expect(page.locator(".notice")).to_contain_text("make serve")
