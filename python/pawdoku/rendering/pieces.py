"""A picture for each piece, terrain, mark and number: its icon, our art, or its letter."""

from __future__ import annotations

import hashlib
import re
from functools import cache
from html import escape
from importlib.resources import files
from itertools import cycle

from pawdoku.records import Piece
from pawdoku.rules import Rules

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WAYS = {"up": (-1, 0, 0), "left": (0, -1, 270), "right": (0, 1, 90), "down": (1, 0, 180)}
"""Rows, columns and degrees."""
_ARROW = '<path d="{}" fill="#222" transform="rotate({} 50 50)"/>'
_PEN = '<g stroke="#222" stroke-width="4" stroke-linejoin="round" stroke-linecap="round">{}</g>'
_WATER = "#58b4f0"
_TINTS = ("#8fcf5a", "#e0a458", "#b48be0", "#f08585", "#4fc7b8")
_INKS = {
    "wall_plate": ("#fff",),
    "sign_plate": ("#555", "#1546c8", "#14702c", "#c21f1f", "#3b1a80", "#7a2a10", "#0a6a70"),
}
"""The colours of the numbers on each plate, from 0 on and then round again."""
FRAMES = {
    "row": 'x="9" y="14" width="62" height="72"',
    "column": 'x="14" y="9" width="72" height="62"',
    "region": 'x="48" y="-2" width="54" height="48"',
    "board": 'x="-90" y="26" width="280" height="52"',
}
"""The rectangle around the number of each kind of place."""
_DISC = '<circle cx="50" cy="50" r="19" fill="#fff" stroke="#888" stroke-width="1.5"/>'
_MARK_SHAPES = {
    "equals": f'{_DISC}<path d="M39 44h22M39 56h22" stroke-width="5"/>',
    "cross": f'{_DISC}<path d="M41 41l18 18m0-18l-18 18" stroke-width="5"/>',
    "bar": '<path d="M43 9h14v82H43z" fill="#c98a45" stroke-width="3"/>'
    '<path d="M39 4h22v13H39zM39 83h22v13H39z" fill="#8a5326" stroke-width="3"/>',
}
"""For the edge between two cells that stand side by side."""


