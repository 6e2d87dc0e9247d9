"""Self-contained HTML pages. Every value is escaped unless a template marks it safe."""

from __future__ import annotations

from typing import Any

from pawdoku.rendering.pieces import Sprites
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
