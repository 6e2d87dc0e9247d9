"""Random rule sets with numbers, marks and free quotas, on boards that the oracle draws.

The generator has no part in these boards, so they also reach what it would never make.
"""

import random
from functools import cache
from itertools import chain

import pawdoku
import pytest
from generated import check_generated
from helpers import (
    TIERS,
    entries_of,
    generate_what_exists,
    shown_cells,
    with_cell,
    with_entries,
    without,
)
from oracle import Oracle
from pawdoku import Puzzle, Rules
from positions import instances_on
from random_rules import NUMBER_SEEDS, random_rule_file
from told import untruths_in

SEEDS = range(NUMBER_SEEDS, NUMBER_SEEDS + 60)
COUNTS = {"unsolvable": 0, "fair": 1, "needs_trial": 1, "ambiguous": 2}


def random_regions(rules, rng):
    """Rows that have traded cells, or where sizes may differ, given some away."""
    labels = [chr(65 + cell // rules.side) for cell in range(rules.side**2)]
    for a, b in (rng.sample(range(len(labels)), 2) for _ in range(rules.side)):
        is_gift = rules.regions == "irregular" and labels.count(labels[a]) > 3
        labels[a], labels[b] = labels[b], labels[b if is_gift else a]
    return labels if rules.regions in ("irregular", "jigsaw") else None


def thinned(full, oracle, rng):
    """A puzzle of which `full` is a solution."""
    pieces, numbers = rng.choice([0, 0.2, 0.5, 0.8]), rng.choice([0.4, 0.8, 1, 1])
    cells, colon, layers = full.partition(":")
    shown = [
        symbol.replace(".", "x") if symbol in oracle.clues or rng.random() < pieces else "."
        for symbol in cells
    ]
    text = "".join(shown) + colon + layers
    kept = [entry for entry in entries_of(full) if "-" in entry or rng.random() < numbers]
    return with_entries(text, kept) if oracle.has_entries else text


def disturbed(text, oracle, rng):
    """With one change that may well leave no solution."""
    cell, entries = rng.choice(oracle.cells), entries_of(text)
    if entries and rng.random() < 0.5:
        place, value = (entry := rng.choice(entries)).split("=")
        other = rng.choice([*oracle.mark_kinds.values()])[1] if "-" in place else int(value) // 2
        return text.replace(entry, f"{place}={other}") if text.count(entry) == 1 else text
    return with_cell(without(text, cell), cell, rng.choice([*oracle.symbols.values(), "x"]))


@cache
def drawn(seed):
    """The rules, their oracle, and some puzzles, each with up to 6 of its solutions."""
    source, rng = random_rule_file(seed), random.Random(seed)
    rules, oracle, texts = Rules(source), Oracle(source), []
    oracle.lay(oracle.text("." * rules.side**2, random_regions(rules, rng)))
    for full in list(oracle.filled_boards(2, rng, share=rng.choice([0.15, 0.3, 0.6]))):
        assert oracle.obeys(full)
        texts += [thinned(full, oracle, rng) for _ in range(2)]
        texts += [disturbed(texts[-1], oracle, rng)]
    puzzles = [Puzzle(rules, text) for text in texts]
    return rules, oracle, [(puzzle, oracle.solutions(puzzle.text, 6)) for puzzle in puzzles]


def partly_played(puzzle, solution, share, rng):
    return "".join(
        found.replace(".", "x") if shown == "." and rng.random() < share else shown
        for shown, found in zip(puzzle.text.partition(":")[0], solution, strict=False)
    )


def check_counts(seed):
    rules, oracle, puzzles = drawn(seed)
    for puzzle, solutions in puzzles:
        assert all(map(oracle.obeys, solutions))
        ours = puzzle.solutions(6)
        assert len(set(ours)) == len(solutions) and all(map(oracle.obeys, ours)), puzzle
        assert pawdoku.count_solutions(rules, puzzle.text, limit=6)[0] == len(solutions), puzzle
        row = puzzle.grade(effort=True)
        assert COUNTS[row["status"]] == min(len(solutions), 2), puzzle
        assert row["solution"] == (solutions[0] if len(solutions) == 1 else None), puzzle


def check_steps(seed):
    rules, oracle, puzzles = drawn(seed)
    for puzzle in (puzzle for puzzle, solutions in puzzles if solutions):
        possible = oracle.possible_values(puzzle.text)
        # Harder techniques seldom get a turn in a solve, so each is also asked by itself.
        alone = [instances_on(name, rules, puzzle.text, []) for name in rules.techniques]
        for step in chain(puzzle.steps(), *alone):
            certain = [*step.placements, *((cell, ".") for cell in step.empty)]
            for cell, value in certain:
                assert {other for at, other in possible if at == cell} == {value}, (puzzle, step)
            assert possible.isdisjoint(step.eliminations), (puzzle, step)


def check_sentences(seed):
    _, oracle, puzzles = drawn(seed)
    for puzzle in (puzzle for puzzle, solutions in puzzles if solutions):
        assert not [*untruths_in(puzzle, oracle)], puzzle


def check_hints(seed):
    (_, oracle, puzzles), rng = drawn(seed), random.Random(seed)
    for puzzle, (solution, *others) in (pair for pair in puzzles if pair[1]):
        if not others and puzzle.grade()["status"] == "fair":
            board = partly_played(puzzle, solution, rng.random() ** 2, rng)
            for _ in oracle.cells:
                if (hint := puzzle.hint(board)).kind not in ("place", "empty"):
                    break
                assert board[hint.cell] == ".", (puzzle, board)
                assert solution[hint.cell] == (hint.entity or "."), (puzzle, board)
                board = with_cell(board, hint.cell, hint.entity or "x")
            assert puzzle.hint(board).kind == "solved", (puzzle, board)
            assert solution.startswith(board.replace("x", ".")), (puzzle, board)


def check_faults(seed):
    (rules, oracle, puzzles), rng = drawn(seed), random.Random(seed)
    for puzzle, solutions in puzzles:
        for solution in solutions[:2]:
            for share in (0, 0.4, 0.8, 1):
                board = partly_played(puzzle, solution, share, rng)
                assert not puzzle.check(board), (puzzle, board)
            free = [cell for cell in range(len(board)) if puzzle.text[cell] == "."]
            for cell in rng.sample(free, min(len(free), 4)):
                values = [*oracle.entities, *"x" * (sum(oracle.quotas.values()) < rules.side)]
                changed = with_cell(board, cell, rng.choice(values))
                broken = oracle.broken(changed + solution[len(board) :])
                flagged = {fault.rule for fault in puzzle.check(changed)}
                assert bool(flagged) == bool(broken) and flagged <= {*broken}, (puzzle, changed)


def check_images(seed):
    (rules, oracle, puzzles), rng = drawn(seed), random.Random(seed)
    for puzzle, _ in puzzles:
        graded = pawdoku.grade(rules, oracle.images(puzzle.text), effort=True, threads=1)
        # A density is no rule, so a clue that has one can trade places with one that `clues` counts.
        free = ["puzzle", "solution", "error", *["clues"] * ("density" in oracle.data)]
        assert graded.drop(free).n_unique() == 1, puzzle
        entries = entries_of(puzzle.text)
        facts = [*entries, *shown_cells(puzzle.text)]
        for fact in rng.sample(facts, min(len(facts), 6)):
            smaller = without(puzzle.text, fact)
            assert Puzzle(rules, smaller).id != puzzle.id, (puzzle, fact)
        if entries:
            shuffled = with_entries(puzzle.text, rng.sample(entries, len(entries)))
            assert Puzzle(rules, shuffled).text == puzzle.text


def check_rules_written_otherwise(seed):
    rules, _, puzzles = drawn(seed)
    data = rules.to_dict()
    assert Rules.from_dict(data) == rules
    data |= {
        key: dict(reversed(data.get(key, {}).items())) for key in ("entities", "clues", "marks")
    }
    data |= {"rules": [rule | {"hide": False} for rule in data["rules"][::-1]], "density": {}}
    texts = [puzzle.text for puzzle, _ in puzzles]
    first, second = (
        pawdoku.grade(each, texts, effort=True, threads=1)
        for each in (rules, Rules.from_dict(data))
    )
    # Only `clues` says what the generator may hide.
    rows = (graded.drop("error", "clues").to_dicts() for graded in (first, second))
    for row, other in zip(*rows, strict=True):
        assert row == other, (row.items() - other.items(), row["puzzle"])


def check_generator(seed):
    """Returns how many puzzles were made."""
    (rules, oracle, _), tier = drawn(seed), [None, None, *TIERS][seed % 5]
    rows = generate_what_exists(rules, 2, seed=seed, tier=tier)
    if rows.height:
        check_generated(rules, oracle, rows, tier)
    return rows.height


def test_a_second_solution_keeps_the_givens_of_an_entity_without_a_quota():
    """One that dropped a given would keep a fact that can go. These rule sets have such givens."""
    assert all(check_generator(NUMBER_SEEDS + number) for number in (256, 291, 298, 332))


CHECKS = [
    check_counts,
    check_steps,
    check_sentences,
    check_hints,
    check_faults,
    check_images,
    check_rules_written_otherwise,
]


@pytest.mark.parametrize("seeds", [SEEDS[first::4] for first in range(4)], ids=str)
def test_the_engine_agrees_with_the_oracle(seeds):
    for seed in seeds:
        for check in CHECKS:
            check(seed)
    counts = {min(len(solutions), 2) for seed in seeds for _, solutions in drawn(seed)[2]}
    assert counts == {0, 1, 2}


def test_generated_puzzles_are_unique_fair_and_irreducible():
    assert sum(map(check_generator, SEEDS[20:])) > 20
