import numpy as np
import pawdoku
import polars as pl
import pytest
from helpers import CASES, PETS, TIERS, up_to_tier
from oracle import Oracle
from pawdoku import Puzzle, Rules
from pawdoku.support.correlation import spearman

COLUMNS = ["effort", "notes", "empty_marks"]


def with_player(name, **parameters):
    return Rules.from_dict(Rules.load(name).to_dict() | {"effort": parameters})


def effort(rules, puzzles):
    return pawdoku.grade(rules, puzzles, effort=True)["effort"].to_numpy()


def test_the_columns_come_on_request_and_change_no_others():
    rows = pawdoku.generate("pets", 50, seed=1, effort=True)
    assert rows.columns[-3:] == COLUMNS
    assert rows.drop(COLUMNS).equals(pawdoku.generate("pets", 50, seed=1))
    assert rows.equals(pawdoku.grade("pets", rows["puzzle"], effort=True, threads=1))


@pytest.mark.parametrize("name", Rules.built_in())
def test_effort_rises_with_the_tier_repeats_and_survives_symmetry(name):
    # Pond's last step is near the bar, so its medians need a large sample.
    n = {"star-battle": 30, "pond": 4000}.get(name, 100)
    rows = pl.concat(pawdoku.generate(name, n, tier=tier, seed=1, effort=True) for tier in TIERS)
    easy, medium, hard = (np.median(part) for part in np.split(rows["effort"].to_numpy(), 3))
    assert easy * 1.15 < medium < hard / 1.15
    again = effort(with_player(name, seed=1), rows)
    assert 0.98 <= spearman(rows["effort"].to_numpy(), again) < 1
    images = list(Oracle(Rules.load(name).source).images(rows["puzzle"][-1]))
    assert pawdoku.grade(name, images, effort=True).select(COLUMNS).n_unique() == 1


def test_every_unique_puzzle_has_a_finite_effort_and_trials_cost_more():
    rows = pawdoku.grade("pets", pl.read_csv(CASES / "pets.csv"), effort=True)
    assert (rows["effort"].is_finite().fill_null(False) == (rows["solutions"] == 1)).all()
    medians = dict(rows.group_by("status").agg(pl.col("effort").median()).rows())
    assert medians["needs_trial"] > medians["fair"]
    assert np.isfinite(effort(up_to_tier(Rules.load("pets"), None), PETS)).all()


def test_a_rule_file_sets_the_player():
    free, dear = (effort(with_player("pets", empty_mark=cost), PETS)[0] for cost in (0, 1))
    assert 30 < round(dear - free) <= PETS.count(".") - 17
    with pytest.raises(pawdoku.RuleError, match='did you mean "clutter"'):
        with_player("pets", cluter=1)


def test_the_defaults_rank_real_solve_times(shared_data):
    times = pl.read_csv(
        shared_data("cloud-sudoku/times.csv"), schema_overrides={"puzzle": pl.String}
    )
    assert spearman(effort("classic", times), times["seconds"].to_numpy()) >= 0.72


def test_the_defaults_rank_real_queens_times(shared_data):
    times = pl.read_csv(shared_data("queens/times.csv"))
    assert spearman(effort("queens", times), times["seconds"].to_numpy()) >= 0.85


def test_singles_alone_need_no_notes():
    for name in ("classic", "wolf-goat-cabbage"):
        assert pawdoku.generate(name, 50, tier="easy", seed=1, effort=True)["notes"].max() == 0


def test_one_intersection_behind_a_single_is_one_note():
    rows = pawdoku.generate("classic", 60, tier="medium", seed=1, effort=True)
    for puzzle, notes in (
        rows.filter(uses_intersection=1, uses_pair=0).select("puzzle", "notes").rows()
    ):
        steps = Puzzle("classic", puzzle).steps(only_needed=True)
        behind = [
            sum(steps[need].technique == "intersection" for need in step.needs) for step in steps
        ]
        assert notes == max(behind) >= 1


def test_notes_and_empty_marks_are_those_of_the_needed_steps():
    rows = pawdoku.generate("pets", 60, tier="hard", seed=1, effort=True)
    assert rows["notes"].max() > 3
    left_out = 0
    for row in rows.iter_rows(named=True):
        puzzle = Puzzle("pets", row["puzzle"])
        steps = puzzle.steps(only_needed=True)
        assert max(step.notes for step in steps) == row["notes"]
        assert sum(len(step.empty) for step in steps) == row["empty_marks"]
        needed = {need for step in steps for need in step.needs}
        assert all(step.placements or index in needed for index, step in enumerate(steps))
        left_out += len(puzzle.steps()) - len(steps)
    assert left_out > rows.height


def test_limits_on_notes_and_cases_only_filter():
    rows = pawdoku.generate("pets", 400, seed=1, effort=True)
    kept = rows.filter(pl.col("notes") <= 1, pl.col("cases") <= 2)
    assert 0 < kept.height < 400
    assert pawdoku.generate("pets", kept.height, seed=1, max_notes=1, max_cases=2).equals(
        kept.drop(COLUMNS)
    )


def test_the_command_line(cli):
    assert (
        "effort" in cli("generate", "pets", "--effort", "--max-notes", 1, "--max-cases", 2).stdout
    )
    notes = Puzzle("pets", PETS).grade(effort=True)["notes"]
    assert f"rests on {notes} deduction" in cli("explain", "pets", PETS).stdout
