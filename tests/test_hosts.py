"""Node, Chromium and C against the native engine."""

import dataclasses
import gzip
import json
import os
import random
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pawdoku
import pytest
from helpers import (
    GERMAN_FILE,
    PETS,
    TIERS,
    entries_of,
    generate_what_exists,
    half_played,
    shown_cells,
    without,
)
from pawdoku import Puzzle, Rules, _engine
from random_rules import BOARD_SEEDS, NUMBER_SEEDS, SCENE_SEEDS, random_rule_file

ROOT = Path(__file__).parents[1]
GERMAN = json.loads((GERMAN_FILE).read_text(encoding="utf-8"))
BAD = {
    "{": "request",
    '{"call": "hnit"}': "request",
    '{"call": "about", "format": 2}': "request",
    '{"call": "generate", "rules": "pets", "seed": 1, "teir": "easy"}': "request",
    '{"call": "describe", "rules": "name = 1"}': "rules",
    '{"call": "describe", "rules": "pets", "messages": []}': "messages",
    '{"call": "hint", "rules": "pets", "puzzle": "HD"}': "puzzle",
    '{"call": "layout", "rules": "tents", "puzzle": "................:r1=9"}': "puzzle",
    '{"call": "generate", "rules": "pets", "seed": 1, "clues": 1, "patience": 9}': "generation",
    '{"call": "panic"}': "internal",
}
WITH_ENTRIES = {
    "tango": "S..............M:r1c1-r1c2=E/r2c2-r3c2=D",
    "tents": "T.........T.....:r1=1/c4=0",
    "akari": ".3.. .... ..W. ....",
    "minesweeper": "S....S....S.....:board=2/r1c1=1/r2c2=2",
    "paddock": "R".ljust(36, ".") + ":r1c1-r1c2=F",
}
PLAY = """async ({ load }, games) => {
  const engine = await load();
  return games.map(([rules, messages, calls]) => {
    const game = engine.rules(rules, { messages });
    return calls.map(([name, ...values]) => (name === "sentences" ? game[name] : game[name](...values)));
  });
}"""


def plain(value):
    return json.loads(json.dumps(value, default=dataclasses.asdict))


def calls_and_answers(rules, seed):
    """A seeded sample of each of a game's methods, and what Python makes of it."""
    rng = random.Random(seed)
    yield ["sentences"], rules.sentences
    for tier in [None, *TIERS]:
        options = {"seed": seed, "tier": tier, "effort": True}
        if not (rows := generate_what_exists(rules, 2, **options).to_dicts()):
            continue
        yield ["generate", options | {"n": len(rows), "seed": str(seed)}], rows
        puzzle = Puzzle(rules, rows[0]["puzzle"])
        facts = shown_cells(puzzle.text) + entries_of(puzzle.text)
        weakened = without(puzzle.text, facts[0]) if facts else puzzle.text
        yield ["grade", weakened, {"effort": True}], Puzzle(rules, weakened).grade(effort=True)
        yield ["layout", puzzle.text], puzzle.layout()
        yield ["steps", puzzle.text], puzzle.steps()
        yield ["solutions", weakened, 3], Puzzle(rules, weakened).solutions(3)
        for board in (half_played(puzzle, rng) for _ in range(5)):
            yield ["hint", puzzle.text, board], puzzle.hint(board)
            notes = [[rng.randrange(puzzle.side**2), name] for name in rules.entities][:2]
            yield ["hint", puzzle.text, board, {"ruled_out": notes}], puzzle.hint(board, notes)
            yield ["check", puzzle.text, list(board)], puzzle.check(board)


@cache
def sample():
    seeds = [first + n for first in (0, BOARD_SEEDS, SCENE_SEEDS) for n in range(12)]
    seeds += range(NUMBER_SEEDS, NUMBER_SEEDS + 8)
    games = [(name, None, Rules.load(name)) for name in Rules.built_in()]
    games += [(source, None, Rules(source)) for source in map(random_rule_file, seeds)]
    games += [(Rules.load("farm").to_dict(), GERMAN, Rules.load("farm", GERMAN))]
    asked, expected = [], []
    for number, (given, messages, rules) in enumerate(games):
        calls, answers = zip(*calls_and_answers(rules, 2**64 - 1 - number), strict=True)
        asked.append([given, messages, calls])
        expected.append(answers)
    return plain(asked), plain(expected)


