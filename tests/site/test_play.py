import re

import pytest
from playwright.sync_api import expect

from seac.tools.game import Settings, build_game, play

SEED = 7


def scores(page):
    return page.locator(".scores dd:visible")


def signed(number):
    return f"{number:+.2f}".replace("-", "−")


def test_game_by_keyboard_is_the_machines_and_ends_with_the_rule(visit):
    page = visit(f"#play/?seed={SEED}", ready=False)
    match = build_game(Settings("human", trials=50)).start(SEED, engine="fast")
    page.wait_for_selector(".coins")
    page.keyboard.press("1")  # perhaps before Python has started
    page.wait_for_selector("html[data-python=ready]")
    trial = match.move(1)
    while trial.number < 49:
        page.keyboard.press(("0", "ArrowRight")[trial.animal])
        trial = match.move(trial.animal)
    expect(page.get_by_text("Trial 49 of 50")).to_be_visible()
    expect(scores(page)).to_have_text(list(map(str, trial.score)))
    reasoning = page.locator(".reasoning")
    expect(reasoning).to_contain_text(f"{trial.odds:.0%} for 1")
    expect(reasoning).to_contain_text(f"from {signed(trial.before)} to {signed(trial.after)}")
    o2, a2, o1, a1 = f"{trial.stimulus:04b}"
    expect(page.locator(".seen .coin")).to_have_text([o2, o1, a2, a1])
    expect(page.locator(".numbers [aria-current] b")).to_have_text(signed(trial.after))
    expect(page.locator("#announcements")).to_contain_text(f"It played {trial.animal}.")

    for key in f"{trial.animal}000":  # the last three come too late
        page.keyboard.press(key)
    verdict = page.get_by_role("region", name="The animal’s verdict")
    expect(verdict).to_be_focused()
    expect(verdict).to_contain_text("you repeat the animal's last move", ignore_case=True)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Play 0")).to_be_focused()
    expect(scores(page)).to_have_text(["0", "0"])
    expect(page.locator("#notices")).to_be_empty()


def test_short_game_on_a_phone_survives_a_bad_seed_and_finds_no_rule(visit):
    page = visit("#play/?seed=lucky", width=360, has_touch=True)
    expect(page.locator("#notices")).to_contain_text("'lucky'")
    page.get_by_role("button", name="Dismiss").tap()
    for move in "01101":
        page.get_by_role("button", name=f"Play {move}").tap()
    page.get_by_role("button", name="End here").tap()
    expect(page.get_by_role("heading", name="It found no rule")).to_be_visible()
    expect(page.locator(".stage").get_by_role("img")).to_have_accessible_name(
        re.compile("after 5 trials")
    )


class TestWatching:
    @pytest.fixture(scope="class")
    @staticmethod
    def page(visiting):
        with visiting("#play/watch?trials=10") as page:
            yield page

    def test_settings_give_the_command_lines_game(self, page):
        page.get_by_label("Speed").select_option("Flat out")
        page.get_by_role("combobox", name="Opponent").select_option("rule")
        page.get_by_label("Its expression").fill("a1 & ~o3")
        for label, text in {"noise": "20", "Seed": "3", "Stop after": "4000"}.items():
            page.get_by_label(label).fill(text)
        page.get_by_role("button", name="Start").click()
        result = play(Settings("rule:a1 & ~o3", noise=20, trials=4000), 3, engine="fast")
        counts = [f"{result.animal:,}", f"{result.opponent:,}"]
        expect(scores(page)).to_have_text(counts)
        titles = page.locator(".dense > div").evaluate_all("all => all.map((cell) => cell.title)")
        shown = [float(title.split()[-1].replace("−", "-")) for title in titles]
        assert shown == pytest.approx(result.conditioning, abs=0.006)
        page.reload()  # the address holds the settings
        expect(scores(page)).to_have_text(counts, timeout=120_000)

    def test_endless_game_pauses_and_does_not_grow(self, page):
        page.evaluate("location.hash = '#play/watch?opponent=random&trials=1000000000000'")
        page.get_by_label("Speed").select_option("Flat out")
        expect(page.locator(".duel-status")).to_contain_text(
            re.compile(r"^\d{3},\d{3} trials"), timeout=120_000
        )
        page.get_by_role("button", name="Pause").click()
        page.wait_for_function(
            """async () => {
                const read = () => document.querySelector(".duel-status").textContent;
                const before = read();
                await new Promise((done) => setTimeout(done, 500));
                return read() === before;
            }"""
        )
        assert page.locator(".duel polyline").evaluate("line => line.points.length") <= 1200

    @pytest.mark.parametrize(
        ("query", "message"),
        [
            ("opponent=<b>bold</b>", "there is no opponent '<b>bold</b>'"),
            ("timeConstant=soon", "the time constant"),
            ("seed=-1", "seed"),
            ("colour=red", "there is no option 'colour'"),
            ("opponent=human", "cannot be watched"),
        ],
    )
    def test_bad_link_gets_a_message(self, page, query, message):
        page.evaluate("(query) => { location.hash = `#play/watch?${query}` }", query)
        expect(page.locator(".watch .notice")).to_contain_text(message)
