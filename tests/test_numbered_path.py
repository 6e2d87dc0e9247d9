"""Games with numbers, marks and free quotas, from a corpus to a calibrated pack."""

import hashlib
import json
from pathlib import Path

import fastjsonschema
import pawdoku
import polars as pl
import pytest
from helpers import SAMPLES, entries_of, with_entries
from pawdoku import InputError, Puzzle, Rules, pack, verify
from pawdoku.packs.variety import Variety

YARD = Path(__file__).parent / "yard.toml"
SIDES = {"tango": 6, "tents": 6, "akari": 6, "minesweeper": 6, "binairo": 6, "paddock": None}
TENTS = ".T............T..T..T...T:r1=1/r2=1/r3=1/r4=2/r5=0/c1=1/c2=0/c3=2/c4=0/c5=2"


@pytest.mark.parametrize("name", [*SIDES, YARD])
def test_a_resumed_corpus_is_analysed_packed_updated_and_verified(tmp_path, name):
    rules, side = Rules.load(name), SIDES.get(name)
    corpus, shipped = tmp_path / "corpus", tmp_path / "pack"
    pawdoku.generate_corpus(rules, 5, corpus, side=side, tier="medium", seed=1)
    pawdoku.generate_corpus(rules, 12, corpus, side=side, tier="medium")
    rows = pawdoku.scan_corpus(corpus).collect()
    assert rows.equals(pawdoku.generate(rules, 12, side=side, tier="medium", seed=1))
    assert json.loads((corpus / "manifest.json").read_text())["format"] == 2

    summary = pawdoku.analyze(corpus)
    assert (summary["statuses"], summary["duplicate_rate"]) == ({"fair": 1}, 0)
    assert set(summary["heat_maps"]) == {*rules.entities, *rules.clues}

    first = pack(rules, shipped, corpus=corpus, easy=0, medium=3, hard=0, seed=1)["levels"]
    assert {level["puzzle"] for level in first} <= set(rows["puzzle"])
    grown = pack(rules, shipped, update=shipped, side=side, easy=2, hard=2, seed=2)
    assert [level["id"] for level in grown["levels"][2:5]] == [level["id"] for level in first]
    assert grown["format"] == json.loads((shipped / "levels.json").read_text())["format"] == 3
    fastjsonschema.validate(pawdoku.pack_schema(3), json.loads((shipped / "pack.json").read_text()))
    assert verify(shipped) == pawdoku.Verification(7)


def test_games_that_use_nothing_new_keep_their_formats(tmp_path):
    for name, pack_format in [("pets", 1), ("queens", 2), ("pond", 2)]:
        assert pack(name, easy=1, medium=0, hard=0, seed=1)["format"] == pack_format
        pawdoku.generate_corpus(name, 1, tmp_path / name, seed=1)
        assert json.loads((tmp_path / name / "manifest.json").read_text())["format"] == 1


def test_marks_with_other_symbols_are_another_game(tmp_path):
    pawdoku.generate_corpus("tango", 2, tmp_path, tier="easy", seed=1)
    swapped = Rules.from_dict(
        Rules.load("tango").to_dict() | {"marks": {"same": "D", "different": "E"}}
    )
    with pytest.raises(InputError, match="other rules or pieces"):
        pack(swapped, corpus=tmp_path, easy=1, medium=0, hard=0, seed=1)
    with pytest.raises(InputError, match="marks"):
        pawdoku.generate_corpus(swapped, 3, tmp_path, tier="easy")


@pytest.mark.parametrize("name", ["tango", "akari"])
def test_a_symmetric_pack_shows_its_pieces_so(name):
    levels = pack(name, side=6, symmetry="half-turn", easy=1, medium=1, hard=0, seed=1)["levels"]
    shown = [[cell != "." for cell in level["puzzle"][:36]] for level in levels]
    assert any(map(any, shown)) and all(own == own[::-1] for own in shown)


def test_a_turned_board_with_one_empty_mark_more_is_a_near_copy():
    rules = Rules.load("minesweeper")
    first, other = pawdoku.generate(rules, 2, side=6, tier="easy", seed=1).iter_rows(named=True)
    layout = Puzzle(rules, first["puzzle"]).layout()
    digits = "".join("." if cell.number is None else str(cell.number) for cell in layout.cells)
    total = f":board={first['solution'].count('M')}"
    spare = first["solution"].index(".")
    turned = Puzzle(rules, (digits[:spare] + "x" + digits[spare + 1 :])[::-1] + total).grade()
    assert turned["status"] == "fair" and turned["id"] != first["id"]
    variety = Variety(rules, allow_repeats=False)
    variety.add(first)
    # With another's solution, only the pieces and numbers that are shown can tell.
    assert not variety.admits(turned | {"solution": other["solution"][:36]})
    assert variety.admits(other)


