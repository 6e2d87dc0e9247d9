"""The engine against puzzles that other solvers labelled."""

import pawdoku
import polars as pl
import pytest
from helpers import CASES

COUNTED = ["tango", "tents", "akari", "minesweeper", "paddock"]


def cells_of(graded):
    """The files have a solution's cells alone."""
    return graded["solution"].str.split(":").list.first().to_list()


@pytest.mark.parametrize(
    "name", ["pets", "wolf-goat-cabbage", "monsters", "museum", "pond", "river", *COUNTED]
)
def test_cases_labelled_by_a_sat_solver(name):
    cases = pl.read_csv(CASES / f"{name}.csv")
    rules = own if (own := CASES / f"{name}.toml").exists() else name
    graded = pawdoku.grade(rules, cases["puzzle"])
    assert pawdoku.count_solutions(rules, cases).tolist() == cases["solutions"].to_list()
    solutions = cells_of(graded) if name in COUNTED else graded["solution"].to_list()
    assert solutions == cases["solution"].to_list()
    counts = {"unsolvable": 0, "fair": 1, "needs_trial": 1, "ambiguous": 2}
    assert [counts[status] for status in graded["status"]] == cases["solutions"].to_list()
    if "known_fair" in cases:
        assert set(graded.filter(cases["known_fair"])["status"]) == {"fair"}


@pytest.mark.parametrize(
    ("name", "file", "fair_share"),
    [
        ("queens", "queens/daily.csv", 1),
        ("queens", "queens/community.csv", 0.98),
        ("star-battle", "star-battle/two-stars.csv", 0.98),
        ("jigsaw", "jigsaw/published.csv", 0.9),
    ],
)
def test_published_boards_with_regions(shared_data, name, file, fair_share):
    cases = pl.read_csv(shared_data(file))
    graded = pawdoku.grade(name, cases["puzzle"])
    counts = cases["solutions"].to_list() if "solutions" in cases else [1] * cases.height
    assert pawdoku.count_solutions(name, cases).tolist() == counts
    assert graded["solution"].to_list() == cases["solution"].to_list()
    known = graded.filter(cases.get_column("known_fair", default=True))
    assert (known["status"] == "fair").mean() >= fair_share


@pytest.mark.parametrize(
    ("name", "file"),
    [
        *((name, f"janko/{name}.csv") for name in ("tents", "akari", "minesweeper", "binairo")),
        ("tango", "tango/daily.csv"),
        ("tango", "tango/times.csv"),
    ],
)
def test_published_boards_with_numbers_and_marks(shared_data, name, file):
    cases = pl.read_csv(shared_data(file))
    graded = pawdoku.grade(name, cases["puzzle"])
    assert (pawdoku.count_solutions(name, cases) == 1).all()
    if "solution" in cases:
        assert cells_of(graded) == cases["solution"].to_list()
    known = graded.filter(cases.get_column("known_fair", default=True))
    assert set(known["status"]) == {"fair"}


def test_rated_classic_puzzles(shared_data):
    rated = pl.read_csv(
        shared_data("sudoku-exchange/rated.csv"), schema_overrides={"puzzle": pl.String}
    )
    graded = pawdoku.grade("classic", rated)
    assert (pawdoku.count_solutions("classic", rated) == 1).all()
    assert set(graded.filter(pl.col("rating") <= 3.8)["status"]) == {"fair"}
    assert (graded.filter(pl.col("rating") >= 7)["status"] == "needs_trial").mean() >= 0.99
    depths = graded.group_by("trial_depth").agg(pl.col("rating").mean()).sort("trial_depth")
    assert depths["rating"].is_sorted()


@pytest.mark.parametrize(("name", "count"), [("monsters", 46_656), ("pets", 370_528)])
def test_solutions_of_the_empty_board(name, count):
    assert pawdoku.count_solutions(name, "." * 81, limit=10**6).tolist() == [count]


def test_a_puzzle_beyond_single_assumptions_has_depth_two():
    # Arto Inkala's 2012 puzzle.
    inkala = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
    row = pawdoku.Puzzle("classic", inkala).grade()
    assert (row["status"], row["trial_depth"], row["tier"]) == ("needs_trial", 2, None)
