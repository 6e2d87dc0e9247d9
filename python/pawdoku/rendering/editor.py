"""`edit`: the page on which a designer draws a puzzle."""

from __future__ import annotations

import hashlib

from pawdoku.errors import InputError
from pawdoku.files.atomic import write_files
from pawdoku.rendering.pages import render_app
from pawdoku.rules import Messages, Rules, RulesLike
from pawdoku.support.decoding import PathLike, as_path
from pawdoku.support.options import log


def write_editor(
    rules: RulesLike,
    output: PathLike,
    puzzle: str | None = None,
    *,
    messages: Messages | None = None,
) -> None:
    """Write one offline page that edits `puzzle`, or a blank board; see `docs/pages.md`."""
    rules, output = Rules.load(rules, messages), as_path(output)
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: the editor is an .html file")
    text = rules._game.blank() if puzzle is None else rules._game.identify(puzzle)[0]
    page = {
        "puzzle": text,
        "draftKey": hashlib.sha256(f"{rules.source}{text}".encode()).hexdigest()[:16],
        "picksKey": rules._game.about["fingerprint"],
    }
    html = render_app("edit.html", rules, page)
    write_files(output.parent, {output.name: html})
    log.info("wrote %s", output)
