"""What makes the play page a game: its lessons, hints, assists and map."""

import json
import random

import pawdoku
import pytest
from helpers import (
    DEVICES,
    SAMPLES,
    cell,
    choose_level,
    follow_hint,
    marked,
    start,
    wait_for_engine,
)
from pawdoku import Puzzle
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    made = {}
    for game in ("pets", "queens"):
        folder = tmp_path_factory.mktemp(game)
        pack = pawdoku.pack(game, folder, easy=8, medium=6, hard=4, curve="teach", seed=1)
        made[game] = folder / "play.html", pack["levels"]
    return made


def write(page, index, symbol):
    page.click(f'.tool[data-symbol="{symbol}"]')
    cell(page, index).click()


def solve_by_hints(page):
    for _ in range(200):
        if page.is_visible("#next"):
            return
        page.click("#hint")
        follow_hint(page)
        page.click("#hint-next")
    pytest.fail("the hints do not lead to the solution")


@pytest.mark.parametrize("device", DEVICES)
def test_a_newcomer_is_taught_and_goes_on_without_a_questionnaire(packs, open_page, device):
    path, levels = packs["pets"]
    page = open_page(path, **DEVICES[device])
    page.click("#start")
    page.click("#welcome summary")
    expect(page.locator("#welcome").get_by_text("Nothing stands next to a cat")).to_be_visible()
    page.click("#guide")
    expect(page.locator("#hint-next")).to_be_visible()
    assert follow_hint(page) == ["Where to look", "Why", "The move"]
    for part in ("#board", "#message", "#hint-next"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    cell(page, marked(page, "place")[0]).click()
    expect(page.locator("#message")).to_contain_text("That's it!")
    solve_by_hints(page)
    expect(page.locator("#feelings")).to_be_hidden()
    page.click("#next")
    expect(page.locator("#levels")).to_contain_text("Level 2")
    expect(page.locator("#board")).to_be_visible()

    number, level = next(
        pair for pair in enumerate(levels, 1) if pair[1].get("teaches") == "intersection"
    )
    choose_level(page, number)
    step = next(step for step in level["steps"] if step["technique"] == "intersection")
    expect(page.locator("#card-step")).to_contain_text(step["text"])
    expect(page.locator("#card .cell.out, #card .cell.empty").first).to_be_visible()
    expect(page.locator("#card-close")).to_be_in_viewport(ratio=1)
    page.clock.run_for(60_000)
    page.click("#card-close")
    expect(page.locator("#board")).to_be_visible()
    assert page.inner_text("#clock") < "0:30"
    page.click("#levels")
    expect(page.locator("#map-title")).to_have_text("1 of 18 solved")
    expect(page.locator("#map .done")).to_contain_text("✓ 0:")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("game", "device"), [("pets", "phone"), ("queens", "desktop")])
def test_hints_follow_a_players_own_route(packs, open_page, game, device):
    path, levels = packs[game]
    puzzle, solution = Puzzle(game, levels[-1]["puzzle"]), levels[-1]["solution"]
    page = open_page(path, **DEVICES[device])
    start(page)
    choose_level(page, len(levels))
    if page.is_visible("#card"):
        page.click("#card-close")
    board, rng = list(puzzle.text), random.Random(1)
    free = [at for at in range(puzzle.side**2) if board[at] == "."]
    for at in rng.sample(free, 8):
        board[at] = solution[at].replace(".", "x")
        write(page, at, board[at])

    hint = puzzle.hint("".join(board), ruled_out=[])
    page.click("#hint")
    assert marked(page, "source") and not marked(page, "place") + marked(page, "out")
    first = page.inner_text("#message")
    page.click("#hint-next")
    page.click("#hint-back")
    expect(page.locator("#message")).to_have_text(first)
    assert follow_hint(page)[-2:] == ["Why", "The move"]
    expect(page.locator("#message")).to_have_text(hint.steps[-1].text)
    assert marked(page, "cause") == sorted(hint.steps[-1].causes)
    assert hint.cell in marked(page, hint.kind.removeprefix("rule_"))
    page.click("#hint-close")

    slip = next(at for at in free if board[at] == "." != solution[at])
    write(page, slip, "x")
    page.click("#hint")
    assert follow_hint(page) == ["Where to look", "A mistake"]
    assert marked(page, "wrong") == [slip]
    page.click("#hint-next")
    solve_by_hints(page)
    expect(page.locator("#message")).to_contain_text("Solved in")


