"""What a person does at a game built on the starter."""

from pathlib import Path

from playwright.sync_api import Locator, Page

from support.node import run_runner

# The shell takes its seeds and its bots' choices from Math.random.
SEEDED = "{ let n = 123456789; Math.random = () => (n = (n * 48271) % 2147483647) / 2147483647 }"


def shared_url(folder: Path) -> str:
    return Path(run_runner(folder, "share", "out/game.html")["path"]).as_uri()


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name)


def start(page: Page, *seats: str) -> None:
    """Start from the setup screen, with a "Person" or a "Bot" in each seat."""
    for number, kind in enumerate(seats, 1):
        if number > page.locator("select").count():
            button(page, "Add a seat").click()
        page.get_by_label(f"Seat {number} is played by").select_option(label=kind)
    button(page, "Start game").click()
    if "Bot" in seats:
        page.get_by_label("Fast bots").check()


def play_to_end(page: Page) -> list[str]:
    """Press the last control on offer until the game is over. Returns the text of each."""
    # Found and pressed in one step, since a bot may move between two.
    press = """() => {
        const controls = [...document.querySelectorAll('main button:enabled')]
        const text = controls.at(-1)?.textContent.trim()
        if (controls.length && text !== 'Play again') controls.at(-1).click()
        return controls.length && { text }
    }"""
    pressed = []
    while (text := page.wait_for_function(press).json_value()["text"]) != "Play again":
        pressed.append(text)
        assert len(pressed) < 500, "the game does not end"
    return pressed


def headline(page: Page) -> str:
    return page.locator("main h2").first.inner_text()
