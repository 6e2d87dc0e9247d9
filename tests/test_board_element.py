"""`<pawdoku-board>` as `pawdoku engine` writes it."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pawdoku
import pytest
from helpers import MARKUP, PETS, PETS_SOLUTION, cell, marked, with_cell
from pawdoku import Puzzle, Rules
from pawdoku.rendering.pieces import Sprites, pictures
from playwright.sync_api import expect
from test_entries_shown import MIXED_RULES

STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:"
IMAGE = "data:image/png;base64,iVBORw0KGgo="
QUEENS = "................:AABBACBBCCDBCDDD"
TYPED = """import { PawdokuBoard } from "./pawdoku-board.mjs";
const board: PawdokuBoard = document.querySelector("pawdoku-board")!;
board.addEventListener("solved", ({ detail }) => (document.title = detail.board));
board.addEventListener("hint", ({ detail }) => (document.title = detail.kind));
board.progress = board.progress;
// @ts-expect-error
export const cheat = () => (board.solved = true);
export const isBoard = board instanceof PawdokuBoard;
"""


@pytest.fixture
def site(tmp_path, serve):
    """A page with this body, under a strict Content-Security-Policy."""
    pawdoku.write_engine(tmp_path)

    def visit(body, script="pawdoku-board.mjs"):
        head = f'<!doctype html><script type="module" src="{script}"></script>'
        (tmp_path / "index.html").write_text(head + body, encoding="utf-8")
        return serve("index.html", STRICT)

    return visit


def read(page, expression):
    return page.eval_on_selector("#board", f"async (board) => {expression}")


def drag(page, *cells):
    """With a finger."""
    touch = page.context.new_cdp_session(page)
    for place, at in enumerate(cells):
        box = cell(page, at).bounding_box()
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        kind = "touchMove" if place else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_game_in_the_docs_runs(tmp_path, serve):
    docs = (Path(__file__).parents[1] / "docs" / "board.md").read_text(encoding="utf-8")
    html = re.search(r"```html\n(.*?)```", docs, re.S)[1]
    assert len(html.splitlines()) <= 22
    pawdoku.write_engine(tmp_path / "engine")
    levels = pawdoku.pack("queens", tmp_path / "pack", easy=2, medium=0, hard=0, seed=1)["levels"]
    (tmp_path / "index.html").write_text(html, encoding="utf-8")
    page = serve("index.html")
    expect(page.locator("#rules")).to_contain_text("No two queens touch")
    for found in re.finditer("Q", levels[0]["solution"].split(":")[0]):
        page.get_by_role("gridcell").nth(found.start()).dblclick()
    page.get_by_role("button", name="Next level").click()
    assert page.eval_on_selector("pawdoku-board", "(one) => one.board") == levels[1]["puzzle"]


def test_taps_drags_and_history_on_one_of_two_boards(site):
    page = site(
        f'<pawdoku-board id="board" rules="queens" puzzle="{QUEENS}" controls></pawdoku-board>'
        f'<pawdoku-board id="other" rules="pets" puzzle="{PETS}"></pawdoku-board>'
    )
    for symbol in "xQ.":
        cell(page, 0).tap()
        expect(cell(page, 0)).to_have_attribute("data-symbol", symbol)
    drag(page, 4, 7)
    assert read(page, "board.board")[:12] == "....xxxx...."
    expect(page.locator("#board").get_by_role("status")).to_contain_text("no room")
    expect(cell(page, 4)).to_have_accessible_name(
        "Row 2, column 1, region A: marked empty, breaks a rule"
    )
    drag(page, 7, 6)
    for name, row in ("Undo", "xxxx"), ("Undo", "...."), ("Redo", "xxxx"), ("Redo", "xx.."):
        page.get_by_role("button", name=name).click()
        assert read(page, "board.board")[4:8] == row
    assert page.eval_on_selector("#other", "(one) => one.board") == PETS
    read(page, "board.style.setProperty('--pawdoku-region-1', 'rgb(1, 2, 3)')")
    expect(cell(page, 0)).to_have_css("background-color", "rgb(1, 2, 3)")


def test_the_keyboard_notes_and_events(site):
    page = site(f'<pawdoku-board id="board" rules="pets" puzzle="{PETS}"></pawdoku-board>')
    expect(page.get_by_role("gridcell")).to_have_count(81)
    page.evaluate(
        """for (const type of ["change", "hint", "solved"])
          document.addEventListener(type, ({ composed }) => (window.heard ??= []).push(composed && type))"""
    )
    for key in ["Tab", "End", "ArrowLeft", "ArrowLeft", "-", "d", "-", "?", "?"]:
        page.keyboard.press(key)
    assert (read(page, "board.notes"), marked(page, "wrong")) == ([[6, "dog"]], [6])
    expect(page.get_by_role("status")).to_have_text("The note “not dog” at r1c7 is wrong.")
    for key, notes in ("?", []), ("Control+z", [[6, "dog"]]), ("Control+Shift+Z", []):
        page.keyboard.press(key)
        assert read(page, "board.notes") == notes
    assert page.evaluate("heard") == ["change", "hint", "change", "change", "change"]
    read(page, "{ for (let n = 0; n < 999; n++) board.hint(); }")
    assert read(page, "board.board").replace("x", ".") == PETS_SOLUTION
    assert page.evaluate("heard").count("solved") == 1


def test_bad_input_is_named_and_the_board_recovers(site):
    page = site('<pawdoku-board id="board" src="none.json"></pawdoku-board>')
    alert = page.get_by_role("alert")
    expect(alert).to_have_text("none.json: cannot be fetched (404)")
    change = """async (board, settings) => {
      let told = null;
      board.addEventListener("error", ({ message }) => (told = message), { once: true });
      await Object.assign(board, settings).ready.catch(() => {});
      return [told, board.board];
    }"""
    progress = {"format": 1, "puzzle": PETS, "board": ["x", *PETS[1:]], "notes": {"1": "D"}}
    progress |= {"undo": [[[0, ".", ""]]], "redo": []}
    for settings, cause, shown in [
        ({"src": "messages.json"}, "not a pack's levels.json", None),
        ({"src": None, "rules": f"name = {MARKUP}"}, "line 1", None),
        ({"rules": "pets", "puzzle": "HD"}, "81", None),
        ({"puzzle": PETS, "progress": progress}, None, "x" + PETS[1:]),
        ({"progress": progress | {"puzzle": QUEENS}}, "another puzzle", PETS),
        ({"progress": progress | {"undo": [[[0, "<"]]]}}, "damaged", PETS),
        ({"progress": progress | {"format": 2}}, "not 2", PETS),
    ]:
        told, board = page.eval_on_selector("#board", change, settings)
        assert (cause in told if cause else told is None) and board == shown, told
        assert alert.is_visible() == (shown is None)
    assert page.locator("img").count() == 0


def test_images_are_drawn_but_not_sent_with_each_call(site, tmp_path):
    rules = Rules.from_dict(Rules.load("pets").to_dict() | {"icons": {"dog": IMAGE}})
    level = {"puzzle": PETS}
    (tmp_path / "levels.json").write_text(json.dumps({"rules": rules.to_dict(), "levels": [level]}))
    page = site('<pawdoku-board id="board" src="levels.json"></pawdoku-board>')
    expect(page.locator("#board image")).to_have_attribute("href", IMAGE)
    page.evaluate(
        """() => { const { encode } = TextEncoder.prototype;
          TextEncoder.prototype.encode = function (text) {
            (window.sent ??= []).push(text);
            return encode.call(this, text);
          }; }"""
    )
    cell(page, 0).tap()
    read(page, "board.hint()")
    assert (sent := page.evaluate("sent")) and not any("data:image" in text for text in sent)


def test_it_draws_the_pictures_that_python_does(site, tmp_path):
    with (tmp_path / "pawdoku-board.mjs").open("a") as module:
        module.write("export { Pictures };")
    games = [*map(Rules.load, Rules.built_in()), Rules(MIXED_RULES)]
    for keys in (
        Rules.load("monsters").to_dict(),
        Rules.load("pond").to_dict(),
        games[-1].to_dict(),
    ):
        names = [
            name
            for kind in ("entities", "clues", "terrain", "marks")
            for name in keys.get(kind, ())
        ]
        for icon in (IMAGE, MARKUP + "'{y}$&", "🌼", "sign", "constructor"):
            games.append(Rules.from_dict(keys | {"icons": dict.fromkeys(names, icon)}))
    script = """async (games) => {
      const { Pictures } = await import("./pawdoku-board.mjs");
      return games.map(([game, numbers]) => {
        const pictures = new Pictures(game, {});
        return [Object.fromEntries(pictures.drawn), numbers.map((given) => pictures.number(...given))];
      });
    }"""
    page = site("")
    numbers = [[9, "cell", symbol] for symbol in ".xSTW"] + [
        [2, kind, ""] for kind in ("row", "board")
    ]
    drawn = page.evaluate(script, [[rules._game.about, numbers] for rules in games])
    for rules, own in zip(games, drawn, strict=True):
        assert own == [pictures(rules), [Sprites(rules).number(*given) for given in numbers]]


def test_a_solution_counts_as_solved_and_one_piece_less_does_not(site):
    rows = [
        (name, pawdoku.generate(name, 1, seed=1).row(0, named=True)) for name in Rules.built_in()
    ]
    levels = [(name, row["puzzle"], row["solution"]) for name, row in rows]
    loose = Puzzle("pets", PETS.replace("H", "."))
    levels += [("pets", loose.text, solution) for solution in loose.solutions(3)]
    script = """async (board, [rules, puzzle, ...boards]) => {
      await Object.assign(board, { rules, puzzle }).ready;
      return boards.map((written) => Object.assign(board, { progress: { board: written } }).solved);
    }"""
    page = site('<pawdoku-board id="board"></pawdoku-board>')
    for name, puzzle, solution in levels:
        at = next(at for at, symbol in enumerate(solution) if symbol != puzzle[at])
        boards = [solution, *(with_cell(solution, at, symbol) for symbol in ".x")]
        assert page.eval_on_selector("#board", script, [name, puzzle, *boards]) == [
            True,
            False,
            False,
        ]


@pytest.mark.skipif(not all(map(shutil.which, ["esbuild", "tsc"])), reason="needs esbuild and tsc")
def test_it_type_checks_and_bundles(site, tmp_path):
    (tmp_path / "main.mts").write_text(TYPED)
    for command in (
        "tsc --strict --noEmit --target es2022 --module node16 main.mts",
        "esbuild main.mts --bundle --minify --format=esm --outfile=bundle.mjs",
    ):
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    for name in ("pawdoku.mjs", "pawdoku-board.mjs"):
        (tmp_path / name).unlink()
    body = f'<pawdoku-board rules="pets" puzzle="{PETS}" controls></pawdoku-board>'
    page = site(body, "bundle.mjs")
    page.get_by_role("button", name="Hint").click()
    expect(page).to_have_title(Puzzle("pets", PETS).hint(ruled_out=[]).kind)


def test_the_example_draws_and_hints_each_kind_of_game(tmp_path, serve):
    pawdoku.write_engine(tmp_path)
    page = serve("example.html")
    expect(page.get_by_role("gridcell")).to_have_count(81)
    page.click("#hint")
    assert marked(page, "source")
    while page.inner_text("#hint-next") == "Next":
        page.click("#hint-next")
    expect(page.locator("#message")).to_contain_text(re.compile(r"r\dc\d"))
    page.select_option("#game", "tents")
    expect(page.locator("[data-place]").filter(has_text=re.compile(r"\d"))).to_have_count(16)
    page.select_option("#game", "minesweeper")
    expect(page.locator(".cell.fixed").first).to_have_text(re.compile(r"\d"))
    page.select_option("#game", "tango")
    expect(page.get_by_role("gridcell")).to_have_count(36)
    expect(page.locator('[data-place*="-"] use').first).to_be_visible()
