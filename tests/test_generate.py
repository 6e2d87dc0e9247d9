import pawdoku
import polars as pl
import pytest
from helpers import FAULTS, TIERS, make_rules, shown_cells, with_cell
from oracle import Oracle
from pawdoku import GenerationError, InputError, generate

UNSEEN = {
    "knights on 6×6": make_rules((2, 3), "AB", "P", [("P", "AB", "knight", "at_most", 0)]),
    "three on 8×8": make_rules(
        (2, 4),
        "ABC",
        "P",
        [("A", "B", "king", "at_most", 0), ("P", "AC", "orthogonal", "at_most", 0)],
        4,
    ),
    "one-sided": make_rules(
        (3, 3), "AB", "P", [("P", "AB", [[0, 1], [1, 1], [2, 0]], "at_most", 0)]
    ),
    "exact counts": make_rules(
        (3, 3), "A", "PQ", [("P", "A", "king", "exactly", 1), ("Q", "A", "king", "exactly", 2)], 0
    ),
    "clues need entities": make_rules(
        (3, 3),
        "AB",
        "P",
        [("P", "A", "diagonal", "at_least", 1), ("P", "B", "orthogonal", "at_most", 0)],
    ),
    "entities need clues": make_rules(
        (3, 3),
        "AB",
        "P",
        [("A", "P", "orthogonal", "at_least", 1), ("P", "B", "orthogonal", "at_most", 0)],
    ),
    "clues need clues": make_rules(
        (3, 3),
        "A",
        "PQ",
        [
            ("P", "Q", "orthogonal", "exactly", 1),
            ("Q", "P", "king", "at_least", 1),
            ("P", "A", "king", "at_most", 0),
        ],
        0,
    ),
}


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("name", pawdoku.Rules.built_in())
def test_every_built_in_reaches_every_tier(name, tier):
    rows = generate(name, 5, tier=tier, seed=1)
    assert rows["tier"].to_list() == [tier] * 5
    assert rows.equals(pawdoku.grade(name, rows["puzzle"]))
    assert Oracle(pawdoku.Rules.load(name).source).solutions(rows["puzzle"][0], 2) == [
        rows["solution"][0]
    ]


@pytest.mark.parametrize("rules", UNSEEN.values(), ids=UNSEEN)
def test_other_rule_files_work_as_well(rules):
    rows = generate(rules, 200, seed=1, patience=2000)
    assert generate(rules, 1, tier="medium", seed=1).height == 1
    for puzzle, solution in rows.select("puzzle", "solution").head(3).rows():
        assert Oracle(rules.source).solutions(puzzle, 2) == [solution]


def test_a_seed_gives_the_same_rows_on_any_threads_and_a_prefix_when_shorter():
    rows = generate("pets", 700, seed=5, threads=1)
    assert rows.equals(generate("pets", 700, seed=5, threads=3))
    assert rows.head(123).equals(generate("pets", 123, seed=5, threads=2))
    assert set(rows["id"]).isdisjoint(generate("pets", 100, seed=6)["id"])


def test_a_drawn_seed_is_reported(caplog):
    rows = generate("pets", 3)
    assert rows.equals(generate("pets", 3, seed=caplog.records[0].args[0]))


@pytest.mark.parametrize("name", ["pets", "wolf-goat-cabbage"])
def test_solutions_are_varied(name):
    rules, solutions = pawdoku.Rules.load(name), generate(name, 2000, seed=1)["solution"]
    placements = solutions.str.replace_all(*rules.clues.values(), ".")
    assert placements.n_unique() > 1900
    for symbol in rules.entities.values():
        shares = [(placements.str.slice(cell, 1) == symbol).mean() for cell in range(81)]
        assert 0.04 < min(shares) < max(shares) < 0.22


