"""Random rule sets, held against the oracle."""

import json
import random

import pawdoku
import pytest
from generated import check_generated
from helpers import TIERS, generate_what_exists, rule_file, shown_cells, up_to_tier, with_cell
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from naive import REACHES
from oracle import Oracle
from random_rules import BOARD_SEEDS, BOUNDS, SCENE_SEEDS, TECHNIQUES, random_rule_file

seeds = st.one_of(
    st.integers(first, first + BOARD_SEEDS - 1) for first in (0, BOARD_SEEDS, SCENE_SEEDS)
)


def playable(seed, n=3, tier=None):
    source = random_rule_file(seed)
    rules = pawdoku.Rules(source)
    rows = generate_what_exists(rules, n, seed=seed, tier=tier)
    assume(rows.height)
    return rules, Oracle(source), rows


def mutated(puzzle, oracle, rng):
    shown = shown_cells(puzzle)
    if shown and rng.random() < 0.6:
        puzzle = with_cell(puzzle, rng.choice(shown), ".")
    if rng.random() < 0.6:
        puzzle = with_cell(puzzle, rng.choice(oracle.cells), rng.choice([*oracle.symbols, "x"]))
    return puzzle


@settings(max_examples=120)
@given(seeds)
@example(10_253_051_452)  # A rule empties a whole unit before the search first looks at it.
def test_counts_statuses_and_steps_agree_with_sat(seed):
    source, rng = random_rule_file(seed), random.Random(seed)
    rules, oracle = pawdoku.Rules(source), Oracle(source)
    made = [*generate_what_exists(rules, 2, seed=seed).get_column("puzzle", default=[])]
    rows = ":" + "".join(chr(65 + cell // oracle.side) for cell in oracle.cells)
    ground = ":" + "".join(rng.choices([".", *rules.terrain.values()], k=len(oracle.terrain)))
    layers = rows * (rules.regions in ("irregular", "jigsaw")) + ground * bool(rules.terrain)
    made = made or ["." * len(oracle.cells) + layers]
    for text in made + [mutated(puzzle, oracle, rng) for puzzle in made * 2]:
        solutions, puzzle = oracle.solutions(text, 5), pawdoku.Puzzle(rules, text)
        assert all(map(oracle.obeys, solutions))
        # A large blank board without a solution may keep the search busy until its limit.
        assume(solutions or oracle.side <= 6 or len(shown_cells(text)) > 1)
        count = pawdoku.count_solutions(rules, text, limit=5)[0]
        assume(puzzle.grade()["status"] != "undecided" and count >= 0)
        assert count == len(solutions)
        expected = [["unsolvable"], ["fair", "needs_trial"], ["ambiguous"]][min(count, 2)]
        assert puzzle.grade()["status"] in expected
        assert puzzle.solve() == (solutions[0] if count == 1 else None)
        for solution in solutions[:2]:
            for step in puzzle.steps():
                assert all(solution[cell] == entity for cell, entity in step.placements)
                assert all(solution[cell] != entity for cell, entity in step.eliminations)
                assert all(solution[cell] == "." for cell in step.empty)


@settings(max_examples=100)
@given(seeds)
def test_rules_are_called_impossible_only_if_they_are(seed):
    rng = random.Random(seed)
    bounds = [("at_least", 1), ("at_least", 2), ("exactly", 1), ("exactly", 2)]
    need = (
        "A",
        rng.choice(["P", "PQ", "PB"]),
        rng.choice(["orthogonal", "king", "knight"]),
        *rng.choice(bounds),
    )
    others = [
        (*rng.choices("ABPQ", k=2), rng.choice(list(REACHES)), *rng.choice(BOUNDS))
        for _ in range(2)
    ]
    source = rule_file((2, 2), "AB", "PQ", [need, *others], max_givens=8)
    try:
        pawdoku.generate(pawdoku.Rules(source), 1, seed=1, threads=1, patience=2000)
        called_impossible = False
    except pawdoku.GenerationError as error:
        called_impossible = "no board obeys" in str(error)
    assert called_impossible != Oracle(source).can_be_obeyed()


@settings(max_examples=60)
@given(st.integers(SCENE_SEEDS, SCENE_SEEDS + 2**31))
def test_boards_and_clues_are_said_to_exist_only_if_they_do(seed):
    source = random_rule_file(seed)
    rules, oracle = pawdoku.Rules(source), Oracle(source)
    assume(oracle.side <= 6)
    for clue in [None, *rules.clues]:
        assert rules._game.fit(clue)[0] in (None, oracle.can_be_obeyed(clue))


@settings(max_examples=60)
@given(seeds)
def test_the_generator_finds_puzzles_where_filled_sat_boards_are_often_fair(seed):
    source, rng = random_rule_file(seed), random.Random(seed)
    rules, oracle, puzzles = pawdoku.Rules(source), Oracle(source), []
    assume(rules.regions in ("boxes", "none") and oracle.side <= 8)
    for full in oracle.filled_boards(4, rng):
        entities = [cell for cell in oracle.cells if full[cell] in oracle.entities]
        hidden = rng.sample(entities, max(len(entities) - rules.max_givens, 1))
        puzzles += ["".join("." if cell in hidden else symbol for cell, symbol in enumerate(full))]
    assume(puzzles and "fair" in pawdoku.grade(rules, puzzles)["status"])
    assert pawdoku.generate(rules, 1, seed=1, threads=1, patience=2000).height == 1


@settings(max_examples=150)
@given(seeds, st.sampled_from([None, *TIERS]))
@example(1001313, "medium")  # A naked pair beside a cell that may stay empty.
def test_generated_puzzles_hold_their_tier_from_both_sides_and_are_irreducible(seed, tier):
    rules, oracle, rows = playable(seed, tier=tier)
    check_generated(rules, oracle, rows, tier)


@settings(max_examples=100)
@given(seeds, st.sampled_from(TIERS))
def test_knowing_more_never_stalls_the_default_techniques(seed, tier):
    rules = pawdoku.Rules(random_rule_file(seed).split("[techniques")[0])
    rows, allowed = (
        generate_what_exists(rules, 8 if seed < BOARD_SEEDS else 2, seed=1, tier=tier),
        up_to_tier(rules, tier),
    )
    assume(rows.height)
    for puzzle, solution in rows.select("puzzle", "solution").rows():
        more = [
            with_cell(puzzle, cell, symbol.replace(".", "x"))
            for cell, symbol in enumerate(solution.split(":")[0])
        ]
        assert set(pawdoku.grade(allowed, more)["status"]) == {"fair"}


@settings(max_examples=100)
@given(seeds)
def test_grades_and_ids_survive_symmetry(seed):
    rules, oracle, rows = playable(seed, n=2)
    for puzzle in [*rows["puzzle"], mutated(rows["puzzle"][0], oracle, random.Random(seed))]:
        graded = pawdoku.grade(rules, list(oracle.images(puzzle)))
        assert graded.drop("puzzle", "solution", "error").n_unique() == 1


@settings(max_examples=60)
@given(seeds)
def test_grades_and_effort_ignore_the_order_of_pieces_and_rules(seed):
    rules, oracle, rows = playable(seed, n=2)
    data = rules.to_dict()
    data |= {table: dict(reversed(data[table].items())) for table in ("entities", "clues")}
    reordered = pawdoku.Rules.from_dict(data | {"rules": data["rules"][::-1]})
    puzzles = [*rows["puzzle"], mutated(rows["puzzle"][0], oracle, random.Random(seed))]
    first, second = (pawdoku.grade(each, puzzles, effort=True) for each in (rules, reordered))
    assert first.drop("error").equals(second.drop("error"))


@settings(max_examples=100)
@given(seeds)
def test_the_trace_tells_the_same_story_as_the_grade(seed):
    rules, _, rows = playable(seed)
    for row in rows.iter_rows(named=True):
        puzzle = pawdoku.Puzzle(rules, row["puzzle"])
        rounds = {}
        for step in puzzle.steps():
            if step.technique != "empty":
                rounds.setdefault(step.round, []).append(step)
        assert len(rounds) == row["rounds"]
        used = [steps[0].technique for steps in rounds.values()]
        assert all(used.count(name) == row.get(f"uses_{name}", 0) for name in TECHNIQUES)
        found = [
            {*(pair for s in steps for pair in s.placements + s.eliminations)}
            for steps in rounds.values()
        ]
        assert sum(map(len, found)) / len(found) == row["opportunities"]
        assert sum(len(pairs) == 1 for pairs in found) == row["bottlenecks"]
        played = list(row["puzzle"])
        for index, step in enumerate(puzzle.steps(only_needed=True)):
            assert all(need < index for need in step.needs)
            for cell, entity in step.placements:
                played[cell] = entity
        assert "".join(played) == row["solution"]


@settings(max_examples=60)
@given(seeds)
def test_a_full_board_is_checked_as_the_oracle_checks_it(seed):
    rules, oracle, rows = playable(seed, n=1)
    rng, (puzzle, solution) = random.Random(seed), rows.select("puzzle", "solution").row(0)
    free = [cell for cell in oracle.cells if puzzle[cell] == "."]
    for swaps in (0, 1, 1, 2):
        played = list(solution)
        for a, b in (rng.choices(free, k=2) for _ in range(swaps)):
            played[a], played[b] = played[b], played[a]
        assert (not pawdoku.Puzzle(rules, puzzle).check("".join(played))) == oracle.obeys(played)


@settings(max_examples=40)
@given(seeds)
@example(1000108)
@example(1002114)
def test_every_pack_verifies(tmp_path_factory, seed):
    rules = pawdoku.Rules(random_rule_file(seed))
    rows = generate_what_exists(rules, 3, seed=1)
    assume(rows.height)
    quotas = {tier: rows.filter(tier=tier).height for tier in TIERS}
    document = pawdoku.pack(rules, picks=rows.select("puzzle", "tier"), seed=1, **quotas)
    (path := tmp_path_factory.mktemp("pack") / "pack.json").write_text(json.dumps(document))
    assert pawdoku.verify(path).faults == []


@pytest.mark.parametrize("name", ["classic", "jigsaw", "queens", "star-battle"])
def test_the_search_of_each_kind_of_board_agrees_with_sat(name):
    """These take paths of their own, which small random games seldom reach."""
    rules, rng = pawdoku.Rules.load(name), random.Random(1)
    oracle, counts = Oracle(rules.source), set()
    for puzzle in pawdoku.generate(rules, 30 if name == "classic" else 8, seed=1)["puzzle"]:
        size = len(puzzle.split(":")[0])
        for symbols in ("..", "...", [rng.choice([*rules.entities.values()]), "."], "x."):
            changed = puzzle
            for symbol in symbols:
                among = shown_cells(puzzle) if symbol == "." else []
                changed = with_cell(changed, rng.choice(among or range(size)), symbol)
            ours = pawdoku.Puzzle(rules, changed).solutions(12)
            theirs = oracle.solutions(changed, 12)
            assert len(ours) == len(theirs)
            assert len(ours) == 12 or sorted(ours) == sorted(theirs)
            counts.add(min(len(ours), 2))
    assert 0 in counts and len(counts) > 1
