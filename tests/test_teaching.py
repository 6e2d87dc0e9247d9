"""`pack --curve teach`, held to its rules on every built-in game and on games that nobody has seen."""

import json
from collections import Counter
from pathlib import Path

import pawdoku
import polars as pl
import pytest
from helpers import TIERS, shown_cells, with_cell
from pawdoku import Puzzle, Rules
from random_rules import BOARD_SEEDS, SCENE_SEEDS, random_rule_file
from scipy.stats import spearmanr

YARD = Path(__file__).parent / "yard.toml"
SINGLES = {"box_single", "line_single", "naked_single"}
UNSEEN_SEEDS = [9, 40, 44, 45, 46, 63, BOARD_SEEDS + 2, BOARD_SEEDS + 9, SCENE_SEEDS + 8]


def used(level):
    return {name[5:] for name, n in level["grade"].items() if name.startswith("uses_") and n}


def to_place(level):
    return len(shown_cells(level["solution"])) - len(shown_cells(level["puzzle"]))


def efforts(levels):
    return [level["grade"]["effort"] for level in levels]


def check_one_lesson_at_a_time(levels):
    known = set()
    for number, level in enumerate(levels, 1):
        new = used(level) - known
        assert new == {level.get("teaches")} - {None}, (number, new)
        known |= new


def check_teaching(rules, levels):
    first = levels[0]
    # Where units bind nothing, the only singles are those of the rules.
    assert used(first) <= (SINGLES if rules.per_unit != "any" else SINGLES | {"last_partner"})
    assert to_place(first) <= 6
    clues = [
        cell
        for cell in shown_cells(first["puzzle"])
        if first["puzzle"][cell] in rules.clues.values()
    ]
    if clues:
        bare = first["puzzle"]
        for cell in clues:
            bare = with_cell(bare, cell, ".")
        assert pawdoku.grade(rules, [bare])["hardest"][0] != first["grade"]["hardest"]
    check_one_lesson_at_a_time(levels)
    assert spearmanr(range(len(levels)), efforts(levels)).statistic >= 0.8
    for level in levels:
        if "teaches" in level:
            assert level["teaches"] in {step["technique"] for step in level["steps"]}


@pytest.mark.parametrize("name", Rules.built_in())
def test_every_built_in_game_teaches(name, tmp_path):
    rules = Rules.load(name)
    levels = pawdoku.pack(rules, tmp_path, **dict.fromkeys(TIERS, 10), curve="teach", seed=1)[
        "levels"
    ]
    check_teaching(rules, levels)


@pytest.mark.parametrize("seed", UNSEEN_SEEDS)
def test_an_unseen_game_teaches(seed):
    rules = Rules(random_rule_file(seed))
    levels = pawdoku.pack(rules, easy=14, medium=10, hard=0, curve="teach", seed=1)["levels"]
    check_teaching(rules, levels)


def test_a_designers_mix_opens_with_something_to_place():
    rules = Rules.from_dict(Rules.load(YARD).to_dict() | {"side": 5})
    levels = pawdoku.pack(rules, easy=8, medium=0, hard=0, curve="teach", seed=1)["levels"]
    check_one_lesson_at_a_time(levels)
    assert all(to_place(level) >= 4 for level in levels)


def test_puzzles_with_nothing_to_place_teach_nothing():
    with pytest.raises(pawdoku.PawdokuError, match="left out: 1 with nothing to place"):
        corpus = pl.DataFrame({"puzzle": ["." * 16 + ":board=0"]})
        pawdoku.pack("minesweeper", corpus=corpus, easy=1, medium=0, hard=0, curve="teach", seed=1)


def test_a_game_whose_efforts_cannot_rise_says_so(caplog):
    # Its short levels take more effort than any whole easy puzzle.
    rules = Rules(random_rule_file(SCENE_SEEDS + 4))
    levels = pawdoku.pack(rules, easy=14, medium=10, hard=0, curve="teach", seed=1)["levels"]
    check_one_lesson_at_a_time(levels)
    assert "effort rises little" in caplog.text


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    options = {"easy": 30, "medium": 50, "hard": 70, "symmetry": "half-turn"}
    return folder, pawdoku.pack("pets", folder, **options, curve="teach", seed=1)["levels"]


