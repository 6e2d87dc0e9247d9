"""What pawdoku is measured beside. Each function gives a job to time, or None if it cannot run."""

import shutil
import subprocess
import time
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parents[1]


def sat_generation(name):
    if not find_spec("pysat"):
        return None
    import sat_baseline

    return lambda: sat_baseline.make_puzzles(name, 10)


def sat_counting(rules, puzzles, expected):
    """One CaDiCaL for all puzzles: pieces are assumptions, and a blocking clause has a selector."""
    if not find_spec("pysat"):
        return None
    from oracle import Oracle
    from pysat.formula import IDPool
    from pysat.solvers import Solver

    oracle, pool = Oracle(rules.source), IDPool()
    at = oracle.variables(pool)
    clauses = list(oracle.rule_clauses(at, pool))
    entities = len(oracle.entities) * len(oracle.cells)
    assumptions = [oracle.assumptions(at, puzzle) for puzzle in puzzles]

    def count(solver, assumed, selector):
        if not solver.solve(assumptions=assumed):
            return 0
        solver.add_clause([-selector, *(-v for v in solver.get_model()[:entities] if v > 0)])
        another = solver.solve(assumptions=[*assumed, selector])
        solver.add_clause([-selector])
        return 1 + another

    def work():
        with Solver(name="cadical153", bootstrap_with=clauses) as solver:
            start = time.perf_counter()
            counts = [
                count(solver, assumed, pool.top + 1 + i) for i, assumed in enumerate(assumptions)
            ]
            seconds = time.perf_counter() - start
        assert counts == expected
        return len(counts), seconds

    return work


def qqwing(arguments, puzzles, given=None):
    def work():
        command = ["qqwing", "--one-line", *arguments]
        subprocess.run(command, input=given, text=True, check=True, stdout=subprocess.DEVNULL)
        return puzzles

    return work if shutil.which("qqwing") else None


def rust_alone(name, count):
    program = shutil.which("batch", path=ROOT / "target" / "release" / "examples")

    def work():
        rules = ROOT / "rust" / "base" / "data" / "rulesets" / f"{name}.toml"
        puzzles, seconds = subprocess.check_output([program, rules, str(count)]).split()
        return int(puzzles), float(seconds)

    return work if program else None
