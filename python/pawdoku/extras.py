"""Libraries that only some features need."""

from __future__ import annotations

from importlib.util import find_spec

from pawdoku.errors import PawdokuError

_MODULES = {"dask": ("distributed",)}


def require(extra: str, feature: str) -> None:
    missing = [module for module in _MODULES[extra] if find_spec(module) is None]
    if missing:
        raise PawdokuError(
            f"{feature} needs the extra `{extra}` ({', '.join(missing)} is not installed): "
            f"pip install 'pawdoku[{extra}]', or in a checkout pip install '.[{extra}]'"
        )
