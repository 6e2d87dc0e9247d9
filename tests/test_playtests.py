import json
import re
from collections import Counter

import numpy as np
import pawdoku
import polars as pl
import pytest
from helpers import PETS, SAMPLES, TIERS, with_cell
from pawdoku import InputError, Rules, calibrate
from pawdoku.playtests.weights import rules_with
from pawdoku.support.correlation import spearman
from playwright.sync_api import expect
from simulate_playtests import DESIGNS, simulate, trial

RESULTS = SAMPLES / "results-1.json"


def seconds_of(summary, puzzle):
    return next(row["seconds"] for row in summary["times"] if row["puzzle"] == puzzle)


@pytest.mark.parametrize("players", [1, 2, 6, 13])
def test_a_deal_is_spread_linked_and_balanced(tmp_path, players):
    deal = pawdoku.playtest(
        "pets", pawdoku.generate("pets", 500, seed=1), tmp_path, players=players, seed=1
    )
    batches = list(deal["players"].values())
    assert len(list(tmp_path.glob("*.html"))) == len(batches) == players
    size = {1: 24, 2: 24, 6: 12}.get(players, 10)
    assert all([row["warm_up"] for row in batch] == [True] + [False] * size for batch in batches)
    assert len({row["id"] for batch in batches for row in batch[1:]}) >= 24
    hands = [batch[1:] for batch in batches]
    assert min(Counter(row["id"] for hand in hands for row in hand).values()) >= min(players, 3)
    linked = {row["id"] for row in hands[0]}
    for hand in hands * players:
        ids = {row["id"] for row in hand}
        linked |= ids if ids & linked else set()
    for hand in hands:
        assert len({row["id"] for row in hand} & linked) == size
        assert len({row["hardest"] for row in hand}) >= 3
        assert (
            abs(spearman(np.arange(float(size)), np.array([row["effort"] for row in hand]))) < 0.45
        )
    assert '"tier"' not in (tmp_path / "player-01.html").read_text()


def test_another_round_has_other_puzzles(tmp_path, caplog):
    corpus = pawdoku.generate("pets", 300, seed=1)

    def dealt(**options):
        batches = pawdoku.playtest("pets", corpus, tmp_path, **options)["players"].values()
        return {row["id"] for batch in batches for row in batch[1:]}

    first = dealt(players=6, seed=1)
    assert len(first & dealt(players=6, seed=2)) < 12
    assert not first & dealt(players=5, batch=10, seed=1, exclude=pl.DataFrame({"id": list(first)}))
    assert "earlier deal: player-06.html" in caplog.text and "only from 20 puzzles" in caplog.text


def test_a_report_when_every_puzzle_is_rejected(tmp_path):
    calibrate("pets", pl.DataFrame({"puzzle": [PETS], "seconds": 90, "felt": "guess"}), tmp_path)
    assert "all of these were rejected" in (tmp_path / "report.html").read_text()


def test_a_report_concludes_and_shows_boards(tmp_path, open_page):
    results = json.loads(RESULTS.read_text())
    play = results["plays"][1]
    puzzle = pawdoku.Puzzle("pets", play["puzzle"])
    slip = with_cell(puzzle.text, puzzle.solve().index("H"), "x")
    stuck = [{"seconds": 1, "type": "stuck", "board": board} for board in (puzzle.text, slip)]
    play |= {"events": stuck, "felt": "guess", "assists": ["crosses"]}
    (tmp_path / "results.json").write_text(json.dumps(results))
    summary = calibrate("pets", tmp_path / "results.json", tmp_path / "fit")
    assert any("different assists" in warning for warning in summary["warnings"])

    page = open_page(tmp_path / "fit" / "report.html")
    assert "No weights were fitted" in page.inner_text(".found")
    expect(page.get_by_role("img", name=puzzle.hint().steps[-1].text)).to_be_visible()
    mistake = page.locator("figure", has_text="undoing a mistake")
    expect(mistake.locator("g[transform] rect")).to_have_count(1)
    reject = page.locator("figure", has_text="felt like guessing")
    expect(reject.get_by_role("img", name=puzzle.text)).to_be_visible()
    # Pets allows `last_partner`, but a single always gets there first.
    untested = page.get_by_text("Few of the puzzles").inner_text()
    assert "unit partner" in untested and "last partner" not in untested
    assert {"stall", "reject", "effort"} <= {*page.locator("dt").all_inner_texts()}


