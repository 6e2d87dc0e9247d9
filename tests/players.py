"""Someone at a published page, who has only a touch screen or only a keyboard."""

import pawdoku
from helpers import DEVICES, cell, wait_for_engine
from pawdoku.rendering.play import play_page
from playwright.sync_api import expect

# Null on a solved board, and "" where no hint is open.
HINT_BUTTON = """(board) => {
  const button = board.shadowRoot.querySelector("#hint-next");
  return board.solved ? null : button.parentNode.hidden ? "" : button.textContent;
}"""


def page_levels(rules, count, **options):
    rows = pawdoku.generate(rules, count, seed=1, **options)
    return rows.select("id", "puzzle", "solution", "tier").to_dicts()


def publish(path, rules, levels, **options):
    html = play_page(pawdoku.Rules.load(rules), levels, None, published=True, **options)
    path.write_text(html, encoding="utf-8")
    return path


def missing(level):
    pairs = enumerate(zip(level["puzzle"].split(":")[0], level["solution"], strict=False))
    return [(at, solved) for at, (shown, solved) in pairs if shown != solved]


class Player:
    def __init__(self, open_page, path, device="phone", **options):
        self.page = open_page(path, **DEVICES[device], reduced_motion="reduce", **options)
        self.touches = device == "phone"

    def use(self, selector):
        control = self.page.locator(selector)
        control.tap() if self.touches else control.press("Enter")

    def start(self, selector="#start"):
        self.use(selector)
        if self.page.is_visible("#welcome"):
            self.use('#welcome [value="skip"]')
        expect(self.page.locator("#board")).to_be_visible()

    def write(self, moves):
        for at, symbol in moves:
            place = cell(self.page, at)
            for _ in range(4):
                if place.get_attribute("data-symbol") != symbol:
                    place.tap() if self.touches else place.press(symbol)
            assert place.get_attribute("data-symbol") == symbol

    def solve(self, level):
        self.write(missing(level))
        expect(self.page.locator("#ending-title")).to_contain_text("Solved in")

    def solve_by_hints(self):
        """Returns the text of the button that ended each hint."""
        endings, page = [], self.page
        for _ in range(400):
            if (button := page.eval_on_selector("#board", HINT_BUTTON)) is None:
                return endings
            endings += [button] * (button not in ("", "Next"))
            self.use("#hint-next" if button else "#hint") if self.touches else page.keyboard.press(
                "?"
            )
        raise AssertionError("the hints do not lead to the solution")

    def reload(self):
        self.page.reload()
        wait_for_engine(self.page)

    def visit(self, path):
        self.page.goto("about:blank")
        self.page.goto(path.as_uri())
        wait_for_engine(self.page)
