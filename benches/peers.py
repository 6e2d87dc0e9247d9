"""What pawdoku is measured beside. Each function gives a job to time, or None if it cannot run."""

import math
import shutil
import subprocess
import textwrap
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


def sat_star_battles(rules, puzzles, expected):
    """Each board has its own regions, so its own solver. Only the solving is timed."""
    if not find_spec("pysat"):
        return None
    from oracle import Oracle
    from pysat.formula import IDPool
    from pysat.solvers import Solver

    oracle, problems = Oracle(rules.source), []
    for puzzle in puzzles:
        cells, pool = oracle.lay(puzzle), IDPool()
        at = oracle.variables(pool)
        problems.append((list(oracle.rule_clauses(at, pool)), len(cells)))

    def work():
        counts, seconds = [], 0
        for clauses, cells in problems:
            with Solver(name="cadical153", bootstrap_with=clauses) as solver:
                start = time.perf_counter()
                if count := solver.solve():
                    solver.add_clause([-v for v in solver.get_model()[:cells] if v > 0])
                    count += solver.solve()
                seconds += time.perf_counter() - start
            counts.append(count)
        assert counts == expected
        return len(counts), seconds

    return work


def _timing_itself(program, *arguments, given=None):
    """A program that prints how many puzzles it did, and its seconds."""

    def work():
        puzzles, seconds = subprocess.check_output(
            [program, *arguments], input=given, text=True
        ).split()
        assert given is None or int(puzzles) == given.count("\n")
        return int(puzzles), float(seconds)

    return work if program else None


def crate(job, lines):
    """The `sudoku` crate or qsolve, which must succeed on every line."""
    program = shutil.which("peers", path=ROOT / "target" / "peers" / "release")
    return _timing_itself(program, job, given="".join(f"{line}\n" for line in lines))


def in_qsolves_colours(puzzle):
    regions = puzzle.split(":")[1].translate(str.maketrans("ABCDEFGHIJKLMNOP", "krgybmcwKRGYBMCW"))
    return "/".join(textwrap.wrap(regions, math.isqrt(len(regions))))


def command(*words, count=1):
    """A whole process, start-up included."""

    def work():
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        return count

    return work if words[0] else None


def tatham(game, settings, count):
    """A generator of Simon Tatham's, with a fixed seed."""
    program = shutil.which(f"sgt-{game}") or shutil.which(f"sgt-{game}", path="/usr/games")
    return command(program, "--generate", str(count), f"{settings}#1", count=count)


def rust_alone(name, count):
    program = shutil.which("batch", path=ROOT / "target" / "release" / "examples")
    rules = ROOT / "rust" / "base" / "data" / "rulesets" / f"{name}.toml"
    return _timing_itself(program, rules, str(count))


def webassembly(name, count):
    """The committed module in Node, after a first run that lets it be compiled."""
    import playwright

    node = shutil.which("node") or shutil.which(
        "node", path=Path(playwright.__file__).parent / "driver"
    )
    loader = (ROOT / "python" / "pawdoku" / "embedding" / "pawdoku.mjs").as_uri()
    script = f"""
        const game = (await (await import("{loader}")).load()).rules("{name}");
        game.generate({{ n: {count}, seed: 2 }});
        const start = performance.now();
        const rows = game.generate({{ n: {count}, seed: 1 }});
        console.log(rows.length + " " + (performance.now() - start) / 1000);"""
    return _timing_itself(node, "--input-type=module", "-e", script)
