"""The GIL, Ctrl-C, fork, small stacks and the progress bar."""

import os
import signal
import subprocess
import sys
import threading

import pawdoku
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")

ENDLESS = [
    "pawdoku.generate('pets', 10**9, seed=1, threads={}, progress=True)",
    "pawdoku.count_solutions('classic', ['.' * 81] * 40, limit=10**15, threads={}, progress=True)",
]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("call", ENDLESS)
def test_endless_work_shows_a_bar_and_stops_on_ctrl_c(call, threads):
    script = f"import pawdoku, signal; signal.signal(2, signal.default_int_handler); {call.format(threads)}"
    environment = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}
    with subprocess.Popen(
        [sys.executable, "-c", script], stderr=subprocess.PIPE, env=environment
    ) as process:
        try:
            shown = b""
            while b"ing " not in shown and (more := process.stderr.read1()):
                shown += more
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]
        finally:
            process.kill()


# Each call is told to stop as it begins. One that went on would last from seconds to hours.
STOPPED_AT_ONCE = """
import pawdoku, signal
from pawdoku import Puzzle, Rules

signal.signal(signal.SIGALRM, signal.default_int_handler)
stars, sudoku = Rules.load("star-battle"), Rules.load("classic")
pawdoku.generate(sudoku, 1, seed=1)  # Imports cannot be interrupted safely.
calls = [
    lambda side=side, threads=threads: pawdoku.generate(
        stars, 10**6, tier="hard", side=side, seed=1, threads=threads
    )
    for side in range(10, 17)
    for threads in (1, 2)
]
calls += [lambda: Puzzle(sudoku, "." * 81).solutions(100_000)]
for call in calls:
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    try:
        call()
    except KeyboardInterrupt:
        continue
    raise SystemExit("a call went on to its end")
"""


def test_ctrl_c_stops_a_call_from_its_very_start():
    done = subprocess.run(
        [sys.executable, "-c", STOPPED_AT_ONCE], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr


ON_A_SMALL_STACK = """
import json, pawdoku, polars, string, threading
from concurrent.futures import ThreadPoolExecutor
from pawdoku import Puzzle, Rules

def every_call():
    names = "".join(f'{symbol} = "{symbol}"\\n' for symbol in string.ascii_uppercase[:16])
    large = Rules(f'name = "large"\\nbox = [4, 4]\\nmax_givens = 256\\n[entities]\\n{names}')
    blank = Puzzle(large, "." * 256)
    assert blank.grade()["status"] == "ambiguous" and len(blank.solutions(3)) == 3
    for rules in [large, *map(Rules.load, Rules.built_in())]:
        tier = "easy" if rules is large else None
        made = pawdoku.generate(rules, 1, tier=tier, seed=1, threads=1, effort=True)
        puzzle = Puzzle(rules, made["puzzle"][0])
        assert puzzle.steps() and puzzle.hint().steps and not puzzle.check() and puzzle.solve()
    assert Puzzle("pets", "." * 81).repairs() == []
    weak = Rules(large.source + "[techniques.naked_single]\\nenabled = false")
    made = pawdoku.generate(large, 1, hardest="naked_single", seed=1, threads=1)
    assert pawdoku.grade(weak, made, effort=True, threads=1)["effort"][0]
    for depth in (60, 126, 5000):
        nested = "[" * depth + "]" * depth
        for rules in (nested, json.dumps(f"name = {nested}")):
            assert "error" in pawdoku._engine.call(f'{{"call": "describe", "rules": {rules}}}')
    return pawdoku.pack("pets", easy=1, medium=1, hard=1, seed=1, threads=1)

threading.stack_size(256 * 1024)
assert ThreadPoolExecutor(1).submit(every_call).result()
"""


def test_every_call_runs_in_256_kib_of_stack():
    done = subprocess.run([sys.executable, "-c", ON_A_SMALL_STACK], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_other_python_threads_run_during_a_call():
    generator = pawdoku.Rules.load("pets")._game.generator({"seed": 1}, 1000)
    working, seen = threading.Event(), []

    def look():
        working.wait()
        # The generator is borrowed only while its call runs.
        with pytest.raises(RuntimeError, match="borrowed"):
            generator.counters()
        seen.append(True)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # Only a call that lets go of the GIL lets `look` run.
    try:
        (thread := threading.Thread(target=look)).start()
        working.set()
        generator.take(3000, 1, None)
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen


FORKING = """
import multiprocessing, numpy, pawdoku, polars

def work(seed):
    rows = pawdoku.generate("monsters", 20_000, seed=seed, threads=2)
    graded = pawdoku.grade("monsters", rows, threads=2)
    pawdoku.grade("monsters", polars.DataFrame({"puzzle": rows["puzzle"][:2], "by": [None, "a"]}))
    puzzle = pawdoku.Puzzle("monsters", graded["puzzle"][0])
    counts = pawdoku.count_solutions("monsters", numpy.stack([puzzle.to_numpy()] * 600), threads=2)
    return graded["id"][-1], int(counts.sum()), puzzle.hint().text, pawdoku.grade("pets", ["?"]).height

expected = work(1)
pawdoku.generate("pets", 500, seed=1).group_by("tier").len().sort("tier")
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(work, [1, 1]).get(30) == [expected] * 2
"""


def test_a_forked_child_works_after_the_parent_used_threads():
    done = subprocess.run([sys.executable, "-c", FORKING], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