def test_no_correlation_stands_without_its_count_and_interval(tmp_path, cli):
    rows = pawdoku.generate("pets", 40, seed=1, effort=True)
    noise = np.random.default_rng(0).lognormal(0, 0.2, 40)
    rows.with_columns(seconds=pl.col("effort") * 20 * noise).write_csv(tmp_path / "times.csv")
    printed = cli("calibrate", "pets", "times.csv", "--no-practice", "-o", "fit").stdout
    cli("analyze", "times.csv", "--against", "seconds", "-o", "report.html")
    for text in (
        printed,
        *((tmp_path / name).read_text() for name in ("fit/report.html", "report.html")),
    ):
        text = " ".join(re.sub("<[^>]*>", " ", text).split())
        figures = re.findall(r"Spearman -?\d\.\d\d(, 95% interval \S+ to \S+, 40 \w+)?", text)
        assert figures and all(figures)


def test_a_blank_beside_ticks_is_not_taken_for_a_solve():
    table = pawdoku.generate("pets", 2, seed=1).with_columns(seconds=90)
    marked = calibrate("pets", table.with_columns(finished=pl.Series(["no", None])))
    assert sorted(row["solves"] for row in marked["times"]) == [0, 1]
    with pytest.raises(InputError, match="line 2: finished must be yes or no, not empty"):
        calibrate("pets", table.with_columns(finished=pl.Series(["x", None])))


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_corrected_times_beat_raw_means_and_their_intervals_cover(design):
    raw, corrected, covered = np.mean([trial(design, seed) for seed in range(6)], axis=0)
    assert corrected > raw + 0.08
    assert 0.91 <= covered <= 0.985


def test_a_running_timer_counts_for_little_and_a_give_up_is_a_lower_bound():
    table, _ = simulate(6, 18, 3, seed=1)
    puzzle, first = table["puzzle"][0], pl.int_range(pl.len()) == 0
    usual = seconds_of(calibrate("pets", table), puzzle)
    left_running = calibrate(
        "pets", table.with_columns(seconds=pl.when(first).then(40_000).otherwise("seconds"))
    )
    assert seconds_of(left_running, puzzle) == pytest.approx(usual, rel=0.25)
    assert "line 1: 40000 seconds" in left_running["warnings"][0] and not left_running["rejects"]

    def given_up_after(seconds):
        on_it = pl.col("puzzle") == puzzle
        changed = table.with_columns(
            finished=~on_it, seconds=pl.when(on_it).then(seconds).otherwise("seconds")
        )
        return calibrate("pets", changed)

    early = given_up_after(5)
    assert seconds_of(early, puzzle) > usual / 2
    assert [row["reason"] for row in early["rejects"]] == [
        "none of its 3 players solved it without help"
    ]
    late = given_up_after(5 * usual)
    assert seconds_of(late, puzzle) > 3 * usual
    assert [
        (row["puzzle"], "as long as its grade" in row["reason"]) for row in late["rejects"]
    ] == [(puzzle, True)]


def test_fitted_weights_go_into_the_designers_own_file(tmp_path):
    source = Rules.load("pets").source + "\n[techniques.fish]  # rare\nweight = 16  # a guess\n"
    slow = Rules(
        source + "[techniques.no_partner]\nweight = 3.8\n[techniques.unit_partner]\nweight = 60\n"
    )
    rows = pawdoku.generate(slow, 300, seed=1, effort=True)
    table = rows.select(
        "puzzle",
        seconds=40 * pl.col("effort") * np.exp(np.random.default_rng(1).normal(0, 0.1, 300)),
    )
    summary = calibrate(Rules(source), table, tmp_path, practice=False)
    fitted = Rules.load(tmp_path / "rules.toml")
    assert summary["cross_validated"]["after"] > summary["cross_validated"]["before"]
    assert "# rare" in fitted.source and "# a guess" in fitted.source
    settings = fitted.to_dict()["techniques"].values()
    easy, medium, hard = (
        [row["weight"] for row in settings if row["tier"] == tier] for tier in TIERS
    )
    assert 0 < min(easy) <= max(easy) < min(medium) <= max(medium) < min(hard)
    assert fitted.techniques["unit_partner"]["weight"] > 20
    regraded = pawdoku.grade(fitted, rows, effort=True)
    assert regraded.select("id", "tier").equals(rows.select("id", "tier"))
    predicted = summary["scale"]["seconds"] * regraded["effort"] ** summary["scale"]["exponent"]
    assert (predicted / table["seconds"]).median() == pytest.approx(1, abs=0.05)
    efforts = [
        level["grade"]["effort"]
        for level in pawdoku.pack(fitted, easy=0, medium=0, hard=20, seed=1)["levels"]
    ]
    assert efforts == sorted(efforts)


