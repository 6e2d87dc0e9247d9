"""Boards and steps as SVG."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence

from pawdoku.layout import Layout, layout_of
from pawdoku.rendering.pieces import Sprites, xml_text
from pawdoku.rules import Rules, pieces_of
from pawdoku.steps import Step

_CELL = 100
_PIXELS_PER_CELL = 44
_CAPTION_LINE = 42
_PLACE = 'stroke="#1b7f3b" stroke-width="10"'
_RULE_OUT = 'stroke="#7a3fb0" stroke-width="8" stroke-dasharray="16 10"'
_MISTAKE = (
    '<rect x="6" y="6" width="88" height="88" rx="8" fill="none" stroke="#b3261e" stroke-width="10"/>'
    '<path d="M74 2l26 44H48z" fill="#b3261e" stroke="#fff" stroke-width="3"/>'
    '<path d="M74 17v14m0 7v1" stroke="#fff" stroke-width="6" stroke-linecap="round"/>'
)


def _corner(cell: int, side: int) -> tuple[int, int]:
    return cell % side * _CELL, cell // side * _CELL


def _shade(cell: int, side: int, colour: str, extra: str = "") -> str:
    x, y = _corner(cell, side)
    return f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" fill="{colour}"{extra}/>'


def _squares(cells: Iterable[int], side: int) -> str:
    return "".join("M{} {}h100v100h-100z".format(*_corner(cell, side)) for cell in cells)


def _edges(side: int, is_drawn: Callable[[tuple[int, int]], bool]) -> str:
    """A path around the board, and along each edge that is drawn between its two cells."""
    strokes = []
    for line in range(side + 1):
        across = [((line - 1) * side + place, line * side + place) for place in range(side)]
        down = [(place * side + line - 1, place * side + line) for place in range(side)]
        for edges, stroke in (across, "M{1} {0}h{2}"), (down, "M{0} {1}v{2}"):
            walls = "".join("01"[line in (0, side) or is_drawn(edge)] for edge in edges)
            for run in re.finditer("1+", walls):
                strokes.append(
                    stroke.format(line * _CELL, run.start() * _CELL, len(run[0]) * _CELL)
                )
    return "".join(strokes)


def _ground(layout: Layout) -> str:
    return "".join(
        f'<path class="region" d="{_squares(unit.cells, layout.side)}" '
        f'fill="{layout.cells[unit.cells[0]].colour}"/>'
        for unit in layout.units
        if unit.kind == "region"
    )


def _small_print(cell: int, side: int, text: object, right: bool = False) -> str:
    x, y = _corner(cell, side)
    place = f'x="{x + 88}" y="{y + 86}" text-anchor="end"' if right else f'x="{x + 9}" y="{y + 30}"'
    return f'<text {place} font-family="sans-serif" font-size="26" fill="#222">{text}</text>'


def _outline(cells: Iterable[int], side: int, inset: int, style: str) -> str:
    """Just inside the edge of some cells."""
    inside, strokes = {divmod(cell, side) for cell in cells}, []
    for row, column in sorted(inside):
        for down, right in (-1, 0), (1, 0), (0, -1), (0, 1):
            if (row + down, column + right) in inside:
                continue
            ends = []
            for way in -1, 1:
                beside = row + way * right, column + way * down
                turns_out = (beside[0] + down, beside[1] + right) in inside
                along = way * (50 + (-inset if beside not in inside else inset * turns_out))
                x = column * _CELL + 50 + right * (50 - inset) + along * down
                ends.append(f"{x} {row * _CELL + 50 + down * (50 - inset) + along * right}")
            strokes.append("M{}L{}".format(*ends))
    return f'<path d="{"".join(strokes)}" fill="none" {style}/>'


def _extra_units(layout: Layout) -> str:
    """A line along each diagonal, and a dashed outline with its number around each group."""
    side, size = layout.side, layout.side * _CELL
    style = 'stroke="#333" stroke-width="3" stroke-dasharray="11 7"'
    ways = {1: f"M0 0L{size} {size}", 2: f"M0 {size}L{size} 0"}
    diagonals = "".join(ways[unit.number] for unit in layout.units if unit.kind == "diagonal")
    parts = [f'<path d="{diagonals}" {style} opacity=".6"/>'] * bool(diagonals)
    for group in (unit for unit in layout.units if unit.kind == "group"):
        parts.append(_outline(group.cells, side, 9, style))
        parts.append(_small_print(group.cells[-1], side, group.number, True))
    return "".join(parts)


def _lines(layout: Layout) -> str:
    side, borders = layout.side, set(layout.borders)
    walls = _edges(side, lambda edge: edge in borders)
    letters = ((cell, own.letter) for cell, own in enumerate(layout.cells) if own.letter)
    return (
        f'<path d="{_edges(side, lambda _: True)}" stroke="#0006" stroke-width="2"/>'
        f'<path d="{walls}" stroke="#222" stroke-width="7" stroke-linecap="square"/>'
        + _extra_units(layout)
        + "".join(_small_print(cell, side, letter) for cell, letter in letters)
    )


def _cells(rules: Rules, layout: Layout, sprites: Sprites) -> str:
    parts, symbols, clues, terrain = [], pieces_of(rules), rules.clues, rules.terrain
    for cell, own in enumerate(layout.cells):
        x, y = _corner(cell, layout.side)
        if own.piece in clues:
            # A region's colour must show around a clue.
            plate = (
                f'<rect x="{x + 10}" y="{y + 10}" width="80" height="80" rx="14" fill="#e2e2e6"/>'
            )
            parts.append(plate if own.colour else _shade(cell, layout.side, "#e2e2e6"))
        if own.terrain:
            parts.append(sprites.use(f"~{terrain[own.terrain]}", x, y))
        if own.empty:
            cross = "#444" if own.colour or terrain else "#888"
            parts.append(
                f'<path d="M{x + 38} {y + 38}l24 24m0-24l-24 24" stroke="{cross}" stroke-width="6"/>'
            )
        elif own.piece:
            parts.append(sprites.use(symbols[own.piece], x, y))
    return "".join(parts)


def _document(body: str, label: str, width: int, height: int, margin: int) -> str:
    width, height = width + margin + 6, height + margin + 6
    pixels = [round(length * _PIXELS_PER_CELL / _CELL) for length in (width, height)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-margin} {-margin} {width} {height}" '
        f'width="{pixels[0]}" height="{pixels[1]}" role="img" aria-label="{xml_text(label)}">'
        f'<rect x="{-margin}" y="{-margin}" width="{width}" height="{height}" fill="#fff"/>{body}</svg>'
    )


def board_svg(
    rules: Rules, board: str, shared: Sprites | None = None, wrong: int | None = None
) -> str:
    """With `shared`, the page must hold its definitions. The `wrong` cell is marked as a mistake."""
    sprites, layout = shared or Sprites(rules), layout_of(rules, board)
    body = _ground(layout) + _cells(rules, layout, sprites) + _lines(layout)
    if wrong is not None:
        body += '<g transform="translate({} {})">{}</g>'.format(
            *_corner(wrong, layout.side), _MISTAKE
        )
    size, definitions = layout.side * _CELL, "" if shared else sprites.definitions
    return _document(definitions + body, f"{rules.title}: {board}", size, size, 6)


def _focus(layout: Layout, step: Step) -> str:
    """Sources are shaded. Where regions have the colours, all other cells fade instead."""
    if not (ground := _ground(layout)):
        return "".join(_shade(cell, layout.side, "#fff0b3") for cell in step.sources)
    others = sorted({*range(layout.side**2)} - {*step.sources})
    return f'{ground}<path d="{_squares(others, layout.side)}" fill="#fff" opacity=".72"/>'


def step_svg(rules: Rules, puzzle: str, steps: Sequence[Step]) -> str:
    """The board after the last of `steps`: sources shaded, causes ringed, targets framed, text below."""
    sprites, board, step = Sprites(rules), list(puzzle), steps[-1]
    for earlier in steps:
        earlier.write_on(board, rules)
    layout = layout_of(rules, "".join(board))
    side = layout.side
    parts = [sprites.definitions, _focus(layout, step)]
    parts += [_cells(rules, layout, sprites), _lines(layout)]
    style = 'stroke="#2b5fa8" stroke-width="6" stroke-linecap="round"'
    is_share = step.technique == "band_count" and not step.key.endswith(".all")
    for block in [step.args["cells"]] if is_share else step.args.get("blocks", []):
        parts.append(_outline(block, side, 12, style))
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
            parts.append(f'<path d="M{x + 14} {y + 86}l72-72" stroke="#7a3fb0" stroke-width="8"/>')
        parts.append(_shade(cell, side, "none", f" {_PLACE if step.placements else _RULE_OUT}"))
    parts.append('<g font-family="sans-serif" font-size="30" fill="#444">')
    for line in range(side):
        middle = line * _CELL + _CELL // 2
        parts.append(
            f'<text x="{middle}" y="-16" text-anchor="middle">{line + 1}</text><text '
            f'x="-14" y="{middle + 10}" text-anchor="end">{line + 1}</text>'
        )
    caption = textwrap.wrap(step.text, side * 6)
    parts += [
        f'<text y="{side * _CELL + _CAPTION_LINE * number + 8}">{xml_text(text)}</text>'
        for number, text in enumerate(caption, 1)
    ]
    height = side * _CELL + _CAPTION_LINE * len(caption) + 20
    return _document("".join(parts) + "</g>", step.text, side * _CELL, height, 50)
