"""The real page in headless Chromium."""

import json

import pawdoku
import polars as pl
from helpers import (
    DEVICES,
    GERMAN_FILE,
    MARKUP,
    cell,
    choose_level,
    follow_hint,
    marked,
    start,
    wait_for_engine,
)
from playwright.sync_api import expect


def missing(puzzle):
    solution = pawdoku.Puzzle("pets", puzzle).solve()
    return [(index, symbol) for index, symbol in enumerate(solution) if symbol != puzzle[index]]


def place(page, moves, press="click"):
    for index, symbol in moves:
        page.clock.run_for(2000)
        getattr(page.locator(f'.tool[data-symbol="{symbol}"]'), press)()
        getattr(cell(page, index), press)()


def test_from_a_playtest_to_a_pack(cli, tmp_path, open_page):
    cli(
        "generate",
        "pets",
        "-n",
        200,
        "--max-notes",
        3,
        "--max-cases",
        3,
        "--seed",
        1,
        "-o",
        "corpus",
    )
    cli("playtest", "pets", "corpus", "--players", 2, "--batch", 2, "--seed", 1, "-o", "test")
    warm_up, first, second = json.loads((tmp_path / "test" / "playtest.json").read_text())[
        "players"
    ]["player-01"]
    page = open_page(tmp_path / "test" / "player-01.html")
    page.fill("#name", MARKUP)
    page.click("#start")
    for index, symbol in missing(warm_up["puzzle"]):
        cell(page, index).press(symbol.lower())
    page.get_by_role("button", name="Easy").click()
    page.click("#next")

    moves = missing(first["puzzle"])
    page.click("#start")
    place(page, moves[:3])
    page.click("#pause")
    expect(page.locator("#board")).to_be_hidden()
    paused_at = page.inner_text("#clock")
    page.clock.run_for(600_000)
    page.reload()
    wait_for_engine(page)
    assert page.inner_text("#clock") == paused_at != "0:00"
    page.click("#start")
    expect(cell(page, moves[0][0])).to_have_attribute("data-symbol", moves[0][1])
    page.clock.run_for(60_000)
    page.click("#stuck")
    page.fill("#note", MARKUP)
    page.click("#save-note")
    place(page, moves[3:])
    page.get_by_role("button", name="I had to guess").click()
    page.click("#next")

    page.click("#start")
    page.clock.run_for(30_000)
    page.evaluate(
        "Object.defineProperty(document, 'hidden', {value: true}); "
        "document.dispatchEvent(new Event('visibilitychange'))"
    )
    expect(page.locator("#board")).to_be_hidden()
    page.click("#start")
    page.click("#hint")
    page.click("#give-up")
    page.click("#confirm-give-up")
    with page.expect_download() as download:
        page.click("#next")
    download.value.save_as(tmp_path / "results.json")

    _, solved, given_up = json.loads((tmp_path / "results.json").read_text())["plays"]
    assert [move[1:] for move in solved["moves"]] == list(map(list, moves))
    assert 60 + 2 * len(moves) <= solved["seconds"] < 600
    assert (given_up["outcome"], [event["type"] for event in given_up["events"]]) == (
        "gave_up",
        ["pause", "hint"],
    )
    assert "too little data" in cli("calibrate", "pets", "results.json", "-o", "fit").stderr
    assert first["id"] in pl.read_csv(tmp_path / "fit" / "rejects.csv")["id"]
    report = open_page(tmp_path / "fit" / "report.html")
    expect(report.locator("figcaption q")).to_have_text(MARKUP)
    assert report.evaluate("window.ran") is None
    quotas = ["--easy", 2, "--medium", 2, "--hard", 2]
    cli(
        "pack",
        "fit/rules.toml",
        "--times",
        "fit/times.csv",
        "--exclude",
        "fit/rejects.csv",
        *quotas,
        "-o",
        "pack",
    )
    timed = {
        level["id"]
        for level in json.loads((tmp_path / "pack" / "pack.json").read_text())["levels"]
        if level["seconds"]
    }
    assert timed == {second["id"]}
    cli("pack", "pets", "--times", "fit/times.csv", *quotas, "-o", "pack")
    assert first["id"] in (tmp_path / "pack" / "pack.json").read_text()