@pytest.mark.parametrize(
    "techniques", ["techniques = { fish = { weight = 9 } }", "techniques.fish.weight = 9"]
)
def test_weights_can_be_set_however_the_file_is_laid_out(techniques):
    rules = Rules(f"{techniques}\n{Rules.load('pets').source}")
    changed = Rules(rules_with(rules, {"fish": 20.0, "box_single": 0.5}, {"seconds": 9.0}).source)
    assert [changed.techniques[name]["weight"] for name in ("fish", "box_single")] == [20, 0.5]
    assert changed._game.about["fingerprint"] == rules._game.about["fingerprint"]


def test_the_defaults_stay_with_little_data_confounded_order_or_noise(tmp_path):
    table, _ = simulate(1, 60, 1, seed=2)
    by_effort = table[pawdoku.grade("pets", table, effort=True)["effort"].arg_sort()]
    noise = table.with_columns(pl.col("seconds").shuffle(1))
    for plays, remark in [
        (table.head(5), "too little data"),
        (by_effort, "confounded"),
        (noise, "no improvement"),
    ]:
        calibrate("pets", plays, tmp_path)
        assert remark in (tmp_path / "report.html").read_text()
        assert (tmp_path / "rules.toml").read_text() == Rules.load("pets").source


def test_copies_earlier_exports_and_replays_count_once(tmp_path):
    results = json.loads(RESULTS.read_text())
    variants = {
        "earlier": results | {"revision": 1, "plays": results["plays"][:1]},
        "replay": results
        | {
            "session": "other",
            "plays": [play | {"started": 1e15, "seconds": 1} for play in results["plays"]],
        },
    }
    for name, variant in variants.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(variant))
    once, again = calibrate("pets", RESULTS), calibrate("pets", [RESULTS, tmp_path, RESULTS])
    assert (once["plays"], again["times"]) == (2, once["times"])
    assert all(
        remark in " ".join(again["warnings"])
        for remark in ("counts once", "later export", "a replay of")
    )


@pytest.mark.parametrize("names", [["Zoë", "ZOE\u0308. "], [0, 0]])
def test_one_player_under_several_spellings(names):
    table = pawdoku.generate("pets", 2, seed=1).with_columns(player=pl.Series(names), seconds=90)
    summary = calibrate("pets", table)
    assert summary["players"] == 1
    assert ("counts as the player" in summary["warnings"][0]) == (names[0] != names[1])


def test_every_bad_row_and_file_is_named(tmp_path):
    (tmp_path / "cut.json").write_text(RESULTS.read_text()[:-40])
    (tmp_path / "log.csv").write_text(
        f"puzzle,seconds\n{PETS},0\nHD,9\n{'.' * 81},9\n{PETS},soon\n{PETS},3:20\n"
    )
    logs = [tmp_path / "cut.json", tmp_path / "log.csv"]
    with pytest.raises(InputError) as raised:
        calibrate("pets", logs, tmp_path / "out")
    places = ["cut.json, line 1: cut off", *(f"log.csv, line {line}:" for line in (2, 3, 4, 5))]
    assert all(place in str(raised.value) for place in places)
    assert not (tmp_path / "out").exists()
    lenient = calibrate("pets", logs, skip_bad=True)
    assert lenient["plays"] == 1 and all(place in " ".join(lenient["warnings"]) for place in places)
    with pytest.raises(InputError, match="for other rules"):
        calibrate("farm", RESULTS)
    with pytest.raises(InputError, match="would overwrite"):
        calibrate("pets", tmp_path / "times.csv", tmp_path)


def test_a_table_of_mean_times(cli, shared_data):
    done = cli(
        "calibrate",
        "classic",
        shared_data("cloud-sudoku/times.csv"),
        "--no-practice",
        "--json",
        "-o",
        "out",
    )
    assert json.loads(done.stdout)["cross_validated"]["before"] > 0.7
