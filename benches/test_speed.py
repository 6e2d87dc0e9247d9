import sys
from concurrent.futures import ThreadPoolExecutor

import pawdoku
import peers
import polars as pl
import pytest
from helpers import CASES, PETS, TIERS
from simulate_playtests import simulate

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
        10 if tier else {"pets": 150}.get(name, 100),
    )


@pytest.mark.parametrize("name", [*SPARSE, "monsters"])
def test_count_cases(race, name):
    cases = pl.read_csv(CASES / f"{name}.csv")
    puzzles = cases["puzzle"].to_list()
    peer = peers.sat_counting(pawdoku.Rules.load(name), puzzles, cases["solutions"].to_list())
    race(f"count {name} cases", counting(name, puzzles), "CaDiCaL", peer, 30)


@pytest.fixture
def public(pytestconfig):
    """A public data set, or no rows if it is absent."""

    def read(name):
        path = pytestconfig.getoption("data") / name
        columns = dict.fromkeys(["puzzle", "rating", "solutions"], pl.String)
        return (
            pl.read_csv(path, infer_schema=False) if path.exists() else pl.DataFrame(schema=columns)
        )

    return read


@pytest.mark.parametrize("lowest", [0, 8.3])
def test_count_classic(race, public, lowest):
    rows = public("sudoku-exchange/rated.csv").filter(pl.col("rating").cast(float) >= lowest)
    puzzles = rows["puzzle"].to_list() * (20 if lowest else 4)
    work = f"count rated classic{f' from {lowest}' * bool(lowest)}"
    race(
        work,
        puzzles and counting("classic", puzzles),
        "sudoku crate",
        peers.crate("count", puzzles),
        1.1,
    )


def test_generate_classic(race):
    peer = peers.crate("generate", [""] * 3000)
    race("generate classic", generating("classic", 3000), "sudoku crate", peer, 1)


@pytest.mark.parametrize(("effort", "target"), [(False, 30), (True, 3)])
def test_grade_queens(race, public, effort, target):
    puzzles = public("queens/daily.csv")["puzzle"].to_list()

    def ours():
        return pawdoku.grade("queens", puzzles, effort=effort, threads=1).height

    peer = peers.crate("queens", map(peers.in_qsolves_colours, puzzles))
    race(f"grade daily queens{' with effort' * effort}", puzzles and ours, "qsolve", peer, target)


def test_count_star_battles(race, public):
    rows = public("star-battle/two-stars.csv")
    puzzles, counts = rows["puzzle"].to_list(), rows["solutions"].cast(int).clip(0, 2).to_list()
    peer = peers.sat_star_battles(pawdoku.Rules.load("star-battle"), puzzles, counts)
    race(
        "count two-star battles", puzzles and counting("star-battle", puzzles), "CaDiCaL", peer, 30
    )


@pytest.mark.parametrize(
    ("name", "tier", "n", "game", "settings", "their_n", "target"),
    [
        ("jigsaw", "medium", 100, "solo", "9jdi", 10, 30),
        ("classic", "hard", 200, "solo", "3x3da", 20, 30),
        ("tents", "medium", 2000, "tents", "8x8dt", 1000, 3),
        ("akari", "medium", 300, "lightup", "10x10b20s0d1", 100, 3),
        ("binairo", "medium", 1000, "unruly", "10x10dn", 500, 3),
    ],
)
def test_generate_beside_tatham(race, name, tier, n, game, settings, their_n, target):
    """Both make boards of the side in `settings`, which is the built-in game's own."""
    ours, peer = generating(name, n, tier=tier), peers.tatham(game, settings, their_n)
    race(f"generate {name} {tier}", ours, f"sgt-{game}", peer, target)


@pytest.mark.parametrize(
    ("name", "tier", "n", "times_pets"),
    [
        ("monsters", "hard", 1000, 5),
        ("queens", None, 600, 10),
        ("star-battle", None, 40, 500),
    ],
)
def test_generate_the_rare(race, name, tier, n, times_pets):
    ours, pets = generating(name, n, tier=tier), generating("pets", 5000)
    race(f"generate {name} {tier or ''}", ours, "our Pets", pets, times_pets, as_cost=True)


def test_first_hint(race):
    ours = peers.command(
        sys.executable, "-c", f"import pawdoku; pawdoku.Puzzle('pets', '{PETS}').hint()"
    )
    peer = peers.command(sys.executable, "-c", "import polars")
    race("start Python and get a hint", ours, "import polars", peer, 0.5, as_cost=True)


def test_calibrate_ten_times_the_plays(race, tmp_path):
    def calibrating(players, puzzles):
        table = simulate(players, puzzles, 4, seed=1)[0]
        return lambda: bool(pawdoku.calibrate("pets", table, tmp_path))

    many, few = calibrating(500, 5000), calibrating(50, 500)
    race("calibrate 20,000 plays", many, "2,000 plays", few, 12, as_cost=True, rounds=3)


@pytest.mark.parametrize("name", ["pets", "classic"])
def test_webassembly(race, name):
    ours, native = peers.webassembly(name, 1000), generating(name, 5000)
    race(f"generate {name} in WebAssembly", ours, "native", native, 2.5, as_cost=True)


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
