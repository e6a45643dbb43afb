import asyncio
import re
import shlex
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from doubler import SOURCE, open_doubler
from textual.geometry import Region

from seac.sim.errors import SeacError
from seac.sim.progress import compiling, tick
from seac.tools.asm import assemble_text
from seac.tools.debug import Stride, open_debugger
from seac.tools.debug.frame import Frame
from seac.tools.game import Settings, build_game
from seac.tools.panel import FrontPanel
from seac.tools.panel.memories import DelayLines, Raster
from seac.tools.panel.panes import Pane
from seac.tools.panel.worker import CommandWorker
from seac.tools.programs import Program

TIMEOUT = 60  # seconds


class Keyboard:
    """Textual's pilot, which also waits for the machine."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.until(lambda: not self.app.worker.busy)

    async def type(self, command):
        await self.press(":", *command, "enter")

    async def until(self, condition):
        async with asyncio.timeout(TIMEOUT):
            while not condition():
                await asyncio.sleep(0.01)
        await self.pilot.pause()

    def strips(self, selector):
        widget = self.app.query_one(selector)
        return widget.render_lines(Region(0, 0, *widget.outer_size))

    def text(self, selector):
        return "\n".join(strip.text for strip in self.strips(selector))

    @property
    def reply(self):
        return self.text("#console Static")


def drive(app, steps, size=(80, 24)):
    async def session():
        async with app.run_test(size=size) as pilot:
            await steps(Keyboard(pilot))

    asyncio.run(session())


def game_panel(**settings):
    game = build_game(Settings(**settings))
    debugger = open_debugger(Program(game.image(0), game.assembly))
    return debugger, FrontPanel(debugger, "a game", game.conditioning)


def test_keys_step_and_go_back_and_the_words_move():
    debugger = open_doubler()

    async def steps(keyboard):
        assert "1▶again:" in keyboard.text("SourcePane")
        lines = keyboard.text(DelayLines)
        for keys, cycles in (("ppp", 3), ("mm", 96), ("P", 95), ("M", 48)):
            await keyboard.press(*keys)
            assert f"1954 time 0:00:00.{cycles:06}" in keyboard.text("Lamps")
        assert keyboard.text(DelayLines) != lines
        await keyboard.press(*"ssS", "b")
        assert "●  2▶double:" in keyboard.text("SourcePane")
        await keyboard.press("space")
        assert "Breakpoint." in keyboard.reply
        assert "00000000002+" in keyboard.text("Paper")
        await keyboard.press("b", "space")
        assert "● HALT" in keyboard.text("Lamps")

    drive(FrontPanel(debugger), steps)


def test_typed_commands_mend_a_run_that_is_out_of_tape():
    debugger = open_doubler("fast", tape=())

    async def steps(keyboard):
        await keyboard.press("space")
        assert "● INPUT" in keyboard.text("Lamps")
        await keyboard.press(
            *":feed 5q", "backspace", "enter", ":", "up", "enter", ":", "q", "escape"
        )
        await keyboard.press("space")
        assert keyboard.text("Paper").count("0000000000A+") == 2
        await keyboard.type("x [b]")
        assert "no label '[b]'" in keyboard.reply
        await keyboard.press("?")
        assert "Keys: space" in keyboard.reply

    drive(FrontPanel(debugger, "[/]"), steps)


def test_a_game_runs_at_a_chosen_speed_until_it_is_stopped():
    debugger, app = game_panel(trials=10**9)

    async def steps(keyboard):
        await keyboard.pilot.press(*"---", "space")
        await keyboard.until(lambda: "● RUN" in keyboard.text("Lamps"))
        assert "speed 1954" in keyboard.text("ControlPane")
        await keyboard.pilot.press("+")
        await keyboard.press("space")
        assert ("○ RUN" in keyboard.text("Lamps"), debugger.speed) == (True, 10)
        await keyboard.press("ctrl+c")

    drive(app, steps)
    assert (app.return_code, debugger.machine.cycles > 0) == (130, True)


@pytest.mark.parametrize("size", [(80, 24), (141, 40)])
def test_the_animals_numbers_form_on_the_raster(size):
    debugger, app = game_panel()

    def blue_or_red(keyboard):
        spots = [each.style for strip in keyboard.strips(Raster)[1:-1] for each in strip]
        shades = {style.color.triplet for style in spots if style and style.color}
        return {(red, green, blue) for red, green, blue in shades if abs(red - blue) > 80}

    async def steps(keyboard):
        await keyboard.press()
        assert all(pane.size.height and pane.region.bottom < size[1] for pane in app.query(Pane))
        assert not blue_or_red(keyboard)
        app.action_send("trial 300")
        await keyboard.until(lambda: not app.worker.busy)
        await keyboard.press("t")
        assert "trial 300, score" in keyboard.text("#console")
        assert {red > blue for red, _, blue in blue_or_red(keyboard)} == {True, False}

    debugger.go_to_trial(1)
    drive(app, steps, size)


def test_plus_one_is_blue_as_in_the_plots():
    debugger, app = game_panel()

    async def steps(keyboard):
        for number, bluer in ((1, True), (-1, False)):
            app.action_send(f"d conditioning {number}.0")
            await keyboard.press()
            spots = [each.style for strip in keyboard.strips(Raster)[1:-1] for each in strip]
            colours = [
                each.triplet
                for style in spots
                if style
                for each in (style.color, style.bgcolor)
                if each
            ]
            assert {blue > red for red, _, blue in colours if abs(red - blue) > 120} == {bluer}

    drive(app, steps)
    assert debugger.examine("conditioning") & 1


def test_stepping_by_pulses_shows_an_addition():
    debugger = open_debugger(assemble_text("add! a, a, a\na: .int 3"))
    while Frame.of(debugger).doing != "write":
        debugger.step(1, Stride.MINOR_CYCLE)

    async def steps(keyboard):
        await keyboard.press(*"pppPP", "p")
        assert "x 1 + y 1 + carry 1 = sum 1" in keyboard.text("Adder")
        await keyboard.press("p")
        rows = [line.split() for line in keyboard.text("Adder").splitlines()[2:]]
        assert rows == [["x", "0110"], ["y", "0110"], ["carry", "0011"], ["sum", "0011"]]

    drive(FrontPanel(debugger), steps, (120, 36))


def test_0_and_1_play_against_the_animal():
    debugger, app = game_panel(opponent="human")

    async def steps(keyboard):
        assert "0 and 1 play" in keyboard.reply
        await keyboard.press(*"01101")
        assert "You played 1 and the animal" in keyboard.reply
        assert "trial 6, score" in keyboard.text("#console")

    drive(app, steps)
    assert debugger.machine.words_unread == 0


def test_no_frame_is_taken_while_the_engine_compiles(monkeypatch):
    """A frame can need compiled code, and would wait for the compiler that had asked for it."""
    debugger, frames = open_doubler("fast"), []
    worker = CommandWorker(debugger, lambda _: worker.dismiss())

    def go(until):
        with compiling():
            frames.append(worker.frame.running)
        tick()
        frames.append(worker.frame.running)

    monkeypatch.setattr("seac.tools.panel.worker.FRAME_SECONDS", 0)
    monkeypatch.setattr(debugger, "go", go)
    worker.submit("go")
    worker.work()
    assert frames == [False, True]


def test_it_opens_in_a_running_event_loop(monkeypatch):
    panel = FrontPanel(open_doubler("fast"))

    async def leave(pilot):
        await pilot.press("s", "q")

    async def program():
        with pytest.raises(SeacError, match="open_async"):
            panel.open()
        return await panel.open_async()

    monkeypatch.setattr(
        panel, "run_async", partial(panel.run_async, headless=True, auto_pilot=leave)
    )
    assert asyncio.run(program()) == 0


def test_a_program_without_source_fits_a_tiny_terminal():
    debugger = open_debugger(Path(__file__).parents[2] / "vectors" / "illegal.img")

    async def steps(keyboard):
        await keyboard.press("space")
        assert "Memory, read as orders" in keyboard.text("SourcePane")
        assert "● ILLEGAL" in keyboard.text("Lamps")
        await keyboard.pilot.resize_terminal(20, 6)
        await keyboard.press("S")

    drive(FrontPanel(debugger), steps)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_in_a_real_terminal_with_keys_that_come_all_at_once(tmp_path):
    (tmp_path / "doubler.seac").write_text(SOURCE)
    seac = shlex.quote(str(Path(sys.executable).with_name("seac")))

    def tmux(*arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", "socket", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout

    def expect(pattern):
        deadline = time.monotonic() + TIMEOUT
        while not re.search(pattern, screen := tmux("capture-pane", "-p"), re.DOTALL):
            assert time.monotonic() < deadline, screen
            time.sleep(0.05)

    shell = f"{seac} debug doubler.seac; {seac} debug doubler.seac --no-panel; echo status $?; read"
    tmux("new-session", "-d", "-x", "80", "-y", "24", shell + " line")
    try:
        expect("SEAC.*Williams tubes.*Control.*Paper.*Mercury.*q quit")
        tmux("send-keys", "-l", ":feed 21\r:break count\r ")
        expect("4▶count.*0000000002A[+].*Breakpoint")
        tmux("send-keys", "q")
        expect("seac>")
        tmux("send-keys", "-l", "oops\rx twice\rquit\r")
        expect("no command 'oops'.*twice +00000000000[+].*status 0")
    finally:
        tmux("kill-server")
