"""A picture for each piece and each terrain: its icon, our art, or its letter."""

from __future__ import annotations

import hashlib
import re
from functools import cache
from html import escape
from importlib.resources import files
from itertools import cycle

from pawdoku.rules import Rules

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WAYS = {"up": (-1, 0, 0), "left": (0, -1, 270), "right": (0, 1, 90), "down": (1, 0, 180)}
"""Rows, columns and degrees."""
_ARROW = '<path d="{}" fill="#222" transform="rotate({} 50 50)"/>'
_PEN = '<g stroke="#222" stroke-width="4" stroke-linejoin="round" stroke-linecap="round">{}</g>'
_WATER = "#58b4f0"
_TINTS = ("#8fcf5a", "#e0a458", "#b48be0", "#f08585", "#4fc7b8")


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


def pictures(rules: Rules) -> dict[str, str]:
    """For each symbol, SVG that fills 100 by 100. A piece that looks along a ray gets an arrow.

    A terrain's symbol follows a tilde, as a piece may have the same.
    """
    about, drawn = rules._game.about, {}
    for piece in about["entities"] + about["clues"]:
        name, symbol, icon = piece["name"], piece["symbol"], piece["icon"]
        ways = [way for ray, way in _WAYS.items() if ray in piece["looks"]]
        wanted = icon or (re.sub(r"_(up|down|left|right)$", "", name) if ways else name)
        shape = art().get(wanted) or _lettering(icon or symbol, piece in about["clues"])
        if ways:
            rows, columns, _ = (11 * sum(axis) for axis in zip(*ways, strict=True))
            shape = f'<g transform="translate({11 - columns} {11 - rows}) scale(.78)">{shape}</g>'
            arrow = "M50 1l20 24H30z" if len(ways) == 1 else "M50 3l7 8H43z"
            shape += "".join(_ARROW.format(arrow, degrees) for *_, degrees in ways)
        drawn[symbol] = _PEN.format(shape)
    return drawn | _tiles(rules)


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

    def use(self, symbol: str, x: int = 0, y: int = 0) -> str:
        return f'<use href="#{self.ids[symbol]}" x="{x}" y="{y}"/>'
