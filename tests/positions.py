"""Positions where each technique must fire, and where it must not."""

import pawdoku
from helpers import board, cells, clause, make_rules
from pawdoku.steps import step_from

PETS, WOLF, CLASSIC, TREES = map(
    pawdoku.Rules.load, ["pets", "wolf-goat-cabbage", "classic", "christmas"]
)
THREE, FOUR = make_rules(entities="ABC"), make_rules(entities="ABCD")
EITHER = make_rules(entities="ABC", rules=[("A", "BC", "orthogonal", "at_least", 1)])
TWO_EACH = make_rules(entities="ABC", rules=[("A", "B", "king", "at_least", 2)])
ONE_SIDED = make_rules(entities="AB", rules=[("A", "B", [[1, 0], [1, 1]], "at_most", 0)])
GUARDED = make_rules(entities="ABC", clues="P", rules=[("P", "BC", "orthogonal", "at_least", 1)])
FED = make_rules(clues="P", rules=[("A", "P", "orthogonal", "at_least", 1)])
WELL_FED = make_rules(clues="P", rules=[("A", "P", "orthogonal", "at_least", 2)])
SHUNNED = make_rules(entities="ABC", rules=[("AB", "C", [[1, 0]], "at_most", 0)])
SHY = make_rules(
    entities="AB", rules=[("A", "B", "king", "at_least", 1), ("A", "B", "orthogonal", "at_most", 0)]
)
QUEENS = pawdoku.Rules.load("queens")
APART = ("A", "A", "king", "at_most", 0)
STARS, PAIRS = make_rules(rules=[APART], per_unit=2, regions="none"), make_rules(per_unit=2)
CROSSED = make_rules(extra_units=["diagonals", ["r1c2", "r1c4", "r1c6"]])
COUNTED = make_rules(
    clues="PQ",
    rules=[("P", "A", "king", "at_most", 2), ("Q", "A", "king", "at_least", 2)],
    per_unit=2,
)
RIVER = pawdoku.Rules.load("river")
TENDED = make_rules(
    entities="ABC",
    rules=[("A", "B", "king", "at_most", 0, {"unless": clause("C", "orthogonal", "at_least", 1)})],
)
WATCHED = make_rules(clues="PW", rules=[("P", "A", "right", "at_least", 1, {"blocked_by": "W"})])
TENTS, MINES, TANGO = map(pawdoku.Rules.load, ["tents", "minesweeper", "tango"])
BANDS = "AABBC AABBC DDCCC DDEEE DEEEE"
SHARES = [(cell, "queen") for cell in cells("r1c5 r2c5 r3c1 r3c2 r5c2", 5)]
BOX_4 = "r4c1 r4c2 r4c3 r5c1 r5c2 r5c3 r6c1 r6c2 r6c3"
BOX_1 = "r1c1 r1c2 r1c3 r2c1 r2c2 r2c3 r3c1 r3c2 r3c3"


def row(number):
    return " ".join(f"r{number}c{column}" for column in range(1, 10))


def column(number):
    return " ".join(f"r{row}c{number}" for row in range(1, 10))


def only(entities, region, kept=""):
    """Within `region`, the entities have no candidates but `kept`."""
    return [
        (cell, name)
        for name in entities.split()
        for cell in cells(region)
        if cell not in cells(kept)
    ]


ALL = " ".join(map(row, range(1, 10)))

