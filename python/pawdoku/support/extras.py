"""Libraries that only some features need."""

from __future__ import annotations

from importlib.util import find_spec

from pawdoku.errors import PawdokuError

_MODULES = {
    "calibrate": ("scipy", "altair", "vl_convert", "jinja2"),
    "dask": ("distributed",),
    "excel": ("fastexcel",),
    "pages": ("jinja2",),
    "reports": ("altair", "vl_convert", "jinja2"),
}


def missing(extra: str, feature: str) -> str | None:
    """What to tell the user, if the extra is not installed."""
    absent = [module for module in _MODULES[extra] if find_spec(module) is None]
    if not absent:
        return None
    return (
        f"{feature} needs {', '.join(absent)}: pip install 'pawdoku[{extra}]' or 'pawdoku[all]' "
        f"(in a checkout, pip install '.[{extra}]')"
    )


def require(extra: str, feature: str) -> None:
    if message := missing(extra, feature):
        raise PawdokuError(message)
