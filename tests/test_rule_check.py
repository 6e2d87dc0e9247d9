"""`rules check` on ideas that fail, and on its advice."""

import json
import re

import pawdoku
import pytest
from helpers import FAULTS, make_rules
from pawdoku import PawdokuError, Rules, check_rules
from pawdoku.analysis.rule_check import changes, conflicts


def advice(rules, **options):
    return "\n".join(check_rules(rules, **options)["advice"])


def test_a_good_game_needs_no_change_on_any_number_of_threads(cli):
    found = check_rules("pets", threads=1)
    assert (found["obeyable"], found["advice"]) == (True, [])
    assert found["tiers_reached"] == ["easy", "medium", "hard"]
    assert 4 <= found["clues"][0] <= found["clues"][2] <= 8
    assert json.loads(cli("rules", "check", "pets", "--threads", 3, "--json").stdout) == found


def test_a_clue_matters_by_filling_its_cell():
    found = check_rules(FAULTS / "rocks.toml")
    assert (found["yield"], found["clues_that_never_matter"]) == (1, [])
    assert "rock" not in " ".join(found["advice"])


def test_a_clue_that_can_stand_nowhere_is_named_with_a_remedy_that_works():
    found = check_rules(FAULTS / "guard.toml")
    said = "\n".join(found["advice"])
    assert (found["obeyable"], found["clues_that_fit_nowhere"]) == (True, ["guard"])
    assert re.search(
        r"guard can stand nowhere, by rules 3 .* and 4 .* sees all of row 5, which must hold a thief",
        said,
    )
    assert '`wall = "W"` and `blocked_by = "wall"` in rules 1, 2, 3 and 4' in said
    source = (FAULTS / "guard.toml").read_text().replace('guard="G"', 'guard="G"\nwall="W"')
    mended = Rules(source.replace("at_most=0", 'at_most=0\nblocked_by="wall"'))
    assert pawdoku.generate(mended, 20, seed=2, patience=3)["puzzle"].str.contains("G").any()


def test_rules_that_conflict_are_named_with_a_size_that_works(cli):
    found = check_rules(FAULTS / "own_human.toml")
    assert (found["obeyable"], found["conflicts"]) == (False, [[2, 3]])
    assert "With `box = [2, 4]`, boards exist" in found["advice"][1]
    assert "none exists" in cli("rules", "check", FAULTS / "own_human.toml", status=1).stdout


def test_a_rule_that_cannot_hold_is_named_with_the_place():
    found = check_rules(FAULTS / "towers.toml")
    assert found["conflicts"] == [[1], [2]]
    assert "In column 1, a knight could have no tower anywhere to its left" in found["advice"][0]
    assert "5 other sizes" in found["advice"][2]


def test_a_conflict_is_found_among_more_rules_than_can_be_combined():
    harmless = [("P", "A", [[0, n]], "at_most", 0) for n in range(1, 6)] * 3
    clash = [("A", "B", "knight", "at_least", 1), ("A", "B", "knight", "at_most", 0)]
    rules = make_rules((2, 3), "AB", "P", [*harmless[:9], clash[0], *harmless[9:], clash[1]])
    assert [conflict.indices for conflict in conflicts.smallest_conflicts(rules)] == [(9, 16)]


def test_a_search_that_ends_without_proof_says_none_was_found():
    # Each needs the other beside it, which no odd side allows; but this one is too large to prove it.
    pairs = [("A", "B", "orthogonal", "exactly", 1), ("B", "A", "orthogonal", "exactly", 1)]
    rules = make_rules(entities="AB", rules=pairs, regions="none", side=15)
    assert rules._game.fit(None) == (None, None)


def test_advice_comes_with_the_effect_that_it_has():
    found = re.search(
        r"`max_givens = (\d+)`, the yield goes from 0% to (\d+)%", advice(make_rules(max_givens=1))
    )
    again = check_rules(make_rules(max_givens=int(found[1])))
    assert again["pack_yield"] == pytest.approx(int(found[2]) / 100, abs=0.05) and again["puzzles"]


