"""`pawdoku edit` in headless Chromium."""

import pawdoku
import pytest
from helpers import DEVICES, PETS, cell, with_cell
from pawdoku import Puzzle
from playwright.sync_api import expect

LOOSE = PETS.replace("H", ".")


def settled(page):
    expect(page.locator("#verdict")).to_have_attribute("aria-busy", "false", timeout=60_000)
    return page.inner_text("#status")


def choose(page, layer, symbol):
    page.click(f'.tool[data-layer="{layer}"][data-symbol="{symbol}"]')


@pytest.mark.parametrize("device", DEVICES)
def test_a_designer_spoils_repairs_and_ships_a_puzzle(cli, tmp_path, open_page, device):
    cli("edit", "pets", PETS, "-o", "edit.html")
    page = open_page(tmp_path / "edit.html", **DEVICES[device])
    assert settled(page) == "Fair."
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for part in ("#board", "#tools", "#status"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    row = pawdoku.grade("pets", [PETS], effort=True).row(0, named=True)
    assert row["tier"] in page.inner_text("#facts")
    assert f"effort {row['effort']:.1f}" in page.inner_text("#facts")
    steps = Puzzle("pets", PETS).steps(only_needed=True)
    expect(page.locator("#path button")).to_have_count(len(steps))
    page.locator("#path button").last.click()
    expect(page.locator(".cell.place")).to_have_attribute(
        "data-cell", str(steps[-1].placements[0][0])
    )

    choose(page, "piece", "H")
    cell(page, PETS.index("H")).click()
    assert settled(page) == "Ambiguous."
    expect(page.locator("#pick")).to_be_disabled()
    solutions = Puzzle("pets", LOOSE).solutions(100_000)
    differing = [str(at) for at in range(81) if len({one[at] for one in solutions}) > 1]
    assert [one.get_attribute("data-cell") for one in page.locator(".differs").all()] == differing
    repairs = Puzzle("pets", LOOSE).repairs()
    expect(page.locator("#repairs button")).to_have_count(len(repairs))
    repair = repairs[-1]
    page.locator("#repairs button", has_text=repair.text).click()
    assert settled(page) == "Fair."

    page.select_option("#tier", "hard")
    page.fill("#position", "2")
    page.click("#pick")
    page.reload()
    expect(page.locator("#text")).to_have_value(repair.puzzle)
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "picks.csv")
    pack = pawdoku.pack("pets", picks=tmp_path / "picks.csv", easy=0, medium=0, hard=3, seed=1)
    assert pack["levels"][1]["puzzle"] == repair.puzzle


@pytest.mark.parametrize(
    ("game", "layer", "symbol"), [("queens", "region", "A"), ("pond", "terrain", "W")]
)
def test_a_drag_paints_a_layer_and_one_undo_takes_it_back(tmp_path, open_page, game, layer, symbol):
    puzzle = pawdoku.generate(game, 1, seed=1)["puzzle"][0]
    pawdoku.write_editor(game, tmp_path / "edit.html", puzzle)
    page = open_page(tmp_path / "edit.html")
    start, side = puzzle.index(":") + 1, Puzzle(game, puzzle).side
    first = next(row for row in range(0, side**2, side) if puzzle[start + row] != symbol)
    choose(page, layer, symbol)
    cell(page, first).drag_to(cell(page, first + side - 1))
    painted = puzzle[: start + first] + symbol * side + puzzle[start + first + side :]
    expect(page.locator("#text")).to_have_value(painted)
    status = pawdoku.grade(game, [painted])["status"][0]
    words = {"invalid": "Not a puzzle yet:", "needs_trial": "Needs trial."}
    assert settled(page) == words.get(status, f"{status.capitalize()}.")
    page.click("#undo")
    assert settled(page) == "Fair."


def test_long_work_leaves_the_page_alive_and_gives_way_to_the_next_change(tmp_path, open_page):
    # Each of hundreds of repairs is graded with effort.
    puzzle = pawdoku.generate("jigsaw", 1, tier="hard", seed=1)["puzzle"][0]
    given = next(at for at, symbol in enumerate(puzzle) if symbol != ".")
    pawdoku.write_editor("jigsaw", tmp_path / "edit.html", with_cell(puzzle, given, "."))
    page = open_page(tmp_path / "edit.html")
    # Every request to the engine is encoded on the thread that makes it.
    page.add_init_script(
        """const { encode } = TextEncoder.prototype, calls = (window.calls = new Set());
        TextEncoder.prototype.encode = function (text) {
          if (text.includes('"call":')) calls.add(JSON.parse(text).call);
          return encode.call(this, text);
        };"""
    )
    page.reload()
    choose(page, "piece", puzzle[given])
    # Both in one task, so the worker cannot have finished between them.
    was_busy = page.evaluate(
        """() => {
          document.getElementById("clear").click();
          const busy = document.getElementById("verdict").getAttribute("aria-busy");
          document.getElementById("undo").click();
          return busy;
        }"""
    )
    assert was_busy == "true"
    cell(page, given).click()
    assert settled(page) == "Fair."
    expect(page.locator("#text")).to_have_value(puzzle)
    assert page.evaluate("[...window.calls]") == ["about", "describe", "layout"]


def test_a_blank_editor_generates_and_names_bad_text(cli, tmp_path, open_page):
    cli("edit", "pets", "-o", "edit.html")
    page = open_page(tmp_path / "edit.html")
    assert settled(page) == "Ambiguous."
    page.click("#generate")
    expect(page.locator("#status")).to_have_text("Fair.")
    puzzle = page.input_value("#text")
    page.fill("#text", "<b>" + puzzle[3:])
    page.locator("#text").blur()
    expect(page.locator("#text-error")).to_contain_text("<")
    assert settled(page) == "Fair."
    assert "80" in cli("edit", "pets", PETS[1:], "-o", "edit.html", status=2).stderr