@cache
def raw_requests():
    """One of each public call of the JSON interface, also those that JavaScript has no method for."""
    on_puzzle = {"rules": "pets", "puzzle": PETS}
    loose = on_puzzle | {"puzzle": PETS.replace("H", ".")}
    small = {"call": "generate", "rules": "binairo", "seed": 1, "side": 6}
    return [
        {"call": "about"},
        *({"call": "describe", "rules": name} for name in Rules.built_in()),
        *(
            {"call": name, "rules": rules, "puzzle": puzzle}
            for rules, puzzle in WITH_ENTRIES.items()
            for name in ("identify", "layout", "steps", "candidates", "repairs")
        ),
        small,
        {"call": "hint", "rules": "binairo", "puzzle": native(small)["result"][0]["puzzle"]},
        {"call": "check", "rules": "tents", "puzzle": "T.T" + "." * 13, "board": "TAT" + "x" * 13},
        {"call": "messages", "rules": "pets"},
        {"call": "generate", "rules": "pets", "seed": 1, "clues": [None, 6], "effort": True},
        *(
            {"call": name, **on_puzzle}
            for name in ("grade", "identify", "layout", "steps", "hint", "check")
        ),
        {"call": "hint", **on_puzzle, "ruled_out": [[0, "dog"]]},
        *(
            {"call": name, **loose}
            for name in ("candidates", "solutions", "differences", "repairs")
        ),
        {
            "call": "generate",
            "rules": "pets",
            "seed": 1,
            "hardest": "intersection",
            "symmetry": "mirror",
        },
        {"call": "generate", "rules": "queens", "seed": 1, "symmetry": "half-turn"},
        {"call": "generate", "rules": "christmas", "seed": 1, "n": 9, "all_rules": True},
        {"call": "generate", "rules": "tango", "seed": 1, "min_crux": 0.6, "structure": True},
        {"call": "grade", "structure": True, **on_puzzle},
        {"call": "generate", "rules": "pets", "seed": 1, "sketch": "Cx".ljust(81, ".")},
        {
            "call": "generate",
            "rules": "pets",
            "seed": 1,
            "sketch": "C........\n" + ".........\n" * 8,
        },
        {
            "call": "generate",
            "rules": "pond",
            "seed": 1,
            "sketch": "x".ljust(81, "."),
            "max_notes": 1,
        },
        {
            "call": "generate",
            "rules": "pond",
            "seed": 1,
            "sketch": next(iter(pawdoku.generate("pond", 1, seed=2)["puzzle"])),
        },
        {"call": "generate", "rules": "queens", "seed": 1, "side": [None, 16], "n": 13},
        {"call": "puzzlink", "rules": "queens", "puzzle": "AABBACBBCCDBCDDD"},
        {"call": "identify", "rules": "queens", "puzzle": "A title\nAABB\nACBB\nCCDB\nCDDD"},
        {"call": "hint", "messages": GERMAN, **on_puzzle},
        {"call": "identify", "rules": "pets", "puzzle": f"A title\n1,{PETS}"},
    ]


def native(request):
    return json.loads(_engine.call(json.dumps(request)))


@pytest.fixture
def engine(tmp_path):
    pawdoku.write_engine(tmp_path)
    if fresh := os.environ.get("PAWDOKU_WASM"):
        shutil.copyfile(fresh, tmp_path / "pawdoku.wasm")
    return tmp_path


@pytest.fixture
def node(engine):
    import playwright

    # Playwright brings a Node of its own.
    program = shutil.which("node") or shutil.which(
        "node", path=Path(playwright.__file__).parent / "driver"
    )

    def run(script, given=None):
        (engine / "given.json").write_text(json.dumps(given))
        (engine / "main.mjs").write_text(script, encoding="utf-8")
        return subprocess.check_output([program, "main.mjs"], cwd=engine, encoding="utf-8")

    return run


def in_node(function):
    return f"""import * as pawdoku from "./pawdoku.mjs"; import fs from "node:fs";
        const given = JSON.parse(fs.readFileSync("given.json"));
        console.log(JSON.stringify(await ({function})(pawdoku, given)));"""


@pytest.fixture
def served(browser, engine):
    """A page on which the engine's folder is a site; the browser is handed the files directly."""
    page = browser.new_page()
    page.route("**/*", lambda route: route.fulfill(path=engine / route.request.url.rsplit("/")[-1]))
    page.goto("http://localhost/example.html")
    yield page
    page.close()