def test_the_demo_teaches_practises_and_mixes(demo):
    folder, levels = demo
    check_teaching(Rules.load("pets"), levels)
    assert pawdoku.verify(folder / "pack.json").faults == []
    for place, level in enumerate(levels):
        if name := level.get("teaches"):
            steps = [step["technique"] for step in level["steps"]]
            assert steps.index(name) <= len(steps) / 2
            assert name in used(levels[place + 1]) and name in used(levels[place + 2])
    falls = sum(a > b for a, b in zip(efforts(levels), efforts(levels)[1:], strict=False))
    assert 10 <= falls <= 50
    assert min(efforts(levels)[-3:]) > sorted(efforts(levels))[-25]
    for tier in TIERS:
        hardest = Counter(level["grade"]["hardest"] for level in levels if level["tier"] == tier)
        assert max(hardest.values()) <= 0.75 * hardest.total()
    for level in levels:
        assert {80 - cell for cell in shown_cells(level["puzzle"])} == {
            *shown_cells(level["puzzle"])
        }
    shipped = json.loads((folder / "levels.json").read_text())["levels"]
    assert [level.get("teaches") for level in shipped] == [level.get("teaches") for level in levels]


def test_a_report_shows_the_curve(demo, tmp_path, open_page):
    folder, levels = demo
    curve = pawdoku.analyze(folder / "pack.json", output=tmp_path / "report.html")["curve"]
    assert [level["introduces"] for level in curve["levels"]] == [
        [level["teaches"]] if "teaches" in level else [] for level in levels
    ]
    rise = curve["rise"]
    assert rise["spearman"] == pytest.approx(spearmanr(range(150), efforts(levels)).statistic)
    assert rise["low"] < rise["spearman"] < rise["high"] and rise["n"] == 150
    page = open_page(tmp_path / "report.html")
    assert "Effort rises through the pack" in page.inner_text(".found")
    assert "No later level brings more than one new technique" in page.inner_text(".found")
    plot = page.locator(".plots svg").first.text_content()
    assert all(level["teaches"].replace("_", " ") in plot for level in levels if "teaches" in level)
    assert {"effort", "Spearman", "partner line"} <= {*page.locator("dt").all_inner_texts()}


def test_the_booklet_works_an_example_without_giving_the_puzzle_away(demo, open_page):
    folder, levels = demo
    example = open_page(folder / "booklet.html").locator("section", has_text="How puzzle 1 starts")
    shown = [picture.get_attribute("aria-label") for picture in example.locator("svg").all()]
    steps = [step.text for step in Puzzle("pets", levels[0]["puzzle"]).steps(only_needed=True)]
    assert shown == steps[: len(shown)] and 0 < len(shown) < len(steps)


def test_times_picks_and_shipped_levels_keep_their_precedence(demo, tmp_path):
    others = pawdoku.generate("pets", 3, tier="medium", max_notes=3, max_cases=3, seed=77)
    pick, quick, slow = others["puzzle"]
    (tmp_path / "picks.csv").write_text(f"puzzle,tier,position\n{pick},hard,4\n")
    (tmp_path / "times.csv").write_text(f"puzzle,seconds\n{slow},400\n{quick},300\n")
    chosen = {"picks": tmp_path / "picks.csv", "times": tmp_path / "times.csv"}
    quotas = dict.fromkeys(TIERS, 12)
    levels = pawdoku.pack("pets", tmp_path, **quotas, **chosen, curve="teach", seed=1)["levels"]
    order = [level["puzzle"] for level in levels]
    assert order.index(pick) == 24 + 3
    assert order.index(quick) < order.index(slow)

    shipped = [level["id"] for level in demo[1]]
    grown = pawdoku.pack("pets", update=demo[0], easy=34, medium=52, seed=2)["levels"]
    assert len(grown) == 156
    assert [level["id"] for level in grown if level["id"] in shipped] == shipped
    check_one_lesson_at_a_time(grown)


def test_other_curves_teach_nothing_and_an_unknown_one_is_refused():
    quotas = {"easy": 8, "medium": 0, "hard": 0, "seed": 1}
    by_effort = pawdoku.pack("pets", **quotas, curve="effort")["levels"]
    assert efforts(by_effort) == sorted(efforts(by_effort))
    by_score = pawdoku.pack("pets", **quotas)["levels"]
    assert by_score == pawdoku.pack("pets", **quotas, curve="score")["levels"]
    assert not any("teaches" in level for level in by_effort + by_score)
    with pytest.raises(ValueError, match="teach"):
        pawdoku.pack("pets", **quotas, curve="taech")
