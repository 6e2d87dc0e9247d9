"""Boards on request, and what mends a board."""

import pawdoku
import pytest
from helpers import FAULTS, PETS, PETS_SOLUTION, board, cells, shown_cells, with_cell
from pawdoku import GenerationError, Puzzle, Rules

TURNS = {
    "half-turn": lambda r, c, last: (last - r, last - c),
    "quarter-turn": lambda r, c, last: (c, last - r),
    "mirror": lambda r, c, last: (r, last - c),
    "diagonal": lambda r, c, last: (c, r),
}


def image(cell, symmetry, side):
    row, column = TURNS[symmetry](*divmod(cell, side), side - 1)
    return row * side + column


def statuses(rules, puzzles):
    return set(pawdoku.grade(rules, puzzles)["status"])


@pytest.mark.parametrize("symmetry", TURNS)
@pytest.mark.parametrize("game", ["pets", "classic"])
def test_pieces_are_symmetric_and_no_orbit_can_go(game, symmetry):
    for puzzle in pawdoku.generate(game, 3, symmetry=symmetry, seed=1)["puzzle"]:
        shown = shown_cells(puzzle)
        assert {image(cell, symmetry, 9) for cell in shown} == set(shown)
        assert statuses(game, [puzzle]) == {"fair"}
        thinner = []
        for cell in shown:
            thinner.append(puzzle)
            for _ in range(4):
                thinner[-1], cell = with_cell(thinner[-1], cell, "."), image(cell, symmetry, 9)
        assert "fair" not in statuses(game, thinner)


@pytest.mark.parametrize("symmetry", ["half-turn", "quarter-turn", "diagonal"])
def test_the_borders_of_regions_are_symmetric(symmetry):
    puzzles = pawdoku.generate("queens", 3, side=8, symmetry=symmetry, seed=1)["puzzle"]
    assert statuses("queens", puzzles) == {"fair"}
    for regions in puzzles.str.split(":").list.get(1):
        assert len({(regions[cell], regions[image(cell, symmetry, 8)]) for cell in range(64)}) == 8


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("pets", "box_single"),
        ("pets", "taken_count"),
        ("pets", "fish"),
        ("queens", "shared_threat"),
    ],
)
def test_a_hardest_technique_is_steered_to(game, name):
    puzzles = pawdoku.generate(game, 5, hardest=name, seed=1)["puzzle"]
    assert pawdoku.grade(game, puzzles)["hardest"].to_list() == [name] * 5


def test_a_sketch_is_kept_and_its_crosses_stay_free(cli):
    free = "r4c4 r4c5 r4c6 r5c4 r5c5 r5c6 r6c4 r6c5 r6c6"
    sketch = board(C="r1c1 r9c9", D="r2c5", x=free)
    puzzles = pawdoku.generate("pets", 20, sketch=sketch, seed=1)["puzzle"]
    assert statuses("pets", puzzles) == {"fair"}
    for puzzle in puzzles:
        assert [puzzle[cell] for cell in cells(f"r1c1 r9c9 r2c5 {free}")] == [*"CCD", *"." * 9]
    printed = cli("generate", "pets", "-n", 1, "--sketch", sketch, "--seed", 1).stdout
    assert puzzles[0] in printed


@pytest.mark.parametrize("game", ["pond", "jigsaw"])
def test_a_sketch_keeps_its_layers(game):
    cells, layer = pawdoku.generate(game, 1, seed=1)["puzzle"][0].split(":")
    puzzles = pawdoku.generate(game, 3, sketch=f"{'.' * len(cells)}:{layer}", seed=2)["puzzle"]
    assert [puzzle.split(":")[1] for puzzle in puzzles] == [layer] * 3
    assert statuses(game, puzzles) == {"fair"}


@pytest.mark.parametrize("game", ["pond", "museum"])
def test_a_sketch_gets_the_terrain_or_the_wall_that_mends_it(game):
    sketch = (FAULTS / f"sketch-{game}.txt").read_text().strip()
    puzzles = pawdoku.generate(game, 3, sketch=sketch, seed=1)["puzzle"]
    assert statuses(game, puzzles) == {"fair"}
    assert all(puzzle[cell] == sketch[cell] for puzzle in puzzles for cell in shown_cells(sketch))


def test_requests_combine_and_do_not_depend_on_threads():
    request = {"sketch": board(C="r1c1"), "symmetry": "half-turn", "hardest": "intersection"}
    one, two = (pawdoku.generate("pets", 6, **request, seed=3, threads=n) for n in (1, 2))
    assert one.equals(two) and set(one["hardest"]) == {"intersection"}
    assert all(puzzle[0] == "C" and puzzle[80] != "." for puzzle in one["puzzle"])


