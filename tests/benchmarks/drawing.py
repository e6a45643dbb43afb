"""The frame rate of the site's drawing at each speed, and how soon an endless program stops.

Usage: make site-draft, and then python tests/benchmarks/drawing.py
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import site_server

SECONDS = 2
WIDTHS = (1280, 360)
# A frame counts as drawn if a canvas was cleared for it, and as new if the clock has moved.
MEASURE = """async seconds => {
    const clock = document.querySelector(".view-machine [data-count=clock]");
    const read = () => clock.textContent.split(":").reduce((sum, part) => sum * 60 + +part, 0);
    const prototype = CanvasRenderingContext2D.prototype, clear = prototype.clearRect;
    let cleared = false, drawn = 0, fresh = 0, last = read();
    prototype.clearRect = function (...box) { cleared = true; clear.apply(this, box); };
    const first = last, start = await new Promise(requestAnimationFrame);
    let now = start;
    while (now - start < seconds * 1000) {
        now = await new Promise(requestAnimationFrame);
        drawn += cleared;
        fresh += read() !== last;
        [cleared, last] = [false, read()];
    }
    prototype.clearRect = clear;
    return [drawn, fresh, (last - first) * 1e6].map(count => count * 1000 / (now - start));
}"""
STOP = """async () => {
    const started = performance.now();
    document.querySelector(".view-machine .run").click();
    const said = document.getElementById("announcements");
    await new Promise(done => new MutationObserver(done).observe(said, {childList: true}));
    return performance.now() - started;
}"""


def processor_seconds(browser):
    """Those of all the browser's processes. Other work on the computer changes them little."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return sum(process["cpuTime"] for process in processes["processInfo"])


def measure(page):
    speed = page.get_by_role("slider", name="Speed")
    page.get_by_role("button", name="Stop").click()
    for notch in range(int(speed.get_attribute("max")) + 1):
        speed.fill(str(notch))
        label = speed.get_attribute("aria-valuetext")
        page.locator(".view-machine .run").click()
        page.wait_for_timeout(300)
        before = processor_seconds(page.context.browser)
        drawn, fresh, pulses = page.evaluate(MEASURE, SECONDS)
        cost = (processor_seconds(page.context.browser) - before) * 1000 / (drawn * SECONDS)
        stop = page.evaluate(STOP)
        row = f"{drawn:6.1f} {fresh:6.1f} {cost:10.1f} {pulses:15,.0f} {stop:9.0f}"
        print(f"{label:>20} {row}", flush=True)


if __name__ == "__main__":
    with site_server.serving() as url, site_server.chromium() as browser:
        for width in WIDTHS:
            print(f"{f'{width} px wide':>20} frames    new ms a frame pulses a second  stop, ms")
            with browser.new_context(viewport={"width": width, "height": 1000}) as context:
                page = context.new_page()
                page.set_default_timeout(120_000)
                page.goto(url + "#machine")
                measure(page)
