"""Builds a commit and times it in turn with the working tree: compare.py COMMIT [WORD...].

Words pick the rows that have one of them.
"""

import compileall
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Callable, Sized
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).parents[1]
ROUNDS, COMMAND_ROUNDS = 15, 5
COMMANDS = {
    "verify 150 levels": "verify pack",
    "calibrate 2,000 plays": "calibrate pets plays.csv -o fit",
}
FEWER = {"jigsaw": 50, "museum": 100, "pond": 100, "queens": 300, "river": 100, "star-battle": 30}
FEWER |= dict.fromkeys(["akari", "binairo", "minesweeper", "paddock", "tango", "tents"], 20)
GRADED = ["pets", "christmas"]
"""Both sides grade the same puzzles of these, which the working tree generates."""


def workloads() -> dict[str, Callable[[int], Sized]]:
    """Each takes a seed, so that no round's lucky puzzles decide."""
    import pawdoku
    import polars as pl

    assert Path(pawdoku.__file__).is_relative_to(os.environ["PYTHONPATH"])
    games = pawdoku.Rules.built_in()
    jobs = {
        f"generate {name}": lambda seed, name=name: pawdoku.generate(
            name, FEWER.get(name, 2000), seed=seed, threads=1
        )
        for name in games
    }
    for name in ("classic", "monsters"):
        jobs[f"generate {name} hard"] = lambda seed, name=name: pawdoku.generate(
            name, 100, tier="hard", seed=seed, threads=1
        )
    for path in sorted((ROOT / "tests" / "cases").glob("*.csv")):
        if path.stem not in games:
            continue
        given = path.stem, pl.read_csv(path)["puzzle"].to_list() * 20
        jobs[f"count {path.stem}"] = lambda _, given=given: pawdoku.count_solutions(
            *given, threads=1
        )
        jobs[f"grade {path.stem}"] = lambda _, given=given: pawdoku.grade(*given, threads=1)
    for name in GRADED:
        given = name, pl.read_parquet(ROOT / "target" / "compare" / f"{name}.parquet")["puzzle"]
        jobs[f"grade generated {name}"] = lambda _, given=given: pawdoku.grade(*given, threads=1)
    puzzles = pawdoku.generate("classic", 1000, seed=1)["puzzle"]
    jobs["count classic"] = lambda _: pawdoku.count_solutions("classic", [*puzzles] * 10, threads=1)
    jobs["effort classic"] = lambda _: pawdoku.grade(
        "classic", puzzles[:300], effort=True, threads=1
    )
    return jobs


def serve() -> None:
    """Names its workloads, and then times each that it is told."""
    jobs = workloads()
    print(json.dumps([*jobs]), flush=True)
    for seed, line in enumerate(sys.stdin):
        start = time.perf_counter()
        count = len(jobs[line.strip()](seed))
        print((time.perf_counter() - start) / count, flush=True)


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


def requirements(source: Path) -> set[str]:
    """By name alone, so that both sides use one version of each library that they share."""
    project = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    return {re.split(r"[^\w-]", line)[0] for lines in lists for line in lines}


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
        # Cargo would take the flags of the working tree, which lies above it.
        has_flags = (folder / "source" / ".cargo" / "config.toml").exists()
        environment = os.environ | ({} if has_flags else {"RUSTFLAGS": ""})
        subprocess.run(command, check=True, cwd=folder / "source", env=environment)
        zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
        if dropped := requirements(folder / "source") - requirements(ROOT):
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
            subprocess.run([*pip, "--target", folder / "site", *dropped], check=True)
    return folder / "site"


class Side:
    """One build, in a process that stays, so that the two can take turns at each workload."""

    def __init__(self, site: Path) -> None:
        self.site, self.scratch = site, prepare(site)
        self.server = subprocess.Popen(
            [sys.executable, __file__],
            env=os.environ | {"PYTHONPATH": str(site)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.names = [*json.loads(self.server.stdout.readline()), *COMMANDS]

    def time(self, name: str) -> float:
        if name not in COMMANDS:
            print(name, file=self.server.stdin, flush=True)
            return float(self.server.stdout.readline())
        # A whole process, as a user meets it.
        start = time.perf_counter()
        pawdoku_in(self.site, COMMANDS[name], self.scratch)
        return time.perf_counter() - start

    def close(self) -> None:
        self.server.communicate()
        shutil.rmtree(self.scratch)


def compare(commit: str, *words: str) -> None:
    site = build(commit)
    for name in GRADED:
        pawdoku_in(
            ROOT / "python", f"generate {name} -n 4000 --seed 1 -o {name}.parquet", site.parents[1]
        )
    with closing(Side(site)) as base, closing(Side(ROOT / "python")) as now:
        print(f"{'µs each':28}{'base':>14}{'now':>14}  speed-up (middle half of the rounds)")
        for name in filter(now.names.__contains__, base.names):
            if words and not any(word in name for word in words):
                continue
            count = COMMAND_ROUNDS if name in COMMANDS else ROUNDS
            # The first round also imports, and compiles the rules.
            _, *rounds = [(base.time(name), now.time(name)) for _ in range(1 + count)]
            old, new = map(statistics.median, zip(*rounds, strict=True))
            low, middle, high = statistics.quantiles(before / after for before, after in rounds)
            spread = f"{middle:.2f}× ({low:.2f} to {high:.2f})"
            print(f"{name:28}{old * 1e6:14,.1f}{new * 1e6:14,.1f}  {spread}", flush=True)


if __name__ == "__main__":
    compare(*sys.argv[1:]) if sys.argv[1:] else serve()