def test_a_missing_tier_is_told_from_one_that_cannot_exist():
    said = advice(make_rules((2, 2), max_givens=4))
    assert "No hard puzzle was found" in said and "Few distinct puzzles exist" in said
    without_fish = make_rules((2, 3), max_givens=6, extra="[techniques.fish]\nenabled = false")
    assert "No hard puzzle exists" in advice(without_fish)


def test_a_clue_that_no_puzzle_keeps_is_named():
    rules = [("P", "A", "king", "at_most", 0), ("Q", "A", "orthogonal", "at_least", 3)]
    assert check_rules(make_rules(clues="PQ", rules=rules))["clues_that_never_matter"] == ["Q"]


def test_the_check_and_a_short_pack_say_what_each_limit_takes():
    assert check_rules(FAULTS / "owl.toml")["over_limits"]["easy"] == {"notes": 0, "cases": 0}
    found = check_rules("pets", max_notes=0, max_cases=2)
    assert found["pack_yield"] < found["yield"] and found["over_limits"]["hard"]["notes"] > 0.5
    assert re.search(
        r"With `--max-notes \d.*`, the share of them that a pack takes goes", str(found)
    )

    corpus = pawdoku.generate("pets", 40, tier="hard", seed=1, effort=True)
    notes, cases = (corpus["notes"] > 0).sum(), (corpus["cases"] > 2).sum()
    lost = f"{notes} over --max-notes 0 and {cases} over --max-cases 2"
    with pytest.raises(PawdokuError, match=lost):
        pawdoku.pack(
            "pets", corpus=corpus, easy=0, medium=0, hard=40, max_notes=0, max_cases=2, seed=1
        )


def changed(name, **keys):
    return Rules.from_dict(Rules.load(name).to_dict() | keys)


def test_an_entity_without_a_quota_is_pinned_down_by_numbers_on_the_lines():
    untouching = Rules.load("tents").to_dict()["rules"][2]
    said = advice(changed("tents", side=5, rules=[untouching]))
    assert re.search(
        r'`sees = "tent"` and `exactly = "number"`, the yield goes from 0% to \d\d', said
    )


def test_a_list_of_counts_that_cannot_hold_is_eased():
    odd = {"each": "row", "sees": "sun", "exactly": [1, 3]}
    found = check_rules(changed("binairo", side=4, max_givens=8, rules=[odd]))
    assert found["conflicts"] == [[1]]
    assert "With just `at_most = 3` in rule 1, the yield goes from 0% to" in str(found["advice"])


@pytest.mark.parametrize(
    ("tried", "name", "texts"),
    [
        (changes.hidden_numbers, "tents", ["with `hide = true` in rule 4"]),
        (changes.hidden_numbers, "akari", []),
        (changes.other_sizes, "tango", [f"with `side = {side}`" for side in (4, 8, 10)]),
        (
            changes.other_densities,
            "akari",
            [f"with `wall = {share}` under `[density]`" for share in (0.15, 0.33, 0.073)],
        ),
        (
            lambda rules: changes.looser_rules(rules, [0]),
            "tents",
            ["without `own` in rule 1", "without rule 1"],
        ),
        (lambda rules: changes.without_clue(rules, "same"), "tango", ["without it and its rules"]),
    ],
)
def test_the_changes_that_are_tried_know_every_key(tried, name, texts):
    rules = Rules.load(name)
    found = list(tried(rules))
    assert [change.text for change in found] == texts
    assert all(change.rules.to_dict() != rules.to_dict() for change in found)


def test_a_mark_that_no_puzzle_keeps_is_named():
    keys = {"box": [2, 2], "max_givens": 4, "entities": {"a": "A"}, "marks": {"gate": "G"}}
    found = check_rules(Rules.from_dict({"name": "gates", **keys}))
    assert found["clues_that_never_matter"] == ["gate"]
    assert found["advice"][0].startswith("The mark gate never mattered")
