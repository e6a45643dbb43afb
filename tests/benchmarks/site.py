"""The site's figures, in Chromium, from a server on this computer. Run `make site` first."""

import gzip
import statistics
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "support"))

from site_server import SITE, StaticHost, chromium, serving

from seac.tools.game import Settings, play

ROUNDS = 5
TRIALS = 100_000
PYODIDE = SITE.parents[1] / "site" / "node_modules" / "pyodide"

START_BARE_PYODIDE = """async () => {
    const started = performance.now();
    const code = `import { loadPyodide } from "${new URL("pyodide.mjs", location)}";
        await loadPyodide({ indexURL: "${new URL(".", location)}" }); postMessage(0);`;
    const script = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    await new Promise((done) => { new Worker(script, { type: "module" }).onmessage = done; });
    return performance.now() - started;
}"""

# Returns when the move was made and when it was answered, in ms since the page was asked for.
MOVE = """() => new Promise((done) => {
    const asked = performance.now();
    const observer = new MutationObserver(() => {
        observer.disconnect();
        done([asked, performance.now()]);
    });
    observer.observe(document.querySelector(".reasoning"), { childList: true, subtree: true });
    document.querySelector(".coins button").click();
})"""

TIME_GAME = """async (trials) => {
    const { play } = await import("./seac.js");
    const started = performance.now();
    const { cycles } = await play({ trials });
    return [cycles, (performance.now() - started) / 1000];
}"""


class BarePyodide(StaticHost):
    folder = PYODIDE


def report(name, figure):
    print(f"{name:<44}{figure}", flush=True)


def measure_size():
    files = [path for path in SITE.rglob("*") if path.is_file()]
    size = sum(min(path.stat().st_size, len(gzip.compress(path.read_bytes()))) for path in files)
    report("the whole site, compressed", f"{size / 1e6:.1f} MB")


def measure_start(browser, site):
    """Each visit has an empty cache. The two are timed in turns."""
    bare, painted, first_move = [], [], []
    with serving(BarePyodide) as pyodide:
        for _ in range(ROUNDS):
            with browser.new_page() as page:
                page.goto(pyodide)
                bare.append(page.evaluate(START_BARE_PYODIDE))
            with browser.new_page() as page:
                page.goto(site, wait_until="commit")
                page.wait_for_selector(".coins")
                first_move.append(page.evaluate(MOVE)[1])
                paint = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
                painted.append(page.evaluate(paint))
    bare, painted, first_move = (statistics.median(ms) / 1000 for ms in (bare, painted, first_move))
    report("the page shows after", f"{painted:.2f} s")
    report("bare Pyodide starts in", f"{bare:.2f} s")
    report("a first move is answered after", f"{first_move:.2f} s, {first_move / bare:.2f} of that")


def measure_moves(page):
    page.evaluate(MOVE)
    times = [answered - asked for asked, answered in (page.evaluate(MOVE) for _ in range(45))]
    report("a move is answered in", f"{statistics.median(times):.1f} ms; at worst {max(times):.1f}")


def measure_game(page):
    """The best of several, since the first also assembles the game and compiles the engine."""
    native, browser = [], []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        cycles = play(Settings(trials=TRIALS)).cycles
        native.append(cycles / (time.perf_counter() - started))
        cycles_there, seconds = page.evaluate(TIME_GAME, TRIALS)
        assert cycles_there == cycles
        browser.append(cycles / seconds)
    report("a game on native rtl", f"{max(native) / 1e6:,.0f} million pulses a second")
    share = max(browser) / max(native)
    report("the same in the browser", f"{max(browser) / 1e6:,.0f} million, {share:.2f} of that")


def main():
    measure_size()
    with serving() as site, chromium() as browser:
        measure_start(browser, site)
        with browser.new_page() as page:
            page.goto(site)
            page.wait_for_selector("html[data-python=ready]")
            measure_moves(page)
            measure_game(page)


if __name__ == "__main__":
    main()
