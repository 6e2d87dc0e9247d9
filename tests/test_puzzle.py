import pickle

import numpy as np
import pawdoku
import polars as pl
import pytest
from helpers import PETS, PETS_SOLUTION, SAMPLES, board, cells, make_rules, with_cell
from hypothesis import given
from hypothesis import strategies as st
from pawdoku import Puzzle, PuzzleError

ROWS = [PETS[start : start + 9] for start in range(0, 81, 9)]
DRAWN = "\n".join(
    ("+-----+\r\n" if i % 3 == 0 else "") + f"| {' '.join(row[:3])} | {row[3:]} |"
    for i, row in enumerate(ROWS)
)


@pytest.mark.parametrize(
    "text", [PETS.lower(), PETS.replace(".", "0"), PETS.replace(".", "_"), DRAWN, f" {PETS}\n"]
)
def test_text_as_people_write_it(text):
    assert Puzzle("pets", text).text == PETS


def test_zero_is_a_piece_where_it_is_a_symbol():
    assert Puzzle(make_rules((2, 2), clues="0"), "0_" + "." * 14).text == "0" + "." * 15


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_cell(PETS, 12, "Z"), "^cell r2c4: unknown symbol 'Z'"),
        ("\n".join(ROWS).replace("H", "é"), "line 9, cell r9c1: unknown symbol 'é'"),
        (PETS[1:], "found 80 cells"),
        ("\n".join([ROWS[0][1:], ROWS[1] + ".", *ROWS[2:]]), "line 1 has 8 cells"),
        ("5.3E+80", "a spreadsheet has rounded"),
        ("." * 20_000, "at most"),
    ],
    ids=range(6),
)
def test_unreadable_text_names_the_place(text, message):
    with pytest.raises(PuzzleError, match=message):
        Puzzle("pets", text)


@given(
    st.lists(
        st.none()
        | st.integers()
        | st.text(st.characters())
        | st.text("HDCx....", min_size=81, max_size=81)
    )
)
def test_a_bad_row_never_sinks_or_shifts_a_batch(rows):
    graded = pawdoku.grade("pets", [*rows, PETS])
    assert graded.height == len(rows) + 1
    assert graded["solution"][-1] == PETS_SOLUTION
    assert (graded["id"].is_null() == (graded["status"] == "invalid")).all()
    assert (
        (pawdoku.count_solutions("pets", [*rows, PETS]) == -1) == graded["id"].is_null().to_numpy()
    ).all()


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        ({"H": "r1c1 r1c9"}, "row 1 holds more than one human: r1c1, r1c9"),
        (
            {"C": "r5c5 r5c6"},
            "(Nothing stands next to a cat.): the cat at r5c5 sees the cat at r5c6, but may see none",
        ),
        (
            {"D": "r1c1", "x": "r1c2 r2c1"},
            "the dog at r1c1 must see 1 human, but can see at most 0",
        ),
    ],
)
def test_a_broken_rule_is_named(pieces, message):
    row = Puzzle("pets", board(**pieces)).grade()
    assert row["status"] == "unsolvable"
    assert message in row["error"]


def test_every_kind_of_batch_gives_the_same_rows():
    puzzles = pawdoku.generate("pets", 4, seed=1)["puzzle"]
    arrays = np.stack([Puzzle("pets", text).to_numpy() for text in puzzles])
    forms = [puzzles.to_list(), iter(puzzles), puzzles.to_frame(), puzzles.to_frame().lazy()]
    forms += [
        np.array(puzzles.to_list()),
        arrays,
        arrays.reshape(4, 81),
        list(arrays),
        puzzles.cast(pl.Categorical),
    ]
    assert all(pawdoku.grade("pets", form).equals(pawdoku.grade("pets", puzzles)) for form in forms)
    arrays[1, 0, 0] = 99
    assert pawdoku.grade("pets", arrays)["status"].to_list() == ["fair", "invalid", "fair", "fair"]


