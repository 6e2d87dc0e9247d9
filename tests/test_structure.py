"""Which rules a puzzle needs, how late its crux comes, and the filters on both."""

import json

import pawdoku
import pytest
from helpers import FAULTS, PETS, PETS_SOLUTION, entries_of, generate_what_exists, with_entries
from pawdoku import GenerationError, InputError, Puzzle, RuleError, Rules
from pawdoku.records import needed_rules
from random_rules import BOARD_SEEDS, NUMBER_SEEDS, SCENE_SEEDS, random_rule_file

OWLS, DACHSHUNDS = FAULTS / "owls.toml", FAULTS / "dachshunds.toml"
RANDOM = [
    start + seed for start in (0, BOARD_SEEDS, SCENE_SEEDS, NUMBER_SEEDS) for seed in range(5)
]


def is_fair_without(rules, index, puzzle):
    """By a rule file that lacks the rule, and on a board that lacks its numbers."""
    keys = rules.to_dict()
    del keys["rules"][index]
    try:
        rest = Rules.from_dict(keys)
    except RuleError:
        return False
    if entries := entries_of(puzzle):
        statuses = pawdoku.grade(rest, [with_entries(puzzle, [one]) for one in entries])["status"]
        kept = [one for one, status in zip(entries, statuses, strict=True) if status != "invalid"]
        puzzle = with_entries(puzzle, kept)
    return pawdoku.grade(rest, [puzzle.rstrip(":")])["status"][0] == "fair"


def check_structure(rules, rows):
    assert rows.equals(pawdoku.grade(rules, rows["puzzle"], structure=True))
    for row in rows.iter_rows(named=True):
        indices = range(len(rules.sentences) - 1)
        needed = [
            index + 1 for index in indices if not is_fair_without(rules, index, row["puzzle"])
        ]
        assert needed_rules(row) == needed, row["puzzle"]
        steps = Puzzle(rules, row["puzzle"]).steps()
        last = max(step.round for step in steps if step.technique == row["hardest"])
        rounds = [step.round for step in steps for _ in step.placements]
        assert row["crux"] == sum(one < last for one in rounds) / max(len(rounds), 1), row["puzzle"]


@pytest.mark.parametrize("name", [*Rules.built_in(), OWLS, DACHSHUNDS])
def test_structure_agrees_with_grading_without_each_rule_and_with_the_steps(name):
    check_structure(Rules.load(name), pawdoku.generate(name, 6, seed=1, structure=True))


def test_so_it_does_for_rules_that_nobody_has_seen():
    games = [Rules(random_rule_file(seed)) for seed in RANDOM]
    made = [(rules, generate_what_exists(rules, 2, seed=1, structure=True)) for rules in games]
    made = [(rules, rows) for rules, rows in made if rows.height]
    assert len(made) >= 8
    for rules, rows in made:
        check_structure(rules, rows)


def test_structure_is_only_for_fair_puzzles_and_only_on_request(cli, tmp_path):
    texts = [PETS, PETS_SOLUTION, "." * 81, "nonsense"]
    rows = pawdoku.grade("pets", texts, structure=True)
    assert rows["needed_rules"].to_list() == ["1 2", "", None, None]
    assert rows["crux"].is_null().to_list() == [False, True, True, True]
    assert rows.drop("needed_rules", "crux").equals(pawdoku.grade("pets", texts))
    assert pawdoku.grade("pets", rows).equals(pawdoku.grade("pets", texts))
    assert Puzzle("pets", PETS).grade(structure=True) == rows.row(0, named=True)
    cli("generate", "pets", "-n", 3, "--seed", 1, "--structure", "-o", "made.csv")
    cli("grade", "pets", "made.csv", "--structure", "-o", "graded.csv")
    made = (tmp_path / "made.csv").read_text()
    assert ",needed_rules,crux\n" in made and made == (tmp_path / "graded.csv").read_text()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (OWLS, {"all_rules": True}),
        ("christmas", {"all_rules": True, "min_crux": 0.5, "symmetry": "half-turn"}),
        ("pets", {"min_crux": 0.6, "tier": "hard", "max_notes": 6}),
        ("queens", {"min_crux": 0.3, "tier": "medium"}),
        ("tango", {"all_rules": True}),
        ("minesweeper", {"min_crux": 0.9}),
    ],
)
def test_filters_hold_on_any_number_of_threads(name, options):
    rows = pawdoku.generate(name, 5, seed=1, threads=1, **options)
    assert rows.equals(pawdoku.generate(name, 5, seed=1, threads=3, **options))
    graded = pawdoku.grade(name, rows["puzzle"], structure=True)
    assert graded.drop("needed_rules", "crux").equals(rows)
    assert graded["crux"].min() >= options.get("min_crux", 0)
    counts = {len(one.split()) for one in graded["needed_rules"]}
    assert "all_rules" not in options or counts == {len(Rules.load(name).sentences) - 1}


@pytest.mark.parametrize(
    ("name", "wish", "holds"),
    [
        (OWLS, {"all_rules": True}, lambda row: len(needed_rules(row)) == 5),
        ("pets", {"min_crux": 0.6}, lambda row: row["crux"] >= 0.6),
    ],
)
def test_steering_finds_more_than_the_same_attempts_would_by_chance(name, wish, holds):
    def rows_of(options):
        generator = Rules.load(name)._game.generator(
            {"seed": 1, "structure": True} | options, 10**6
        )
        made = json.loads(generator.attempts(0, 600, 2))
        return [
            attempt["outcome"]["Ok"]["puzzle"] for attempt in made if "Ok" in attempt["outcome"]
        ]

    by_chance = pawdoku.grade(name, rows_of({}), structure=True).iter_rows(named=True)
    assert len(rows_of(wish)) > 1.5 * sum(map(holds, by_chance)) > 0


def test_where_none_is_found_the_rule_or_the_limit_is_named():
    with pytest.raises(GenerationError, match=r"\d+ puzzles made without .*, 0 needed rule 4,"):
        pawdoku.generate(DACHSHUNDS, 1, all_rules=True, seed=1)
    with pytest.raises(GenerationError, match=r"highest crux was 0\.\d+, and min_crux is 0\.99"):
        pawdoku.generate("monsters", 1, min_crux=0.99, tier="hard", seed=1)


@pytest.mark.parametrize("share", [-0.1, 1, 40, float("nan"), "0.4"])
def test_a_crux_is_a_share(share):
    with pytest.raises(InputError, match="min_crux must be a share from 0 to below 1"):
        pawdoku.generate("pets", 1, min_crux=share, seed=1)


def test_a_corpus_resumes_with_its_filters_only(tmp_path):
    pawdoku.generate_corpus(OWLS, 4, tmp_path, all_rules=True, seed=1)
    with pytest.raises(InputError, match="all_rules on, not off"):
        pawdoku.generate_corpus(OWLS, 8, tmp_path)
    pawdoku.generate_corpus(OWLS, 8, tmp_path, all_rules=True)
    whole = pawdoku.generate(OWLS, 8, all_rules=True, seed=1)
    assert pawdoku.scan_corpus(tmp_path).collect().equals(whole)
