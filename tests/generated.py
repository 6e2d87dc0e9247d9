"""What the manual promises of a generated puzzle, held against the oracle."""

import pawdoku
from helpers import TIERS, entries_of, shown_cells, up_to_tier, with_cell, without


def removable_facts(puzzle, oracle):
    """The cells of its givens and of clues without a density, its marks, and numbers that can hide."""
    cells = oracle.lay(puzzle)
    scenery = {oracle.symbols[name] for name in oracle.data.get("density", {})} & {*oracle.clues}
    always_shown = {
        oracle.name(place)
        for rule, written in zip(oracle.rules, oracle.data.get("rules", []), strict=True)
        if written.get("exactly") == "number" and not written.get("hide")
        for place in oracle.holders(cells, rule)
    }
    assert always_shown <= {entry.split("=")[0] for entry in entries_of(puzzle)}, puzzle
    entries = [entry for entry in entries_of(puzzle) if entry.split("=")[0] not in always_shown]
    return [cell for cell in shown_cells(puzzle) if cells[cell] not in scenery] + entries


def check_generated(rules, oracle, rows, tier):
    """Each is unique, holds its tier from both sides, and needs all that it shows."""
    assert rows.equals(pawdoku.grade(rules, rows["puzzle"]))
    allowed = up_to_tier(rules, tier or "hard")
    for row in rows.iter_rows(named=True):
        puzzle, solution, reached = row["puzzle"], row["solution"], row["tier"]
        assert oracle.solutions(puzzle, 2) == [solution] and oracle.obeys(solution), puzzle
        assert tier in (None, reached), puzzle
        below = [None, *TIERS][TIERS.index(reached)]
        assert pawdoku.grade(up_to_tier(rules, reached), puzzle)["status"][0] == "fair", puzzle
        assert pawdoku.grade(up_to_tier(rules, below), puzzle)["status"][0] == "needs_trial", puzzle
        facts, cells = removable_facts(puzzle, oracle), solution.partition(":")[0]
        givens = [cell for cell in shown_cells(puzzle) if puzzle[cell] in oracle.entities]
        assert row["givens"] == len(givens) <= rules.max_givens, puzzle
        assert row["clues"] == len(facts) - len(givens), puzzle
        smaller = pawdoku.grade(allowed, [without(puzzle, fact) for fact in facts], threads=1)
        for fact, status, other in zip(facts, smaller["status"], smaller["solution"], strict=True):
            same = cells if fact in givens or isinstance(fact, str) else with_cell(cells, fact, ".")
            assert status != "fair" or not other.startswith(same), (fact, puzzle)
