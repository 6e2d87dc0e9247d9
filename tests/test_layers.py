"""The Python package's imports go one way, and only `engine` touches the extension."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pawdoku

PACKAGE = Path(pawdoku.__file__).parent
ARCHITECTURE = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")


def imports():
    """For each module but the package's own, those of ours that it imports anywhere."""
    paths = {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    found = {name: set() for name in paths if not name.startswith("__")}
    for name, used in found.items():
        for node in ast.walk(ast.parse(paths[name].read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "pawdoku":
                for alias in node.names:
                    whole = f"{node.module}.{alias.name}".removeprefix("pawdoku.")
                    used.add(whole if whole in {*paths, "_engine"} else whole.rpartition(".")[0])
    return found


def test_each_part_uses_only_earlier_ones():
    order = [
        "_engine",
        *re.findall(r"`(\w+)`", re.search(r"in this order: (.*?)\.", ARCHITECTURE, re.S)[1]),
    ]
    found = imports()
    for name, used in found.items():
        place = order.index(name.partition(".")[0])
        assert all(order.index(other.partition(".")[0]) <= place for other in used), name
    assert len([*TopologicalSorter(found).static_order()]) == len(found) + 1
    assert [name for name, used in found.items() if "_engine" in used] == ["engine"]
