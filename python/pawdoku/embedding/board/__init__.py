"""The sources of `<pawdoku-board>`, and the art that it shares with the pictures drawn in Python.

`art.svg` has the pieces, and `parts.json` all other shapes, with {fields} to fill.
"""

from __future__ import annotations

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

_SCRIPTS = ("pictures", "entries", "view", "position", "hints", "controls", "table", "element")


def _source(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


@cache
def art() -> dict[str, str]:
    return dict(re.findall(r'<g id="(\w+)">(.*)</g>', _source("art.svg")))


@cache
def parts() -> dict[str, Any]:
    return dict(json.loads(_source("parts.json")))


def board_script() -> str:
    """The element with its art and styles, for a module that has the engine's `load`."""
    constants = {"ART": art(), "PARTS": parts(), "STYLES": _source("board.css")}
    lines = [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    return "\n".join([*lines, *(_source(f"{name}.js") for name in _SCRIPTS)])
