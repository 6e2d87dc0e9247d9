"""A game's figures, its weak points, and the search for better rules."""

import json
import math
import re
import signal
import subprocess
import sys
from collections import Counter

import pawdoku
import polars as pl
import pytest
from helpers import FAULTS, make_rules
from pawdoku import GenerationError, InputError, Rules, check_rules, compare_rules, explore_rules
from pawdoku.analysis.rule_check.variations import Variation, Variator


def test_the_figures_are_those_of_fresh_puzzles_and_compare_has_the_same(cli):
    found = check_rules(FAULTS / "owls.toml")
    rows = pawdoku.generate(FAULTS / "owls.toml", 2000, seed=7, effort=True, structure=True)
    harder = rows.filter(pl.col("tier") != "easy")
    shares = [count / harder.height for count in Counter(harder["hardest"]).values()]
    needed = [rows["needed_rules"].str.contains(str(number)).mean() for number in range(1, 6)]
    assert found["rules_needed"] == pytest.approx(needed, abs=0.05)
    assert found["variety"] == pytest.approx(math.prod(one**-one for one in shares), rel=0.15)
    assert found["crux"] == pytest.approx(harder["crux"].median(), abs=0.12)
    spread = rows["effort"].quantile(0.9) / rows["effort"].quantile(0.1)
    assert found["effort_range"] == pytest.approx(spread, rel=0.05)
    assert re.search(r"Rule 4 .* is needed by only [12]\d% of the puzzles", str(found["advice"]))
    assert "With `--all-rules`, they need every rule" in str(found["advice"])

    owls, monsters = json.loads(
        cli("rules", "compare", FAULTS / "owls.toml", "monsters", "--json").stdout
    )
    assert owls.items() <= found.items() and [monsters] == compare_rules(["monsters"])
    table = cli("rules", "compare", "monsters").stdout.splitlines()
    assert table[0].split()[-4:] == ["variety", "effort_range", "crux", "rules_needed"]
    assert table[1].split()[5] == f"{monsters['variety']:.1f}"


def test_a_rule_that_no_puzzle_needs_is_named_with_a_change_that_works():
    found = check_rules(FAULTS / "dachshunds.toml")
    said = "\n".join(found["advice"])
    assert found["rules_needed"][3] == 0
    assert re.match(r"Rule 4 .* players would read and never have to use", said)
    assert "Without rule 4, no tier is lost" in said
    key, share = re.search(r"With `(.*?)` in place of `at_most` in rule 4, (\d+)%", said).groups()
    mended = Rules((FAULTS / "dachshunds.toml").read_text().replace("at_most = 2", key))
    rows = pawdoku.generate(mended, 100, seed=5, structure=True)
    assert rows["needed_rules"].str.contains("4").mean() == pytest.approx(
        int(share) / 100, abs=0.15
    )


def test_one_trick_and_an_early_crux_are_named():
    said = "\n".join(check_rules("monsters")["advice"])
    assert re.search(r"one trick: 9\d% of its medium and hard puzzles turn on line_single", said)
    assert re.search(r"With .* the variety goes from 1\.[01] to", said)
    assert "The hard tier is one step and then mopping up" in said
    assert re.search(
        r"With `--tier hard --min-crux 0.3`, it comes later, and the yield is \d", said
    )


def test_a_game_without_puzzles_has_no_figures():
    [found] = compare_rules(FAULTS / "towers.toml")
    assert (found["puzzles"], found["variety"], found["crux"], found["effort_range"]) == (
        0,
        0,
        None,
        None,
    )


def test_a_turn_of_the_board_or_a_swap_of_names_is_no_new_game():
    def likeness(each, sees, within):
        return make_rules(
            entities="AB", rules=[(each, sees, within, "at_least", 1)]
        )._game.likeness()

    same = {likeness("A", "B", ["up", "down"]), likeness("B", "A", ["left", "right"])}
    assert len(same) == 1 and likeness("A", "B", "up") not in same


