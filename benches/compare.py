"""Builds a commit and times it in turn with the working tree: compare.py COMMIT."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
ROUNDS = 9


def time_workloads() -> dict[str, float]:
    import pawdoku
    import polars as pl

    assert Path(pawdoku.__file__).is_relative_to(os.environ["PYTHONPATH"])
    jobs = {
        f"generate {name}": lambda name=name: pawdoku.generate(name, 2000, seed=1, threads=1)
        for name in ("pets", "wolf-goat-cabbage", "classic", "christmas", "monsters")
    }
    for path in sorted((ROOT / "tests" / "cases").glob("*.csv")):
        if path.stem not in pawdoku.Rules.built_in():
            continue
        given = path.stem, pl.read_csv(path)["puzzle"].to_list() * 20
        jobs[f"count {path.stem}"] = lambda given=given: pawdoku.count_solutions(*given, threads=1)
        jobs[f"grade {path.stem}"] = lambda given=given: pawdoku.grade(*given, threads=1)
    puzzles = pawdoku.generate("classic", 1000, seed=1)["puzzle"]
    jobs["count classic"] = lambda: pawdoku.count_solutions("classic", [*puzzles] * 10, threads=1)
    jobs["effort classic"] = lambda: pawdoku.grade("classic", puzzles[:300], effort=True, threads=1)
    times = {}
    for name, job in jobs.items():
        start = time.perf_counter()
        count = len(job())
        times[name] = (time.perf_counter() - start) / count
    return times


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


def run_in(site: Path) -> dict[str, float]:
    environment = os.environ | {"PYTHONPATH": str(site)}
    return json.loads(subprocess.check_output([sys.executable, __file__], env=environment))


def compare(commit: str) -> None:
    base = build(commit)
    rounds = [(run_in(base), run_in(ROOT / "python")) for _ in range(ROUNDS)]
    print(f"{'µs a puzzle':28}{'base':>10}{'now':>10}  speed-up (range over {ROUNDS} rounds)")
    for name in rounds[0][0]:
        old, new = (statistics.median(pair[side][name] for pair in rounds) for side in (0, 1))
        ratios = [before[name] / after[name] for before, after in rounds]
        spread = f"{statistics.median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{name:28}{old * 1e6:10.2f}{new * 1e6:10.2f}  {spread}")


if __name__ == "__main__":
    compare(sys.argv[1]) if sys.argv[1:] else print(json.dumps(time_workloads()))