# technique, rules, pieces on the board, candidates gone, what must be placed, what must be eliminated
FIRING = [
    # The tent belongs to the only tree beside it, so no other tent goes by that tree.
    ("pairing", TENTS, "AT.x xxxx xxxx xxxx", [], [], [(2, "tent")]),
    # The tent beside the second tree is the first one's.
    ("pairing", TENTS, "TAT. xxxx xxxx xxxx", [], [(3, "tent")], []),
    # The 1 allows only one mine in the two cells that it shares with the 2.
    ("overlap", MINES, "12x. .... .... ....", [], [(6, "mine")], []),
    ("overlap", MINES, "11.. .... .... ....", [], [], [(2, "mine"), (6, "mine")]),
    ("last_partner", TANGO, "S... .... .... ....:r1c1-r1c2=E", [], [(1, "sun")], []),
    (
        "no_partner",
        RIVER,
        {"W": "r1c1"},
        only("farmer", "r1c2 r2c2 r3c1"),
        [],
        only("goat", "r2c1"),
    ),
    (
        "last_partner",
        RIVER,
        {"W": "r2c2", "G": "r1c1"},
        only("farmer", "r1c2"),
        [(9, "farmer")],
        [],
    ),
    (
        "no_partner",
        TENDED,
        {"A": "r1c1"},
        only("C", "r1c2"),
        [],
        only("B", "r2c1"),
    ),
    ("last_partner", WATCHED, {"P": "r1c1", "W": "r1c3"}, [], [(1, "A")], []),
    ("box_single", QUEENS, "ABBBB BBBBB CCCCC DDDDD EEEEE", [], [(0, "queen")], []),
    ("box_single", CROSSED, {"x": "r1c2 r1c4"}, [], [(5, "A")], []),
    ("box_single", PAIRS, {}, only("A", BOX_1, "r1c1 r3c3"), [(0, "A"), (20, "A")], []),
    ("line_single", PAIRS, {"A": "r1c1"}, only("A", row(1), "r1c1 r1c9"), [(8, "A")], []),
    (
        "line_single",
        CROSSED,
        {"x": " ".join(f"r{n}c{n}" for n in range(2, 10))},
        [],
        [(0, "A")],
        [],
    ),
    ("intersection", CROSSED, {}, [], [], only("A", row(1), "r1c2 r1c4 r1c6")),
    (
        "intersection",
        PAIRS,
        {},
        only("A", BOX_1, "r1c1 r1c2 r1c3"),
        [],
        only("A", row(1), "r1c1 r1c2 r1c3"),
    ),
    # The corner clue takes both of box 1.
    ("intersection", COUNTED, {"Q": "r1c1"}, [], [], only("A", "r1c3 r2c3 r3c1 r3c2 r3c3")),
    (
        "intersection",
        COUNTED,
        {"P": "r3c3"},
        only("A", BOX_1, "r2c2 r2c3 r3c2"),
        [],
        only("A", "r2c4 r3c4 r4c2 r4c3 r4c4"),
    ),
    # Two stars in three cells of a row take its ends.
    (
        "shared_threat",
        STARS,
        {},
        only("A", row(5), "r5c1 r5c2 r5c3"),
        only("A", "r5c1 r5c3"),
        [],
    ),
    (
        "shared_threat",
        STARS,
        {},
        only("A", row(1), "r1c1 r1c2 r1c8 r1c9"),
        [],
        only("A", "r2c1 r2c2 r2c8 r2c9"),
    ),
    ("fish", QUEENS, BANDS, [], [], SHARES),
    ("band_count", QUEENS, BANDS, [], [], SHARES),
    (
        "squeeze",
        STARS,
        {},
        only("A", row(1), "r1c1 r1c2 r1c5 r1c6"),
        [],
        only("A", "r2c1 r2c2 r2c5 r2c6"),
    ),
    # The dog's human is in row 3, and so in no other cell of it.
    (
        "intersection",
        PETS,
        {"D": "r3c3", "x": "r2c3 r4c3"},
        [],
        [],
        only("human", row(3), "r3c2 r3c3 r3c4"),
    ),
    # Box 4's gift is beside the tree, wherever it is.
    (
        "intersection",
        TREES,
        {"_1": "r3c2"},
        only("gift", BOX_4, "r4c1 r4c3"),
        [],
        only("gift", "r2c1 r2c2 r2c3 r3c1 r3c3") + only("gift", row(4), "r4c1 r4c2 r4c3"),
    ),
    # The corner tree's gift is beside the other tree too.
    (
        "intersection",
        TREES,
        {"_1": "r1c1 r2c2"},
        [],
        [],
        only("gift", BOX_1, "r1c1 r2c2 r1c2 r2c1"),
    ),
    # The gifts of boxes 1 and 5 are both beside the tree.
    (
        "intersection",
        TREES,
        {"_2": "r3c4"},
        only("gift", BOX_1, "r2c3 r3c3") + only("gift", "r4c6 r5c4 r5c5 r5c6 r6c4 r6c5 r6c6"),
        [],
        only("gift", "r2c4 r2c5 r3c5")
        + only("gift", column(3), "r1c3 r2c3 r3c3")
        + only("gift", row(4), "r4c4 r4c5 r4c6"),
    ),
    # Columns 1 and 5 need both their cells, and that is all that row 1 has room for.
    (
        "taken_count",
        WOLF,
        {},
        only("goat cabbage", column(1) + column(5), "r1c1 r4c1 r1c5 r7c5"),
        [],
        only("goat cabbage", row(1), "r1c1 r1c5"),
    ),
    (
        "taken_count",
        PETS,
        {"D": "r2c1", "x": "r2c2 r3c1"},
        only("human dog", column(5), "r1c5 r7c5"),
        [],
        only("human", row(1) + column(1) + BOX_1, "r1c1 r1c5 r2c1 r2c2 r3c1")
        + only("dog", row(1), "r1c1 r1c2 r1c3 r1c5"),
    ),
    # r1c4 shares a line with both other cells, so the only way is r1c2 and r2c4.
    (
        "shared_threat",
        TREES,
        {"_2": "r1c3", "x": "r2c2 r2c3"},
        [],
        only("gift", "r1c2 r2c4"),
        [],
    ),
    # The tree's gift has one cell, so all that a gift there closes is out.
    (
        "shared_threat",
        TREES,
        {"_1": "r3c3"},
        only("gift", "r2c2 r2c3 r2c4 r3c2 r4c2 r4c4 r4c3"),
        [],
        only("gift", row(3) + column(4) + "r1c5 r1c6 r2c5 r2c6", "r3c2 r3c3 r3c4 r2c4 r4c4")
        + only("elf", "r3c4"),
    ),
    # A goat in r2c1 would close r1c1 to both, and r1c2 to the only piece that fits there.
    (
        "shared_threat",
        WOLF,
        {},
        only("goat cabbage", row(1), "r1c1 r1c2 r1c8") + only("cabbage", "r1c2"),
        [],
        only("goat", "r2c1"),
    ),
    # Whatever takes r1c1, no C can stand below it.
    (
        "shared_threat",
        SHUNNED,
        {},
        only("A B C", row(1), "r1c1 r1c4 r1c7") + only("C", "r1c1"),
        [],
        only("C", "r2c1 r2c4 r2c7"),
    ),
    # An A closes the only cells that its own B could have had.
    ("no_partner", SHY, {}, only("A", ALL, "r1c1") + only("B", "r2c2"), [], only("A", "r1c1")),
    ("box_single", PETS, {}, only("human", BOX_1, "r2c2"), only("human", "r2c2"), []),
    ("line_single", PETS, {}, only("dog", row(4), "r4c7"), only("dog", "r4c7"), []),
    ("line_single", PETS, {}, only("dog", column(4), "r9c4"), only("dog", "r9c4"), []),
    ("naked_single", CLASSIC, {}, only("1 2 3 4 5 6 7 8", "r5c5"), only("9", "r5c5"), []),
    (
        "naked_single",
        THREE,
        {},
        only("A B C", row(1), "r1c1 r1c4 r1c7") + only("B C", "r1c1"),
        only("A", "r1c1"),
        [],
    ),
    ("naked_single", PETS, {"D": "r1c1", "x": "r2c1"}, [], only("human", "r1c2"), []),
    ("no_partner", PETS, {}, only("human", "r1c2 r2c1"), [], only("dog", "r1c1")),
    ("no_partner", TWO_EACH, {}, only("B", "r1c2 r2c1"), [], only("A", "r1c1")),
    ("last_partner", PETS, {"D": "r1c1", "x": "r2c1"}, [], only("human", "r1c2"), []),
    (
        "last_partner",
        TREES,
        {"_2": "r1c3"},
        only("gift", "r1c4 r2c2 r2c3"),
        only("gift", "r1c2 r2c4"),
        [],
    ),
    ("no_partner", FED, {"P": "r1c1"}, only("A", ALL, "r1c2 r5c5"), [], only("A", "r5c5")),
    (
        "no_partner",
        WELL_FED,
        {"P": "r1c1 r1c3"},
        only("A", ALL, "r1c2 r2c1"),
        [],
        only("A", "r2c1"),
    ),
    ("last_partner", GUARDED, {"P": "r1c1", "x": "r2c1"}, [], [], only("A", "r1c2")),
    # One of the two gifts is in r1c2 or r1c4, whichever other cell is used.
    (
        "partner_line",
        TREES,
        {"_2": "r1c3", "x": "r2c2 r2c3"},
        only("gift", ALL, "r1c2 r1c4 r2c4 r1c9"),
        [],
        only("gift", "r1c4 r1c9"),
    ),
    (
        "unit_partner",
        TWO_EACH,
        {"x": "r1c2 r2c2"},
        only("A", ALL, "r1c3") + only("B", ALL, "r1c4 r2c3 r2c4 r2c9"),
        [],
        only("B", "r2c4 r2c9"),
    ),
    (
        "unit_partner",
        EITHER,
        {},
        only("A", ALL, "r1c1 r1c2") + only("B C", ALL, "r1c2"),
        [],
        only("A", "r1c2"),
    ),
    ("intersection", PETS, {}, only("dog", BOX_1, "r2c1 r2c3"), [], only("dog", row(2), BOX_1)),
    (
        "intersection",
        PETS,
        {},
        only("dog", column(1), "r1c1 r2c1"),
        [],
        only("dog", BOX_1, column(1)),
    ),
    # The human is at r3c4 or r4c3: r4c4 shares a column with one and a row with the other.
    ("partner_line", PETS, {"D": "r3c3", "x": "r2c3 r3c2"}, [], [], only("human", "r4c4")),
    ("pair", THREE, {}, only("A B", row(1), "r1c1 r1c5"), [], only("C", "r1c1 r1c5")),
    # Their columns need r1c1 and r1c5; r1c9 has the same two entities left, but may stay empty.
    (
        "pair",
        THREE,
        {},
        only("A B C", column(1) + column(5), "r1c1 r4c1 r7c1 r1c5 r5c5 r8c5")
        + only("C", "r1c1 r1c5 r1c9"),
        [],
        only("A B", row(1), "r1c1 r1c5"),
    ),
    ("pair", CLASSIC, {}, only("3 4 5 6 7 8 9", "r1c1 r1c5"), [], only("1 2", row(1), "r1c1 r1c5")),
    ("shared_threat", WOLF, {}, only("goat", BOX_1, "r1c2 r2c1"), [], only("cabbage", "r1c1 r2c2")),
    (
        "shared_threat",
        WOLF,
        {},
        only("cabbage", row(5), "r5c3 r5c4"),
        [],
        only("goat", "r5c3 r5c4"),
    ),
    ("shared_threat", ONE_SIDED, {}, only("B", row(5), "r5c3 r5c4"), [], only("A", "r4c3")),
    (
        "unit_partner",
        PETS,
        {},
        only("dog", row(1), "r1c3 r1c5") + only("human", "r1c2 r2c3 r2c5 r1c6"),
        only("human", "r1c4"),
        [],
    ),
    (
        "unit_partner",
        PETS,
        {},
        only("dog", row(1), "r1c1 r1c5") + only("human", row(1)),
        [],
        only("human", row(2), "r2c1 r2c5"),
    ),
    ("subset", FOUR, {}, only("A B C", row(1), "r1c1 r1c5 r1c9"), [], only("D", "r1c1 r1c5 r1c9")),
    (
        "subset",
        CLASSIC,
        {},
        only("5 6 7 8 9", "r1c1 r1c2 r1c5 r1c9"),
        [],
        only("1 2 3 4", row(1), "r1c1 r1c2 r1c5 r1c9"),
    ),
    (
        "fish",
        PETS,
        {},
        only("dog", row(1) + row(5), column(2) + column(7)),
        [],
        only("dog", column(2) + column(7), row(1) + row(5)),
    ),
    (
        "fish",
        PETS,
        {},
        only("dog", column(1) + column(4) + column(7), row(2) + row(5) + row(8)),
        [],
        only("dog", row(2) + row(5) + row(8), column(1) + column(4) + column(7)),
    ),
]

