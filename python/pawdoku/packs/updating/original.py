"""The pack that an update starts from, and the choices and translation that it hands on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pawdoku.errors import InputError
from pawdoku.files.pack_file import is_daily, pack_path, read_pack
from pawdoku.packs.candidates import is_same_game
from pawdoku.packs.choices import Choices, as_flag
from pawdoku.packs.dates import date_faults
from pawdoku.packs.updating import recovery
from pawdoku.records import Pack
from pawdoku.rules import Rules
from pawdoku.support.decoding import PathLike
from pawdoku.support.english import listing
from pawdoku.support.options import log


@dataclass(frozen=True)
class Original:
    path: Path
    document: Pack
    rules: Rules
    migrates: bool

    @staticmethod
    def read(path: PathLike, rules: Rules, *, daily: bool, migrate: bool) -> Original:
        """Refuses a pack that cannot be updated as asked, to these `rules`."""
        path, document = pack_path(path), read_pack(path)
        levels, old = document["levels"], Rules.from_dict(document["rules"], str(path))
        if is_daily(document) and not daily:
            raise InputError(f"{path}: this is a daily pack; update it with `pawdoku daily`")
        if daily and not is_daily(document):
            raise InputError(
                f"{path}: this is not a daily pack; update it with `pawdoku pack`, "
                "or give its puzzles dates with `pawdoku daily --from`"
            )
        if not (migrate or is_same_game(rules, old)):
            raise InputError(
                f"{path} was made for other rules or pieces ({old.name}); "
                "add --migrate to keep the levels that still work and replace the others"
            )
        if len({level["id"] for level in levels}) < len(levels):
            raise InputError(f"{path}: a level stands twice; see `pawdoku verify`")
        for fault in date_faults(document["weeks"], dict(enumerate(levels, 1))) if daily else ():
            raise InputError(f"{path}, {fault}; see `pawdoku verify`")
        return Original(path, document, old, bool(migrate))

    def choices(self, asked: Mapping[str, object]) -> Choices:
        """Its own, but for those that are `asked` anew."""
        stored = self.document.get("choices")
        own = recovery.recovered_choices(self.document, self.rules) if stored is None else stored
        try:
            kept = Choices().overruled_by(own)
        except InputError as error:
            raise InputError(f"{self.path}: choices: {error}") from None
        flags = [as_flag(*pair) for pair in kept.stored().items() if asked.get(pair[0]) is None]
        unknown = [as_flag(name) for name in recovery.UNRECOVERABLE if asked.get(name) is None]
        if stored is None:
            log.warning(
                "%s is from a release that stored no choices. Its levels show %s.%s",
                self.path,
                f"{listing(flags)}, which the update keeps" if flags else "nothing more to keep",
                f" They cannot show {listing(unknown)}: give again any that it had."
                * bool(unknown),
            )
        elif flags:
            log.info("keeping %s", listing(flags))
        return kept.overruled_by(asked)

    def worded(self, rules: Rules) -> Rules:
        """`rules` in its translation, if it has one."""
        catalogue = self.document.get("translation")
        if "choices" not in self.document:
            catalogue = recovery.recovered_translation(self.document, self.path)
        if catalogue is None:
            return rules
        try:
            worded = Rules.load(rules, catalogue)
        except InputError as error:
            raise InputError(f"{self.path}: its translation is damaged: {error}") from None
        log.info("keeping its translation (%s)", worded._game.about["language"])
        before, now = self.rules.messages, rules.messages
        if new := [
            repr(key)
            for table in ("pieces", "texts")
            for key in now[table]
            if key not in before[table] and key not in catalogue.get(table, ())
        ]:
            message = "%s: its translation lacks %s; give a newer one with --messages"
            log.warning(message, self.path, listing(new))
        return worded
