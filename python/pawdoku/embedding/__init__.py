"""The engine for JavaScript: a WebAssembly module, its loader, a board, types and an example."""

from __future__ import annotations

import json
from importlib.resources import files

from pawdoku.embedding.board import board_script
from pawdoku.engine import BUILT_IN
from pawdoku.files.atomic import write_files
from pawdoku.rules import Rules
from pawdoku.support.decoding import PathLike, as_path
from pawdoku.support.options import log

_FILES = ("pawdoku.mjs", "pawdoku.d.mts", "pawdoku.wasm", "pawdoku-board.d.mts", "example.html")
_BOARD_HEAD = '// <pawdoku-board>, with its pictures.\nimport { load } from "./pawdoku.mjs";\n'


def engine_file(name: str) -> bytes:
    return (files(__name__) / name).read_bytes()


def write_engine(folder: PathLike) -> None:
    """Write the engine for browsers and Node, with the English messages; see `docs/engine.md`."""
    catalogues = [Rules.load(name).messages for name in BUILT_IN]
    messages = catalogues[0] | {
        table: {key: value for catalogue in catalogues for key, value in catalogue[table].items()}
        for table in ("pieces", "texts")
    }
    contents = {name: engine_file(name) for name in _FILES}
    contents["pawdoku-board.mjs"] = (_BOARD_HEAD + board_script()).encode()
    contents["messages.json"] = json.dumps(messages, indent=2, ensure_ascii=False).encode()
    write_files(as_path(folder), contents)
    log.info("wrote %s in %s", ", ".join(contents), folder)
