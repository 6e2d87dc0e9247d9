import json
import math
import re
from pathlib import Path

import pawdoku

CASES = Path(__file__).parent / "cases"
FAULTS = Path(__file__).parent / "faults"
GERMAN_FILE = Path(__file__).parent / "german.json"
SAMPLES = Path(__file__).parent / "samples"
TIERS = ["easy", "medium", "hard"]
DEVICES = {
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
MARKUP = '</script><img src=x onerror="window.ran=1">'
PETS = "........C..............C.............C...................C...........C..H........"
PETS_SOLUTION = ".....HD.C.D.....H..H.D.C.....DH......C...DH....H.....D...C...DHD...H.C..H...D...."


def rule_file(box=(3, 3), entities="A", clues="", rules=(), max_givens=2, extra="", **keys):
    """Pieces are named by their symbols.

    A rule is (each, sees, within or None, bound, count), and may end in a dict of other keys.
    """
    tables = {"entities": entities, "clues": clues, "terrain": keys.pop("terrain", "")}
    tables |= {"marks": marks} if (marks := keys.pop("marks", "")) else {}
    keys = ({} if "regions" in keys else {"box": box}) | keys | {"max_givens": max_givens}
    lines = ['name = "test"', *map(_key_and_value, keys.items())]
    for table, symbols in tables.items():
        lines += [f"[{table}]", *(f'{symbol} = "{symbol}"' for symbol in symbols)]
    for each, *rest in rules:
        lines += ["[[rules]]", *map(_key_and_value, ({"each": list(each)} | clause(*rest)).items())]
    return "\n".join([*lines, extra])


def clause(sees, within, bound, count, others=None):
    reach = {} if within is None else {"within": within}
    return {"sees": list(sees)} | reach | {bound: count} | (others or {})


def _key_and_value(pair):
    key, value = pair
    if isinstance(value, dict):
        return f"{key} = {{ {', '.join(map(_key_and_value, value.items()))} }}"
    return f"{key} = {json.dumps(value)}"


def make_rules(*arguments, **options):
    return pawdoku.Rules(rule_file(*arguments, **options))


def up_to_tier(rules, tier):
    """The rules with every technique above `tier` switched off; all of them for None."""
    data = rules.to_dict()
    for setting in data["techniques"].values():
        setting["enabled"] &= tier is not None and TIERS.index(setting["tier"]) <= TIERS.index(tier)
    return pawdoku.Rules.from_dict(data)


def fewest_symmetries(name):
    """Of a built-in game. Boxes of 2×3 do not allow a quarter turn."""
    return 4 if name == "paddock" else 8


def cells(names, side=9):
    places = [(int(r), int(c)) for r, c in re.findall(r"r(\d+)c(\d+)", names)]
    assert all(1 <= line <= side for place in places for line in place), names
    return [(r - 1) * side + c - 1 for r, c in places]


def board(side=9, **pieces):
    text = ["."] * side**2
    for symbol, names in pieces.items():
        for cell in cells(names, side):
            text[cell] = symbol.lstrip("_")
    return "".join(text)


def shown_cells(text):
    return [cell for cell, symbol in enumerate(text.split(":")[0]) if symbol != "."]


def with_cell(text, cell, symbol):
    return text[:cell] + symbol + text[cell + 1 :]


def entries_of(text):
    """Its numbers and marks, each as PLACE=VALUE."""
    return re.findall(r"[\w-]+=\w+", text)


def with_entries(text, entries):
    return f"{text.rpartition(':')[0]}:{'/'.join(entries)}"


def without(text, fact):
    """Less an entry, or less the piece in a cell and the number on it."""
    if isinstance(fact, str):
        return with_entries(text, (entry for entry in entries_of(text) if entry != fact))
    row, column = divmod(fact, math.isqrt(len(text.partition(":")[0])))
    on_it = [entry for entry in entries_of(text) if entry.startswith(f"r{row + 1}c{column + 1}=")]
    return with_cell(without(text, *on_it) if on_it else text, fact, ".")


def half_played(puzzle, rng):
    """Some right entities and empty marks in no order, and now and then a wrong one."""
    share, solution, played = rng.random(), puzzle.solve(), list(puzzle.text)
    free = [cell for cell, symbol in enumerate(puzzle.text.split(":")[0]) if symbol == "."]
    for cell in free:
        if rng.random() < share**2:
            played[cell] = solution[cell].replace(".", "x")
    if rng.random() < 0.2:
        played[rng.choice(free)] = rng.choice(list(puzzle.rules.entities.values()))
    return "".join(played)


def generate_what_exists(rules, n, **options):
    # An attempt that draws regions or terrain tries many maps.
    patience = 40 if rules.regions in ("irregular", "jigsaw") or rules.terrain else 300
    try:
        return pawdoku.generate(rules, n, patience=patience, threads=1, **options)
    except pawdoku.GenerationError as error:
        return error.found


def wait_for_engine(page):
    """A play page starts its engine after it has loaded."""
    page.wait_for_selector("#start:enabled", state="attached")


def cell(page, index):
    return page.locator(f'#board [data-cell="{index}"]')


def marked(page, mark):
    return page.locator(f"#board .{mark}").evaluate_all(
        "(all) => all.map((one) => +one.dataset.cell)"
    )


def start(page):
    """A pack's page, as someone who needs no lesson."""
    page.click("#start")
    page.get_by_role("button", name="I know how").click()
    page.wait_for_selector("#board")


def choose_level(page, number):
    page.click("#levels")
    page.click(f'[data-level="{number}"]')


def follow_hint(page):
    """Turns an open hint to its last screen, and returns the stages on the way."""
    stages = [page.get_attribute("#message", "data-stage")]
    while page.inner_text("#hint-next") == "Next":
        page.click("#hint-next")
        stages.append(page.get_attribute("#message", "data-stage"))
    return [stage.split(" · ")[0] for stage in stages]