def xml_safe(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def xml_text(text: object) -> str:
    return escape(xml_safe(str(text)))


@cache
def art() -> dict[str, str]:
    sheet = (files("pawdoku") / "rendering" / "art.svg").read_text(encoding="utf-8")
    return dict(re.findall(r'<g id="(\w+)">(.*)</g>', sheet))


def _lettering(text: str, is_clue: bool) -> str:
    size = 68 if len(text) <= 2 else 150 // len(text)
    plate = '<rect x="14" y="14" width="72" height="72" rx="14" fill="#333"/>'
    on_plate = is_clue and text.isascii()
    return (
        f'{plate * on_plate}<text x="50" y="{50 + size * 0.36:.0f}" font-size="{size}" '
        f'font-family="sans-serif" text-anchor="middle" stroke="none" '
        f'fill="{"#fff" if on_plate else "#222"}">{xml_text(text)}</text>'
    )


def _tiles(rules: Rules) -> dict[str, str]:
    """A tint that lets highlights through, and a mark in a corner for where colour fails."""
    about, tiles = rules._game.about, {}
    # A region's colour must show around the terrain.
    has_regions = about["regions"] in ("irregular", "jigsaw")
    box = (
        'x="13" y="13" width="74" height="74" rx="18"'
        if has_regions
        else 'width="100" height="100"'
    )
    for kind, tint in zip(about["terrain"], cycle(_TINTS)):
        wanted = kind["icon"] or kind["name"]
        mark = art().get(wanted) or _lettering(kind["icon"] or kind["symbol"].lower(), False)
        plate = f'<rect {box} fill="#fff" stroke="#222" stroke-width="2"/>' * has_regions
        tiles[f"~{kind['symbol']}"] = _PEN.format(
            f'{plate}<rect {box} fill="{_WATER if wanted == "water" else tint}" opacity=".5" stroke="none"/>'
            f'<g transform="translate({2 + 11 * has_regions} {62 - 11 * has_regions}) scale(.36)">{mark}</g>'
        )
    return tiles


def _marks(rules: Rules) -> dict[str, str]:
    drawn = {}
    for mark in rules._game.about["marks"]:
        icon, symbol = mark["icon"], mark["symbol"]
        own = art().get(icon or mark["name"]) or _lettering(icon or symbol, False)
        shape = None if icon else _MARK_SHAPES.get(mark["shape"])
        shape = shape or f'{_DISC}<g transform="translate(30 30) scale(.4)">{own}</g>'
        is_turned = shape == _MARK_SHAPES["bar"]
        drawn[f"|{symbol}"] = _PEN.format(shape)
        drawn[f"-{symbol}"] = _PEN.format(
            f'<g transform="rotate(90 50 50)">{shape}</g>' if is_turned else shape
        )
    return drawn


def _art_name(piece: Piece) -> str:
    """A piece that carries numbers is a plate, where our art has one for it."""
    is_turned = any(ray in _WAYS for ray in piece["looks"])
    name = re.sub(r"_(up|down|left|right)$", "", piece["name"]) if is_turned else piece["name"]
    name = piece["icon"] or name
    return f"{name}_plate" if piece["numbered"] and f"{name}_plate" in _INKS else name


def _digits(x: int, y: int, size: int, ink: str = "#222", words: str = "{}") -> str:
    return (
        f'<text x="{x}" y="{y + size * 0.36:.0f}" font-size="{size}" font-family="sans-serif" '
        f'font-weight="700" text-anchor="middle" fill="{ink}">{words}</text>'
    )


def _number_styles(rules: Rules) -> dict[str, list[str]]:
    """SVG for a square of 100 by 100, with {} for the number, which picks from its list.

    By the symbol of the cell that it is in, or else by its kind of place.
    """
    about, rim = rules._game.about, 'stroke="#222" stroke-width="3"'
    styles = {
        # A region's number may share the cell.
        ".": [_digits(44, 62, 50) if "region" in about["numbered"] else _digits(50, 50, 56)],
        "cell": [f'<circle cx="74" cy="74" r="23" fill="#fff" {rim}/>{_digits(74, 74, 32)}'],
        "row": [_digits(40, 50, 52)],
        "column": [_digits(50, 40, 52)],
        "region": [
            '<rect x="54" y="4" width="42" height="36" rx="6" fill="#222" stroke="#fff" '
            f'stroke-width="2"/>{_digits(75, 22, 30, "#fff")}'
        ],
        "board": [_digits(50, 51, 42, words="Total: {}")],
    }
    for piece in about["entities"] + about["clues"]:
        if inks := _INKS.get(_art_name(piece)):
            styles[piece["symbol"]] = [_digits(50, 50, 62, ink) for ink in inks]
    return styles


def pictures(rules: Rules) -> dict[str, str]:
    """For each symbol, SVG that fills 100 by 100. A piece that looks along a ray gets an arrow.

    A terrain's symbol follows a tilde, as a piece may have the same. A mark's follows a bar or a dash,
    as its edge lies.
    """
    about, drawn = rules._game.about, {}
    for piece in about["entities"] + about["clues"]:
        symbol, icon = piece["symbol"], piece["icon"]
        ways = [way for ray, way in _WAYS.items() if ray in piece["looks"]]
        shape = art().get(_art_name(piece)) or _lettering(icon or symbol, piece in about["clues"])
        # An entity that looks every way faces none.
        if ways and (len(ways) < len(_WAYS) or piece in about["clues"]):
            rows, columns, _ = (11 * sum(axis) for axis in zip(*ways, strict=True))
            shape = f'<g transform="translate({11 - columns} {11 - rows}) scale(.78)">{shape}</g>'
            arrow = "M50 1l20 24H30z" if len(ways) == 1 else "M50 3l7 8H43z"
            shape += "".join(_ARROW.format(arrow, degrees) for *_, degrees in ways)
        drawn[symbol] = _PEN.format(shape)
    return drawn | _tiles(rules) | _marks(rules)


class Sprites:
    """Pictures that are defined once and used many times."""

    def __init__(self, rules: Rules) -> None:
        drawn = pictures(rules)
        # Named by content, so that boards of different rule sets can share a page.
        self.ids = {
            symbol: f"p{hashlib.sha256(svg.encode()).hexdigest()[:10]}"
            for symbol, svg in drawn.items()
        }
        distinct = {self.ids[symbol]: svg for symbol, svg in drawn.items()}
        self.definitions = (
            "<defs>"
            + "".join(f'<g id="{id}">{svg}</g>' for id, svg in distinct.items())
            + "</defs>"
        )
        self.number_styles = _number_styles(rules)

    def is_plate(self, symbol: str) -> bool:
        """Whether that piece fills its cell, and has its number in the middle."""
        return symbol in self.number_styles

    def number(self, value: int, kind: str, symbol: str = "") -> str:
        styles = self.number_styles.get(symbol) or self.number_styles[kind]
        return styles[value % len(styles)].format(value)

    def use(self, symbol: str, x: int = 0, y: int = 0) -> str:
        return f'<use href="#{self.ids[symbol]}" x="{x}" y="{y}"/>'
