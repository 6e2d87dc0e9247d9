"""Self-contained HTML pages. Every value is escaped unless a template marks it safe."""

from __future__ import annotations

import base64
import gzip
from functools import cache
from typing import Any

from pawdoku.embedding import engine_file
from pawdoku.rendering.pieces import FRAMES, Sprites
from pawdoku.rules import Rules
from pawdoku.support import extras
from pawdoku.support.english import spoken


def render(template: str, **values: Any) -> str:
    extras.require("pages", "An HTML page")
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pawdoku.rendering"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["spoken"] = spoken
    return environment.get_template(template).render(**values)


def rule_values(rules: Rules) -> dict[str, Any]:
    """What the `rules.html` template needs."""
    about = rules._game.about
    return {"title": about["title"], "about": about, "sprites": Sprites(rules)}


@cache
def _engine() -> dict[str, str]:
    packed = gzip.compress(engine_file("pawdoku.wasm"), mtime=0)
    return {
        "loader": engine_file("pawdoku.mjs").decode(),
        "module": base64.b64encode(packed).decode(),
    }


def render_app(template: str, rules: Rules, page: dict[str, Any]) -> str:
    """A page that carries the engine. Its scripts get `page`."""
    values = rule_values(rules)
    shared = {
        # Written anew, so that the designer's comments stay at home.
        "rules": Rules.from_dict(rules.to_dict()).source,
        "messages": rules._translation,
        "sprites": values["sprites"].ids,
        "numberStyles": values["sprites"].number_styles,
        "numberFrames": FRAMES,
    }
    return render(template, page=page | shared, engine=_engine(), **values)
