"""Boards and steps as SVG."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from pawdoku.rendering.pieces import Sprites, xml_text
from pawdoku.rules import Rules
from pawdoku.steps import Step

_CELL = 100
_PIXELS_PER_CELL = 44
_CAPTION_LINE = 42


def _corner(cell: int, side: int) -> tuple[int, int]:
    return cell % side * _CELL, cell // side * _CELL


def _shade(cell: int, side: int, colour: str, extra: str = "") -> str:
    x, y = _corner(cell, side)
    return f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" fill="{colour}"{extra}/>'


def _lines(rules: Rules) -> str:
    size, (box_rows, box_columns) = rules.side * _CELL, rules.box

    def grid(rows: int, columns: int) -> str:
        across = (f"M0 {y}h{size}" for y in range(0, size + 1, rows * _CELL))
        down = (f"M{x} 0v{size}" for x in range(0, size + 1, columns * _CELL))
        return "".join([*across, *down])

    return (
        f'<path d="{grid(1, 1)}" stroke="#999" stroke-width="2"/>'
        f'<path d="{grid(box_rows, box_columns)}" stroke="#222" stroke-width="7" stroke-linecap="square"/>'
    )


def _cells(rules: Rules, board: Sequence[str], sprites: Sprites) -> str:
    parts, clues = [], set(rules.clues.values())
    for cell, symbol in enumerate(board):
        x, y = _corner(cell, rules.side)
        if symbol == "x":
            parts.append(
                f'<path d="M{x + 38} {y + 38}l24 24m0-24l-24 24" stroke="#888" stroke-width="6"/>'
            )
        elif symbol != ".":
            parts += [
                _shade(cell, rules.side, "#e2e2e6") * (symbol in clues),
                sprites.use(symbol, x, y),
            ]
    return "".join(parts)


def _document(body: str, label: str, width: int, height: int, margin: int) -> str:
    width, height = width + margin + 6, height + margin + 6
    pixels = [round(length * _PIXELS_PER_CELL / _CELL) for length in (width, height)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-margin} {-margin} {width} {height}" '
        f'width="{pixels[0]}" height="{pixels[1]}" role="img" aria-label="{xml_text(label)}">'
        f'<rect x="{-margin}" y="{-margin}" width="{width}" height="{height}" fill="#fff"/>{body}</svg>'
    )


def board_svg(rules: Rules, board: str, shared: Sprites | None = None) -> str:
    """With `shared`, the page must hold its definitions."""
    sprites, size = shared or Sprites(rules), rules.side * _CELL
    body = ("" if shared else sprites.definitions) + _cells(rules, board, sprites) + _lines(rules)
    return _document(body, f"{rules.title}: {board}", size, size, 6)


def step_svg(rules: Rules, puzzle: str, steps: Sequence[Step]) -> str:
    """The board after the last of `steps`: sources shaded, causes ringed, targets framed, text below."""
    sprites, side, board, step = Sprites(rules), rules.side, list(puzzle), steps[-1]
    for earlier in steps:
        earlier.write_on(board, rules)
    parts = [sprites.definitions, *(_shade(cell, side, "#fff0b3") for cell in step.sources)]
    parts += [_cells(rules, board, sprites), _lines(rules)]
    for x, y in (_corner(cell, side) for cell in step.causes):
        parts.append(
            f'<circle cx="{x + 50}" cy="{y + 50}" r="46" fill="none" stroke="#2b5fa8" stroke-width="7"/>'
        )
    for cell in step.args["targets"]:
        gone = [rules.entities[name] for place, name in step.eliminations if place == cell]
        x, y = _corner(cell, side)
        if len(gone) == 1 and cell not in step.empty:
            parts.append(f'<g opacity=".35">{sprites.use(gone[0], x, y)}</g>')
        if gone and cell not in step.empty:
            parts.append(f'<path d="M{x + 14} {y + 86}l72-72" stroke="#c62828" stroke-width="8"/>')
        colour = "#1b7f3b" if step.placements else "#c62828"
        parts.append(_shade(cell, side, "none", f' stroke="{colour}" stroke-width="8"'))
    parts.append('<g font-family="sans-serif" font-size="30" fill="#444">')
    for line in range(side):
        middle = line * _CELL + _CELL // 2
        parts.append(
            f'<text x="{middle - 8}" y="-16">{line + 1}</text><text '
            f'x="-36" y="{middle + 10}">{line + 1}</text>'
        )
    caption = textwrap.wrap(step.text, side * 6)
    parts += [
        f'<text y="{side * _CELL + _CAPTION_LINE * number + 8}">{xml_text(text)}</text>'
        for number, text in enumerate(caption, 1)
    ]
    height = side * _CELL + _CAPTION_LINE * len(caption) + 20
    return _document("".join(parts) + "</g>", step.text, side * _CELL, height, 50)
