import pickle

import pawdoku
import pytest
from helpers import PETS, make_rules, rule_file
from hypothesis import given
from hypothesis import strategies as st
from pawdoku import RuleError, Rules

SOURCE = Rules.load("pets").source


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_givens", "max_given", 'line 4: max_given: unknown key; did you mean "max_givens"'),
        ('each = "dog"', 'each = "dgo"', 'rules[2].each: unknown piece "dgo"; did you mean "dog"'),
        ('"dog", "cat"]', '"dog", "cow"]', 'rules[1].sees[3]: unknown piece "cow"'),
        ('"orthogonal"', '"orthagonal"', 'did you mean "orthogonal"'),
        ('"orthogonal"', "[[0, 0]]", "own cell"),
        ('"orthogonal"', "[[0, 9]]", "must be from -8 to 8"),
        ('"orthogonal"', "[0, 1]", "expected an offset"),
        ('"orthogonal"', "[]", "the list is empty"),
        ("at_least = 1", "at_leest = 1", 'did you mean "at_least"'),
        ("at_least = 1", "", "needs at_least, at_most or exactly"),
        ("at_least = 1", "at_least = -1", "rules[2].at_least: must be from 0 to 80"),
        ("at_least = 1", "at_least = 1.5", "expected a whole number"),
        ("at_least = 1", "at_least = 2\nat_most = 1", "more than at_most"),
        ("at_least = 1", "at_least = 1\nexactly = 1", "exactly cannot stand with"),
        ('dog = "D"', 'dog = "h"', 'entities.dog: "human" already has the symbol'),
        ('dog = "D"', 'dog = "X"', "kept for empty marks"),
        ('dog = "D"', 'dog = "🐶"', "one ASCII letter or digit"),
        ('cat = "C"', 'dog = "C"', "already an entity"),
        ("[3, 3]", "[4, 5]", "must be 4 to 16, not 20"),
        ('name = "pets"', "", "name: this key is required"),
        ('name = "pets"', 'name = "pets', "line 1: not valid TOML"),
        ('name = "pets"', 'name = "pets"\nformat = 3\nnew = 1', "needs a newer pawdoku"),
        ("[clues]", "[clues]\n[[rules]]\nper_unit = 1", "per_unit: this key belongs at the top"),
        ("at_least = 1", "exactly = number", "text needs quotes"),
        ("at_least = 1", 'at_least = "number"', 'only exactly takes "number"'),
        ("[[rules]]", "[rules]", "in double brackets"),
        ('"orthogonal"', '"row"', 'a row is the rays ["left", "right"]'),
        ("[clues]", "[techniques.fsh]\n[clues]", 'did you mean "fish"'),
        ("[clues]", "[techniques.fish]\ntier = 'hrad'\n[clues]", 'did you mean "hard"'),
        ("[clues]", "[techniques.fish]\nweight = nan\n[clues]", "techniques.fish.weight: must be"),
    ],
)
def test_a_bad_rule_file_names_the_file_the_key_and_the_cause(old, new, message):
    with pytest.raises(RuleError, match=r"^mine\.toml") as raised:
        Rules(SOURCE.replace(old, new), "mine.toml")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (SOURCE + "#" * 2**20, "at most 1 MiB"),
        (rule_file(rules=[("A", "A", "king", "at_most", 1)] * 513), "at most 512 rules"),
        (rule_file((2, 2), "ABCDE"), "1 to 4 entities"),
        ("a = " + "[" * 50_000, "not valid TOML"),
        (
            rule_file(
                (3, 3),
                "123456789",
                "ABCDEFGHI",
                [
                    (c, e, "king", "at_most", 0)
                    for c, e in zip("ABCDEFGHI", "123456789", strict=True)
                ],
            ),
            "too many ways",
        ),
    ],
    ids=["size", "rules", "entities", "nesting", "symmetries"],
)
def test_limits(source, message):
    with pytest.raises(RuleError, match=message):
        Rules(source)


@given(st.integers(0, len(SOURCE)), st.integers(0, 9), st.text(max_size=4))
def test_a_damaged_rule_file_compiles_or_is_named(start, length, text):
    try:
        outcome = Rules(SOURCE[:start] + text + SOURCE[start + length :], "mine.toml").side
    except RuleError as error:
        outcome = str(error)[:9]
    assert outcome in (*range(4, 10), "mine.toml")


def test_unknown_names_and_paths(tmp_path):
    with pytest.raises(RuleError, match='did you mean "pets"'):
        Rules.load("pest")
    with pytest.raises(RuleError, match=r"gone\.toml: cannot be read"):
        Rules.load(tmp_path / "gone.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_rule_files_as_editors_save_them(tmp_path, encoding):
    source = SOURCE.replace('"Pets"', '"Café"')
    (path := tmp_path / "pets.toml").write_bytes(source.replace("\n", "\r\n").encode(encoding))
    assert Rules.load(path) == Rules(source)


@pytest.mark.parametrize("name", Rules.built_in())
def test_rules_survive_pickle_and_dict(name):
    rules = Rules.load(name)
    assert pickle.loads(pickle.dumps(rules)) == Rules.from_dict(rules.to_dict()) == rules


def test_a_new_tier_takes_its_lowest_weight_and_reorders():
    techniques = Rules.load("monsters").techniques
    assert list(techniques) == ["box_single", "line_single", "intersection", "fish"]
    assert techniques["line_single"] == {"tier": "medium", "weight": 4}
    moved = make_rules(extra='[techniques.box_single]\ntier = "hard"\nweight = 3')
    assert list(moved.techniques) == ["line_single", "intersection", "box_single", "fish"]


def test_weights_change_the_score_and_nothing_else():
    heavy = pawdoku.grade(Rules(SOURCE + "[techniques.box_single]\nweight = 101"), PETS)
    usual = pawdoku.grade("pets", PETS)
    assert heavy.drop("score").equals(usual.drop("score"))
    assert heavy["score"][0] == usual["score"][0] + 100 * usual["uses_box_single"][0]
