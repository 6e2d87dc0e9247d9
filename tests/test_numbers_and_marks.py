"""Numbers, marks and free quotas as a designer meets them: keys, text, errors and ids."""

import pawdoku
import pytest
from helpers import entries_of, make_rules, rule_file
from oracle import Oracle
from pawdoku import GenerationError, InputError, Puzzle, PuzzleError, RuleError, Rules

BLANK = "." * 16
FREE = {"regions": "none", "per_unit": "any", "max_givens": 256}
MOSAIC = make_rules(rules=[(["cell"], "A", ["here", "king"], "exactly", "number")], **FREE)


@pytest.mark.parametrize(
    ("game", "old", "new", "key", "cause"),
    [
        ("tango", "side = 6", "side = 7", "per_unit", "do not divide a side of 7"),
        ("tango", '"equal"', '"equl"', "per_unit", 'did you mean "equal"'),
        ("tango", '"equal"', "{ sun = 4, moon = 3 }", "entities", "cannot hold the 7 entities"),
        ("tango", '"equal"', '{ sun = 6, moon = "any" }', "entities", "leaves none"),
        ("tango", '"equal"', "{ son = 1 }", "per_unit.son", 'did you mean "sun"'),
        ("tango", "[0, 2]", "[]", "rules[5].exactly", "the list is empty"),
        ("tango", "[0, 2]", '"number"', "rules[5].exactly", "and same is none"),
        ("tango", "[0, 2]", '2\nwithin = "king"', "rules[5].within", "the two cells beside it"),
        ("tango", 'sees = "moon"', 'sees = "same"', "rules[3].sees", "same is a mark"),
        (
            "tango",
            'different = "D"',
            'different = "e"',
            "marks.different",
            "already has the symbol",
        ),
        ("tents", "at_most = 0", "at_most = 0\nown = true", "rules[3].own", "needs at_least = 1"),
        ("tents", "at_most = 0", "at_most = 0\nhide = true", "rules[3].hide", '"number"'),
        ("tents", "at_most = 0", 'exactly = "number"', "rules[3].exactly", "and tent is none"),
        ("tents", '"column"]', '"region"]', "rules[4].each", "no boxes or regions"),
        ("tents", '"column"]', '"tree"]', "rules[4].each", "give each a rule of its own"),
        ("tents", '"king"', '"region"', "rules[3].within", "no boxes or regions"),
        ("tents", "tree = 0.19", "tree = 19", "density.tree", "0.9"),
        ("tents", "tree = 0.19", "tree = 0.6\ntent = 0.6", "density.tree", "more cells than"),
        ("paddock", "[marks]", "[density]\nwolf = 0.1\n[marks]", "density.wolf", "is for a clue"),
        ("paddock", '"orthogonal"', '"king"', "rules[1].blocked_by", "king does not"),
        (
            "minesweeper",
            'each = "board"',
            'each = "sign"\nwithin = "knight"',
            "rules[2].exactly",
            "rule 1 already gives each sign a number",
        ),
    ],
)
def test_a_bad_key_is_named(game, old, new, key, cause):
    with pytest.raises(RuleError, match=r"^mine\.toml, line \d+: ") as raised:
        Rules(Rules.load(game).source.replace(old, new), "mine.toml")
    assert f": {key}: " in str(raised.value) and cause in str(raised.value)


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("tents", f"{BLANK}:r1=5", "can be at most 4"),
        ("akari", f"W{BLANK[1:]}:r1c1=3", "can be at most 2"),
        ("minesweeper", f"S{BLANK[1:]}:r1c1=4", "can be at most 3"),
        ("minesweeper", f"{BLANK}:board=17", "can be at most 16"),
        ("tents", f"{BLANK}:r1={'9' * 30}", "can be at most 4"),
        ("tents", f"{BLANK}:r1=-1", "expected a number from 0 to 4"),
        ("tents", f"{BLANK}:r5=1", "a 4×4 board has no r5"),
        ("tents", f"{BLANK}:c0=1", "a 4×4 board has no c0"),
        ("tents", f"{BLANK}:r1=1/r1=2", "r1 already has a number"),
        ("tents", f"{BLANK}:r1=1/r2", "an entry is PLACE=VALUE"),
        ("tents", f"{BLANK}:board=1", "only on a row or a column"),
        ("akari", f"{BLANK}:r1c1=1", "only on a wall"),
        ("tents", f"{BLANK}:r1c1-r1c2=E", "these rules have no marks"),
        ("tango", f"{BLANK}:r1=2", "these rules have no numbers"),
        ("tango", f"{BLANK}:r1c4-r1c5=E", "a 4×4 board has no r1c5"),
        ("tango", f"{BLANK}:r1c1-r2c2=E", "two cells that share an edge"),
        ("tango", f"{BLANK}:r1c4-r2c1=E", "two cells that share an edge"),
        ("tango", f"{BLANK}:r1c1-r1c2=E/r1c2-r1c1=D", "already has a mark"),
        ("tango", f"{BLANK}:r1c1-r1c2=Q", "expected E for same, D for different"),
    ],
)
def test_a_bad_entry_is_named(game, text, cause):
    entry = text.replace(":", "/").rpartition("/")[2]
    with pytest.raises(PuzzleError) as raised:
        Puzzle(game, text)
    assert f'entry "{entry}"' in str(raised.value) and cause in str(raised.value)
    assert pawdoku.grade(game, text).select("status", "error").row(0) == (
        "invalid",
        str(raised.value),
    )


def test_equal_shares_take_any_side_that_they_divide():
    rows = pawdoku.generate("tango", 1, side=8, seed=1)
    assert rows["solution"][0].partition(":")[0].count("S") == 32
    with pytest.raises(InputError, match=r"^side: .* do not divide a side of 7"):
        pawdoku.generate("tango", 1, side=7, seed=1)
    with pytest.raises(PuzzleError, match="do not divide a side of 5"):
        Puzzle("tango", "." * 25)