@pytest.mark.parametrize("name", [*Rules.built_in(), FAULTS / "owls.toml"])
def test_an_edited_rule_loses_its_text_and_a_kept_one_stays(name):
    rules = Rules.load(name)
    before, variator = rules.to_dict()["rules"], Variator.of(rules, 1, fixed=[0])
    drawn = variator.draw([Variation.of(rules)], 8)
    drawn += variator.draw(drawn, 8)
    assert len({one.rules._game.about["fingerprint"] for one in drawn}) == 16
    for variation in drawn:
        after = variation.rules.to_dict()["rules"]
        assert after[: len(before[:1])] == before[:1]
        assert all(rule in before for rule in after if "text" in rule)
        assert 1 <= len(variation.in_words()) <= variation.edits


@pytest.fixture(scope="module")
def explored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explored")
    return explore_rules("pets", 3, folder, seed=1), folder


def test_exploring_pets_finds_a_richer_game(explored):
    found, folder = explored
    best = Rules.load(folder / "pets-1.toml")
    assert best == found[0]["rules"] and len(found) == 3
    rows = pawdoku.generate(best, 2000, seed=99, structure=True, max_notes=6, max_cases=8)
    harder = Counter(rows.filter(pl.col("tier") != "easy")["hardest"])
    variety = math.prod((n / harder.total()) ** (-n / harder.total()) for n in harder.values())
    assert variety >= 1.5 * compare_rules("pets")[0]["variety"]
    assert min(rows["tier"].value_counts()["count"]) >= 0.08 * rows.height
    assert rows["tier"].n_unique() == 3
    for number in range(1, len(best.sentences)):
        assert rows["needed_rules"].str.contains(str(number)).mean() >= 0.85


def test_the_report_and_the_table_show_each_game(explored, open_page):
    found, folder = explored
    page, table = open_page(folder / "report.html"), pl.read_csv(folder / "table.csv")
    assert table["name"].to_list() == ["pets", "pets-1", "pets-2", "pets-3"]
    assert table["variety"].to_list()[1:] == [game["variety"] for game in found]
    for game, section in zip(found, page.locator("section").all(), strict=False):
        assert all(
            line in section.inner_text() for line in game["changes"] + game["rules"].sentences
        )
        assert section.locator("img").evaluate("(image) => image.naturalWidth") > 0
        assert pawdoku.Puzzle(game["rules"], game["sample"]).grade()["status"] == "fair"
    assert "[techniques" not in (folder / "pets-1.toml").read_text()


def test_a_seed_repeats_the_search_on_any_number_of_threads(cli, tmp_path):
    options = ["monsters", "-n", 1, "--tries", 24, "--keep", "1,3", "--seed", 2]
    said = [cli("rules", "explore", *options, "--threads", n, "-o", n).stdout for n in (1, 3)]
    assert said[0] == said[1]
    written = [(tmp_path / folder / "monsters-1.toml").read_text() for folder in "13"]
    kept = Rules.load("monsters").to_dict()
    assert written[0] == written[1]
    assert all(kept["rules"][index] in Rules(written[0]).to_dict()["rules"] for index in (0, 2))
    assert Rules(written[0]).to_dict()["techniques"] == kept["techniques"]


def test_a_search_that_keeps_nothing_says_why():
    with pytest.raises(GenerationError, match=r"found 0 of 2 games: of 6 variations, \d+ [a-z]+ "):
        explore_rules(make_rules((2, 2), max_givens=4), 2, tries=6, seed=1)


@pytest.mark.parametrize("keep", ["3", "0", "one", [1.5]])
def test_only_a_rule_can_be_kept(keep):
    with pytest.raises(InputError, match="is not the number of a rule; pets has 2 rules"):
        explore_rules("pets", keep=keep, seed=1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_search_shows_progress_and_stops_on_ctrl_c(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    call = "pawdoku.explore_rules('star-battle', tries=600, seed=1, progress=True)"
    script = f"import pawdoku, signal; signal.signal(2, signal.default_int_handler); {call}"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        try:
            shown = b""
            while b"trying variations" not in shown and (more := process.stderr.read1()):
                shown += more
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]
        finally:
            process.kill()
