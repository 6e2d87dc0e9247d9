"""`blocked_by`, lists of reaches, `[terrain]` and `unless`."""

import hashlib
import json
import statistics

import pawdoku
import polars as pl
import pytest
from helpers import CASES, FAULTS, SAMPLES, TIERS, board, cells, clause, make_rules, start
from oracle import Oracle
from pawdoku import Puzzle, PuzzleError, RuleError, Rules
from playwright.sync_api import expect

POND = pawdoku.generate("pond", 1, seed=1)["puzzle"][0]
CELLS, WATER = POND.split(":")
ISLANDS = make_rules(
    entities="A",
    terrain="VW",
    rules=[("A", "W", "here", "at_least", 1), ("A", "V", "king", "at_most", 1)],
    regions="irregular",
    side=6,
)


def grid(layer, between=""):
    side = int(len(layer) ** 0.5)
    return "\n".join(between.join(layer[at : at + side]) for at in range(0, len(layer), side))


def changed(name, index, change):
    keys = Rules.load(name).to_dict()
    change(keys["rules"][index])
    return Rules.from_dict(keys)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "museum",
            '["up", "down", "left", "right"]',
            '"king"',
            "line 19: rules[1].blocked_by: only a ray can be blocked, and king is none",
        ),
        (
            "museum",
            '"right"]',
            '"knight"]',
            'knight is none; "within" may be up, down, left or right',
        ),
        ("museum", '"right"]', "[0, 2]]", "a list of offsets is none"),
        (
            "museum",
            '"right"]',
            '"rihgt"]',
            'rules[1].within[4]: unknown reach "rihgt"; did you mean "right"',
        ),
        (
            "museum",
            'by = "wall"',
            'by = "gem"',
            "gem is an entity, and only a clue or a mark blocks; expected one of: guard, wall",
        ),
        ("museum", 'by = "wall"', 'by = "wal"', 'did you mean "wall"'),
        (
            "museum",
            '"orthogonal"',
            '"here"',
            'rules[2].within: "here" is a piece\'s own cell, for terrain, but these rules have none',
        ),
        (
            "pond",
            '"here"',
            '"up"\nblocked_by = "water"',
            "water is terrain, and only a clue or a mark blocks; add one under [clues]",
        ),
        (
            "pond",
            'sees = "water"',
            'sees = "hen"',
            'this rule names none; "sees" or "each" may name water',
        ),
        ("pond", 'sees = "water"', 'sees = ["water", "duck"]', "duck would see itself"),
        (
            "pond",
            'water = "W"',
            'hen = "W"',
            "terrain.hen: this name is already an entity or a clue",
        ),
        ("pond", 'water = "W"', 'water = "W"\nweed = "w"', '"water" already has the symbol'),
        (
            "river",
            "at_least = 1 }",
            'at_least = 1, unless = { sees = "wolf" } }',
            "rules[1].unless.unless: exceptions do not nest; an unless is one table of the keys sees",
        ),
        (
            "river",
            "{ sees",
            '{ each = "wolf", sees',
            "rules[1].unless.each: it is about the rule's own piece",
        ),
        ("river", ", at_least = 1 }", " }", "rules[1].unless: a rule needs at_least"),
        ("river", "unless = {", 'unless = "farmer" #', "an unless is one table"),
    ],
)
def test_a_bad_key_names_its_place_and_what_is_possible(name, old, new, message):
    with pytest.raises(RuleError) as raised:
        Rules(Rules.load(name).source.replace(old, new, 1), "mine.toml")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("rules", "text", "message"),
    [
        (
            "pond",
            CELLS,
            "the terrain layer is missing; these rules take cells:terrain, where the terrain has W for water",
        ),
        ("pond", POND[:-1], "found 80 cells in the terrain"),
        ("pond", f"{CELLS}:{WATER[:64]}", "the cells are 9×9, but the terrain 8×8"),
        (
            "pond",
            f"{CELLS}:D{WATER[1:]}",
            'cell r1c1 of the terrain: unknown symbol "D"; expected W for water, . for none',
        ),
        ("pond", f"W{POND[1:]}", 'cell r1c1: unknown symbol "W"; expected one of D H . x'),
        ("pond", f"{POND}:{WATER}", "more than 2 layers; these rules take cells:terrain"),
        ("pond", f"{CELLS[:64]}:{WATER[:64]}", "fix the side at 9"),
        (ISLANDS, f"{'.' * 16}:AABBAABBCCDDCCDD", "these rules take cells:regions:terrain"),
    ],
)
def test_a_missing_or_misshapen_layer_is_named(rules, text, message):
    with pytest.raises(PuzzleError) as raised:
        Puzzle(rules, text)
    assert message in str(raised.value)


