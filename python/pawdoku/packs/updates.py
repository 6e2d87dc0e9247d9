"""The shipped pack that an update starts from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from pawdoku.errors import InputError
from pawdoku.files.pack_file import pack_path, read_pack
from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import check_same_game
from pawdoku.packs.selection import Selection
from pawdoku.records import TIERS, Level, Pack
from pawdoku.rules import Rules
from pawdoku.support.decoding import PathLike
from pawdoku.support.options import log


class Shipped:
    """Without a `path`, nothing has shipped. Levels are by id, in play order."""

    def __init__(self, rules: Rules, path: PathLike | None, excluded: Set[str]) -> None:
        self._path, self.is_update = path, path is not None
        document = None if path is None else _read(rules, path)
        self.levels = {level["id"]: level for level in document["levels"]} if document else {}
        self.kept = {id: level for id, level in self.levels.items() if id not in excluded}
        self.retired = {
            *(document.get("retired", ()) if document else ()),
            *self.levels.keys() & excluded,
        }
        if self.levels and excluded and len(self.kept) == len(self.levels):
            log.warning("%s: none of its levels is among the excluded puzzles", path)
        self.sizes = {tier: len(self._ids_of(tier)) for tier in TIERS}

    def _ids_of(self, tier: str) -> list[str]:
        return [id for id, level in self.levels.items() if level["tier"] == tier]

    def keep_in(self, selection: Selection, graded: Mapping[str, Candidate]) -> None:
        """Puts each kept level back in its place, with its present grade."""
        for tier in TIERS:
            for position, id in enumerate(self._ids_of(tier), 1):
                place, level, result = (
                    f"{self._path}, {tier} {position}",
                    self.levels[id],
                    graded[id].result,
                )
                if id not in self.kept:
                    selection.holes[tier].append((position - 0.5) / self.sizes[tier])
                    continue
                if (result["status"], result["id"]) != ("fair", id):
                    raise InputError(
                        f"{place}: this level was changed or is no longer fair; exclude it by its id, {id}"
                    )
                selection.fix(policy.as_shipped(graded[id], level), position, place)

    def report_changes(self, after: Sequence[Level]) -> None:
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


def _read(rules: Rules, path: PathLike) -> Pack:
    document = read_pack(path)
    check_same_game(rules, Rules.from_dict(document["rules"], str(pack_path(path))), path)
    if len({level["id"] for level in document["levels"]}) < len(document["levels"]):
        raise InputError(f"{path}: a level stands twice; see `pawdoku verify`")
    return document
