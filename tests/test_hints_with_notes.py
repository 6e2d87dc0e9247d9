"""Hints that build on a player's notes."""

import random

import pawdoku
import pytest
from helpers import PETS, PETS_SOLUTION, SAMPLES, generate_what_exists, with_cell
from pawdoku import InputError, Puzzle, Rules
from random_rules import BOARD_SEEDS, NUMBER_SEEDS, SCENE_SEEDS, random_rule_file


def true_notes(puzzle, rng, share):
    cells = puzzle.solve().partition(":")[0]
    return {
        (cell, name)
        for cell, solved in enumerate(cells)
        for name, symbol in puzzle.rules.entities.items()
        if solved != symbol and rng.random() < share
    }


def follow(puzzle, notes):
    """Writes only what each hint concludes, and returns the kinds of hint on the way."""
    board, solution, kinds = puzzle.text, puzzle.solve(), []
    while (hint := puzzle.hint(board, sorted(notes))).kind in ("place", "empty", "rule_out"):
        told = {pair for step in hint.steps for pair in step.eliminations}
        assert 1 <= len(hint.steps) <= 3 and not told & notes, (board, notes)
        assert all(solution[cell] != puzzle.rules.entities[name] for cell, name in told)
        assert board[hint.cell] == "." and hint.text.endswith(hint.steps[-1].text)
        if hint.kind == "rule_out":
            assert (hint.cell, hint.entity) in told
            notes |= told
        else:
            assert any((hint.cell, name) not in notes for name in puzzle.rules.entities)
            board = with_cell(board, hint.cell, puzzle.rules.entities.get(hint.entity, "x"))
        kinds.append(hint.kind)
    cells, solved = (text.partition(":")[0] for text in (board, solution))
    assert (hint.kind, cells.replace("x", ".")) == ("solved", solved), (puzzle.text, notes)
    return kinds


@pytest.mark.parametrize("name", Rules.built_in())
def test_short_hints_solve_a_puzzle_from_any_true_notes(name):
    texts, rng = pawdoku.generate(name, 2, tier="hard", seed=2)["puzzle"], random.Random(1)
    for text, share in zip(texts, (0, 0.15), strict=True):
        follow(Puzzle(name, text), true_notes(Puzzle(name, text), rng, share))


def test_so_they_do_under_rules_that_nobody_has_seen():
    rng, kinds = random.Random(1), []
    for start in (0, BOARD_SEEDS, SCENE_SEEDS, NUMBER_SEEDS):
        for rules in (Rules(random_rule_file(start + seed)) for seed in range(8)):
            for text in generate_what_exists(rules, 1, seed=1).to_dict().get("puzzle", []):
                kinds += follow(Puzzle(rules, text), true_notes(Puzzle(rules, text), rng, 0.1))
    assert len(kinds) > 200


def test_so_they_do_where_knowing_more_can_stall_a_technique():
    keys, rng = Rules.load("classic").to_dict(), random.Random(1)
    for name in ("line_single", "naked_single"):
        keys["techniques"][name]["enabled"] = False
    rules = Rules.from_dict(
        keys | {"box": [2, 3], "entities": dict(zip("abcdef", "123456", strict=True))}
    )
    for text in pawdoku.generate(rules, 25, seed=1)["puzzle"]:
        follow(Puzzle(rules, text), true_notes(Puzzle(rules, text), rng, 0.4))


def test_a_long_hint_comes_as_notes():
    puzzles = (
        Puzzle("pets", text) for text in pawdoku.generate("pets", 40, tier="hard", seed=1)["puzzle"]
    )
    long = next(puzzle for puzzle in puzzles if len(puzzle.hint().steps) > 3)
    assert long.hint(ruled_out=[]).kind == "rule_out"
    assert long.hint(ruled_out=None) == long.hint()


def test_one_hint_crosses_out_all_that_its_sentence_tells():
    puzzle = Puzzle("tents", "T..............T:r1=1/r2=0/r3=1/r4=0/c1=0/c2=1/c3=0/c4=1")
    board = list(puzzle.text)
    while (hint := puzzle.hint("".join(board), [])).steps[0].technique != "no_partner":
        hint.steps[-1].write_on(board, puzzle.rules)
    assert hint.text.startswith("A tent in r1c4 or r3c2 would have no tree")


def test_a_wrong_note_is_a_mistake_until_the_piece_covers_it():
    puzzle, cell = Puzzle("pets", PETS), PETS_SOLUTION.index("D")
    hint = puzzle.hint(ruled_out=[[cell, "dog"]])
    assert (hint.kind, hint.cell, hint.entity) == ("mistake", cell, "dog")
    assert hint.text == "The note “not dog” at r1c7 is wrong."
    earlier = Puzzle("pets", PETS, messages=SAMPLES / "messages-1-german.json").hint(
        None, [(cell, "dog")]
    )
    assert "wrong" not in earlier.text and earlier.text != earlier.look
    assert puzzle.hint(with_cell(PETS, cell, "D"), [(cell, "dog")]).kind != "mistake"


@pytest.mark.parametrize(
    ("note", "cause"),
    [
        ((81, "dog"), "no cell 81; they run from 0 to 80"),
        ((-1, "dog"), "a cell of ruled_out must be at least 0"),
        ((0, "dgo"), 'no entity "dgo"; did you mean "dog"'),
        ((0, "cat"), 'no entity "cat"'),
        (5, "takes pairs such as"),
    ],
)
def test_a_note_that_is_none_is_named(note, cause):
    with pytest.raises(InputError, match=cause):
        Puzzle("pets", PETS).hint(ruled_out=[note])
