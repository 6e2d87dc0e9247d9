import pawdoku
import pytest
import sat_baseline

SPARSE = ["pets", "wolf-goat-cabbage"]


@pytest.mark.parametrize("name", SPARSE)
def test_sat_baseline(measure, name):
    measure(f"SAT baseline: {name}", lambda: sat_baseline.make_puzzles(name, 10))


@pytest.mark.parametrize("name", SPARSE)
def test_generate(measure, name):
    measure(name, lambda: pawdoku.generate(name, 5000, seed=1, threads=1).height)
