"""Boards and steps as SVG."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence

from pawdoku.embedding.board import parts as shared_parts
from pawdoku.layout import Layout, Mark, Number, layout_of
from pawdoku.rendering.pieces import Sprites, xml_text
from pawdoku.rules import Rules, pieces_of
from pawdoku.steps import Step

_CELL = 100
_PIXELS_PER_CELL = 44
_CAPTION_LINE = 42
_LABELS = 50
_GUTTER = 76
"""Room for the numbers beside a board."""
_FRAMES = shared_parts()["number_frames"]
_RING = 'fill="none" stroke="#2b5fa8" stroke-width="7"'
_PLACE = 'stroke="#1b7f3b" stroke-width="10"'
_RULE_OUT = 'stroke="#7a3fb0" stroke-width="8" stroke-dasharray="16 10"'
_MISTAKE = (
    '<rect x="6" y="6" width="88" height="88" rx="8" fill="none" stroke="#b3261e" stroke-width="10"/>'
    '<path d="M74 2l26 44H48z" fill="#b3261e" stroke="#fff" stroke-width="3"/>'
    '<path d="M74 17v14m0 7v1" stroke="#fff" stroke-width="6" stroke-linecap="round"/>'
)


def _corner(cell: int, side: int) -> tuple[int, int]:
    return cell % side * _CELL, cell // side * _CELL


def _moved(shapes: str, x: int, y: int) -> str:
    return f'<g transform="translate({x} {y})">{shapes}</g>'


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


def _cells(rules: Rules, layout: Layout, sprites: Sprites, shaded: Collection[int] = ()) -> str:
    parts, symbols, clues, terrain = [], pieces_of(rules), rules.clues, rules.terrain
    for cell, own in enumerate(layout.cells):
        x, y = _corner(cell, layout.side)
        symbol = symbols[own.piece] if own.piece else "x" if own.empty else "."
        is_plate = bool(own.piece) and sprites.is_plate(symbol)
        if own.piece in clues and not is_plate:
            # A region's colour must show around a clue.
            plate = (
                f'<rect x="{x + 10}" y="{y + 10}" width="80" height="80" rx="14" fill="#e2e2e6"/>'
            )
            parts.append(plate if own.colour else _shade(cell, layout.side, "#e2e2e6"))
        if own.lit:
            parts.append(_shade(cell, layout.side, "#ffe14d", ' opacity=".4"'))
        if own.terrain:
            parts.append(sprites.use(f"~{terrain[own.terrain]}", x, y))
        if own.empty:
            cross = "#444" if own.colour or terrain else "#888"
            parts.append(
                f'<path d="M{x + 38} {y + 38}l24 24m0-24l-24 24" stroke="{cross}" stroke-width="6"/>'
            )
        elif is_plate and (own.colour or own.terrain or cell in shaded):
            # What lies under a plate must show around it.
            place = f"translate({x + 12} {y + 12}) scale(.76)"
            parts.append(f'<g transform="{place}">{sprites.use(symbol)}</g>')
        elif own.piece:
            parts.append(sprites.use(symbol, x, y))
    return "".join(parts)


def _number_corner(number: Number, side: int, labels: int = 0) -> tuple[int, int]:
    """Rows have theirs to the right and columns below, as labels stand on the other two sides."""
    (x, y), size = _corner(number.cell, side), side * _CELL
    above = (size - _CELL) // 2, -_CELL - labels
    outside = {"row": (size, y), "column": (x, size), "board": above}
    return outside.get(number.kind, (x, y))


def _mark_corner(mark: Mark, side: int) -> tuple[int, int]:
    (x, y), (other_x, other_y) = (_corner(cell, side) for cell in mark.cells)
    return (x + other_x) // 2, (y + other_y) // 2


def _entries(rules: Rules, layout: Layout, sprites: Sprites, labels: int = 0) -> str:
    """The marks and the numbers. `labels` is the room that those of the columns take."""
    parts, side, pieces = [], layout.side, pieces_of(rules)
    symbols = {mark["name"]: mark["symbol"] for mark in rules._game.about["marks"]}
    for mark in layout.marks:
        edge = "|" if mark.cells[1] - mark.cells[0] == 1 else "-"
        parts.append(sprites.use(edge + symbols[mark.name], *_mark_corner(mark, side)))
    for number in layout.numbers:
        own = layout.cells[number.cell]
        symbol = pieces[own.piece] if own.piece else "x" if own.empty else "."
        digits = sprites.number(number.value, number.kind, symbol * (number.kind == "cell"))
        parts.append(_moved(digits, *_number_corner(number, side, labels)))
    return "".join(parts)


def _gutters(layout: Layout) -> tuple[int, int, int]:
    """The room that numbers take above the board, to its right and below it."""
    kinds = {number.kind for number in layout.numbers}
    above, right, below = (_GUTTER * (kind in kinds) for kind in ("board", "row", "column"))
    return above, right, below


def _document(body: str, label: str, layout: Layout, margin: int, caption: int = 0) -> str:
    above, right, below = _gutters(layout)
    size = layout.side * _CELL + margin + 6
    width, height, top = size + right, size + above + below + caption, -margin - above
    pixels = [round(length * _PIXELS_PER_CELL / _CELL) for length in (width, height)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-margin} {top} {width} {height}" '
        f'width="{pixels[0]}" height="{pixels[1]}" color="#222" role="img" '
        f'aria-label="{xml_text(label)}">'
        f'<rect x="{-margin}" y="{top}" width="{width}" height="{height}" fill="#fff"/>{body}</svg>'
    )


def board_svg(
    rules: Rules, board: str, shared: Sprites | None = None, wrong: int | None = None
) -> str:
    """With `shared`, the page must hold its definitions. The `wrong` cell is marked as a mistake."""
    sprites, layout = shared or Sprites(rules), layout_of(rules, board)
    body = _ground(layout) + _cells(rules, layout, sprites) + _lines(layout)
    body += _entries(rules, layout, sprites)
    if wrong is not None:
        body += _moved(_MISTAKE, *_corner(wrong, layout.side))
    definitions = "" if shared else sprites.definitions
    return _document(definitions + body, f"{rules.title}: {board}", layout, 6)


def _focus(layout: Layout, step: Step) -> str:
    """Sources are shaded. Where regions have the colours, all other cells fade instead."""
    if not (ground := _ground(layout)):
        # Yellow would pass for light.
        colour = "#bcd6fa" if any(cell.lit for cell in layout.cells) else "#fff0b3"
        return "".join(_shade(cell, layout.side, colour) for cell in step.sources)
    others = sorted({*range(layout.side**2)} - {*step.sources})
    return f'{ground}<path d="{_squares(others, layout.side)}" fill="#fff" opacity=".72"/>'


def _subjects(layout: Layout, step: Step) -> str:
    """A ring around each mark that a step is about, and a frame around each unit's number."""
    mentions = [*step.args.get("subject", ()), *step.args.get("other_subject", ())]
    edges = [tuple(mention["cells"]) for mention in mentions if "mark" in mention]
    named = [mention["unit"] for mention in mentions if "unit" in mention]
    places = {
        (unit.kind.replace("box", "region"), unit.cells[0])
        for unit in layout.units
        if {"kind": unit.kind, "number": unit.number} in named
    } | {("board", 0) for mention in mentions if "board" in mention}
    ring = f'<circle cx="50" cy="50" r="26" {_RING}/>'
    parts = [
        _moved(ring, *_mark_corner(mark, layout.side))
        for mark in layout.marks
        if mark.cells in edges
    ]
    parts += [
        _moved(
            f'<rect {_FRAMES[one.kind]} rx="16" {_RING}/>',
            *_number_corner(one, layout.side, _LABELS),
        )
        for one in layout.numbers
        if (one.kind, one.cell) in places
    ]
    return "".join(parts)


