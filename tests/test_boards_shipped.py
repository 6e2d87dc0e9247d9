"""Boards with regions in packs, corpora, pictures and pages."""

import json
import re
from itertools import combinations

import fastjsonschema
import numpy as np
import pawdoku
import pytest
from helpers import SAMPLES, choose_level, follow_hint, make_rules, start
from pawdoku import Puzzle
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queens")
    pawdoku.pack("queens", folder, side="7..10", easy=8, medium=8, hard=8, seed=1)
    return folder


def test_a_pack_of_mixed_sides_verifies(mixed):
    document = json.loads((mixed / "pack.json").read_text())
    assert {level["grade"]["side"] for level in document["levels"]} == {7, 8, 9, 10}
    assert document["format"] == json.loads((mixed / "levels.json").read_text())["format"] == 2
    fastjsonschema.validate(pawdoku.pack_schema(2), document)
    assert pawdoku.verify(mixed) == pawdoku.Verification(24)
    summary = pawdoku.analyze(mixed / "pack.json")
    assert summary["duplicate_rate"] == 0
    assert np.sum(summary["heat_maps"]["queen"], axis=1) == pytest.approx(1)


def test_a_moved_wall_is_a_fault(mixed, tmp_path):
    document = json.loads((mixed / "pack.json").read_text())
    level = document["levels"][0]
    level["puzzle"] = level["puzzle"][:-1] + "A"
    (tmp_path / "pack.json").write_text(json.dumps(document))
    assert pawdoku.verify(tmp_path).faults[0].startswith("level 1: ")


def test_the_stored_sample_opens_whole():
    assert pawdoku.verify(SAMPLES / "pack-2.json").faults == []
    stored = json.loads((SAMPLES / "levels-2.json").read_text())
    rules = pawdoku.Rules.from_dict(stored["rules"])
    for level in stored["levels"]:
        puzzle = Puzzle(rules, level["puzzle"])
        assert (puzzle.id, puzzle.solve()) == (level["id"], level["solution"])


def test_a_corpus_keeps_its_sides(tmp_path):
    pawdoku.generate_corpus("queens", 40, tmp_path, side="5..7", seed=1)
    pawdoku.generate_corpus("queens", 90, tmp_path, side=(5, 7))
    rows = pawdoku.scan_corpus(tmp_path).collect()
    assert rows.equals(pawdoku.generate("queens", 90, side="5..7", seed=1))
    with pytest.raises(pawdoku.InputError, match=r"side 5\.\.7, not unset"):
        pawdoku.generate_corpus("queens", 100, tmp_path)
    packed = pawdoku.pack("queens", corpus=tmp_path, side=6, easy=3, medium=2, hard=0, seed=1)
    assert {level["grade"]["side"] for level in packed["levels"]} == {6}


def test_the_terminal_draws_walls_and_names_regions(cli):
    shown = cli("explain", "queens", "AABBACBBCCDBCDDD").stdout.split("\n\n")[1].splitlines()[:6]
    assert [line[:19] for line in shown] == [
        "    1   2   3   4  ",
        "  +-A-----+-B-----+",
        "1 | .   . | .   . |",
        "  +   +-C-+       +",
        "2 | . | . | .   . |",
        "  +---+   +-D-+   +",
    ]


def test_neighbouring_regions_never_share_a_colour():
    rules = pawdoku.Rules.load("queens")
    for text in pawdoku.generate(rules, 8, side="9..16", seed=1)["puzzle"]:
        layout = Puzzle(rules, text).layout()
        colours = [cell.colour for cell in layout.cells]
        assert all(colours[a] != colours[b] for a, b in layout.borders)
        assert len(set(colours)) == 9
        letters = re.findall(r">([A-P])</text>", Puzzle(rules, text).to_svg())
        assert letters == sorted(set(text.split(":")[1]))


# Viénot, Brettel and Mollon (1999), on linear RGB.
@pytest.mark.parametrize(
    "mix", [[0.1124, 0.8876, 0.004], [0.2928, 0.7072, -0.0223]], ids=["protan", "deutan"]
)
def test_the_colours_differ_without_red_and_green(mix):
    rows = Puzzle("queens", "".join(letter * 9 for letter in "ABCDEFGHI"))
    palette = {cell.colour for cell in rows.layout().cells}
    assert len(palette) == 9
    linear = (np.array([[*bytes.fromhex(colour[1:])] for colour in palette]) / 255) ** 2.2
    yellow = linear[:, :2] @ mix[:2]
    seen = np.c_[yellow, yellow, linear[:, 2] + mix[2] * (linear[:, 0] - linear[:, 1])]
    assert min(np.linalg.norm(a - b) for a, b in combinations(255 * seen ** (1 / 2.2), 2)) > 25


def test_a_ten_by_ten_board_plays_on_a_phone(mixed, open_page):
    levels = json.loads((mixed / "levels.json").read_text())["levels"]
    number = next(n for n, level in enumerate(levels) if len(level["puzzle"]) == 201)
    puzzle = Puzzle("queens", levels[number]["puzzle"])
    page = open_page(mixed / "play.html", **PHONE)
    start(page)
    choose_level(page, number + 1)
    cells = page.locator("#board .cell")
    expect(cells).to_have_count(100)
    last = cells.last.bounding_box()
    assert last["width"] > 32 and last["x"] + last["width"] <= 360
    assert page.locator("#hint").bounding_box()["y"] < 600
    assert page.locator("[data-letter]").count() == 10
    page.tap("#hint")
    follow_hint(page)
    expect(page.locator("#message")).to_contain_text(puzzle.hint(ruled_out=[]).steps[-1].text)
    page.tap("#hint-close")
    page.tap('.tool[data-symbol="Q"]')
    for cell in (0, 1):
        cells.nth(cell).tap()
    expect(page.locator(".cell.broken")).to_have_count(2)
    for cell in (0, 1, *(found.start() for found in re.finditer("Q", puzzle.solve()))):
        cells.nth(cell).tap()
    expect(page.locator("#message")).to_contain_text("Solved")
    other = next(n for n, level in enumerate(levels) if len(level["puzzle"]) == 99)
    choose_level(page, other + 1)
    expect(cells).to_have_count(49)


def test_a_playtest_with_regions_is_calibrated(mixed, tmp_path, open_page):
    deal = pawdoku.playtest("queens", mixed / "pack.json", tmp_path, players=1, batch=2, seed=1)
    page = open_page(tmp_path / "player-01.html")
    for dealt in deal["players"]["player-01"]:
        page.click("#start")
        page.click("#stuck")
        page.click("#save-note")
        for found in re.finditer("Q", Puzzle("queens", dealt["puzzle"]).solve()):
            page.clock.run_for(4000)
            page.click(f'[data-cell="{found.start()}"]')
        page.click('[data-felt="easy"]')
        page.click("#next")
    with page.expect_download() as saved:
        page.click("#download")
    saved.value.save_as(tmp_path / "results.json")
    pawdoku.calibrate("queens", tmp_path / "results.json", tmp_path / "out")
    assert (tmp_path / "out" / "times.csv").read_text().count(".:A") == 2
    assert 'class="region"' in (tmp_path / "out" / "report.html").read_text()


def test_extra_units_are_drawn():
    rules = make_rules((2, 2), extra_units=["diagonals", ["r1c2", "r2c2"]])
    drawn = Puzzle(rules, "." * 16).to_svg()
    assert "M0 0L400 400M0 400L400 0" in drawn
    assert "M191 9L109 9" in drawn