@pytest.mark.parametrize(
    ("game", "asked", "reason"),
    [
        ("pets", {"hardest": "box_single", "tier": "hard"}, "box_single is easy"),
        ("pets", {"hardest": "squeeze"}, "never use squeeze"),
        ("pets", {"hardest": "fsh"}, "fish"),
        ("pets", {"symmetry": "halfturn"}, "half-turn"),
        ("pets", {"sketch": board(C="r1c1", H="r1c2")}, "the sketch has no solution"),
        ("museum", {"sketch": board(G="r1c1", T="r1c2")}, "the sketch has no solution"),
        ("pond", {"sketch": f"{board(D='r1c1')}:{board()}"}, "the sketch has no solution"),
        ("pets", {"sketch": board(C="r1c1", x="r9c9"), "symmetry": "half-turn"}, "r1c1 faces an x"),
        ("pets", {"sketch": board(H="r1c1 r2c4 r3c7")}, "at most 2"),
        ("pets", {"sketch": "C.."}, "sketch"),
        ("queens", {"symmetry": "mirror"}, "mirror symmetry"),
        ("queens", {"symmetry": "quarter-turn", "side": 7}, "come in fours"),
    ],
)
def test_what_cannot_be_had_is_refused_with_the_reason(game, asked, reason):
    with pytest.raises((GenerationError, ValueError), match=reason):
        pawdoku.generate(game, 1, **asked, seed=1)


def test_solutions_are_distinct_whole_and_as_many_as_asked():
    assert Puzzle("pets", PETS).solutions(5) == [PETS_SOLUTION]
    assert Puzzle("pets", board(C="r1c1", H="r1c2")).solutions() == []
    loose = Puzzle("pets", PETS.replace("H", "."))
    every = loose.solutions(100_000)
    assert (
        len(set(every))
        == len(every)
        == pawdoku.count_solutions("pets", [loose.text], limit=100_000)[0]
        > 2
    )
    assert statuses("pets", every[:50]) == {"fair"}
    assert loose.solutions() == every[:2]


@pytest.mark.parametrize("puzzle", [PETS.replace("H", "."), with_cell(PETS, 4, "C")])
def test_repairs_are_every_change_of_one_cell_that_is_fair(puzzle):
    changed = [with_cell(puzzle, cell, symbol) for cell in range(81) for symbol in ".CHD"]
    fair = pawdoku.grade("pets", changed, effort=True).filter(status="fair")
    repairs = Puzzle("pets", puzzle).repairs()
    assert sorted(repair.puzzle for repair in repairs) == sorted(fair["puzzle"]) != []
    for repair in repairs:
        assert repair.grade == fair.filter(puzzle=repair.puzzle).row(0, named=True)
        assert puzzle[repair.cell] != repair.puzzle[repair.cell]
        assert "r{}c{}".format(*(line + 1 for line in divmod(repair.cell, 9))) in repair.text
    assert Puzzle("pets", PETS).repairs() == []


@pytest.mark.parametrize(("game", "kind"), [("queens", "region"), ("pond", "terrain")])
def test_a_repair_may_repaint_a_layer(game, kind):
    rules = Rules.load(game)
    puzzle = pawdoku.generate(rules, 1, seed=1)["puzzle"][0]
    start = puzzle.index(":") + 1
    slips = [with_cell(puzzle, cell, puzzle[cell - 1]) for cell in range(start + 1, len(puzzle))]
    graded = pawdoku.grade(rules, slips)
    spoilt = graded.filter(graded["status"].is_in(["ambiguous", "unsolvable"]))["puzzle"][0]
    repairs = Puzzle(rules, spoilt).repairs()
    assert (kind, puzzle) in {(repair.kind, repair.puzzle) for repair in repairs}
    assert statuses(rules, [repair.puzzle for repair in repairs]) == {"fair"}


def test_a_unit_with_no_room_is_a_broken_rule():
    puzzle = Puzzle("pets", PETS)
    assert puzzle.check("x" * 5 + PETS[5:]) == []
    fault = puzzle.check("x" * 8 + PETS[8:])[0]
    assert (fault.kind, fault.cells) == ("no_room", tuple(range(9)))
    assert "ow 1" in fault.text


@pytest.mark.parametrize(
    ("puzzle", "verdict"), [(PETS, "fair"), (PETS.replace("H", "."), "ambiguous")]
)
def test_explain_gives_its_verdict_first(cli, puzzle, verdict):
    assert verdict in cli("explain", "pets", puzzle).stdout.splitlines()[0].lower()