def test_marks_differ_in_shape(packs, open_page):
    path, levels = packs["queens"]
    page, shapes = open_page(path), {}
    start(page)
    choose_level(
        page, next(n for n, level in enumerate(levels, 1) if level.get("teaches") == "intersection")
    )
    shapes["out"] = page.locator("#card .out .marks, #card .empty .marks").first.inner_html()
    page.click("#card-close")
    choose_level(page, 1)
    page.click("#hint")
    follow_hint(page)
    (at,) = marked(page, "place")
    shapes["place"] = page.inner_html("#board .place .marks")
    write(page, at, "x")
    page.click("#hint-close" if page.is_visible("#hint-close") else "#hint")
    follow_hint(page)
    shapes["wrong"] = page.inner_html("#board .wrong .marks")
    assert ["dasharray" in shape for shape in shapes.values()] == [True, False, False]
    assert ["<path" in shapes[name] for name in ("place", "wrong")] == [False, True]


def test_assists_notes_restart_and_dark(packs, open_page):
    path, levels = packs["pets"]
    level = levels[0]
    page = open_page(path, color_scheme="dark")
    expect(page.locator("#dark")).to_be_checked()
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.uncheck("#dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != dark
    start(page)
    assert not marked(page, "blocked") + marked(page, "crossed")
    page.check("#crosses")
    page.check("#shading")
    missing = [at for at in range(81) if level["puzzle"][at] != level["solution"][at]]
    cat = level["puzzle"].index("C")
    crossed, blocked = {*marked(page, "crossed")}, {*marked(page, "blocked")}
    assert cat + (1 if cat % 9 < 8 else -1) in crossed <= blocked and not crossed & {*missing}

    at, symbol = missing[0], level["solution"][missing[0]]
    page.click("#not")
    write(page, at, symbol)
    expect(cell(page, at)).to_have_attribute("data-symbol", ".")
    assert ", not " in cell(page, at).get_attribute("aria-label")
    page.click("#hint")
    follow_hint(page)
    assert marked(page, "wrong") == [at]
    page.click("#hint-close")
    page.click("#restart")
    assert ", not " not in cell(page, at).get_attribute("aria-label")
    page.click("#undo")
    assert ", not " in cell(page, at).get_attribute("aria-label")


def test_a_quick_drag_skips_no_cell_and_a_full_row_shows_as_broken(packs, open_page):
    page = open_page(packs["queens"][0])
    level = packs["queens"][1][0]
    side = Puzzle("queens", level["puzzle"]).side
    first = next(
        row for row in range(0, side**2, side) if "Q" not in level["puzzle"][row : row + side]
    )
    start(page)
    expect(page.locator("#not")).to_have_count(0)
    page.click('.tool[data-symbol="x"]')
    cell(page, first).drag_to(cell(page, first + side - 1))
    expect(page.locator('#board .cell[data-symbol="x"]')).to_have_count(side)
    assert {*range(first, first + side)} <= {*marked(page, "broken")}
    expect(page.locator("#message")).to_contain_text("no room")


def test_a_playtest_fixes_and_records_the_assists(cli, packs, tmp_path, open_page):
    source = packs["pets"][0].with_name("pack.json")
    options = ["playtest", "pets", source, "--players", 1, "--batch", 2, "-o", "test", "--assists"]
    assert "shading" in cli(*options, "shade", status=2).stderr
    cli(*options, "crosses")
    assert json.loads((tmp_path / "test" / "playtest.json").read_text())["assists"] == ["crosses"]
    page = open_page(tmp_path / "test" / "player-01.html")
    page.click("#start")
    expect(page.locator("#shading")).to_be_disabled()
    assert marked(page, "crossed") and not marked(page, "blocked")
    with page.expect_download() as download:
        page.click("#download")
    assert json.loads(download.value.path().read_text())["plays"][0]["assists"] == ["crosses"]


def test_progress_saved_by_the_first_release_still_loads(tmp_path, open_page):
    pack = pawdoku.pack("pets", tmp_path, update=SAMPLES / "pack-1.json", seed=1)
    saved = json.loads((SAMPLES / "progress-1.json").read_text())
    page = open_page(tmp_path / "play.html")
    page.evaluate("(all) => all.forEach((pair) => localStorage.setItem(...pair))", [*saved.items()])
    page.reload()
    wait_for_engine(page)
    expect(page.locator("#levels")).to_contain_text("Level 2")
    page.click("#start")
    (state,) = map(json.loads, saved.values())
    _, at, symbol = state["plays"][pack["levels"][1]["puzzle"]]["moves"][-1]
    expect(cell(page, at)).to_have_attribute("data-symbol", symbol)
    page.click("#undo")
    expect(cell(page, at)).to_have_attribute("data-symbol", ".")
    page.click("#levels")
    expect(page.locator("#map .done")).to_have_attribute("data-level", "1")