def test_node_plays_as_python_does(node):
    asked, expected = sample()
    assert json.loads(node(in_node(PLAY), asked)) == expected, "if the engine changed: make wasm"
    kinds = {
        answer.get("kind") for answers in expected for answer in answers if isinstance(answer, dict)
    }
    assert {"place", "empty", "mistake", "solved"} <= kinds


def test_chromium_plays_as_python_does(served):
    asked, expected = sample()
    script = (
        f"async (t) => JSON.stringify(await ({PLAY})(await import('./pawdoku.mjs'), JSON.parse(t)))"
    )
    assert json.loads(served.evaluate(script, json.dumps(asked))) == expected


def test_the_module_answers_every_call_and_outlives_errors(node):
    script = """async ({ load }, requests) => {
      const engine = await load();
      return requests.map((request) => {
        try { return engine.call(request); } catch (error) { return error.kind; }
      });
    }"""
    bad = {text: kind for text, kind in BAD.items() if text != "{"}
    answers = json.loads(node(in_node(script), [*map(json.loads, bad), *raw_requests()]))
    assert answers == [*bad.values(), *(native(request)["result"] for request in raw_requests())]


def test_the_module_is_small_and_holds_no_path_of_its_builder(engine):
    module = (engine / "pawdoku.wasm").read_bytes()
    assert len(gzip.compress(module)) <= 750_000
    assert not re.findall(rb"(?:/home|/root|/Users|/work|/tmp|registry)/[\w./-]*", module)


def test_the_readmes_game_runs(node, engine):
    pawdoku.pack("pets", engine, easy=1, medium=0, hard=0, seed=1)
    script = re.search(r"```js\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S)[
        1
    ]
    assert len(script.splitlines()) <= 10
    assert re.search(r"r\dc\d", node(script))


def test_the_types_name_every_field(engine):
    types, puzzle = (engine / "pawdoku.d.mts").read_text(), Puzzle("pets", PETS)
    described = native({"call": "describe", "rules": "pets"})["result"]
    marked = native({"call": "describe", "rules": "tango"})["result"]
    numbered = plain(Puzzle("tents", WITH_ENTRIES["tents"]).layout())
    shapes = {
        "Row": [
            name
            for name in puzzle.grade(effort=True, structure=True)
            if not name.startswith("uses_")
        ],
        "Step": plain(puzzle.steps()[0]),
        "Hint": plain(puzzle.hint()),
        "Piece": described["clues"][0],
        "Entity extends Piece": described["entities"][0].keys() - described["clues"][0].keys(),
        "MarkKind extends Piece": marked["marks"][0].keys() - described["clues"][0].keys(),
        "Place": numbered["numbers"][0].keys() & numbered["places"][0].keys(),
        "Game": described,
        "Layout": (layout := plain(puzzle.layout())),
        "Cell": layout["cells"][0],
        "Unit": layout["units"][0],
    }
    for name, fields in shapes.items():
        body = re.search(rf"interface {name} {{(.*?)\n}}", types, re.S)[1]
        assert set(re.findall(r"^  (\w+)\??:", body, re.M)) == set(fields)


@pytest.mark.skipif("PAWDOKU_LIBRARY" not in os.environ, reason="`make test-embedded` runs this")
@pytest.mark.parametrize("library", ["libpawdoku.a", "libpawdoku.so"])
def test_a_c_program_under_valgrind(tmp_path, library):
    folder = ROOT / os.environ["PAWDOKU_LIBRARY"]
    flags = ["-Wall", "-Werror", f"-I{folder}", "-o", tmp_path / "main"]
    links = [folder / library, f"-Wl,-rpath,{folder}", "-lpthread", "-ldl", "-lm"]
    subprocess.run(["cc", *flags, ROOT / "tests" / "embedding.c", *links], check=True)
    valgrind = [
        "valgrind",
        "-q",
        "--error-exitcode=9",
        "--leak-check=full",
        "--errors-for-leak-kinds=definite,indirect",
    ]
    lines = [*map(str.encode, [*BAD, *map(json.dumps, raw_requests())]), b"\xff"]
    done = subprocess.run(
        [*valgrind, tmp_path / "main"], input=b"\n".join(lines), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    replies = [*map(json.loads, done.stdout.splitlines())]
    assert replies[len(BAD) : -2] == [*map(native, raw_requests())]
    assert [reply["error"]["kind"] for reply in replies[: len(BAD)] + replies[-2:]] == [
        *BAD.values(),
        "request",
        "request",
    ]
