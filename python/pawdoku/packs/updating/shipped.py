"""What becomes of each shipped level in an update."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace

from pawdoku.errors import InputError
from pawdoku.files.pack_file import is_daily
from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool, is_same_game
from pawdoku.packs.selection import Selection
from pawdoku.packs.updating.migration import Carried, respelling, rules_with_stale_texts
from pawdoku.packs.updating.original import Original
from pawdoku.records import TIERS, Level
from pawdoku.rendering.play import saves_name
from pawdoku.support.english import counted
from pawdoku.support.options import log

_EXCLUDED = "it is excluded"


class Shipped:
    """Without an `original`, nothing has shipped. Ids and boards are those of the pool's rules."""

    def __init__(self, original: Original | None, pool: Pool, excluded: Set[str]) -> None:
        self.original = original
        self.sizes = dict.fromkeys(TIERS, 0)
        self.kept: dict[str, Candidate] = {}
        self.boards: dict[str, str] = {}
        """Of the levels that are still puzzles of this game, by each id that they have had."""
        self.retired: set[str] = set()
        self.retired_puzzles: list[str] = []
        self.former_saves: list[str] = []
        self._places: dict[tuple[str, int], Carried] = {}
        if original:
            self._lay_out(self._carried(original, pool))
            self._retire(original, excluded)
            self._grade(original, pool)

    def _carried(self, original: Original, pool: Pool) -> list[Carried]:
        document = original.document
        self.retired = set(document.get("retired", ()))
        self.retired_puzzles = list(document.get("retired_puzzles", ()))
        ended = [] if is_same_game(original.rules, pool.rules) else [saves_name(original.rules)]
        earlier = [name for name in document.get("former_saves", ()) if name not in ended]
        self.former_saves = earlier + ended
        if not original.migrates:
            return [Carried(level, level) for level in document["levels"]]
        for number in rules_with_stale_texts(original.rules, pool.rules):
            message = 'rule %d has changed, but its `text` has not; is it still true? "%s"'
            log.warning(message, number, pool.rules.sentences[number])
        respelled = respelling(original.rules, pool.rules, document["levels"])
        rows = pool.graded(map(respelled, self.retired_puzzles))
        self.retired_puzzles = [row["puzzle"] for row in rows if row["solution"]]
        self.retired |= {row["id"] for row in rows if row["solution"]}
        return respelled.carry(document["levels"], pool.threads)

    def _lay_out(self, levels: Sequence[Carried]) -> None:
        for one in levels:
            tier = one.shipped["tier"]
            self.sizes[tier] += 1
            self._places[tier, self.sizes[tier]] = one
            if one.level:
                self.boards |= dict.fromkeys(_ids_of(one.level), one.level["puzzle"])
            else:
                self.retired.add(one.shipped["id"])

    def _retire(self, original: Original, excluded: Set[str]) -> None:
        named = {
            place: one.level
            for place, one in self._places.items()
            if one.level and not excluded.isdisjoint(_ids_of(one.level))
        }
        if named and is_daily(original.document) and not original.migrates:
            message = "%s: %s among the excluded puzzles, but no day changes without --migrate"
            log.warning(message, original.path, f"it has {counted(len(named), 'level')}")
            return
        if self._places and excluded and not named and not is_daily(original.document):
            log.warning("%s: none of its levels is among the excluded puzzles", original.path)
        for place, level in named.items():
            self._places[place] = replace(self._places[place], level=None, loss=_EXCLUDED)
            self.retired.add(level["id"])
            self.retired_puzzles.append(level["puzzle"])

    def _grade(self, original: Original, pool: Pool) -> None:
        levels = {place: one.level for place, one in self._places.items() if one.level}
        results = pool.graded(level["puzzle"] for level in levels.values())
        for (place, level), result in zip(levels.items(), results, strict=True):
            if (result["status"], result["id"]) != ("fair", level["id"]):
                by_id = f", or exclude it by its id, {level['id']}"
                raise InputError(
                    f"{original.path}, {self._name(*place)}: this level was changed or is no longer "
                    f"fair; add --migrate{by_id * (not is_daily(original.document))}"
                )
            shipped = policy.as_shipped(Candidate(result), level)
            self.kept[level["id"]] = replace(shipped, position=place[1])

    def _name(self, tier: str, position: int) -> str:
        is_dated = self.original and is_daily(self.original.document)
        return self._places[tier, position].shipped["date"] if is_dated else f"{tier} {position}"

    def keep_in(self, selection: Selection) -> None:
        """Puts each kept level back in its place, with its present grade."""
        for (tier, position), one in self._places.items():
            if one.level and self.original:
                place = f"{self.original.path}, {self._name(tier, position)}"
                selection.fix(self.kept[one.level["id"]], position, place)
            else:
                selection.holes[tier].append((position - 0.5) / self.sizes[tier])

    def report_changes(self, after: Sequence[Level]) -> None:
        if not self.original:
            return
        replaced, new_days = 0, []
        for level in after:
            place, id = (level["tier"], level["position"]), level["id"]
            if not (old := self._places.get(place)):
                if is_daily(self.original.document):
                    new_days.append(level["date"])
                else:
                    log.info("%s %d: added %s", *place, id)
            elif old.loss:
                replaced += 1
                message = "%s: replaced %s with %s: %s"
                log.info(message, self._name(*place), old.shipped["id"], id, old.loss)
            elif self.original.migrates:
                log.info("%s: kept %s", self._name(*place), _as_kept(old.shipped, level))
        if new_days:
            log.info("added the days from %s to %s", new_days[0], new_days[-1])
        log.info(
            "kept %d of %d levels; %d are new%s",
            len(self.kept),
            len(self._places),
            len(after) - len(self.kept),
            f", of which {replaced} replaced others" * bool(replaced),
        )


def _ids_of(level: Level) -> list[str]:
    return [level["id"], *level.get("former_ids", ())]


def _as_kept(old: Level, new: Level) -> str:
    tier = new["grade"]["tier"]
    return (
        old["id"]
        + f" as {new['id']}" * (old["id"] != new["id"])
        + f", though its techniques are now {tier}"
        * (tier not in (old["grade"]["tier"], new["tier"]))
    )