@pytest.mark.parametrize(
    ("rules", "grid", "text"),
    [
        ("akari", ".1..\nW...\n..0.\n....", ".W..W.....W.....:r1c2=1/r3c3=0"),
        ("minesweeper", "1.....2.....0...", "S.....S.....S...:r1c1=1/r2c3=2/r4c1=0"),
        (
            "minesweeper",
            "1 . . .\n. . . .\n. . . .\n. . . .\nboard=3",
            f"S{BLANK[1:]}:board=3/r1c1=1",
        ),
        (MOSAIC, "1...\n..9.\n....\n....", f"{BLANK}:r1c1=1/r2c3=9"),
        ("tango", BLANK, f"{BLANK}:"),
        ("tango", f"{BLANK}:r2c2-r1c2=d/r1c1-r1c2=E", f"{BLANK}:r1c1-r1c2=E/r1c2-r2c2=D"),
    ],
)
def test_other_spellings_are_read(rules, grid, text):
    assert Puzzle(rules, grid).text == text


@pytest.mark.parametrize(
    ("game", "grid", "message"),
    [
        ("akari", f"4{BLANK[1:]}", "r1c1 has 4, but the number of r1c1 can be at most 2"),
        ("akari", f".1{BLANK[2:]}:r1c2=1", "r1c2 already has a number"),
        ("tents", f"1{BLANK[1:]}", 'r1c1: unknown symbol "1"'),
    ],
)
def test_a_bad_digit_is_named(game, grid, message):
    with pytest.raises(PuzzleError, match=message):
        Puzzle(game, grid)


@pytest.mark.parametrize(
    ("rules", "keys", "without"),
    [
        ([(["board"], "A", None, "exactly", 10)], {"max_givens": 81}, "rule 1$"),
        (
            [("A", "A", "king", "at_most", 0)],
            FREE | {"entities": "AB", "per_unit": "equal", "side": 10},
            "rule 1$",
        ),
        (
            [(["empty"], "A", "orthogonal", "at_least", 3), ("A", "A", "king", "at_most", 0)],
            FREE,
            "rule 1, or without rule 2$",
        ),
        # No short search proves this one, so the generator gives up.
        (
            [(["board"], "A", None, "at_least", 26), ("A", "A", "king", "at_most", 0)],
            FREE | {"side": 10},
            "rule 1, or without rule 2$",
        ),
    ],
)
def test_rules_that_no_board_obeys_are_refused(rules, keys, without):
    with pytest.raises(GenerationError, match=f"no board .*there are boards without {without}"):
        pawdoku.generate(make_rules(rules=rules, **keys), 1, seed=1)


@pytest.mark.parametrize("name", ["empty", "cell", "row", "column", "region", "box", "board"])
@pytest.mark.parametrize("piece", ["cat", "dog"])
def test_a_piece_keeps_a_name_that_is_now_a_word_of_the_rules(piece, name):
    renamed = Rules(Rules.load("pets").source.replace(piece, name))
    assert pawdoku.generate(renamed, 3, seed=1).equals(pawdoku.generate("pets", 3, seed=1))


@pytest.mark.parametrize(
    ("game", "old", "new"),
    [
        ("tents", "tree = 0.19", ""),
        ("tents", "tree = 0.19", "tree = 0.1\ntent = 0.1"),
        ("minesweeper", "mine = 0.22", "sign = 0.5"),
        ("akari", "hide = true", ""),
    ],
)
def test_what_only_steers_the_generator_is_no_part_of_an_id(game, old, new):
    source, row = Rules.load(game).source, pawdoku.generate(game, 1, seed=1).row(0, named=True)
    assert old in source
    assert Puzzle(Rules(source.replace(old, new)), row["puzzle"]).id == row["id"]


@pytest.mark.parametrize(
    ("game", "old", "new"),
    [
        ("tents", "own = true", ""),
        ("tango", "[0, 2]", "[0, 1, 2]"),
        ("paddock", 'blocked_by = "fence"', ""),
    ],
)
def test_each_key_that_binds_is_part_of_an_id(game, old, new):
    row = pawdoku.generate(game, 1, seed=1).row(0, named=True)
    assert Puzzle(Rules(Rules.load(game).source.replace(old, new)), row["puzzle"]).id != row["id"]


@pytest.mark.parametrize(
    ("game", "symbol", "share"),
    [("tents", "T", 0.19), ("akari", "W", 0.22), ("minesweeper", "M", 0.22)],
)
def test_a_density_is_the_share_of_the_cells(game, symbol, share):
    solutions = pawdoku.generate(game, 20, seed=1)["solution"]
    cells = "".join(solution.partition(":")[0] for solution in solutions)
    assert cells.count(symbol) / len(cells) == pytest.approx(share, rel=0.2)


def test_numbers_are_all_shown_unless_they_may_hide():
    shown, hidden = (
        pawdoku.generate(Rules(Rules.load("tents").source + hide), 3, seed=1)["puzzle"]
        for hide in ("", "hide = true")
    )
    assert {len(entries_of(text)) for text in shown} == {16}
    assert max(len(entries_of(text)) for text in hidden) < 16


@pytest.mark.parametrize(("own", "count"), [(True, 0), (False, 1)])
def test_two_clues_cannot_share_a_partner_of_their_own(own, count):
    source = rule_file(
        clues="P", rules=[("P", "A", "orthogonal", "at_least", 1, {"own": own})], **FREE
    )
    text = "P.Px" + "x" * 12
    assert pawdoku.count_solutions(Rules(source), text)[0] == count
    assert len(Oracle(source).solutions(text, 2)) == count
