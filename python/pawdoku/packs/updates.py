"""The shipped pack that an update starts from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from pawdoku.decoding import PathLike
from pawdoku.errors import InputError
from pawdoku.files.pack_file import pack_path, read_pack
from pawdoku.options import log
from pawdoku.packs.candidates import Row, check_same_game
from pawdoku.packs.selection import Selection
from pawdoku.rules import TIERS, Rules


class Shipped:
    """Without a `path`, nothing has shipped. Levels are by id, in play order."""

    def __init__(self, rules: Rules, path: PathLike | None, excluded: Set[str]) -> None:
        self._path = path
        document = {"levels": []} if path is None else _read(rules, path)
        self.levels: dict[str, Row] = {level["id"]: level for level in document["levels"]}
        self.kept = {id: level for id, level in self.levels.items() if id not in excluded}
        self.retired: set[str] = {*document.get("retired", ()), *self.levels.keys() & excluded}
        if self.levels and excluded and len(self.kept) == len(self.levels):
            log.warning("%s: none of its levels is among the excluded puzzles", path)
        self.sizes = Counter(level["tier"] for level in self.levels.values())

    def keep_in(self, selection: Selection, rows: Mapping[str, Row]) -> None:
        """Puts each kept level back in its place; `rows` has their present grades."""
        for tier in TIERS:
            ids = [id for id, level in self.levels.items() if level["tier"] == tier]
            for position, id in enumerate(ids, 1):
                place, level, row = f"{self._path}, {tier} {position}", self.levels[id], rows[id]
                if id not in self.kept:
                    selection.holes[tier].append((position - 0.5) / len(ids))
                    continue
                if (row["status"], row["id"]) != ("fair", id):
                    raise InputError(
                        f"{place}: this level was changed or is no longer fair; exclude it by its id, {id}"
                    )
                stays = {name: level.get(name) for name in ("basis", "why", "seconds")}
                selection.fix(row | stays | {"ships_in": tier, "shipped": level}, position, place)

    def report_changes(self, after: Sequence[Row]) -> None:
        old = {(level["tier"], level["position"]): id for id, level in self.levels.items()}
        new = [
            level for level in after if old.get((level["tier"], level["position"])) != level["id"]
        ]
        for level in new:
            previous = old.get((level["tier"], level["position"]))
            what = f"replaced {previous} with" if previous else "added"
            log.info("%s %d: %s %s", level["tier"], level["position"], what, level["id"])
        log.info(
            "kept %d of %d levels; %d are new", len(after) - len(new), len(self.levels), len(new)
        )


def _read(rules: Rules, path: PathLike) -> Row:
    document = read_pack(path)
    check_same_game(rules, Rules.from_dict(document["rules"], str(pack_path(path))), path)
    if len({level["id"] for level in document["levels"]}) < len(document["levels"]):
        raise InputError(f"{path}: a level stands twice; see `pawdoku verify`")
    return document