def test_levels_with_the_same_cells_and_other_marks_are_no_near_copies():
    rules = Rules.load("tango")
    rows = pawdoku.generate(rules, 3, tier="easy", givens=1, seed=1).iter_rows(named=True)
    variety = Variety(rules, allow_repeats=False)
    assert all(variety.take(row | {"puzzle": "S" + "." * 35 + row["puzzle"][36:]}) for row in rows)


def test_a_lost_entry_is_a_fault(tmp_path):
    document = json.loads((SAMPLES / "pack-3.json").read_text())
    level = document["levels"][1]
    level["puzzle"] = with_entries(level["puzzle"], entries_of(level["puzzle"])[1:])
    (tmp_path / "pack.json").write_text(json.dumps(document))
    (fault,) = verify(tmp_path).faults
    assert fault.startswith("level 2: ")


def test_a_playtest_is_dealt_and_calibrated(tmp_path):
    corpus = pawdoku.generate("tents", 40, side=6, seed=1)
    deal = pawdoku.playtest("tents", corpus, tmp_path, players=2, seed=1)
    plays = [
        {"player": player, "puzzle": row["puzzle"], "seconds": pace * row["effort"]}
        for (player, batch), pace in zip(deal["players"].items(), (20, 30), strict=True)
        for row in batch[1:]
    ]
    fit = pawdoku.calibrate("tents", pl.DataFrame(plays), tmp_path / "fit", practice=False)
    assert fit["cross_validated"]["before"] > 0.95
    times = tmp_path / "fit" / "times.csv"
    timed = pack(tmp_path / "fit" / "rules.toml", times=times, easy=3, medium=0, hard=0, seed=1)
    assert all(level["seconds"] for level in timed["levels"])
    assert {level["puzzle"] for level in timed["levels"]} <= {play["puzzle"] for play in plays}


def test_the_command_line_explains_and_grades(cli, tmp_path):
    assert "Row 5" in cli("explain", "tents", TENTS).stdout
    (tmp_path / "mine.txt").write_text(f"{TENTS}\n{TENTS[:25]}\n")
    cli("grade", "tents", "mine.txt", "-o", "graded.csv")
    rows = pl.read_csv(tmp_path / "graded.csv").select("puzzle", "status", "clues").rows()
    assert rows == [(TENTS, "fair", 0), (TENTS[:26], "ambiguous", 0)]


@pytest.mark.parametrize("name", ["pack-3.json", "pack-3-tents.json"])
def test_a_stored_pack_verifies_and_an_update_moves_nothing(name):
    stored = json.loads((SAMPLES / name).read_text())
    assert stored["format"] == 3 and verify(SAMPLES / name).faults == []
    updated = pack(Rules.from_dict(stored["rules"]), update=SAMPLES / name, seed=1)
    assert [one["puzzle"] for one in updated["levels"]] == [
        one["puzzle"] for one in stored["levels"]
    ]


def test_stored_levels_and_a_stored_corpus_open_whole():
    stored = json.loads((SAMPLES / "levels-3.json").read_text())
    rules = Rules.from_dict(stored["rules"])
    for level in stored["levels"]:
        puzzle = Puzzle(rules, level["puzzle"])
        assert (puzzle.id, puzzle.solve()) == (level["id"], level["solution"])
    rows = pawdoku.scan_corpus(SAMPLES / "corpus-2").collect().select("id", "puzzle", "solution")
    assert rows.height == 6 and pawdoku.grade("tango", rows["puzzle"])[rows.columns].equals(rows)
    assert pack("tango", corpus=SAMPLES / "corpus-2", easy=0, medium=2, hard=0, seed=1)["levels"]


def test_ids_never_change():
    for vector in json.loads((SAMPLES / "ids-entries.json").read_text()):
        assert Puzzle(Rules(vector["rules"]), vector["puzzle"]).id == vector["id"]


def test_the_id_is_the_documented_hash():
    rule = {"each": "row", "sees": "a", "exactly": "number"}
    keys = {"name": "a", "regions": "none", "side": 4, "per_unit": "any", "entities": {"a": "A"}}
    rules = Rules.from_dict(keys | {"rules": [rule]})
    described = b"pawdoku none 1 0\nper_unit any\n60 1 0 * number\n\n"
    # Flipping the rows moves the number to row 1.
    digest = hashlib.sha256(described + bytes([0] * 16 + [1, 0, 0, 2])).hexdigest()
    assert Puzzle(rules, "." * 16 + ":r4=2").id == f"p{digest[:32]}"
