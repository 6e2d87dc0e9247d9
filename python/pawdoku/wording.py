"""English for steps and rules, in the rule set's own names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pawdoku.rules import Rules

_FOR_PIECE = "The {piece} at {cell} needs"
_FOR_UNIT = "Wherever the {entity} of {unit} goes, it needs"
_ONLY_THESE = "{count} more {partners} {pieces}, and only {cells} {is} left"
_BLOCKED = "so no {partner} goes in {targets_or}"
_HIDDEN = "In {unit}, {entities} fit only in {cells}, so nothing else goes there."
_NAKED = "{cells} must be taken and can hold only {entities}, so these go nowhere else in {unit}."

MESSAGES = {
    "box_single": "The {entity} of {unit} has one cell left: {targets}.",
    "line_single": "The {entity} of {unit} has one cell left: {targets}.",
    "naked_single": "Only {a_entity} fits in {targets}.",
    "naked_single.unit": (
        "{Unit} needs all its open cells, and only {a_entity} fits in {targets}."
    ),
    "naked_single.partner": (
        f"{_FOR_PIECE} {{targets}} for {{a_partners}}, and only {{a_entity}} fits there."
    ),
    "no_partner": (
        "No cell in reach of {targets} can hold {a_partners}, so no {entity} goes there."
    ),
    "no_partner.many": (
        "Fewer than {count} cells in reach of {targets} can hold {a_partners}, "
        "so no {entity} goes there."
    ),
    "no_partner.clue": "No {partners} is in reach of {targets}, so no {entity} goes there.",
    "no_partner.clues": (
        "Fewer than {count} cells in reach of {targets} hold {a_partners}, so no {entity} goes there."
    ),
    "last_partner": f"{_FOR_PIECE} {_ONLY_THESE}, so {{placed}}.",
    "last_partner.reserved": f"{_FOR_PIECE} {_ONLY_THESE}, so nothing else goes in {{targets_or}}.",
    "intersection": (
        "The {entity} of {unit} must be in {other_unit}, "
        "so no other cell of {other_unit} holds {a_entity}."
    ),
    "partner_line": (
        f"{_FOR_PIECE} {{a_partners}} in {{cells_or}}, {_BLOCKED}, "
        "which would share a unit with each of those."
    ),
    "partner_line.many": (
        f"{_FOR_PIECE} {{count}} of {{cells}} to hold {{a_partners}}, {_BLOCKED}, "
        "which would leave too few of those."
    ),
    "pair.hidden": _HIDDEN,
    "pair.naked": _NAKED,
    "shared_threat": (
        "Wherever the {entity} of {unit} goes, it takes or threatens {targets}, "
        "so no {other} goes there."
    ),
    "unit_partner": (
        f"{_FOR_UNIT} {{a_partners}} in {{cells_or}}, {_BLOCKED}, "
        "which would share a unit with each of those."
    ),
    "unit_partner.many": (
        f"{_FOR_UNIT} {{count}} of {{cells}} to hold {{a_partners}}, {_BLOCKED}, "
        "which would leave too few of those."
    ),
    "unit_partner.place": f"{_FOR_UNIT} {_ONLY_THESE}, so {{placed}}.",
    "unit_partner.reserved": f"{_FOR_UNIT} {_ONLY_THESE}, so nothing else goes in {{targets_or}}.",
    "subset.hidden": _HIDDEN,
    "subset.naked": _NAKED,
    "fish": (
        "In {units}, the {entity} fits only in {other_units}, "
        "so no other cell of {other_units} holds {a_entity}."
    ),
    "empty.unit_complete": "{Unit} has all that it needs, so {targets} {targets_is} empty.",
    "empty.no_entity": "Nothing may stand in {targets_or}, so {they_are} empty.",
}


def cell_name(cell: int, side: int) -> str:
    return f"r{cell // side + 1}c{cell % side + 1}"


def spoken(name: str) -> str:
    return name.replace("_", " ")


def with_article(name: str) -> str:
    vowel = name.lower().startswith(("a", "e", "i", "o", "8")) or name.lower().startswith("um")
    return f"{'an' if vowel else 'a'} {spoken(name)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def _phrases(name: str, value: Any, side: int) -> dict[str, str]:
    """The forms of one argument that a message may use."""
    if name == "cell":
        return {name: cell_name(value, side)}
    if name in ("cells", "targets"):
        names = [cell_name(cell, side) for cell in value]
        verb = {"is" if name == "cells" else "targets_is": "is" if len(names) == 1 else "are"}
        return {name: listing(names), f"{name}_or": listing(names, "or"), **verb}
    if name in ("unit", "other_unit"):
        text = f"{value['kind']} {value['number']}"
        return {name: text, name.capitalize(): text.capitalize()}
    if name in ("units", "other_units"):
        return {name: f"{value[0]['kind']}s {listing([str(unit['number']) for unit in value])}"}
    if name == "entities":
        return {name: listing([f"the {spoken(piece)}" for piece in value])}
    if name == "partners":
        return {
            name: listing([spoken(piece) for piece in value], "or"),
            "a_partners": listing([with_article(piece) for piece in value], "or"),
        }
    if name == "count":
        return {name: str(value), "pieces": "" if value == 1 else "pieces"}
    return {name: spoken(value), f"a_{name}": with_article(value)}


def word_step(step: Mapping[str, Any], side: int) -> str:
    phrases = {
        "they_are": "it is" if len(step["args"]["targets"]) == 1 else "they are",
        "placed": listing(
            [
                f"{with_article(name)} goes in {cell_name(cell, side)}"
                for cell, name in step["placements"]
            ]
        ),
    }
    for name, value in step["args"].items():
        phrases |= _phrases(name, value, side)
    return MESSAGES[step["key"]].format_map(phrases).replace(" ,", ",")


def _word_reach(offsets: list[list[int]], side: int) -> str:
    reach = {(rows, columns) for rows, columns in offsets}
    near = {(rows, columns) for rows in (-1, 0, 1) for columns in (-1, 0, 1)} - {(0, 0)}
    jumps = {(r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if abs(r) != abs(c)}
    steps = range(1, side)
    named = {
        "next to it": {offset for offset in near if 0 in offset},
        "diagonally next to it": {offset for offset in near if 0 not in offset},
        "in the eight cells around it": near,
        "a knight's move away": jumps,
        "anywhere above it": {(-step, 0) for step in steps},
        "anywhere below it": {(step, 0) for step in steps},
        "anywhere to its left": {(0, -step) for step in steps},
        "anywhere to its right": {(0, step) for step in steps},
    }
    for phrase, cells in named.items():
        if cells == reach:
            return phrase

    def way(rows: int, columns: int) -> str:
        parts = [
            (rows, "down" if rows > 0 else "up"),
            (columns, "right" if columns > 0 else "left"),
        ]
        return " and ".join(f"{abs(count)} {word}" for count, word in parts if count)

    return f"in these cells: {'; '.join(way(*offset) for offset in offsets)}"


def _word_rule(rule: Mapping[str, Any], reach: str) -> str:
    least, most = rule.get("at_least", 0), rule.get("at_most")
    holders = [spoken(name) for name in rule["each"]]
    if most == 0:
        seen = listing([with_article(name) for name in rule["sees"]], "or")
        return f"No {listing(holders, 'or')} has {seen} {reach}."
    if most is None:
        count = f"at least {least}"
    else:
        count = (
            f"exactly {most}"
            if least == most
            else f"{least} to {most}"
            if least
            else f"at most {most}"
        )
    # A name's plural cannot be guessed: geese, sheep.
    pieces = "" if (least if most is None else most) == 1 else " pieces"
    seen = listing([spoken(name) for name in rule["sees"]], "or")
    return f"Each {listing(holders)} has {count} {seen}{pieces} {reach}."


def word_rules(rules: Rules) -> list[str]:
    """The rules for players; a rule without a `text` gets a sentence."""
    entities = [spoken(name) for name in rules.entities]
    each = (
        f"one {listing(entities, 'and one')}"
        if len(entities) < 3
        else f"one each of {listing(entities)}"
    )
    sentences = [f"Every row, column and box holds exactly {each}."]
    if len(entities) < rules.side:
        sentences[0] += " All other cells stay empty."
    remarks = {
        "next to it": " (Diagonals do not count.)",
        "anywhere": " (Sight runs to the edge, and nothing blocks it.)",
    }
    for rule in rules.to_dict()["rules"]:
        reach = _word_reach(rule["within"], rules.side)
        remark = (
            remarks.pop("anywhere", "") if reach.startswith("anywhere") else remarks.get(reach, "")
        )
        sentences.append((rule.get("text") or _word_rule(rule, reach)) + remark)
    return sentences
