"""The GIL, Ctrl-C, fork and the progress bar."""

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