@pytest.mark.parametrize(
    ("name", "clues", "givens"),
    [
        ("pets", (4, 4), (0, 2)),
        ("pets", (9, 10), (0, 0)),
        ("wolf-goat-cabbage", (0, 8), (2, 2)),
        ("classic", (0, 0), (40, 40)),
        ("classic", (0, 0), (0, 22)),
    ],
)
def test_ranges_hold(name, clues, givens):
    rows = generate(name, 10, clues=clues, givens=givens, seed=1)
    assert rows["clues"].is_between(*clues).all()
    assert rows["givens"].is_between(*givens).all()


def test_entities_are_planted_where_their_clues_fit():
    ponds = [("F", "P", "orthogonal", "exactly", 2), ("A", "P", "king", "at_most", 0)]
    rules = make_rules(entities="AF", clues="P", rules=ponds, max_givens=1)
    assert (
        pawdoku.grade(rules, generate(rules, 20, seed=1, patience=500))["status"].eq("fair").all()
    )


def test_clues_that_need_each_other_are_removed_together():
    halves = [("H", "T", [[0, 1]], "exactly", 1), ("T", "H", [[0, -1]], "exactly", 1)]
    rules = make_rules(clues="HT", rules=[*halves, ("H", "A", "king", "at_most", 0)], max_givens=0)
    for puzzle in generate(rules, 10, seed=1)["puzzle"]:
        heads = [cell for cell, symbol in enumerate(puzzle) if symbol == "H"]
        smaller = [f"{puzzle[:cell]}..{puzzle[cell + 2 :]}" for cell in heads]
        assert "fair" not in pawdoku.grade(rules, smaller)["status"]


def test_more_puzzles_than_exist_keeps_those_found():
    with pytest.raises(GenerationError, match=r"found \d+ of 1000 .*repeated a puzzle") as raised:
        generate(make_rules((2, 2), max_givens=4), 1000, seed=1)
    assert 0 < raised.value.found.height == raised.value.found["id"].n_unique()


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        (make_rules(rules=[("A", "A", "orthogonal", "at_least", 1)]), {}, "no board obeys"),
        (
            make_rules(clues="P", rules=[("A", "P", "orthogonal", "at_least", 4)]),
            {},
            "no board obeys",
        ),
        (FAULTS / "slow-giveup.toml", {}, "no board of side 7 obeys.*boards without rule 1$"),
        (make_rules(max_givens=0), {}, "the only puzzle is the blank board"),
        (make_rules(max_givens=1), {}, "more givens than allowed"),
        (
            make_rules(clues="P", rules=[("P", "A", "orthogonal", "at_least", 3)], max_givens=0),
            {},
            "could not be made solvable",
        ),
        (make_rules((2, 2), max_givens=4), {"tier": "hard"}, "easier than asked"),
        (make_rules(extra="[techniques.fish]\nenabled = false"), {"tier": "hard"}, "cannot reach"),
        ("monsters", {"clues": "1..2"}, "more clues than asked"),
        ("pets", {"clues": "40.."}, "fewer clues than asked"),
    ],
)
def test_the_impossible_is_explained(rules, options, message):
    with pytest.raises(GenerationError, match=message):
        generate(rules, 1, seed=1, patience=2000, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tier": "hrad"}, 'did you mean "hard"'),
        ({"clues": "8..4"}, "above the maximum"),
        ({"clues": "many"}, "MIN..MAX"),
        ({"givens": 3}, "max_givens"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"threads": 0}, "threads must be at least 1"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        generate("pets", 1, **options)


def test_no_puzzles_is_an_empty_frame_of_the_same_schema():
    assert generate("pets", 0, seed=1).equals(generate("pets", 1, seed=1).filter(pl.lit(False)))


@pytest.mark.parametrize(("name", "n"), [("classic", 12), ("monsters", 60)])
def test_puzzles_steered_into_a_rare_tier_are_hard_and_irreducible(name, n):
    puzzles = pawdoku.generate(name, n, tier="hard", seed=1)["puzzle"]
    assert set(pawdoku.grade(name, puzzles)["tier"]) == {"hard"}
    thinner = [with_cell(puzzle, cell, ".") for puzzle in puzzles for cell in shown_cells(puzzle)]
    assert "fair" not in pawdoku.grade(name, thinner)["status"]
