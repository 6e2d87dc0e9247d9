"""A processor that lacks the build's instructions gets a message. QEMU plays that processor."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64") or "RUSTFLAGS" in os.environ,
    reason="it needs the usual build for x86-64, and qemu-user",
)
# Without AVX; and with AVX, but not AVX2.
OLDER = ["Nehalem", "IvyBridge"]
ADVICE = "RUSTFLAGS=-Ctarget-cpu=x86-64"
GENERATE = """
from pawdoku.engine import Game
for name in ("pets", "queens", "tents"):
    print(Game(name, None)._call(list, "generate", n=3, seed=1, effort=True))
"""


def run_on(processor, *command):
    emulator = ["qemu-x86_64", "-cpu", processor] if processor else []
    return subprocess.run([*emulator, *command], input="{}", capture_output=True, text=True)


@pytest.mark.parametrize("processor", OLDER)
def test_python_says_how_to_build_for_an_older_processor(processor):
    done = run_on(processor, sys.executable, "-c", GENERATE)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("ImportError") and ADVICE in done.stderr


def test_the_oldest_processor_that_fits_gives_the_same_puzzles():
    there, here = (run_on(one, sys.executable, "-c", GENERATE) for one in ("Haswell", None))
    assert there.stdout == here.stdout and here.stdout.count("'effort'") == 9


@pytest.mark.skipif("PAWDOKU_LIBRARY" not in os.environ, reason="`make test-embedded` runs this")
@pytest.mark.parametrize("processor", OLDER)
def test_the_c_library_says_so_too(tmp_path, processor):
    folder, source = Path(os.environ["PAWDOKU_LIBRARY"]), Path(__file__).parent / "embedding.c"
    links = [folder / "libpawdoku.a", "-lpthread", "-ldl", "-lm"]
    subprocess.run(["cc", f"-I{folder}", "-o", tmp_path / "main", source, *links], check=True)
    done = run_on(processor, tmp_path / "main")
    replies = [*map(json.loads, done.stdout.splitlines())]
    assert done.returncode == 0 and len(replies) == 2
    assert all(ADVICE in reply["error"]["message"] for reply in replies)
