"""Later parts of the package use only earlier ones."""

import re
import subprocess
import sys
from pathlib import Path

import pawdoku
from helpers import PETS, SAMPLES

ORDER = (
    "errors records engine support rules steps layout files grading generation embedding rendering "
    "puzzle analysis packs playtests cli"
)


def test_imports_point_one_way_and_one_module_touches_the_extension():
    order, package = ["_engine", *ORDER.split()], Path(pawdoku.__file__).parent
    for path in package.rglob("*.py"):
        part = path.relative_to(package).parts[0].removesuffix(".py")
        if not part.startswith("__"):
            used = set(
                re.findall(r"from pawdoku(?:\.| import )(\w+)", path.read_text(encoding="utf-8"))
            )
            assert used <= set(order[part != "engine" : order.index(part) + 1]), path


def test_every_public_name_can_be_imported():
    assert all(getattr(pawdoku, name) for name in pawdoku.__all__)


def test_a_hint_and_verify_load_no_frames():
    script = f"""import sys, pawdoku, pawdoku.cli.running
pawdoku.Puzzle("pets", "{PETS}").hint("{PETS}")
assert pawdoku.verify(sys.argv[1]).levels
print(*{{"numpy", "polars"}} & sys.modules.keys())"""
    command = [sys.executable, "-c", script, SAMPLES / "pack-1.json"]
    assert subprocess.check_output(command, text=True).strip() == ""
