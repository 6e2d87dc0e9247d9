"""Numbers and marks in pictures, in the terminal, on the play page and in the editor."""

import random
from xml.etree import ElementTree

import pawdoku
import pytest
from helpers import cell, entries_of, follow_hint, marked, start, without
from pawdoku import Puzzle
from pawdoku.rendering import text_board
from pawdoku.rendering.play import play_page
from playwright.sync_api import expect
from test_editor import choose, settled

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "reduced_motion": "reduce"}
TANGO = (
    "...S.......M....M..............M....:"
    "r1c1-r1c2=E/r1c2-r2c2=E/r4c2-r4c3=E/r4c4-r5c4=E/r5c6-r6c6=D"
)
TENTS = "T.T.........T...:r1=2/r3=0/r4=1/c2=2"
MIXED_RULES = """
name = "mixed"
regions = "irregular"
side = 4
per_unit = "any"
entities = { dog = "D" }
clues = { tree = "T" }
terrain = { water = "W" }
marks = { fence = "F", link = "L" }
icons = { link = "<" }
rules = [
  { each = ["row", "column", "region", "board"], sees = "dog", exactly = "number" },
  { each = "tree", sees = "dog", within = "king", exactly = "number" },
  { each = "dog", sees = "dog", within = "orthogonal", blocked_by = "fence", at_most = 0 },
  { each = "dog", sees = "water", within = "here", at_most = 0 },
  { each = "link", sees = "dog", at_least = 1 },
]
"""
MIXED = (
    ".....T..........:AABBAABBCCDDCCDD:...............W:"
    "r1=1/c3=2/region2=0/board=5/r2c2=3/r3c1-r3c2=F/r3c3-r4c3=L"
)
# Clicks from within the page spare a round trip for each screen of each hint.
FOLLOW_ALL_HINTS = """() => {
  const byId = (id) => document.getElementById("board").shadowRoot.getElementById(id);
  for (let clicks = 0; clicks < 2000 && document.getElementById("ending").hidden; clicks++) {
    byId(byId("hinting").hidden ? "hint" : "hint-next").click();
  }
}"""


@pytest.fixture
def play(tmp_path, open_page):
    def begin(puzzle):
        (solution,) = puzzle.solutions(1)
        level = {"id": puzzle.id, "puzzle": puzzle.text, "solution": solution, "tier": "hard"}
        (path := tmp_path / "play.html").write_text(play_page(puzzle.rules, [level], None), "utf-8")
        start(page := open_page(path, **PHONE))
        return page

    return begin


@pytest.fixture
def edit(tmp_path, open_page):
    def begin(rules, text=None):
        pawdoku.write_editor(rules, tmp_path / "edit.html", text)
        return open_page(tmp_path / "edit.html", **PHONE)

    return begin


def written(page):
    return entries_of(page.input_value("#text"))


def test_a_picture_has_each_number_and_mark_in_its_place():
    drawn = ElementTree.fromstring(Puzzle(pawdoku.Rules(MIXED_RULES), MIXED).to_svg())
    numbers = {group.get("transform"): "".join(group.itertext()) for group in drawn.findall("{*}g")}
    assert numbers == {
        "translate(400 0)": "1",
        "translate(200 400)": "2",
        "translate(200 0)": "0",
        "translate(150 -100)": "Total: 5",
        "translate(100 100)": "3",
    }
    fence, link = drawn.findall("{*}use")[-2:]
    assert [(use.get("x"), use.get("y")) for use in (fence, link)] == [
        ("50", "200"),
        ("200", "250"),
    ]
    assert "".join(drawn.find(f".//*[@id='{link.get('href')[1:]}']").itertext()) == "<"


def test_a_step_frames_what_it_places_apart_from_what_it_empties():
    puzzle = Puzzle("akari", pawdoku.generate("akari", 1, tier="hard", seed=1)["puzzle"][0])
    steps = puzzle.steps(only_needed=True)
    assert any(step.placements for step in steps) and any(step.empty for step in steps)
    for index, step in enumerate(steps):
        frames = ElementTree.fromstring(puzzle.to_svg(index)).findall("{*}rect[@fill='none']")
        dashed = [frame for frame in frames if frame.get("stroke-dasharray")]
        emptied = {*step.empty, *(cell for cell, _ in step.eliminations)}
        assert (len(frames) - len(dashed), len(dashed)) == (len(step.placements), len(emptied))


def test_the_terminal_shows_every_kind_of_entry():
    puzzle = Puzzle(pawdoku.Rules(MIXED_RULES), MIXED)
    shown = text_board.board(puzzle.rules, puzzle.layout(), puzzle.text, {})
    assert [line.rstrip() for line in shown.plain.splitlines()] == [
        "   Total: 5",
        "     c1    c2    c3    c4",
        "   +--A--------+--B--------+",
        "r1 |  .     .  |  .     .  | 1",
        "   +           +           +",
        "r2 |  .     3  |  .     .  |",
        "   +--C--------+--D--------+",
        "r3 |  .  #  .  |  .     .  |",
        "   +           +  L        +",
        "r4 |  .     .  |  .     .w |",
        "   +-----------+-----------+",
        "                  2",
        "   region B: 0",
    ]


