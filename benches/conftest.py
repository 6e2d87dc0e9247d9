"""Collects each benchmark's time per puzzle and prints one table of figures and ratios."""

import pytest

TIMES = {}
COMPARISONS = []


@pytest.fixture
def measure(benchmark):
    """Times `work`, which returns how many puzzles it handled, and files the result under `name`."""

    def run(name, work, rounds=5):
        puzzles = benchmark.pedantic(work, rounds=rounds)
        TIMES[name] = benchmark.stats.stats.median / puzzles

    return run


def pytest_terminal_summary(terminalreporter):
    for name, seconds in TIMES.items():
        if (peer := TIMES.get(f"SAT baseline: {name}")) is not None:
            terminalreporter.write_line(
                f"{name}: {seconds * 1e6:.1f} µs, {peer / seconds:.1f}× the baseline"
            )
