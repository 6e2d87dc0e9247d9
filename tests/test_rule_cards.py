"""A teaching pack brings in its rules one by one, and its pages show a card for each."""

import json
from itertools import accumulate

import pawdoku
import pytest
from helpers import DEVICES, cell, choose_level, start, with_cell
from pawdoku import Puzzle, Rules
from pawdoku.packs.teaching.rule_use import RuleUse
from playwright.sync_api import expect

GAMES = ["christmas", "monsters", "tango"]


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    made = {}
    for game in GAMES:
        folder = tmp_path_factory.mktemp(game)
        pack = pawdoku.pack(game, folder, easy=20, medium=0, hard=0, curve="teach", seed=1)
        made[game] = folder, pack["levels"]
    return made


def cards(levels):
    return [level.get("new_rules", []) for level in levels]


def check_cards_come_in_time(game, levels):
    """The rules so far are enough to solve each level, and its steps name no other."""
    keys = Rules.load(game).to_dict()
    for level, met in zip(levels, accumulate(cards(levels)), strict=True):
        assert len(met) == len({*met})
        puzzle = Puzzle(game, level["puzzle"])
        assert {*map(int, puzzle.grade(structure=True)["needed_rules"].split())} <= {*met}
        assert {step.rule for step in puzzle.steps()} <= {0, *met}
        known = Rules.from_dict(keys | {"rules": [keys["rules"][rule - 1] for rule in met]})
        row = Puzzle(known, level["puzzle"]).grade()
        assert (row["status"], row["solution"]) == ("fair", level["solution"])


@pytest.mark.parametrize("game", GAMES)
def test_rules_come_gently_and_in_time(packs, game):
    folder, levels = packs[game]
    check_cards_come_in_time(game, levels)
    sizes = [*map(len, cards(levels))]
    assert levels[0]["new_rules"] == []
    assert sum(sizes) == len(Rules.load(game).sentences) - 1
    assert sum(size > 0 for size in sizes) >= 4
    assert cards(json.loads((folder / "levels.json").read_text())["levels"]) == cards(levels)
    assert pawdoku.verify(folder).faults == []


def test_a_rule_that_only_reorders_a_round_is_not_called_on():
    puzzle = ".....H....HD.............DH..C..C......D......D.......D..H...........D....C..D..."
    assert RuleUse(Rules.load("pets")).beyond(set(), puzzle) == [1]


def test_a_number_on_the_board_has_its_rule_explained():
    levels = pawdoku.pack("minesweeper", easy=4, medium=0, hard=0, curve="teach", seed=1)["levels"]
    for level, met in zip(levels, accumulate(cards(levels)), strict=True):
        assert 1 in met and (2 in met or "board=" not in level["puzzle"])


def test_verify_names_a_card_that_is_late_or_idle(packs, tmp_path):
    document = json.loads((packs["monsters"][0] / "pack.json").read_text())
    levels = document["levels"]
    number, (rule,) = next(pair for pair in enumerate(cards(levels), 1) if pair[1])

    def faults():
        (tmp_path / "pack.json").write_text(json.dumps(document))
        return pawdoku.verify(tmp_path).faults

    levels[-1]["new_rules"] = [*levels[number - 1].pop("new_rules"), 99]
    assert faults() == [
        f"level {number}: it is the first to call on rule {rule}, but lacks it in new_rules",
        f"level 20: it has rule {rule} in new_rules, but is not the first to call on it",
        "level 20: it has rule 99 in new_rules, but is not the first to call on it",
    ]
    levels[-1]["new_rules"] = "1"
    assert faults() == ["level 20: level.new_rules must be array"]
    # As earlier releases wrote it.
    for level in levels:
        level.pop("new_rules", None)
    assert faults() == []


def test_an_update_keeps_the_cards_right(packs, tmp_path):
    folder, levels = packs["monsters"]
    assert pawdoku.pack("monsters", update=folder, seed=2)["levels"] == levels
    gone = next(level for level in levels if level.get("new_rules"))
    (tmp_path / "gone.txt").write_text(gone["puzzle"])
    options = {"update": folder, "exclude": tmp_path / "gone.txt", "seed": 2}
    after = pawdoku.pack("monsters", tmp_path, **options)["levels"]
    assert [old for old, new in zip(levels, after, strict=True) if old["id"] != new["id"]] == [gone]
    check_cards_come_in_time("monsters", after)
    assert cards(after) == cards(levels)
    assert not any(
        "new_rules" in one for one in pawdoku.pack("monsters", **options, curve="score")["levels"]
    )


def test_the_booklet_has_each_card_at_its_puzzle(packs, open_page):
    folder, levels = packs["christmas"]
    sentences = Rules.load("christmas").sentences
    page = open_page(folder / "booklet.html")
    shown = {
        int(one.locator("b").first.inner_text()): one.locator("p").all_inner_texts()
        for one in page.locator("figcaption:has(.card)").all()
    }
    assert shown == {
        number: [sentences[rule] for rule in card]
        for number, card in enumerate(cards(levels), 1)
        if card
    }


def test_the_page_shows_each_card_once_and_keeps_every_rule_in_reach(packs, open_page):
    folder, levels = packs["monsters"]
    sentences = Rules.load("monsters").sentences
    (number, (rule,)), *later = [pair for pair in enumerate(cards(levels), 1) if pair[1]]
    page = open_page(folder / "play.html", **DEVICES["phone"])
    page.click("#start")
    expect(page.locator("#welcome ul:not(.legend) li:visible")).to_have_text(sentences[:1])
    page.get_by_role("button", name="I know how").click()
    page.click("aside summary")
    expect(page.locator("aside ul:not(.legend) li:visible")).to_have_text(sentences)

    choose_level(page, number)
    expect(page.locator("#card li")).to_have_text([sentences[rule]])
    expect(page.locator("#card .cell.wrong")).to_have_count(1)
    expect(page.locator("#card-close")).to_be_in_viewport(ratio=1)
    page.click("#card-close")
    expect(page.locator("aside > ul:not(.legend) li")).to_have_text([sentences[0], sentences[rule]])
    choose_level(page, number)
    expect(page.locator("#board")).to_be_visible()
    page.click("#show-card")
    expect(page.locator("#card li")).to_have_text([sentences[rule]])
    page.click("#card-close")

    choose_level(page, len(levels))
    expect(page.locator("#card li")).to_have_text([sentences[n] for _, card in later for n in card])
    expect(page.locator("aside .later-rules")).to_be_hidden()


def test_a_rule_that_is_broken_before_its_card_explains_itself(packs, open_page):
    folder, levels = packs["monsters"]
    number, at, fault = next(
        (number, at, fault)
        for number, met in enumerate(accumulate(cards(levels)), 1)
        for text in [levels[number - 1]["puzzle"]]
        for at in range(81)
        if text[at] == "."
        for fault in Puzzle("monsters", text).check(with_cell(text, at, "K"))[:1]
        if fault.rule not in {0, *met}
    )
    page = open_page(folder / "play.html")
    start(page)
    choose_level(page, number)
    if page.is_visible("#card"):
        page.click("#card-close")
    cell(page, at).click()
    expect(page.locator("#message")).to_have_text(f"A rule that you have not met yet: {fault.text}")
