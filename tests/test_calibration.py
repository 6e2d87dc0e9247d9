"""What calibration tells a designer, held against simulations whose truth is known."""

import json
from dataclasses import replace

import numpy as np
import pawdoku
import polars as pl
import pytest
from pawdoku import Rules, calibrate
from pawdoku.playtests import gatherings, model
from pawdoku.playtests.chains import agreement
from pawdoku.playtests.costs import costs
from pawdoku.playtests.effects import Feature, feature_of
from pawdoku.playtests.logs import Log
from pawdoku.playtests.summary import calibration_lines
from pawdoku.playtests.weights import _gain
from pawdoku.support.correlation import spearman
from simulate_playtests import (
    PETS,
    TENTS,
    costs_in,
    findings_in,
    named,
    roughened,
    simulate,
    stalls_in,
    write_results,
)

DESIGN = (6, 60, 3)
TAKEN_COUNT, UNIT_PARTNER = Feature("taken_count"), Feature("unit_partner")


def row_of(effects, feature):
    return next(effect for effect in effects if feature_of(effect) == feature)


def test_planted_costs_and_stalls_head_the_terminal_and_the_report(tmp_path, cli, open_page):
    table, _ = simulate(*DESIGN, 1, PETS, {TAKEN_COUNT: 1.7})
    write_results(tmp_path, PETS, table, 1, {UNIT_PARTNER: 4})
    printed = cli("calibrate", "pets", ".", "-o", "fit").stdout
    cost, stall = (pl.read_csv(tmp_path / "fit" / name) for name in ("costs.csv", "stalls.csv"))
    assert named(cost.to_dicts(), "more", "less") == {TAKEN_COUNT}
    assert named(stall.to_dicts(), "more") == {UNIT_PARTNER}
    planted = row_of(cost.to_dicts(), TAKEN_COUNT)
    assert planted["low"] < 1.7 < planted["high"]
    assert row_of(cost.to_dicts(), Feature(rule=1))["note"] == "every puzzle has it"
    assert row_of(cost.to_dicts(), Feature("last_partner"))["note"] == "no puzzle has it"
    for text in printed, open_page(tmp_path / "fit" / "report.html").inner_text(".found"):
        assert "more time on the technique taken count" in text
        assert f"(interval {planted['low']:.2f} to {planted['high']:.2f})" in text
        assert "Stalls gather where the next step uses the technique unit partner" in text
        assert "rule 1 and rule 2 (every puzzle has it)" in text


@pytest.mark.parametrize(("game", "rule", "factor"), [("tents", 3, 1.7), ("tango", 1, 0.55)])
def test_a_planted_rule_is_found_with_numbers_and_with_marks(game, rule, factor):
    rules, feature = Rules.load(game), Feature(rule=rule)
    found = costs_in(rules, roughened(simulate(*DESIGN, 1, rules, {feature: factor})[0], 1))
    assert named(found, "more", "less") == {feature}
    assert row_of(found, feature)["low"] < factor < row_of(found, feature)["high"]


@pytest.mark.parametrize(("game", "rule"), [("tents", 2), ("tango", 5)])
def test_stalls_planted_at_a_rule_are_found(game, rule):
    found = stalls_in(Rules.load(game), (6, 40, 3), 1, {Feature(rule=rule): 6})
    assert {feature.rule for feature in named(found, "more")} - {None} == {rule}


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_found_where_there_is_nothing(tmp_path, seed):
    write_results(tmp_path, PETS, simulate(6, 40, 3, seed)[0], seed, {})
    summary = json.loads(json.dumps(calibrate("pets", tmp_path), allow_nan=False))
    for effects in summary["costs"], summary["stalls"]:
        assert named(effects, "unclear") and not named(effects, "more", "less")
    assert summary["chains"]["agree"] and summary["scale"] and not summary["weights"]
    lines = " ".join(calibration_lines(summary))
    assert "No technique or rule clearly" in lines and "do not clearly gather" in lines
    assert "no gain beyond noise" in lines


def test_false_alarms_are_rare_over_many_draws_of_heavy_tailed_noise():
    found, rng = findings_in(TENTS, simulate(*DESIGN, 1, TENTS)[0]), np.random.default_rng(0)

    def alarms():
        times = 0.7 * found.log_effort + 0.3 * rng.standard_t(4, 60)
        estimates = replace(found.estimates, unshrunk=np.column_stack([times, times]))
        return bool(named(costs(TENTS, replace(found, estimates=estimates)), "more", "less"))

    assert sum(alarms() for _ in range(300)) <= 0.04 * 300


def test_a_feature_that_comes_with_the_cause_is_not_blamed_unless_they_cannot_be_told_apart():
    found = findings_in(PETS, simulate(*DESIGN, 1, PETS, {TAKEN_COUNT: 2})[0])
    has, fish = pl.col("uses_taken_count") > 0, Feature("fish")

    def with_fish_in(puzzles):
        return costs(PETS, replace(found, puzzles=found.puzzles.with_columns(uses_fish=puzzles)))

    assert named(with_fish_in(has & (has.cum_sum() > 6)), "more", "less") == {TAKEN_COUNT}
    for puzzles in has, has & (has.cum_sum() > 1):
        effects = with_fish_in(puzzles)
        notes = {row_of(effects, one)["note"] for one in named(effects, "more")}
        assert notes & {"it cannot be told from fish", "it cannot be told from taken count"}
    assert named(with_fish_in(has), "more") == {TAKEN_COUNT, fish}


