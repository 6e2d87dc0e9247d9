"""`edit`: the page on which a designer draws a puzzle."""

from __future__ import annotations

import hashlib
from string import ascii_uppercase

from pawdoku.errors import InputError
from pawdoku.files.atomic import write_files
from pawdoku.rendering.areas import PALETTE
from pawdoku.rendering.pages import render_app
from pawdoku.rules import Messages, Rules, RulesLike
from pawdoku.support.decoding import PathLike, as_path
from pawdoku.support.options import MAX_SIDE, MIN_SIDE, log

_DESCRIBED = ("box", "regions", "entities", "clues", "terrain", "lessons")


def _blank(rules: Rules) -> str:
    """Any regions start as the rows."""
    layers = ["." * rules.side**2]
    if rules.regions in ("irregular", "jigsaw"):
        layers.append("".join(letter * rules.side for letter in ascii_uppercase[: rules.side]))
    return ":".join(layers + layers[:1] * bool(rules.terrain))


def write_editor(
    rules: RulesLike,
    output: PathLike,
    puzzle: str | None = None,
    *,
    messages: Messages | None = None,
) -> None:
    """Write one offline page that edits `puzzle`, or a blank board; see `docs/editor.md`."""
    rules, output = Rules.load(rules, messages), as_path(output)
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: the editor is an .html file")
    about = dict(rules._game.about)
    text, _ = rules._game.identify(_blank(rules) if puzzle is None else puzzle)
    page = {
        "about": {name: about[name] for name in _DESCRIBED},
        "puzzle": text,
        "palette": PALETTE,
        "draftKey": hashlib.sha256(f"{rules.source}{text}".encode()).hexdigest()[:16],
        "picksKey": about["fingerprint"],
    }
    html = render_app("edit.html", rules, page, range(MIN_SIDE, MAX_SIDE + 1))
    write_files(output.parent, {output.name: html})
    log.info("wrote %s", output)
