"""The page that a designer puts before the public."""

import json
import re

import pawdoku
import pytest
from helpers import DEVICES, MARKUP, SAMPLES, cell, follow_hint, marked, start, wait_for_engine
from pawdoku import Puzzle, Rules
from pawdoku.rendering.play import play_page, saves_name
from players import Player, missing, page_levels, publish
from playwright.sync_api import expect

REFUSE_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("refused", "SecurityError"); },
});"""
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; "
    "style-src 'unsafe-inline'; img-src data:"
)


def stored(page):
    return {key: json.loads(text) for key, text in page.evaluate("({...localStorage})").items()}


@pytest.mark.parametrize("device", DEVICES)
def test_hints_solve_a_level_that_is_reloaded_halfway(tmp_path, open_page, device):
    levels = page_levels("queens", 2, side=6, tier="medium")
    path = publish(tmp_path / "play.html", "queens", levels)
    assert not re.search("Give up|I'm stuck|Download|Your name|feel", path.read_text("utf-8"))
    player = Player(open_page, path, device)
    page, (at, symbol) = player.page, missing(levels[0])[0]
    player.start()
    player.write([(at, symbol)])
    page.clock.run_for(65_000)
    player.reload()
    expect(page.locator("#board")).to_be_hidden()
    expect(page.locator("#clock")).to_contain_text("1:0")
    player.start()
    for button, shown in ("#undo", "x" if player.touches else "."), ("#redo", symbol):
        player.use(button)
        expect(cell(page, at)).to_have_attribute("data-symbol", shown)
    hints = len(player.solve_by_hints())
    expect(page.locator("#facts")).to_contain_text(f"{hints} hints")
    for part in ("#board", "#share", "#next"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    player.start("#next")
    expect(page.locator("#level-name")).to_have_text("Level 2")


@pytest.mark.parametrize("device", DEVICES)
def test_it_plays_with_storage_refused(tmp_path, open_page, device):
    levels = [page_levels("queens", 1, side=5)[0] | {"date": "2027-01-04"}]
    path = publish(tmp_path / "play.html", "queens", levels, former_saves=["earlier"])
    player = Player(open_page, path, device, time="2027-01-04T12:00", first_script=REFUSE_STORAGE)
    expect(player.page.locator("#storage")).to_be_visible()
    player.start()
    player.solve(levels[0])
    expect(player.page.locator("#facts")).to_contain_text("1 day streak")


def test_a_hint_builds_on_the_notes_that_the_last_one_wrote(tmp_path, open_page):
    level, hint = next(
        (level, hint)
        for level in page_levels("pets", 40, tier="hard")
        if (hint := Puzzle("pets", level["puzzle"]).hint(ruled_out=[])).kind == "rule_out"
        and not any(step.empty for step in hint.steps)
    )
    player = Player(open_page, publish(tmp_path / "play.html", "pets", [level]))
    page = player.page
    player.start()
    player.use("#hint")
    follow_hint(page)
    expect(page.locator("#message")).to_have_text(hint.steps[-1].text)
    assert hint.cell in marked(page, "out")
    page.get_by_role("button", name="Note it").tap()
    player.reload()
    player.start()
    board, notes = page.eval_on_selector("#board", "(one) => [one.board, one.notes]")
    told = {pair for step in hint.steps for pair in step.eliminations}
    assert {*map(tuple, notes)} == {(at, name) for at, name in told if board[at] == "."} != set()
    player.use("#hint")
    follow_hint(page)
    following = Puzzle("pets", level["puzzle"]).hint(board, notes).steps[-1].text
    assert page.inner_text("#message") == following != hint.steps[-1].text


def test_markup_stays_text_under_the_documented_policy(tmp_path, serve):
    keys = Rules.load("pets").to_dict()
    keys["rules"][0]["text"] = MARKUP
    rules = Rules.from_dict(keys | {"title": MARKUP, "icons": {"cat": MARKUP, "human": "<b>{}$&"}})
    level = page_levels(rules, 1, tier="easy")[0]
    publish(tmp_path / "play.html", rules, [level])
    page = serve("play.html", POLICY)
    wait_for_engine(page)
    start(page)
    expect(page.locator("h1")).to_contain_text(MARKUP)
    expect(page.locator("aside li", has_text=MARKUP)).to_have_count(1)
    assert {MARKUP, "<b>{}$&"} <= {*page.locator("#board defs text").all_text_contents()}
    page.eval_on_selector("#board", "(one) => { for (let n = 0; n < 999; n++) one.hint(); }")
    page.click("#share")
    expect(page.locator("#result")).to_contain_text(f"{MARKUP} Level 1")
    expect(page.locator("#result")).to_contain_text("http://localhost/play.html")
    assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None


@pytest.mark.parametrize("published", [False, True])
def test_progress_saved_by_the_second_release_loads_whole(tmp_path, open_page, published):
    saved = json.loads((SAMPLES / "progress-2.json").read_text())
    ((key, state),) = ((key, json.loads(text)) for key, text in saved.items())
    levels = json.loads((SAMPLES / "levels-1.json").read_text())["levels"]
    path = tmp_path / "play.html"
    path.write_text(play_page(Rules.load("pets"), levels, None, published=published), "utf-8")
    player = Player(open_page, path)
    page, play = player.page, state["plays"][levels[1]["puzzle"]]
    page.evaluate("(all) => Object.assign(localStorage, all)", saved)
    player.reload()
    expect(page.locator("#dark")).to_be_checked()
    expect(page.locator("#crosses")).to_be_checked()
    player.use("#levels")
    expect(page.locator("#map .done")).to_have_attribute("data-level", "1")
    now = stored(page)[key]
    assert {name: now[name] for name in state} == state | {"revision": now["revision"]}
    player.start('[data-level="2"]')
    progress = page.eval_on_selector("#board", "(one) => one.progress")
    notes = {at: symbols for at, symbols in play["notes"].items() if symbols}
    assert notes and (progress["board"], progress["notes"]) == (play["board"], notes)
    for _ in play["undo"]:
        player.use("#undo")
    assert page.eval_on_selector("#board", "(one) => [one.board, one.notes]") == [
        play["puzzle"],
        [],
    ]


def test_progress_follows_levels_to_new_ids_and_symbols(tmp_path, open_page):
    old, keys = page_levels("pets", 3, tier="easy"), Rules.load("pets").to_dict()
    player = Player(open_page, publish(tmp_path / "play.html", "pets", old), "desktop")
    page, (at, symbol) = player.page, missing(old[1])[0]
    player.start()
    player.solve(old[0])
    player.start("#next")
    player.write([(at, symbol)])

    rules = Rules.from_dict(keys | {"entities": {"human": "D", "dog": "G"}})
    changed = str.maketrans("HD", "DG")
    levels = [
        {"id": f"new{level['id']}", "former_ids": [level["id"]], "tier": "easy"}
        | {name: level[name].translate(changed) for name in ("puzzle", "solution")}
        for level in old
    ]
    earlier = ["unknown", saves_name(Rules.load("pets"))]
    player.visit(publish(tmp_path / "play.html", rules, levels, former_saves=earlier))
    player.start()
    expect(cell(page, at)).to_have_attribute("data-symbol", symbol.translate(changed))
    player.use("#undo")
    # What was done since is not overwritten.
    player.reload()
    player.start()
    expect(cell(page, at)).to_have_attribute("data-symbol", ".")
    player.use("#levels")
    expect(page.locator("#map .done")).to_have_attribute("data-level", "1")


def test_a_designers_image_is_held_once_and_its_script_never_runs(tmp_path, open_page):
    (tmp_path / "own.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="top.ran=1">'
        '<script>top.ran=1</script><circle cx="4" cy="4" r="4" fill="teal"/></svg>'
    )
    icons = dict.fromkeys(["duck", "hen", "water"], "own.svg")
    (tmp_path / "own.toml").write_text(
        Rules.from_dict(Rules.load("pond").to_dict() | {"icons": icons}).source
    )
    rules = Rules.load(tmp_path / "own.toml")
    image = rules.to_dict()["icons"]["duck"]
    level = pawdoku.pack(rules, tmp_path, easy=2, medium=0, hard=0, seed=1)["levels"][0]
    pawdoku.write_editor(rules, tmp_path / "edit.html", level["puzzle"])
    assert Puzzle(rules, level["puzzle"]).to_svg().count(image) == 1
    for name in ("booklet.html", "edit.html", "play.html"):
        assert (tmp_path / name).read_text("utf-8").count(image) == 1
        page = open_page(tmp_path / name)
        expect(page.locator(f'image[href="{image}"]').first).to_be_attached()
        assert page.evaluate("window.ran") is None
    start(page)
    expect(page.locator("#board image")).to_have_count(3)