def test_one_players_weakness_is_not_taken_for_the_games(tmp_path):
    table, _ = simulate(*DESIGN, 1)
    write_results(tmp_path, PETS, table, 1, {})
    write_results(tmp_path, PETS, table.filter(player="p0"), 1, {UNIT_PARTNER: 1000})
    found = gatherings.gatherings(PETS, Log(PETS, sorted(tmp_path.iterdir())).plays, False)
    row = row_of(found, UNIT_PARTNER)
    assert row["stalls"] > 2 * row["expected"] and row["verdict"] == "unclear"


def test_the_replay_is_bounded(monkeypatch):
    monkeypatch.setattr(gatherings, "MAX_POSITIONS", 300)
    found = stalls_in(PETS, (6, 24, 3), 1, {})
    assert 200 < sum(row["met"] for row in found if row["technique"]) <= 300


def test_few_puzzles_and_no_moves_give_reasons_and_no_figures():
    summary = calibrate("pets", simulate(3, 12, 3, 1)[0])
    assert {(row["verdict"], row["factor"]) for row in summary["costs"]} == {("unknown", None)}
    assert "20 fair puzzles" in summary["answers"][0] and "none was" in summary["answers"][1]


def test_a_gain_within_noise_writes_the_scale_but_no_weights(tmp_path):
    summary = calibrate("pets", simulate(*DESIGN, 1, PETS, {TAKEN_COUNT: 1.3})[0], tmp_path)
    gain, written = summary["gain"], Rules.load(tmp_path / "rules.toml")
    assert gain["low"] < 0 < gain["spearman"] and not summary["weights"]
    assert written.techniques == PETS.techniques
    assert written.to_dict()["calibration"]["seconds"] == summary["scale"]["seconds"]


def test_the_gain_is_the_difference_of_the_correlations():
    truth, *errors = np.random.default_rng(0).normal(size=(3, 80))
    before, after = (truth + 2 * errors[0]).round(), truth + errors[1] / 3
    gain = _gain(before, after, truth)
    assert gain["spearman"] == pytest.approx(spearman(after, truth) - spearman(before, truth))
    assert gain["low"] > 0 and _gain(after, after, truth)["low"] == 0


def test_chains_that_sit_apart_drift_or_crawl_do_not_agree():
    mixed = np.random.default_rng(0).normal(size=(4, 350))
    apart, drifting = mixed + np.c_[[0, 0, 0, 1]], mixed + np.linspace(0, 2, 350)
    crawling = np.tile(mixed[0, :7].repeat(25), (4, 2))
    found = agreement(np.stack([mixed, apart, drifting, crawling], axis=2))
    assert found.holds.tolist() == [True, False, False, False]
    assert (found.r_hat > 1.05).tolist() == [False, True, True, False]
    assert found.effective_draws[0] == pytest.approx(1400, rel=0.4)


def hold_apart(monkeypatch, disturb):
    """The first chain is disturbed after each step."""
    step, first = model._Sampler.step, []

    def disturbed(sampler):
        step(sampler)
        first[:] = first or [sampler]
        if sampler is first[0]:
            disturb(sampler)

    monkeypatch.setattr(model._Sampler, "step", disturbed)


def test_chains_that_disagree_print_no_interval(tmp_path, monkeypatch):
    hold_apart(monkeypatch, lambda sampler: np.add.at(sampler.shared, 0, 1))
    summary = calibrate("pets", simulate(6, 24, 3, 1)[0], tmp_path)
    assert summary["chains"]["steps"] == 2250 and not summary["chains"]["agree"]
    assert "chains disagree after 2,250 steps" in summary["warnings"][0]
    assert summary["practice"]["interval"] is None and not named(summary["costs"], "unclear")
    assert "95%" not in " ".join(calibration_lines(summary))
    times = pl.read_csv(tmp_path / "times.csv")
    assert times["low"].null_count() == times["high"].null_count() == times["seconds"].count() == 24
    assert "which disagree" in (tmp_path / "report.html").read_text()
    assert pawdoku.pack("pets", times=tmp_path / "times.csv", easy=1, medium=0, hard=0, seed=1)


def test_one_unsettled_puzzle_loses_only_its_own_interval(monkeypatch):
    hold_apart(monkeypatch, lambda sampler: np.add.at(sampler.own, 0, 0.5))
    summary = calibrate("pets", simulate(6, 24, 3, 1)[0])
    assert [row["low"] is None for row in summary["times"]] == [True] + [False] * 23
    assert "no interval for 1 puzzle" in summary["warnings"][0]
    assert summary["practice"]["interval"] and named(summary["costs"], "unclear")
