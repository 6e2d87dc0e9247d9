"""What a search leaves in its folder: rule files, a table and a report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from pawdoku.analysis.records import Discovery
from pawdoku.analysis.rule_check.comparison import comparison_lines, comparison_rows
from pawdoku.analysis.rule_check.variations import Variation, without
from pawdoku.files.atomic import write_files
from pawdoku.files.writing import write_table
from pawdoku.rendering.pages import render
from pawdoku.rendering.svg import board_svg
from pawdoku.rendering.terms import definitions
from pawdoku.rules import Rules
from pawdoku.support import extras
from pawdoku.support.options import log

_SETTINGS = ("techniques", "effort")
# A name may have 100 characters, and this leaves room for a number.
_LONGEST_STEM = 96
_TERMS = ("yield", "tier", "variety", "effort_range", "crux", "rules_needed")


def as_a_file(variation: Variation, rank: int) -> Rules:
    """Under a name of its own, and without the settings that are at their defaults."""
    base, keys = variation.base, variation.keys
    defaults = Rules.from_dict(without(keys, *_SETTINGS)).to_dict()
    for table in _SETTINGS:
        keys[table] = {
            key: one for key, one in keys[table].items() if defaults[table].get(key) != one
        }
    keys |= {"name": f"{base.name[:_LONGEST_STEM]}-{rank}", "title": f"{base.title} {rank}"}
    return Rules.from_dict({key: value for key, value in keys.items() if value not in ({}, [])})


def write_findings(start: Discovery, found: Sequence[Discovery], folder: Path) -> None:
    files, games = {f"{one['name']}.toml": one["rules"].source for one in found}, [start, *found]
    if lacking := extras.missing("pages", "report.html"):
        log.warning("%s", lacking)
    else:
        files["report.html"] = render(
            "exploration.html",
            title=f"Variations of {start['rules'].title}",
            rows=comparison_rows(games),
            games=[*found, start],
            picture=lambda game: board_svg(game["rules"], game["sample"]),
            terms=definitions(_TERMS, None),
        )
    write_files(folder, files)
    write_table(pl.DataFrame([_table_row(game) for game in games]), folder / "table.csv")


def _table_row(game: Discovery) -> dict[str, object]:
    return {
        "name": game["name"],
        "changes": " ".join(game["changes"]),
        "pack_yield": game["pack_yield"],
        **game["tiers"],
        "variety": game["variety"],
        "effort_range": game["effort_range"],
        "crux": game["crux"],
        "rules_needed": " ".join(f"{share:.3f}" for share in game["rules_needed"]),
        "sample": game["sample"],
    }


def discovery_lines(found: Sequence[Discovery]) -> Iterator[str]:
    yield from comparison_lines(found)
    for game in found:
        yield from ["", game["name"], *(f"- {change}" for change in game["changes"])]
