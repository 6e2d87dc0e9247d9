"""What users stored under earlier graders and generators."""

import json
import shutil

import pawdoku
import pytest
from helpers import SAMPLES
from pawdoku import InputError, Rules, pack, verify

FIRST_GAMES = ["christmas", "classic", "farm", "monsters", "pets", "wolf-goat-cabbage"]
LATER_GAMES = ["jigsaw", "museum", "pond", "queens", "river", "star-battle"]
# Grader 3 graded these otherwise, or told their steps otherwise.
CORRECTED_GAMES = ["binairo", "monsters-row1", "pets-box1"]


def stored(name, folder, grader=1):
    """A pack as a release wrote it."""
    shutil.unpack_archive(SAMPLES / f"packs-grader-{grader}.zip", folder)
    return folder / f"{name}.json", json.loads((folder / f"{name}.json").read_text())


@pytest.mark.parametrize(
    ("name", "grader"),
    [(name, 1) for name in FIRST_GAMES]
    + [(name, 3) for name in FIRST_GAMES + LATER_GAMES + CORRECTED_GAMES],
)
def test_a_pack_verifies_and_an_update_moves_nothing(tmp_path, name, grader):
    path, document = stored(name, tmp_path, grader)
    assert verify(path).faults == []
    rules, last = Rules.from_dict(document["rules"]), document["levels"][-1]["tier"]
    grown = {last: len(document["levels"]) + (grader == 3)}
    updated = pack(rules, tmp_path / "new", update=path, **grown, seed=1)

    def places(levels):
        return [
            (level["id"], level["puzzle"], level["tier"], level["position"]) for level in levels
        ]

    assert places(updated["levels"])[: len(document["levels"])] == places(document["levels"])
    assert verify(tmp_path / "new") == pawdoku.Verification(len(updated["levels"]))
    if (name, grader) == ("christmas", 1):
        assert any("stays there" in level["why"] for level in updated["levels"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda steps: steps[-1].update(eliminations=steps[-1]["placements"]),
            "contradicts the solution",
        ),
        (
            lambda steps: steps.insert(0, steps[-1] | {"needs": [], "round": 0}),
            "step 1 does not follow",
        ),
    ],
)
def test_an_unsound_step_is_still_a_fault(tmp_path, change, message):
    path, document = stored("pets", tmp_path)
    change(document["levels"][-1]["steps"])
    path.write_text(json.dumps(document))
    (fault,) = verify(path).faults
    assert message in fault


def test_a_corpus_is_analysed_and_packed_but_its_version_forbids_extending_it(tmp_path):
    folder = shutil.copytree(SAMPLES / "corpus-1", tmp_path / "corpus")
    assert pawdoku.analyze(folder)["rows"] == 12
    assert len(pack("pets", corpus=folder, easy=0, medium=1, hard=2, seed=1)["levels"]) == 3
    with pytest.raises(
        InputError,
        match=r"made with generator version 1, not \d+; grader version 1, not \d+\. Name",
    ):
        pawdoku.generate_corpus("pets", 20, folder)


@pytest.mark.parametrize(
    ("line", "is_stale"), [("", True), (f"grader = {pawdoku.GRADER_VERSION}", False)]
)
def test_an_older_calibration_is_named_as_stale(tmp_path, caplog, line, is_stale):
    (tmp_path / "mine.toml").write_text(
        f"{Rules.load('pets').source}[calibration]\nseconds = 40\n{line}"
    )
    pack(tmp_path / "mine.toml", easy=1, medium=0, hard=0, seed=1)
    assert caplog.text.count("mine.toml: [calibration] is stale") == is_stale


def test_a_translation_that_was_whole_for_its_game_still_is(caplog):
    rules = Rules.load("pets", SAMPLES / "messages-1-german.json")
    assert "Katze" in rules.sentences[1] and not caplog.text


def without_choices(folder, *arguments, **options):
    """A pack as the releases wrote it, which had the catalogue only in the page's data."""
    document = pack(*arguments, folder, easy=8, medium=0, hard=0, seed=1, **options)
    del document["choices"]
    page = {"levels": document["levels"], "messages": document.pop("translation", None)}
    (folder / "pack.json").write_text(json.dumps(document))
    script = f'<script id="page" type="application/json">{json.dumps(page)}</script>'
    (folder / "play.html").write_text(script)


@pytest.mark.parametrize(
    ("name", "choices"),
    [
        ("pets", {}),
        ("classic", {"symmetry": "quarter-turn"}),
        ("pets", {"symmetry": "half-turn"}),
        ("pets", {"curve": "teach"}),
        ("queens", {"curve": "effort", "side": [6, 7]}),
        ("minesweeper", {}),
    ],
)
def test_choices_that_were_not_stored_are_read_from_the_levels(tmp_path, caplog, name, choices):
    without_choices(tmp_path, name, **choices)
    updated = pack(name, update=tmp_path, max_cases=8, seed=1)
    assert updated["choices"] == choices and "translat" not in caplog.text
    assert "cannot show --max-notes and --allow-repeats" in caplog.text


def test_a_translation_that_was_not_stored_is_read_from_the_page(tmp_path, caplog):
    catalogue = SAMPLES / "messages-1-german.json"
    without_choices(tmp_path, "pets", messages=catalogue)
    assert pack("pets", update=tmp_path, seed=1)["translation"] == json.loads(
        catalogue.read_bytes()
    )
    for lost, verdict in [("play.html", "was translated"), ("levels.json", "may have been")]:
        (tmp_path / lost).unlink()
        assert "translation" not in pack("pets", update=tmp_path, seed=1)
        assert verdict in caplog.text and "without --messages" in caplog.text
