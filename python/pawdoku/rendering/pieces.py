"""A picture for each piece, terrain, mark and number: its icon, our art, or its letter.

The board element picks from the same shapes in `pictures.js`, and a test holds the two alike.
"""

from __future__ import annotations

import hashlib
import re
from html import escape
from itertools import cycle

from pawdoku.embedding.board import art, parts
from pawdoku.records import Piece
from pawdoku.rules import Rules

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
IMAGE = re.compile(r"<image [^>]*>")


def xml_safe(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def xml_text(text: object) -> str:
    return escape(xml_safe(str(text)))


def is_image(icon: str | None) -> bool:
    return (icon or "").startswith("data:image/")


def _part(name: str, shape: str = "", **fields: object) -> str:
    return str(parts()["shapes"][name].format(shape=shape, **fields))


def _scaled(shape: str, percent: int, right: int = 0, down: int = 0) -> str:
    margin = (100 - percent) // 2
    return _part("moved", shape, x=margin + right, y=margin + down, scale=percent / 100)


def _shape(piece: Piece, name: str, letter: str, is_clue: bool = False) -> str:
    """As an image, an SVG file runs no script and loads nothing."""
    if is_image(piece["icon"]):
        return _part("image", address=xml_text(piece["icon"]))
    if name in art():
        return art()[name]
    text = piece["icon"] or letter
    size = 68 if len(text) <= 2 else 150 // len(text)
    letters = _part("letters", y=round(50 + size * 0.36), size=size, text=xml_text(text))
    return _part("on_plate", letters) if is_clue and text.isascii() else letters


def _art_name(piece: Piece) -> str:
    """A piece that carries numbers is a plate, where our art has one for it."""
    name = re.sub(r"_(up|down|left|right)$", "", piece["name"]) if piece["looks"] else piece["name"]
    name = piece["icon"] or name
    has_plate = piece["numbered"] and f"{name}_plate" in parts()["plate_inks"]
    return f"{name}_plate" if has_plate else name


def _piece(piece: Piece, is_clue: bool) -> str:
    """One that looks along a ray gets an arrow. An entity that looks every way faces none."""
    shape = _shape(piece, _art_name(piece), piece["symbol"], is_clue)
    rays = [ray for name, ray in parts()["rays"].items() if name in piece["looks"]]
    if not rays or (len(rays) == len(parts()["rays"]) and not is_clue):
        return _scaled(shape, 88) if is_image(piece["icon"]) else shape
    right, down = (-11 * sum(ray[axis] for ray in rays) for axis in ("right", "down"))
    arrow = _part("arrow" if len(rays) == 1 else "small_arrow")
    arrows = "".join(_part("turned", arrow, degrees=ray["degrees"]) for ray in rays)
    return _scaled(shape, 78, right, down) + arrows


def _tile(kind: Piece, tint: str, has_regions: bool) -> str:
    """It lets highlights and a region's colour through, and has a sign for where colour fails."""
    name = kind["icon"] or kind["name"]
    return _part(
        "image_" * is_image(kind["icon"]) + "tile" + "_in_region" * has_regions,
        _shape(kind, name, kind["symbol"].lower()),
        tint=parts()["water_tint"] if name == "water" else tint,
    )


def _mark(mark: Piece, is_across: bool) -> str:
    if mark["icon"] or mark["shape"] == "symbol":
        own = _shape(mark, mark["icon"] or mark["name"], mark["symbol"])
        return _scaled(own, 50) if is_image(mark["icon"]) else _part("disc", _scaled(own, 40))
    if mark["shape"] == "bar":
        return _part("turned", _part("bar"), degrees=90 * is_across)
    return _part("disc", _part(mark["shape"]))


def pictures(rules: Rules) -> dict[str, str]:
    """For each symbol, SVG that fills 100 by 100.

    A terrain's symbol follows a tilde, as a piece may have the same. A mark's follows a bar or a dash,
    as its edge lies.
    """
    about = rules._game.about
    drawn = {piece["symbol"]: _piece(piece, False) for piece in about["entities"]}
    drawn |= {piece["symbol"]: _piece(piece, True) for piece in about["clues"]}
    for kind, tint in zip(about["terrain"], cycle(parts()["tints"])):
        drawn[f"~{kind['symbol']}"] = _tile(kind, tint, about["regions"] in ("irregular", "jigsaw"))
    for mark in about["marks"]:
        drawn |= {edge + mark["symbol"]: _mark(mark, edge == "-") for edge in "|-"}
    return {key: _part("pen", shape) for key, shape in drawn.items()}


def _id_of(svg: str) -> str:
    """By content, so that boards of different rule sets can share a page."""
    return f"p{hashlib.sha256(svg.encode()).hexdigest()[:10]}"


class Sprites:
    """Pictures that are defined once and used many times."""

    def __init__(self, rules: Rules) -> None:
        about, drawn, defined = rules._game.about, pictures(rules), {}

        # Several pictures may hold one image, and it is large.
        def set_apart(image: re.Match[str]) -> str:
            id = _id_of(image[0])
            defined[id] = image[0].replace("<image ", f'<image id="{id}" ')
            return f'<use href="#{id}"/>'

        self.ids = {key: _id_of(svg) for key, svg in drawn.items()}
        for key, id in self.ids.items():
            defined[id] = f'<g id="{id}">{IMAGE.sub(set_apart, drawn[key])}</g>'
        self.definitions = f"<defs>{''.join(defined.values())}</defs>"
        self._open = "open_beside_tag" if "region" in about["numbered"] else "open"
        self._inks = {
            piece["symbol"]: inks
            for piece in about["entities"] + about["clues"]
            if (inks := parts()["plate_inks"].get(_art_name(piece)))
        }

    def is_plate(self, symbol: str) -> bool:
        """Whether that piece fills its cell, and has its number in the middle."""
        return symbol in self._inks

    def number(self, value: int, kind: str, symbol: str = "") -> str:
        """For a square of 100 by 100. In a cell, its look depends on the `symbol` there."""
        inks = self._inks.get(symbol, [""])
        style = "plate" if self.is_plate(symbol) else self._open if symbol == "." else kind
        digits = parts()["numbers"][style].format(value=value, ink=inks[value % len(inks)])
        return _part("number", digits)

    def use(self, symbol: str, x: int = 0, y: int = 0) -> str:
        return f'<use href="#{self.ids[symbol]}" x="{x}" y="{y}"/>'
