"""Self-contained HTML pages. Every value is escaped unless a template marks it safe."""

from __future__ import annotations

from typing import Any

from pawdoku import extras
from pawdoku.rendering.pieces import Sprites
from pawdoku.rules import Rules, pieces_of
from pawdoku.wording import spoken, word_rules


def render(template: str, **values: Any) -> str:
    extras.require("pages", "An HTML page")
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pawdoku"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["spoken"] = spoken
    return environment.get_template(template).render(**values)


def rule_values(rules: Rules) -> dict[str, Any]:
    """What the `rules.html` template needs."""
    return {
        "rules": rules,
        "sentences": word_rules(rules),
        "pieces": pieces_of(rules),
        "sprites": Sprites(rules),
    }
