"""For each technique, positions where it must fire and where it must not."""

import pytest
from positions import FIRING, SILENT, TENTS, instances


@pytest.mark.parametrize(("technique", "rules", "pieces", "gone", "placed", "eliminated"), FIRING)
def test_fires(technique, rules, pieces, gone, placed, eliminated):
    steps = instances(technique, rules, pieces, gone)
    assert {pair for step in steps for pair in step.placements} == set(placed)
    assert {pair for step in steps for pair in step.eliminations} == set(eliminated)


@pytest.mark.parametrize(("technique", "rules", "pieces", "gone"), SILENT)
def test_does_not_fire(technique, rules, pieces, gone):
    assert instances(technique, rules, pieces, gone) == []


def test_every_technique_has_both_kinds_of_position():
    techniques = set(TENTS.to_dict()["techniques"])
    assert {case[0] for case in FIRING} == {case[0] for case in SILENT} == techniques
