"""These tests drive the built site. `make site-test` builds it and runs them."""

from contextlib import ExitStack, contextmanager

import pytest
import site_server

TIMEOUT_MS = 120_000


@pytest.fixture(scope="session")
def site_url():
    with site_server.serving() as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect

    expect.set_options(timeout=TIMEOUT_MS / 4)
    with site_server.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def visiting(browser, site_url):
    """A new visitor's page. No script may fail, and nothing may be asked of another host."""

    @contextmanager
    def visit(address="", *, width=1280, ready=True, prepare=None, **options):
        faults = []

        def check_host(request):
            if not request.url.startswith((site_url, "blob:", "data:")):
                faults.append(request.url)

        with browser.new_context(viewport={"width": width, "height": 800}, **options) as context:
            context.set_default_timeout(TIMEOUT_MS)
            context.on("request", check_host)
            context.on("weberror", lambda failure: faults.append(failure.error))
            page = context.new_page()
            if prepare:
                prepare(page)
            page.goto(site_url + address)
            if ready:
                page.wait_for_selector("html[data-python=ready]")
            yield page
        assert not faults

    return visit


@pytest.fixture
def visit(visiting):
    """`visit("#machine", width=360)` returns a page, which is closed after the test."""
    with ExitStack() as pages:
        yield lambda *address, **options: pages.enter_context(visiting(*address, **options))
