"""Self-contained HTML pages. Every value is escaped unless a template marks it safe."""

from __future__ import annotations

import base64
import gzip
import re
from functools import cache
from typing import Any

from pawdoku.embedding import engine_file
from pawdoku.embedding.board import board_script
from pawdoku.rendering.pieces import IMAGE, Sprites, is_image
from pawdoku.rules import Rules
from pawdoku.support import extras
from pawdoku.support.english import spoken


def _with_each_image_once(html: str) -> str:
    """Boards that are drawn apart each define their images, under ids that hold for a whole page."""
    seen: dict[str, int] = {}

    def first_only(image: re.Match[str]) -> str:
        is_repeated = seen.setdefault(image[0], image.start()) < image.start()
        return "" if is_repeated and image[0].startswith("<image id=") else image[0]

    return IMAGE.sub(first_only, html)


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
    return _with_each_image_once(environment.get_template(template).render(**values))


def rule_values(rules: Rules) -> dict[str, Any]:
    """What the `rules.html` template needs."""
    about = rules._game.about
    return {"title": about["title"], "about": about, "sprites": Sprites(rules)}


@cache
def _engine() -> dict[str, str]:
    packed = gzip.compress(engine_file("pawdoku.wasm"), mtime=0)
    return {
        "loader": engine_file("pawdoku.mjs").decode(),
        "board": board_script(),
        "module": base64.b64encode(packed).decode(),
    }


def render_app(template: str, rules: Rules, page: dict[str, Any]) -> str:
    """A page that carries the engine. Its scripts get `page`."""
    values, keys = rule_values(rules), dict(rules.to_dict())
    icons: dict[str, str] = rules.to_dict().get("icons", {})
    # Apart from the rules, which go to the engine with every call; each with the names that have it.
    images = {
        image: [name for name, icon in icons.items() if icon == image]
        for image in filter(is_image, icons.values())
    }
    keys["icons"] = {name: icon for name, icon in icons.items() if icon not in images}
    shared = {
        # Written anew, so that the designer's comments stay at home.
        "rules": Rules.from_dict(keys).source,
        "images": images,
        "messages": rules._translation,
        "sprites": values["sprites"].ids,
    }
    return render(template, page=page | shared, engine=_engine(), **values)
