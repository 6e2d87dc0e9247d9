"""Counting, narrow steps first, and steps that give their reasons."""

import random
import re
from collections import Counter

import pawdoku
import polars as pl
import pytest
from helpers import (
    CASES,
    FAULTS,
    TIERS,
    cells,
    entries_of,
    generate_what_exists,
    half_played,
    make_rules,
    shown_cells,
    up_to_tier,
    with_cell,
    without,
)
from missed_moves import Stall
from oracle import Oracle
from pawdoku import Puzzle, Rules
from positions import instances_on
from random_rules import BOARD_SEEDS, counting_rule_file, random_rule_file


def with_default_techniques(seed):
    return Rules(
        [random_rule_file, counting_rule_file][seed % 2](seed // 2).split("[techniques")[0]
    )


def weakened(rules, count, seed):
    """Generated puzzles less a piece or some entries, or with walls moved, so that they stall."""
    rng = random.Random(seed)
    for text in generate_what_exists(rules, count, seed=seed).to_dict().get("puzzle", []):
        if facts := entries_of(text):
            for fact in rng.sample(facts, len(facts) * 2 // 3 + 1):
                text = without(text, fact)
        elif shown := shown_cells(text):
            text = with_cell(text, rng.choice(shown), ".")
        elif rules.regions == "irregular":
            walls = [found.start() for found in re.finditer(r"(?<=([A-P]))\1(?!\1|$)", text)]
            for cell in rng.sample(walls, min(len(walls), 6)):
                text = with_cell(text, cell, text[cell + 1])
        if pawdoku.grade(rules, text)["status"][0] in ("ambiguous", "needs_trial"):
            yield Puzzle(rules, text)


def missed_moves(rules, count, seed):
    oracle = Oracle(rules.source)
    return [
        (puzzle.text, [*Stall(oracle, puzzle).missed()]) for puzzle in weakened(rules, count, seed)
    ]


@pytest.mark.parametrize("name", Rules.built_in())
def test_no_move_is_missed_in_a_built_in_game(name):
    rules = Rules.load(name)
    more = {"queens": 40, "star-battle": 45, "museum": 30, "paddock": 30, "tents": 40}
    stalls = missed_moves(rules, more.get(name, 12), 1)
    assert len(stalls) > 8 and not [stall for stall in stalls if stall[1]]


def test_no_move_is_missed_under_random_rules():
    stalls = [
        (seed, *stall)
        for seed in range(80)
        for stall in missed_moves(with_default_techniques(seed), 2, seed)
    ]
    assert len(stalls) > 60 and not [stall for stall in stalls if stall[2]]


def test_no_move_is_missed_on_random_boards():
    stalls = [
        (seed, *stall)
        for seed in range(BOARD_SEEDS, BOARD_SEEDS + 40)
        for stall in missed_moves(Rules(random_rule_file(seed).split("[techniques")[0]), 1, seed)
    ]
    assert len(stalls) > 12 and not [stall for stall in stalls if stall[2]]


def test_the_search_for_missed_moves_finds_those_of_a_weaker_solver():
    assert any(
        moves for _, moves in missed_moves(up_to_tier(Rules.load("christmas"), "easy"), 12, 1)
    )


def test_every_kind_of_count_is_used_and_agrees_with_sat():
    used = Counter()
    for seed in range(60):
        rules = Rules(counting_rule_file(seed))
        oracle = Oracle(rules.source)
        for puzzle in weakened(rules, 12, seed):
            steps = puzzle.steps()
            # The rarer a kind of step has been so far, the more it is worth a SAT solver's time.
            if any(used[step.key] < 6 for step in steps):
                used.update({step.key for step in steps})
                for solution in oracle.solutions(puzzle.text, 8):
                    assert all(
                        solution[cell] == entity
                        for step in steps
                        for cell, entity in step.placements
                    )
                    assert all(
                        solution[cell] != entity
                        for step in steps
                        for cell, entity in step.eliminations
                    )
                    assert all(solution[cell] == "." for step in steps for cell in step.empty)
    counting = ("taken_count", "intersection", "shared_threat")
    assert {
        key
        for key in Rules.load("pets").messages["messages"]
        if key.startswith(counting) and not key.endswith((".several", ".fill", ".ways"))
    } <= set(used)


def test_puzzles_that_need_counting():
    for name, text, solution, empty in pl.read_csv(CASES / "counting.csv").rows():
        puzzle = Puzzle(name, text)
        assert (puzzle.grade()["status"], puzzle.solve()) == ("fair", solution)
        if name == "pets":
            # Without the technique it stalls, and from there the technique empties those cells.
            stalled = Puzzle(
                Rules(puzzle.rules.source + "[techniques.taken_count]\nenabled = false"), text
            )
            board, gone = list(text), set()
            for step in stalled.steps():
                step.write_on(board, stalled.rules)
                gone |= set(step.eliminations)
            found = instances_on("taken_count", puzzle.rules, "".join(board), gone)
            assert set(cells(empty)) <= {cell for step in found for cell in step.empty}


def solves_within(rules, text, tier, width):
    """Plays any step of the tier that is narrow enough, in no particular order."""
    techniques = [
        name
        for name, row in rules.techniques.items()
        if TIERS.index(row["tier"]) <= TIERS.index(tier)
    ]
    board, gone = list(text), set()
    while steps := [
        step
        for name in techniques
        for step in instances_on(name, rules, "".join(board), gone)
        if step.cases <= width
    ]:
        for step in steps:
            step.write_on(board, rules)
            gone |= set(step.eliminations)
    return "".join(board).replace("x", ".") == Puzzle(rules, text).solve()


@pytest.mark.parametrize("name", Rules.built_in())
def test_cases_is_the_least_width_that_solves_and_bounds_every_step_and_hint(name):
    rules, rng = Rules.load(name), random.Random(1)
    for tier in TIERS:
        for text, cases in (
            pawdoku.generate(rules, 4, tier=tier, seed=1).select("puzzle", "cases").rows()
        ):
            assert solves_within(rules, text, tier, cases) and not solves_within(
                rules, text, tier, cases - 1
            )
            puzzle = Puzzle(rules, text)
            hints = [puzzle.hint(half_played(puzzle, rng)) for _ in range(5)]
            shown = puzzle.steps() + [step for hint in hints for step in hint.steps]
            assert max(step.cases for step in shown) == cases


def test_a_packs_limits_bound_all_that_it_shows():
    levels = pawdoku.pack("pets", easy=5, medium=15, hard=25, max_cases=3, max_notes=2, seed=1)[
        "levels"
    ]
    steps = [step for level in levels for step in level["steps"]]
    assert (max(step["cases"] for step in steps), max(step["notes"] for step in steps)) == (3, 2)


def test_what_a_glance_gives_back_is_no_note():
    rows = pawdoku.generate(FAULTS / "owl.toml", 100, tier="easy", seed=1, effort=True)
    assert (
        rows["uses_no_partner"].min() > 0
        and rows["notes"].max() <= 6
        and rows["notes"].median() == 0
    )


@pytest.mark.parametrize("name", Rules.built_in())
def test_steps_name_their_causes_and_leave_plain_cells_alone(name):
    rules, oracle = Rules.load(name), Oracle(Rules.load(name).source)
    for text in pawdoku.generate(rules, 4, tier="hard", seed=1)["puzzle"]:
        puzzle, board, gone = Puzzle(rules, text), list(text), set()
        direct = Stall(oracle, puzzle).still_allowed
        for step in puzzle.steps(only_needed=True):
            assert all(board[cell] not in ".x" for cell in step.causes)
            assert not re.search(r"in reach|\w pieces", step.text)
            if step.technique in ("box_single", "line_single") and step.placements:
                # With only its causes on the board, the rest of the unit is closed or was ruled out.
                symbol = rules.entities[entity := step.placements[0][1]]
                bare = [piece if i in step.causes else "." for i, piece in enumerate(board)]
                rest = {
                    (i, symbol)
                    for i in step.sources
                    if board[i] == "." and (i, entity) not in {*step.placements, *gone}
                }
                assert not direct(bare, rest)
            if step.technique == "empty":
                pairs = {(cell, entity) for cell in step.empty for entity in oracle.entities}
                assert direct(board, pairs)
            step.write_on(board, rules)
            gone |= set(step.eliminations)


def test_a_step_names_its_rule_however_the_board_is_turned():
    needs = [
        ("P", "A", [[0, 1], [1, 1]], "at_least", 1),
        ("Q", "A", [[0, -1], [1, -1]], "at_least", 1),
    ]
    rules, seen = make_rules(clues="PQ", rules=needs), set()
    for text in pawdoku.generate(rules, 20, seed=1)["puzzle"]:
        seen |= {(step.args.get("piece"), step.rule) for step in Puzzle(rules, text).steps()}
    assert seen == {("P", 1), ("Q", 2), (None, 0)}


def test_like_steps_that_serve_one_placement_are_one():
    merged = 0
    for text in pawdoku.generate("pets", 30, seed=1)["puzzle"]:
        steps = Puzzle("pets", text).steps(only_needed=True)
        merged += sum(
            len(step.args["targets"]) > 1
            for step in steps
            if step.technique in ("no_partner", "empty")
        )
        for step in steps:
            only_its = [
                steps[need]
                for need in step.needs
                if sum(need in other.needs for other in steps) == 1
            ]
            kinds = [
                (one.key, str(one.args.get("entities")))
                for one in only_its
                if one.technique in ("no_partner", "empty")
            ]
            assert len(set(kinds)) == len(kinds)
    assert merged > 30