@pytest.mark.parametrize("game", ["tango", "tents", "akari", "minesweeper", "binairo", "paddock"])
def test_hints_finish_a_hard_level_from_a_players_own_start(play, game):
    small = {} if game == "paddock" else {"side": 6}
    puzzle = Puzzle(game, pawdoku.generate(game, 1, tier="hard", seed=1, **small)["puzzle"][0])
    page, layout, solution = play(puzzle), puzzle.layout(), puzzle.solve()
    beside = [number for number in layout.numbers if number.kind != "cell"]
    expect(page.locator("#stage [data-place]")).to_have_count(len(beside) + len(layout.marks))
    assert page.locator("#board .cell > svg text").all_text_contents() == [
        str(own.number) for own in layout.cells if own.number is not None
    ]
    board = list(puzzle.text)
    for at in random.Random(1).sample([at for at in range(36) if board[at] == "."], 3):
        board[at] = solution[at].replace(".", "x")
        cell(page, at).press(board[at])
    page.tap("#hint")
    follow_hint(page)
    hint = puzzle.hint("".join(board), ruled_out=[])
    expect(page.locator("#message")).to_contain_text(hint.steps[-1].text)
    expect(page.locator("#message")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate(FOLLOW_ALL_HINTS)
    expect(page.locator("#message")).to_contain_text("Solved in")


def test_taps_go_through_the_entities_of_a_full_board(play):
    page = play(Puzzle("tango", TANGO))
    expect(page.locator("#tools button:visible")).to_have_count(2)
    for symbol in "SM.S":
        cell(page, 0).tap()
        expect(cell(page, 0)).to_have_attribute("data-symbol", symbol)
    cell(page, 1).click(button="right")
    expect(cell(page, 1)).to_have_attribute("data-symbol", "M")
    expect(page.locator('[data-place="r1c1-r1c2"] .faulty')).to_have_count(1)
    assert "to the right" in cell(page, 0).get_attribute("aria-label")


def test_a_fault_names_only_the_mark_or_number_whose_rule_it_breaks():
    def places(board):
        faults = Puzzle(pawdoku.Rules(MIXED_RULES), puzzle).check(board.ljust(16, "."))
        return {(fault.rule, fault.place) for fault in faults}

    puzzle = "." * 16 + ":AABBAABBCCDDCCDD:" + "." * 16 + ":r4=0/region4=0/r1c1-r1c2=L"
    assert places("DD") == {(3, None)}
    assert places("xx") == {(5, "r1c1-r1c2")}
    assert places("." * 15 + "D") == {(1, "r4"), (1, "region4")}


def test_a_mark_that_counts_two_entities_does_not_claim_to_choose_between_them():
    rules = pawdoku.Rules("""
        name = "crumbs"
        box = [2, 2]
        entities = { mouse = "M", cheese = "C" }
        marks = { crumb = "K" }
        rules = [{ each = "crumb", sees = ["mouse", "cheese"], exactly = 2 }]
    """)
    first = Puzzle(rules, "M" + "." * 15 + ":r1c1-r1c2=K").steps()[0]
    assert "only r1c2 is left, so a cheese goes in r1c2, where no mouse fits." in first.text


def test_a_lamp_lights_cells_as_far_as_a_wall(play):
    text = ".3".ljust(16, ".")
    page = play(Puzzle("akari", text))
    assert not marked(page, "lit")
    cell(page, 0).tap()
    assert marked(page, "lit") == [0, 4, 8, 12]
    assert Puzzle("akari", "L" + text[1:]).to_svg().count('opacity=".4"') == 4


def test_pieces_without_partners_show_as_broken(play):
    puzzle = Puzzle("tents", TENTS)
    page, board = play(puzzle), "TATxx.x.....T..."
    for at, symbol in enumerate(board):
        if symbol in "Ax":
            cell(page, at).press(symbol)
    faults = puzzle.check(board)
    assert "unpaired" in {fault.kind for fault in faults}
    assert marked(page, "broken") == sorted({at for fault in faults for at in fault.cells})


def test_the_editor_sets_and_rubs_out_each_kind_of_entry(edit):
    page = edit(pawdoku.Rules(MIXED_RULES))
    choose(page, "number", "")
    page.fill("#value", "2")
    for name in ("row 2", "column 3", "region A"):
        page.get_by_label(f"Number of {name}:").tap()
    cell(page, 10).tap()
    page.get_by_label("Number of the board").focus()
    page.keyboard.type("12")
    choose(page, "mark", "F")
    cell(page, 5).tap(position={"x": 35, "y": 3})
    for _ in range(2):
        cell(page, 14).press("Shift+ArrowRight")
    entries = ["r2=2", "c3=2", "region1=2", "board=12", "r3c3=2", "r1c2-r2c2=F", "r4c3-r4c4=L"]
    assert written(page) == entries
    page.get_by_label("Number of row 2").press("9")
    expect(page.locator("#tool-note")).to_have_text("The number of row 2 can be 0 to 4.")
    # A number goes with its clue.
    cell(page, 10).press("Delete")
    page.get_by_label("Number of column 3").press("Delete")
    assert written(page) == [entry for entry in entries if entry not in ("r3c3=2", "c3=2")]
    page.click("#clear")
    assert not written(page)


@pytest.mark.parametrize(("game", "kind"), [("tango", "mark"), ("akari", "number")])
def test_the_editor_offers_repairs_of_entries(edit, game, kind):
    text = pawdoku.generate(game, 1, side=6, seed=1)["puzzle"][0]
    loose = Puzzle(game, without(text, entries_of(text)[0]))
    repair = next(repair for repair in loose.repairs() if repair.kind == kind)
    page = edit(game, loose.text)
    assert settled(page) != "Fair."
    button = page.locator("#repairs button", has_text=repair.text)
    button.focus()
    expect(page.locator("#stage .picked, #stage .cause")).to_have_count(1)
    button.click()
    assert settled(page) == "Fair."
    expect(page.locator("#text")).to_have_value(repair.puzzle)
