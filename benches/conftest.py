"""Times pawdoku and a peer in alternate rounds, and prints one table of figures and ratios."""

import statistics
import time
from pathlib import Path

import pytest

ROUNDS = 15
ROWS = []


def pytest_addoption(parser):
    default = Path(__file__).parents[2] / "shared" / "data"
    parser.addoption("--data", type=Path, default=default, help="the folder of public data sets")


def seconds_per_puzzle(work):
    """`work` returns how many puzzles it handled, or that and the seconds that it measured itself."""
    start = time.perf_counter()
    result = work()
    puzzles, seconds = (
        result if isinstance(result, tuple) else (result, time.perf_counter() - start)
    )
    return seconds / puzzles


@pytest.fixture
def race(benchmark):
    """`peer` is None when it is not installed, and `ours` when its data is absent."""

    def run(work, ours, peer_name, peer, target, as_cost=False, rounds=ROUNDS):
        """The figure is our speed against the peer's, or `as_cost` our time against its time."""
        unit = "× its time" if as_cost else "×"
        aim = "" if target is None else f"{'at most ' * as_cost}{target:g}×"
        if not (ours and peer):
            missing = "its data is absent" if peer else f"{peer_name} is not installed"
            ROWS.append([work, "", peer_name, "", "", aim, f"skipped: {missing}"])
            pytest.skip(missing)
        mine, theirs = [], []
        benchmark.pedantic(
            lambda: mine.append(seconds_per_puzzle(ours)),
            setup=lambda: theirs.append(seconds_per_puzzle(peer)),
            rounds=rounds,
        )
        speed = statistics.median(b / a for a, b in zip(mine, theirs, strict=True))
        benchmark.extra_info["ratio"] = ratio = 1 / speed if as_cost else speed
        mine, theirs = (f"{statistics.median(times) * 1e6:,.1f}" for times in (mine, theirs))
        is_missed = target is not None and (ratio > target if as_cost else ratio < target)
        ROWS.append(
            [work, mine, peer_name, theirs, f"{ratio:.3g}{unit}", aim, "MISSED" * is_missed]
        )

    return run


def pytest_terminal_summary(terminalreporter):
    table = [["work", "µs each", "beside", "µs each", "ratio", "target", ""], *ROWS]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    terminalreporter.section("ratios within this run")
    for row in table:
        cells = (
            f"{cell:{side}{width}}"
            for cell, side, width in zip(row, "<><>>><", widths, strict=True)
        )
        terminalreporter.write_line("  ".join(cells).rstrip())
