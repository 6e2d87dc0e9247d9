"""Takes the docs' screenshots, after `make demo`: python docs/images/pages.py."""

import base64
import datetime
import json
import shutil
from pathlib import Path

import pawdoku
from pawdoku.rendering.play import play_page
from playwright.sync_api import Browser, Page, sync_playwright

here = Path(__file__).resolve().parent
demo = here.parents[1] / "demo"
levels = json.loads((demo / "levels.json").read_text(encoding="utf-8"))["levels"]


def opened(browser: Browser, name: str, width: int, height: int) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce")
    page.goto((demo / name).as_uri())
    return page


def play_screens(page: Page) -> list[bytes]:
    page.click("#start")
    page.get_by_role("button", name="I know how").click()
    for level in levels[:6]:
        if page.is_visible("#card"):
            page.click("#card-close")
        # A level starts a frame after its card has closed.
        page.wait_for_selector("#cover", state="hidden")
        for cell, symbol in enumerate(level["solution"]):
            if symbol != level["puzzle"][cell]:
                page.locator(f'#board [data-cell="{cell}"]').press(symbol, delay=1500)
        page.click("#next")
    card = page.screenshot()
    page.click("#card-close")
    for button in (
        "#hint",
        "#hint-next",
        "#hint-next",
        "#hint-next",
        "#hint",
        "#hint-next",
        "#hint-next",
    ):
        page.click(button)
    hint = page.screenshot()
    page.emulate_media(color_scheme="dark")
    page.click("#levels")
    return [hint, card, page.screenshot()]


def daily_screens(browser: Browser) -> list[bytes]:
    today, rules = datetime.date.today(), pawdoku.Rules.load("queens")
    rows = pawdoku.generate(rules, 40, seed=1).select("id", "puzzle", "solution", "tier").to_dicts()
    days = [row | {"date": str(today + datetime.timedelta(n - 35))} for n, row in enumerate(rows)]
    (demo / "daily.html").write_text(play_page(rules, days, None), encoding="utf-8")
    page = opened(browser, "daily.html", 360, 660)
    page.wait_for_selector("#start:enabled")
    shots = [page.screenshot()]
    page.click("#start")
    page.get_by_role("button", name="I know how").click()
    page.click("#hint")
    page.click("#hint-next")
    page.click("#hint-next")
    shots.append(page.screenshot())
    for cell, symbol in enumerate(days[35]["solution"]):
        if symbol != days[35]["puzzle"][cell]:
            page.locator(f'#board [data-cell="{cell}"]').press(symbol, delay=1500)
    shots.append(page.screenshot())
    page.emulate_media(color_scheme="dark")
    page.click("#levels")
    return [*shots, page.screenshot()]


def save_side_by_side(browser: Browser, shots: list[bytes], name: str) -> None:
    sheet = browser.new_page(viewport={"width": 372 * len(shots) - 12, "height": 660})
    pictures = (
        f'<img src="data:image/png;base64,{base64.b64encode(one).decode()}">' for one in shots
    )
    sheet.set_content(f'<body style="margin:0;display:flex;gap:12px">{"".join(pictures)}')
    sheet.screenshot(path=here / name)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    save_side_by_side(browser, play_screens(opened(browser, "play.html", 360, 660)), "play.png")
    save_side_by_side(browser, daily_screens(browser), "published.png")

    thinned = pawdoku.grade("pets", [level["puzzle"].replace("C", ".", 1) for level in levels[20:]])
    ambiguous = thinned.filter(status="ambiguous")["puzzle"]
    pawdoku.write_editor("pets", demo / "edit.html", ambiguous[0])
    editor = opened(browser, "edit.html", 820, 660)
    editor.wait_for_selector('#verdict[aria-busy="false"]')
    editor.screenshot(path=here / "editor.png")
