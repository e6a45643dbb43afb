"""Playwright cannot drive Debian's Firefox, so firefox.html plays, and posts what it saw."""

import json
import queue
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import site_server

from seac.tools.game import Settings, build_game, play


def confine(profile, site):
    """Send whatever Firefox would ask of other hosts to the test's server, which refuses it."""
    preferences = {"network.proxy.type": 1, "network.dns.disabled": True, "network.trr.mode": 5}
    preferences["network.proxy.failover_direct"] = preferences["network.proxy.allow_bypass"] = False
    for scheme in ("http", "ssl"):
        preferences[f"network.proxy.{scheme}"] = urlsplit(site).hostname
        preferences[f"network.proxy.{scheme}_port"] = urlsplit(site).port
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))


def test_firefox_plays_a_game(tmp_path):
    results = queue.Queue()

    class Host(site_server.StaticHost):
        def translate_path(self, path):
            if path.endswith("firefox.html"):
                return str(Path(__file__).with_name("firefox.html"))
            return super().translate_path(path)

        def do_POST(self):
            if self.path == f"{site_server.SUBFOLDER}result":
                results.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_error(404)

    with site_server.serving(Host) as site:
        confine(tmp_path, site)
        command = ["firefox-esr", "--headless", "--profile", tmp_path, f"{site}firefox.html"]
        with subprocess.Popen(command) as firefox:
            try:
                seen = results.get(timeout=300)
            finally:
                firefox.terminate()

    match = build_game(Settings("human", trials=50)).start(7, engine="fast")
    for trial in range(50):
        match.move(trial % 2)
    assert seen["score"] == list(match.score)
    assert "the opposite of your" in seen["rule"]
    assert seen["game"] == json.loads(json.dumps(play(seed=7, engine="fast").as_json()))