def _labels(layout: Layout) -> str:
    """Beside a board that has numbers of its own, they say what they are."""
    row, column = ("r", "c") if any(_gutters(layout)) else ("", "")
    return "".join(
        f'<text x="{middle}" y="-16" text-anchor="middle">{column}{line}</text><text '
        f'x="-14" y="{middle + 10}" text-anchor="end">{row}{line}</text>'
        for line, middle in enumerate(range(_CELL // 2, layout.side * _CELL, _CELL), 1)
    )


def step_svg(rules: Rules, puzzle: str, steps: Sequence[Step]) -> str:
    """The board after the last of `steps`: sources shaded, causes ringed, targets framed, text below."""
    sprites, board, step = Sprites(rules), list(puzzle), steps[-1]
    for earlier in steps:
        earlier.write_on(board, rules)
    layout = layout_of(rules, "".join(board))
    side = layout.side
    parts = [sprites.definitions, _focus(layout, step)]
    parts += [_cells(rules, layout, sprites, {*step.sources, *step.causes}), _lines(layout)]
    style = 'stroke="#2b5fa8" stroke-width="6" stroke-linecap="round"'
    is_share = step.technique == "band_count" and not step.key.endswith(".all")
    for block in [step.args["cells"]] if is_share else step.args.get("blocks", []):
        parts.append(_outline(block, side, 12, style))
    for x, y in (_corner(cell, side) for cell in step.causes):
        parts.append(f'<circle cx="{x + 50}" cy="{y + 50}" r="46" {_RING}/>')
    for cell in step.args["targets"]:
        gone = [rules.entities[name] for place, name in step.eliminations if place == cell]
        x, y = _corner(cell, side)
        if len(gone) == 1 and cell not in step.empty:
            parts.append(f'<g opacity=".35">{sprites.use(gone[0], x, y)}</g>')
        if gone and cell not in step.empty:
            parts.append(f'<path d="M{x + 14} {y + 86}l72-72" stroke="#7a3fb0" stroke-width="8"/>')
        is_placed = any(place == cell for place, _ in step.placements)
        parts.append(_shade(cell, side, "none", f" {_PLACE if is_placed else _RULE_OUT}"))
    parts += [_entries(rules, layout, sprites, _LABELS), _subjects(layout, step)]
    parts += ['<g font-family="sans-serif" font-size="30" fill="#444">', _labels(layout)]
    caption, gutters = textwrap.wrap(step.text, side * 6), _gutters(layout)
    bottom = side * _CELL + gutters[2]
    parts += [
        f'<text y="{bottom + _CAPTION_LINE * number + 8}">{xml_text(text)}</text>'
        for number, text in enumerate(caption, 1)
    ]
    margin, height = _LABELS + 20 * any(gutters), _CAPTION_LINE * len(caption) + 20
    return _document("".join(parts) + "</g>", step.text, layout, margin, height)