@pytest.mark.parametrize("rules", ["pond", ISLANDS])
def test_layers_are_read_as_people_write_them(rules, tmp_path):
    puzzle, solution = pawdoku.generate(rules, 1, seed=1).select("puzzle", "solution").row(0)
    layers = puzzle.split(":")
    rows = zip(*(grid(layer).split() for layer in layers), strict=True)
    forms = [
        puzzle.lower(),
        " ".join(layers),
        "\n\n".join(map(grid, layers)),
        "Level 1\n" + "\n:\n".join(grid(layer, " ") for layer in layers),
        "\n".join(map(" : ".join, rows)),
        f"7,{puzzle},{solution},easy",
    ]
    assert [Puzzle(rules, form).text for form in forms] == [puzzle] * len(forms)
    for form in forms:
        (path := tmp_path / "levels.txt").write_text(f"{form}\n\n{form}\n")
        assert [*pl.concat(pawdoku.grade_file(rules, path))["puzzle"]] == [puzzle] * 2


def test_a_players_board_need_not_repeat_the_terrain_but_cannot_change_it():
    puzzle = Puzzle("pond", POND)
    assert puzzle.hint(CELLS) == puzzle.hint(POND) == puzzle.hint(puzzle.to_numpy())
    with pytest.raises(PuzzleError, match="other terrain"):
        puzzle.check(f"{CELLS}:{WATER[::-1]}")


def test_terrain_may_share_a_symbol_with_a_piece_and_a_cell_counts_once():
    source = """name = "t"
        box = [2, 2]
        entities = { wolf = "W" }
        clues = { post = "P" }
        terrain = { water = "W" }
        rules = [{ each = "post", sees = ["wolf", "water"], within = "right", exactly = 1 }]"""
    text = f"{board(4, P='r1c1')}:{board(4, W='r1c3')}"
    solutions = Oracle(source).solutions(text, 99)
    assert {solution[:4] for solution in solutions} == {"P.W."}
    assert pawdoku.count_solutions(Rules(source), text, limit=99)[0] == len(solutions)


def test_a_ray_ends_at_the_first_blocker_which_it_still_sees():
    counting = make_rules(
        clues="PW", rules=[("P", "W", "right", "exactly", 1, {"blocked_by": "W"})]
    )
    assert not Puzzle(counting, board(P="r1c1", W="r1c3 r1c5")).check()
    museum = Puzzle("museum", text := board(G="r5c5", W="r5c3"))
    assert {fault.kind for fault in museum.check(text[:37] + "T" + text[38:])} == {"no_room"}
    fault = museum.check(text[:39] + "T" + text[40:])[0]
    assert (fault.kind, fault.rule, list(fault.cells)) == ("too_many", 1, cells("r5c4 r5c5"))


def test_a_piece_is_at_fault_only_once_its_exception_cannot_hold():
    river = Puzzle("river", board(W="r2c2"))
    assert not river.check(board(W="r2c2", G="r1c1", x="r1c2"))
    assert not river.check(board(W="r2c2", G="r1c1", x="r1c2", F="r2c1"))
    assert [fault.rule for fault in river.check(board(W="r2c2", G="r1c1", x="r1c2 r2c1"))] == [1]


def test_the_new_keys_are_worded_and_survive_a_pack():
    unless = {"unless": clause("P", ["left", "right"], "exactly", 2, {"blocked_by": "P"})}
    rules = make_rules(
        clues="P",
        terrain="W",
        rules=[
            ("A", "W", ["here", "knight"], "at_most", 0, unless),
            ("W", "A", "here", "at_least", 1),
        ],
    )
    assert rules.sentences[1:] == [
        "No A has a W cell a knight's move away or under it. "
        "That does not go for an A with exactly 2 Ps in its row (as far as the first P).",
        "Each W cell has at least 1 A on it.",
    ]
    again = Rules.from_dict(json.loads(json.dumps(rules.to_dict())))
    assert (again, again.sentences) == (rules, rules.sentences)