def test_a_pack_on_a_phone_with_broken_rules_undo_and_hints(tmp_path, open_page):
    rules = pawdoku.Rules.from_dict(pawdoku.Rules.load("pets").to_dict() | {"title": MARKUP})
    level = pawdoku.pack(rules, tmp_path, easy=1, medium=1, hard=1, seed=1)["levels"][2]
    page = open_page(tmp_path / "play.html", **DEVICES["phone"])
    expect(page.locator("h1")).to_have_text(MARKUP)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    start(page)
    choose_level(page, 3)
    cat = level["puzzle"].index("C")
    beside = cat + (1 if cat % 9 < 8 else -1)
    place(page, [(beside, "H")], "tap")
    expect(page.locator(".cell.broken").first).to_be_visible()
    expect(cell(page, beside)).to_have_accessible_name(
        f"Row {cat // 9 + 1}, column {beside % 9 + 1}: human, breaks a rule"
    )
    page.tap("#hint")
    follow_hint(page)
    assert marked(page, "wrong") == [beside]
    page.tap("#hint-close")
    page.tap("#undo")
    expect(page.locator(".cell.broken")).to_have_count(0)
    for _ in level["puzzle"]:
        if not page.is_visible("#hint"):
            break
        page.tap("#hint")
        follow_hint(page)
        if page.inner_text("#hint-next") == "Note it":
            page.tap("#hint-next")
            continue
        index = (marked(page, "place") or marked(page, "empty"))[0]
        assert f"r{index // 9 + 1}c{index % 9 + 1}" in page.inner_text("#message")
        place(page, [(index, level["solution"][index].replace(".", "x"))], "tap")
        if page.is_visible("#hint-close"):
            page.tap("#hint-close")
    expect(page.locator("#message")).to_contain_text("Solved in")
    pawdoku.pack(rules, tmp_path, update=tmp_path, easy=2, seed=2)
    page.reload()
    wait_for_engine(page)
    page.tap("#levels")
    expect(page.locator("#map .done")).to_have_attribute("data-level", "4")


def test_a_phone_on_its_side_and_a_drag_that_one_undo_takes_back(tmp_path, open_page):
    puzzle = pawdoku.pack("pets", tmp_path, easy=1, medium=0, hard=0, seed=1)["levels"][0]["puzzle"]
    page = open_page(tmp_path / "play.html", viewport={"width": 740, "height": 360})
    start(page)
    for control in ("#board", "#tools", "#undo"):
        expect(page.locator(control)).to_be_in_viewport(ratio=1)
    page.click('.tool[data-symbol="x"]')
    crosses = page.locator('.cell[data-symbol="x"]')
    cell(page, 80 if puzzle[80] == "." else 79).click()
    cell(page, puzzle.index(".")).hover()
    page.mouse.down()
    for index in range(9):
        cell(page, index).hover()
    page.mouse.up()
    expect(crosses).to_have_count(1 + puzzle[:9].count("."))
    page.click("#undo")
    expect(crosses).to_have_count(1)


def test_a_page_says_so_where_scripts_cannot_run(tmp_path, open_page):
    pawdoku.pack("pets", tmp_path, easy=1, medium=0, hard=0, seed=1, messages=GERMAN_FILE)
    expect(
        open_page(tmp_path / "play.html", java_script_enabled=False).locator("#no-engine")
    ).to_be_visible()
    page = open_page(tmp_path / "play.html")
    start(page)
    expect(page.locator("#no-engine")).to_be_hidden()
    page.click("#hint")
    follow_hint(page)
    puzzle = json.loads((tmp_path / "levels.json").read_text())["levels"][0]["puzzle"]
    hint = pawdoku.Puzzle("pets", puzzle, messages=GERMAN_FILE).hint(ruled_out=[])
    expect(page.locator("#message")).to_contain_text(hint.steps[-1].text)
    expect(page.locator("aside")).to_contain_text("Neben einer Katze steht nichts.")
