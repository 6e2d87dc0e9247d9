import json
import re
from xml.etree import ElementTree

import numpy as np
import pawdoku
import pawdoku.generation.corpus
import pawdoku.rendering.pieces
import polars as pl
import pytest
import scipy.stats
from helpers import PETS
from pawdoku import Puzzle, Rules, analyze
from pawdoku.support.correlation import spearman_by_formula, spearman_interval

MARKUP = '</svg></script><img src=x onerror="alert(1)">'


def test_the_published_playtests(cli, shared_data):
    folder = shared_data("furdoku-playtests")
    pets = json.loads(cli("analyze", folder / "pets.csv", "--against", "seconds", "--json").stdout)
    found = pets["correlations"]
    assert [round(found[name]["spearman"], 2) for name in ("clues", "score")] == [-0.14, 0.46]
    assert found["score"]["low"] < 0.46 < found["score"]["high"] and found["score"]["n"] == 150
    assert (
        "easy was slower than medium"
        in cli("analyze", folder / "christmas.csv", "--against", "seconds").stderr
    )


@pytest.mark.parametrize("n", [60, 20_000])
def test_spearman_matches_scipy_and_its_interval_fishers(n):
    rng = np.random.default_rng(1)
    x = rng.integers(9, size=n).astype(float)
    y = x + rng.normal(0, 5, n)
    found = spearman_interval(np.append(x, np.nan), np.append(y, 1))
    assert (found["spearman"], found["n"]) == (pytest.approx(scipy.stats.spearmanr(x, y)[0]), n)
    width = 2 * 1.96 * (1 - found["spearman"] ** 2) * np.sqrt(1.06 / (n - 3))
    assert found["high"] - found["low"] == pytest.approx(width, rel=0.25)


def test_a_corpus_is_counted_exactly_however_it_is_batched_and_sampled(tmp_path, monkeypatch):
    monkeypatch.setattr(pawdoku.generation.corpus, "PART_ROWS", 100)
    monkeypatch.setattr(pawdoku.analysis.summary, "SAMPLE_ROWS", 300)
    pawdoku.generate_corpus("monsters", 2000, tmp_path, seed=1)
    rows, summary = pawdoku.scan_corpus(tmp_path).collect(), analyze(tmp_path)
    assert (summary["rows"], summary["sampled_rows"], summary["duplicate_rate"]) == (2000, 300, 0)
    assert summary["tiers"]["easy"] == (rows["tier"] == "easy").mean()
    assert summary["techniques"]["line_single"] == (rows["uses_line_single"] > 0).mean()
    assert summary["distributions"]["score"]["mean"] == pytest.approx(rows["score"].mean())
    distinct = rows["solution"].str.replace_all("[UDLR]", ".").n_unique()
    assert summary["repeated_solution_rate"] == pytest.approx(1 - distinct / 2000) != 0
    assert summary["heat_maps"]["kid"][0][1] == (rows["solution"].str.slice(1, 1) == "K").mean()
    assert analyze(pl.concat([rows, rows]))["duplicate_rate"] == 0.5


def test_a_report_is_self_contained_and_keeps_names_as_text(tmp_path):
    table = pl.DataFrame(
        {
            "Tier": ["easy", "hard"] * 3,
            "seconds": [9, 1, 8, 2, 7, 3],
            f"a.b[0]{MARKUP}": range(6),
            "same": 1,
        }
    )
    summary = analyze(table, against="Seconds", output=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert summary["correlations"]["same"]["spearman"] is None
    assert "easy was slower than hard" in page and page.count("<svg") >= 4
    assert not re.search(r"<img|<script|(src|href)=.http", page)
    with pytest.raises(pawdoku.InputError, match='did you mean "seconds"'):
        analyze(table, against="secnds")


def test_boards_and_steps_are_well_formed_svg_whatever_the_names():
    data = json.loads(json.dumps(Rules.load("pets").to_dict()).replace('"dog"', json.dumps(MARKUP)))
    puzzle = Puzzle(
        Rules.from_dict(data | {"title": MARKUP + "\x1b", "icons": {"cat": "<b>"}}), PETS
    )
    steps = range(len(puzzle.steps(only_needed=True)))
    for svg in [puzzle._repr_svg_(), puzzle.to_svg(solved=True), *map(puzzle.to_svg, steps)]:
        tags = {element.tag.split("}")[1] for element in ElementTree.fromstring(svg).iter()}
        assert "use" in tags and not tags & {"img", "b", "script"}
    assert puzzle.to_svg().count("<use") == 81 - PETS.count(".")


@pytest.mark.parametrize("name", sorted(set(Rules.built_in()) - {"classic", "jigsaw"}))
def test_each_built_in_piece_has_art_of_its_own(name):
    pictures = pawdoku.rendering.pieces.pictures(Rules.load(name))
    # A mark has a picture for each way that its edge can lie, and the two may be one.
    drawn = [svg for symbol, svg in pictures.items() if not symbol.startswith("-")]
    assert len(set(drawn)) == len(drawn)
    assert not any("<text" in svg for svg in drawn)


def test_the_intervals_of_pairs_cover_the_truth():
    rng, truth = np.random.default_rng(0), 6 / np.pi * np.arcsin(0.3)
    draws = rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], (1000, 30))
    found = [spearman_by_formula(*draw.T) for draw in draws]
    assert 930 <= sum(one["low"] <= truth <= one["high"] for one in found) <= 975
