"""Builds a commit and times it in turn with the working tree: compare.py COMMIT."""

import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
ROUNDS = 5
COMMANDS = {
    "verify 150 levels": "verify pack",
    "calibrate 2,000 plays": "calibrate pets plays.csv -o fit",
}
FEWER = {"jigsaw": 50, "museum": 100, "pond": 100, "queens": 300, "river": 100, "star-battle": 20}


def time_workloads() -> dict[str, float]:
    import pawdoku
    import polars as pl

    assert Path(pawdoku.__file__).is_relative_to(os.environ["PYTHONPATH"])
    games = pawdoku.Rules.built_in()
    jobs = {
        f"generate {name}": lambda name=name: pawdoku.generate(
            name, FEWER.get(name, 2000), seed=1, threads=1
        )
        for name in games
    }
    for name in ("classic", "monsters"):
        jobs[f"generate {name} hard"] = lambda name=name: pawdoku.generate(
            name, 100, tier="hard", seed=1, threads=1
        )
    for path in sorted((ROOT / "tests" / "cases").glob("*.csv")):
        if path.stem not in games:
            continue
        given = path.stem, pl.read_csv(path)["puzzle"].to_list() * 20
        jobs[f"count {path.stem}"] = lambda given=given: pawdoku.count_solutions(*given, threads=1)
        jobs[f"grade {path.stem}"] = lambda given=given: pawdoku.grade(*given, threads=1)
    puzzles = pawdoku.generate("classic", 1000, seed=1)["puzzle"]
    jobs["count classic"] = lambda: pawdoku.count_solutions("classic", [*puzzles] * 10, threads=1)
    jobs["effort classic"] = lambda: pawdoku.grade("classic", puzzles[:300], effort=True, threads=1)
    times = {}
    for name, job in jobs.items():
        # The first run also imports, and compiles the rules.
        job()
        start = time.perf_counter()
        count = len(job())
        times[name] = (time.perf_counter() - start) / count
    return times


def time_commands(site: Path, scratch: Path) -> dict[str, float]:
    """Whole processes, as a user meets them."""
    times = {}
    for name, words in COMMANDS.items():
        start = time.perf_counter()
        pawdoku_in(site, words, scratch)
        times[name] = time.perf_counter() - start
    return times


def pawdoku_in(site: Path, words: str, folder: Path) -> None:
    command, environment = (
        [sys.executable, "-m", "pawdoku", *words.split()],
        os.environ | {"PYTHONPATH": str(site)},
    )
    subprocess.run(command, env=environment, cwd=folder, check=True, capture_output=True)


def prepare(site: Path) -> Path:
    """Each side verifies a pack of its own making; both calibrate the same plays."""
    from simulate_playtests import simulate

    # As an installer does.
    compileall.compile_dir(site, quiet=1)
    scratch = Path(tempfile.mkdtemp(dir=ROOT / "target" / "compare"))
    pawdoku_in(site, "pack pets --seed 1 -o pack", scratch)
    simulate(50, 500, 4, seed=1)[0].write_csv(scratch / "plays.csv")
    return scratch


def build(commit: str) -> Path:
    found = subprocess.run(
        ["git", "rev-parse", "--verify", "-q", f"{commit}^{{commit}}"],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    if found.returncode:
        sys.exit(f"no such commit: {commit}")
    folder = ROOT / "target" / "compare" / found.stdout.strip()
    if not (folder / "site").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["git", "archive", "-o", folder / "source.zip", folder.name], check=True, cwd=ROOT
        )
        shutil.unpack_archive(folder / "source.zip", folder / "source")
        command = [
            sys.executable,
            "-m",
            "maturin",
            "build",
            "--release",
            "--out",
            folder,
            "--target-dir",
            folder.parent / "build",
        ]
        subprocess.run(command, check=True, cwd=folder / "source")
        zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


def run_in(site: Path, scratch: Path) -> dict[str, float]:
    environment = os.environ | {"PYTHONPATH": str(site)}
    times = json.loads(subprocess.check_output([sys.executable, __file__], env=environment))
    return times | time_commands(site, scratch)


def compare(commit: str) -> None:
    sides = [(site, prepare(site)) for site in (build(commit), ROOT / "python")]
    rounds = [[run_in(*side) for side in sides] for _ in range(ROUNDS)]
    for _, scratch in sides:
        shutil.rmtree(scratch)
    print(f"{'µs each':28}{'base':>14}{'now':>14}  speed-up (range over {ROUNDS} rounds)")
    for name in filter(rounds[0][1].__contains__, rounds[0][0]):
        old, new = (statistics.median(pair[side][name] for pair in rounds) for side in (0, 1))
        ratios = [before[name] / after[name] for before, after in rounds]
        spread = f"{statistics.median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{name:28}{old * 1e6:14,.1f}{new * 1e6:14,.1f}  {spread}")


if __name__ == "__main__":
    compare(sys.argv[1]) if sys.argv[1:] else print(json.dumps(time_workloads()))