def test_the_id_is_the_documented_hash_and_ignores_how_reaches_are_listed():
    unless = {"unless": clause("P", "right", "at_least", 1, {"blocked_by": "P"})}
    rules = make_rules((2, 2), "A", "P", [("A", "W", "here", "at_least", 1, unless)], terrain="W")
    described = (
        b"pawdoku 2x2 1 1\nterrain 1\n0 4 1 * 0,0 unless 0 2 1 * 0,1 0,2 0,3 blocked_by 2\n\n"
    )
    # The only symmetry besides the identity flips the rows.
    form = bytes([0] * 12 + [3, 0, 0, 0] + [0] * 12 + [0, 4, 0, 0])
    digest = hashlib.sha256(described + form).hexdigest()
    assert Puzzle(rules, f"{board(4, P='r1c1')}:{board(4, W='r1c2')}").id == f"p{digest[:32]}"

    def fingerprint(*reaches, **others):
        rules = [("P", "A", reach, "at_most", 0, others) for reach in reaches]
        return make_rules(clues="PW", rules=rules)._game.about["fingerprint"]

    assert fingerprint(["orthogonal", "diagonal"]) == fingerprint("king")
    assert fingerprint(["up", "left"], blocked_by="W") == fingerprint("left", "up", blocked_by="W")
    assert fingerprint("up", blocked_by="W") != fingerprint("up")


@pytest.mark.parametrize("name", ["museum", "pond", "river"])
def test_stored_packs_keep_their_ids_and_verify(name):
    assert pawdoku.verify(SAMPLES / f"pack-2-{name}.json").faults == []


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize(("name", "key"), [("museum", "blocked_by"), ("river", "unless")])
def test_walls_and_the_exception_matter_in_nearly_every_puzzle(name, key, tier):
    rows = pawdoku.generate(name, 50, tier=tier, seed=1)
    without = pawdoku.grade(changed(name, 0, lambda rule: rule.pop(key)), rows["puzzle"])
    assert (without["status"] == "unsolvable").mean() > 0.95


@pytest.mark.parametrize("rules", ["pond", CASES / "pond.toml"])
def test_water_lies_in_patches_that_do_not_mark_the_ducks(rules):
    lone, shares = [], []
    for solution in pawdoku.generate(rules, 60, seed=1)["solution"]:
        water = {
            complex(*divmod(at, 9)) for at, symbol in enumerate(solution[82:]) if symbol == "W"
        }
        lone += [all(place + way not in water for way in (1, -1, 1j, -1j)) for place in water]
        shares.append(9 / len(water))
    assert statistics.mean(lone) < 0.02 and max(shares) <= 0.5


@pytest.mark.parametrize(
    "rules",
    [
        Rules.load(FAULTS / "bones.toml"),
        make_rules((2, 4), "ABCD", "P", [("P", "AB", "knight", "exactly", 1)], max_givens=2),
        make_rules((2, 4), "ABCD", "P", [("ABCD", "P", "knight", "exactly", 1)], max_givens=8),
        make_rules(
            (2, 3), "AB", "W", [("A", "B", ["left", "right"], "at_most", 0, {"blocked_by": "W"})]
        ),
    ],
    ids=["bones", "a rare clue", "a clue for each", "walls between entities"],
)
def test_the_generator_finds_what_exists(rules):
    for puzzle, solution in pawdoku.generate(rules, 5, seed=1).select("puzzle", "solution").rows():
        assert Oracle(rules.source).solutions(puzzle, 2) == [solution]


@pytest.mark.parametrize("name", Rules.built_in())
def test_the_gallery_has_each_game_with_its_rules(name):
    docs = CASES.parents[1] / "docs"
    assert "<br>".join(Rules.load(name).sentences) in (docs / "games.md").read_text(
        encoding="utf-8"
    )
    assert (docs / "images" / "games" / f"{name}.svg").exists()


def test_terrain_is_drawn_and_played(cli, tmp_path, open_page):
    level = pawdoku.pack("pond", tmp_path, easy=1, medium=0, hard=0, seed=1)["levels"][0]
    water = level["puzzle"].split(":")[1].count("W")
    assert (
        Puzzle("pond", level["puzzle"]).to_svg().count("<use") == water + level["grade"]["givens"]
    )
    assert ".w water cell" in cli("explain", "pond", level["puzzle"]).stdout
    page = open_page(tmp_path / "play.html")
    start(page)
    for cell, symbol in enumerate(level["solution"][:81]):
        if symbol != level["puzzle"][cell]:
            page.locator(f'[data-cell="{cell}"]').press(symbol.lower())
    expect(page.locator("#message")).to_contain_text("Solved")
    expect(page.locator('[aria-label*="water cell"] .tile')).to_have_count(water)