SILENT = [
    # The tent may be either tree's.
    ("pairing", TENTS, ".TAT. xxxxx xxxxx xxxxx xxxxx", []),
    # The 1 may have its mine in the shared cells or beyond them, and so may the other.
    ("overlap", MINES, ".11. .... .... ....", []),
    # The 2 has two cells of its own.
    ("overlap", MINES, ".12. .... .... ....", []),
    ("last_partner", TANGO, ".... .... .... ....:r1c1-r1c2=E", []),
    # A farmer can still come; and without a wolf, the goat needs none.
    ("no_partner", RIVER, {"W": "r1c1"}, only("farmer", "r1c2 r3c1")),
    ("last_partner", RIVER, {"G": "r1c1"}, only("farmer", "r1c2")),
    ("no_partner", TENDED, {"A": "r1c1"}, []),
    ("last_partner", WATCHED, {"P": "r1c1", "W": "r1c4"}, []),
    ("box_single", PAIRS, {}, only("A", BOX_1, "r1c1 r2c2 r3c3")),
    # The row lacks two, and the box gives it only one.
    ("intersection", PAIRS, {"A": "r3c3"}, only("A", BOX_1, "r1c1 r1c2 r3c3")),
    ("squeeze", STARS, {}, only("A", row(1), "r1c1 r1c2 r1c3 r1c5")),
    ("squeeze", PAIRS, {}, only("A", row(1), "r1c1 r1c2 r1c5 r1c6")),
    ("band_count", PAIRS, {}, only("A", BOX_1, "r1c1 r2c2 r3c3")),
    ("intersection", PETS, {"D": "r3c3", "x": "r2c3 r3c2"}, []),
    # Box 4's gift may be away from the tree.
    ("intersection", TREES, {"_1": "r3c2"}, only("gift", BOX_4, "r4c1 r5c3")),
    # The tree has room for a second gift.
    (
        "intersection",
        TREES,
        {"_2": "r3c2"},
        only("gift", BOX_4, "r4c1 r4c3") + only("gift", row(4), "r4c1 r4c3"),
    ),
    ("taken_count", WOLF, {}, only("goat cabbage", column(1), "r1c1 r4c1")),
    # Column 5 has a cell to spare.
    (
        "taken_count",
        WOLF,
        {},
        only("goat cabbage", column(1) + column(5), "r1c1 r4c1 r1c5 r4c5 r7c5"),
    ),
    (
        "taken_count",
        THREE,
        {},
        only("A B C", column(1) + column(5), "r1c1 r4c1 r7c1 r1c5 r5c5 r8c5"),
    ),
    ("shared_threat", TREES, {"_2": "r3c3"}, []),
    ("shared_threat", WOLF, {}, only("goat cabbage", row(1), "r1c1 r1c5 r1c8")),
    ("no_partner", SHY, {}, only("A", ALL, "r1c1")),
    ("box_single", PETS, {}, only("human", BOX_1, "r2c2 r3c3")),
    ("line_single", PETS, {}, only("dog", BOX_1, "r2c2")),
    # The cell may stay empty.
    ("naked_single", PETS, {}, only("dog", "r5c5")),
    ("naked_single", THREE, {}, only("A B C", row(1), "r1c1 r1c2 r1c4 r1c7") + only("B C", "r1c1")),
    # The placed human serves r1c1.
    ("no_partner", PETS, {"H": "r1c2"}, only("dog", ALL, "r1c1")),
    ("last_partner", PETS, {"D": "r1c1"}, []),
    ("last_partner", PETS, {"D": "r3c3", "H": "r3c2", "x": "r2c3 r3c4"}, []),
    ("last_partner", TREES, {"_2": "r1c3"}, only("gift", "r1c4 r2c2")),
    ("intersection", PETS, {}, only("dog", BOX_1, "r2c1 r3c3")),
    ("partner_line", PETS, {"D": "r3c3"}, []),
    ("partner_line", PETS, {"D": "r3c3", "H": "r3c2"}, []),
    # Either kind of partner will do, so neither is kept out.
    ("partner_line", EITHER, {"A": "r1c1"}, []),
    ("pair", THREE, {}, only("C", "r1c1 r1c5")),
    ("pair", THREE, {}, only("A B", row(1), "r1c1 r1c5 r1c9")),
    ("shared_threat", WOLF, {}, only("goat", BOX_1, "r1c1 r3c3")),
    ("shared_threat", PETS, {}, only("dog", row(5), "r5c3 r5c4")),
    (
        "unit_partner",
        PETS,
        {"H": "r2c1"},
        only("dog", ALL, "r1c1 r3c1"),
    ),
    ("subset", FOUR, {}, only("D", "r1c1 r1c5 r1c9")),
    ("fish", PETS, {}, only("dog", row(1), "r1c2 r1c7") + only("dog", row(5), "r5c2 r5c8")),
]


def instances(technique, rules, pieces, gone):
    return instances_on(
        technique, rules, pieces if isinstance(pieces, str) else board(**pieces), gone
    )


def instances_on(technique, rules, text, gone):
    eliminated = [(cell, list(rules.entities).index(name)) for cell, name in gone]
    found = rules._game._call(list, "instances", technique=technique, puzzle=text, gone=eliminated)
    return [*map(step_from, found)]
