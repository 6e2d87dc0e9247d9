from concurrent.futures import ThreadPoolExecutor

import pawdoku
import peers
import polars as pl
import pytest
from helpers import CASES, TIERS

SPARSE = ["pets", "wolf-goat-cabbage"]


def generating(name, n, threads=1, **options):
    return lambda: pawdoku.generate(name, n, seed=1, threads=threads, **options).height


def counting(name, puzzles):
    return lambda: len(pawdoku.count_solutions(name, puzzles, threads=1))


@pytest.mark.parametrize("tier", [None, *TIERS])
@pytest.mark.parametrize("name", SPARSE)
def test_generate(race, name, tier):
    ours = generating(name, 5000, tier=tier)
    race(
        f"generate {name} {tier or ''}",
        ours,
        "SAT baseline",
        peers.sat_generation(name),
        10 if tier else 50,
    )


@pytest.mark.parametrize("name", [*SPARSE, "monsters"])
def test_count_cases(race, name):
    cases = pl.read_csv(CASES / f"{name}.csv")
    puzzles = cases["puzzle"].to_list()
    peer = peers.sat_counting(pawdoku.Rules.load(name), puzzles, cases["solutions"].to_list())
    race(f"count {name} cases", counting(name, puzzles), "CaDiCaL", peer, 30)


def test_count_classic(race, pytestconfig):
    path = pytestconfig.getoption("data") / "sudoku-exchange" / "rated.csv"
    puzzles = pl.read_csv(path, infer_schema=False)["puzzle"].to_list() if path.exists() else []
    peer = peers.qqwing(["--solve", "--count-solutions"], len(puzzles), "\n".join(puzzles))
    race("count rated classic", puzzles and counting("classic", puzzles), "qqwing", peer, 20)


@pytest.mark.parametrize(
    ("name", "n", "times_pets"), [("queens", 600, 10), ("star-battle", 40, 500)]
)
def test_generate_regions(race, name, n, times_pets):
    race(
        f"generate {name}",
        generating(name, n),
        "our Pets",
        generating("pets", 5000),
        1 / times_pets,
    )


def test_generate_classic(race):
    race(
        "generate classic",
        generating("classic", 3000),
        "qqwing",
        peers.qqwing(["--generate", "100"], 100),
        20,
    )


@pytest.mark.parametrize("name", SPARSE)
def test_two_threads(race, name):
    race(
        f"generate {name}, two threads",
        generating(name, 20_000, 2),
        "one thread",
        generating(name, 20_000),
        1.8,
    )


@pytest.mark.parametrize("name", SPARSE)
def test_two_threads_beside_what_the_machine_allows(race, name):
    """Shared cores slow each other; two runs that share no work show by how much."""

    def two_runs():
        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(lambda _: generating(name, 10_000)(), range(2)))

    race(
        f"generate {name}, two threads",
        generating(name, 20_000, 2),
        "two runs at once",
        two_runs,
        0.9,
    )


@pytest.mark.parametrize("name", SPARSE)
def test_through_python(race, name):
    race(
        f"generate {name} through Python",
        generating(name, 20_000),
        "Rust alone",
        peers.rust_alone(name, 20_000),
        round(1 / 1.1, 3),
    )


@pytest.mark.parametrize("name", ["classic", "pets"])
def test_effort(race, name):
    puzzles = pawdoku.generate(name, 1000, seed=1)["puzzle"]

    def ours():
        return pawdoku.grade(name, puzzles, effort=True, threads=1).height

    race(
        f"grade {name} with effort",
        ours,
        "qqwing --generate",
        peers.qqwing(["--generate", "100"], 100),
        10,
    )