def test_a_frames_other_columns_are_kept():
    graded = pawdoku.grade("pets", pl.DataFrame({"id": [7], "puzzle": [PETS], "seconds": [200]}))
    assert graded.select("input_id", "seconds").row(0) == (7, 200)
    assert pawdoku.grade("pets", graded).equals(graded)


def test_an_array_warns_that_it_has_no_numbers(caplog):
    puzzle = Puzzle("tents", "T" + "." * 15 + ":r1=1")
    Puzzle("pets", Puzzle("pets", PETS).to_numpy())
    assert not caplog.text
    assert not Puzzle("tents", puzzle.to_numpy()).layout().numbers
    assert "no numbers or marks" in caplog.text


def test_to_numpy_and_pickle():
    puzzle = Puzzle("pets", "x" + PETS[1:])
    array = puzzle.to_numpy()
    assert (array[0, 0], array[0, 1], array[0, 8], array[8, 0]) == (-1, 0, 3, 1)
    assert pickle.loads(pickle.dumps(puzzle)) == Puzzle("pets", array) == puzzle


@pytest.mark.parametrize("name", pawdoku.Rules.built_in())
def test_hints_lead_to_the_solution(name):
    for text in pawdoku.generate(name, 3, tier="hard", seed=2)["puzzle"]:
        puzzle, position = Puzzle(name, text), text
        while (hint := puzzle.hint(position)).kind in ("place", "empty"):
            assert position[hint.cell] == "."
            assert hint.text.endswith(hint.steps[-1].text)
            position = with_cell(position, hint.cell, puzzle.rules.entities.get(hint.entity, "x"))
        assert (hint.kind, position.replace("x", ".")) == ("solved", puzzle.solve())


@pytest.mark.parametrize(
    ("cell", "symbol", "what"), [(0, "D", "dog at r1c1"), (5, "x", "empty mark at r1c6")]
)
def test_a_hint_points_at_a_wrong_mark(cell, symbol, what):
    hint = Puzzle("pets", PETS).hint(with_cell(PETS, cell, symbol))
    assert (hint.kind, hint.cell, hint.text) == ("mistake", cell, f"The {what} is wrong.")


def test_hints_need_the_puzzles_own_board_and_one_solution():
    with pytest.raises(PuzzleError, match="r1c9"):
        Puzzle("pets", PETS).hint(with_cell(PETS, 8, "."))
    with pytest.raises(PuzzleError, match="ambiguous"):
        Puzzle("pets", "." * 81).hint()


def test_the_trace_writes_no_cell_twice():
    steps = Puzzle("pets", PETS).steps()
    written = [cell for step in steps for cell in (*step.empty, *dict(step.placements))]
    assert len(set(written)) == len(written) and {PETS[cell] for cell in written} == {"."}


def test_objects_pickled_by_the_first_release_load():
    rules, puzzle, hint, verification, error = pickle.loads(
        (SAMPLES / "objects-1.pickle").read_bytes()
    )
    assert (rules.name, puzzle.solve(), verification.levels) == ("pets", PETS_SOLUTION, 1)
    assert isinstance(error, PuzzleError) and hint.steps[-1].text in hint.text


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ({"D": "r5c5"}, []),
        ({"H": "r9c9"}, [("repeated", 0, "r9c1 r9c9")]),
        ({"H": "r1c8"}, [("too_many", 1, "r1c8 r1c9")]),
        ({"D": "r1c1", "x": "r1c2 r2c1"}, [("too_few", 2, "r1c1")]),
    ],
)
def test_check_names_each_broken_rule_with_its_cells(added, expected):
    puzzle = Puzzle("pets", PETS)
    position = "".join(new.strip(".") or old for new, old in zip(board(**added), PETS, strict=True))
    assert puzzle.check(position) == [
        pawdoku.BrokenRule(kind, rule, tuple(cells(names)), puzzle.rules.sentences[rule])
        for kind, rule, names in expected
    ]
