"""Serves the built site under a subfolder, as a plain static host would, and starts Chromium."""

import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = Path(__file__).parents[2] / "build" / "site"
SUBFOLDER = "/museum/seac/"


class StaticHost(SimpleHTTPRequestHandler):
    folder = SITE

    def __init__(self, *arguments):
        super().__init__(*arguments, directory=self.folder)

    def translate_path(self, path):
        inside = path.startswith(SUBFOLDER)
        return super().translate_path(path[len(SUBFOLDER) - 1 :] if inside else "/nothing")

    def log_message(self, *_):
        pass


class QuietServer(ThreadingHTTPServer):
    def handle_error(self, *_):
        """A closed page drops its downloads."""


@contextmanager
def serving(handler=StaticHost):
    """Yields the site's address."""
    with QuietServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUBFOLDER}"
        finally:
            server.shutdown()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        no_other_hosts = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        program = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=[no_other_hosts])
