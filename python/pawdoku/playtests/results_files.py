"""The results files that the play page saves."""

from __future__ import annotations

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from pawdoku.errors import InputError
from pawdoku.files.tables import identify
from pawdoku.playtests.plays import FEELINGS, Play, Stall, check_seconds
from pawdoku.rendering.play import RESULTS_FORMAT, RESULTS_KIND
from pawdoku.rules import Rules
from pawdoku.support.decoding import as_text, clean_text, open_bytes
from pawdoku.support.documents import read_document

# A gap between moves is a stall if it is this long, and this many times the play's usual gap.
_STALL_SECONDS = 20
_STALL_FACTOR = 5


@dataclass(frozen=True)
class Export:
    path: Path
    sitting: tuple[str, str]
    """The batch and the browser: exports that share these replace one another."""
    revision: int
    player: str
    plays: list[Any]


def is_results_file(path: Path) -> bool:
    with as_text(open_bytes(path)) as stream:
        head = stream.read(4096).lstrip()
    return head.startswith("{") and (
        RESULTS_KIND in head or (path.suffix.lower() == ".json" and '"puzzle"' not in head)
    )


def read_export(path: Path, rules: Rules) -> Export:
    data = read_document(path, "results file", RESULTS_FORMAT)
    try:
        if data["rules"]["fingerprint"] != rules._game.about["fingerprint"]:
            raise InputError(f"{path}: these results are for other rules ({data['rules']['name']})")
        batch, session = str(data["batch"]), str(data["session"])
        unnamed = f"{data['player']} ({batch[:6]})" if data["player"] else f"guest ({session[:6]})"
        player = clean_text(str(data["name"]).strip()) or unnamed
        return Export(path, (batch, session), int(data["revision"]), player, list(data["plays"]))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: not a whole results file: {error!r}") from None


def _long_gaps(play: Play, moved_at: list[float]) -> Iterator[Stall]:
    gaps = [later - earlier for earlier, later in pairwise([0.0, *moved_at, play.seconds])]
    limit = max(_STALL_SECONDS, _STALL_FACTOR * statistics.median(gaps))
    for gap, board in zip(gaps, play.boards(), strict=True):
        if gap >= limit:
            yield Stall(board, "long pause")


def read_play(export: Export, data: dict[str, Any], place: str, rules: Rules) -> Play:
    """`order` is the time of its start, until all of the player's plays are ranked."""
    id, puzzle = identify(rules, data)
    if puzzle is None or data["outcome"] not in ("solved", "gave_up", "unfinished"):
        raise ValueError("it has no puzzle, or an unknown outcome")
    seconds, events = check_seconds(data["seconds"]), data["events"]
    play = Play(
        place,
        export.player,
        id,
        puzzle,
        seconds,
        solved=data["outcome"] == "solved" and all(event["type"] != "hint" for event in events),
        order=float(data["started"]),
        warm_up=bool(data["warm_up"]),
        felt=data["felt"] if data["felt"] in FEELINGS else None,
        assists=frozenset(map(str, data.get("assists", ()))),
        moves=[(cell, str(symbol)) for _, cell, symbol in data["moves"]],
    )
    moved_at = [float(move[0]) for move in data["moves"]]
    stalls = {stall.board: stall for stall in _long_gaps(play, moved_at)}
    stalls |= {
        event["board"]: Stall(str(event["board"]), "hint")
        for event in events
        if event["type"] == "hint"
    }
    said = [
        Stall(str(event["board"]), "stuck", clean_text(str(event.get("note", ""))))
        for event in events
        if event["type"] == "stuck"
    ]
    play.stalls = said + [
        stall for stall in stalls.values() if all(stall.board != other.board for other in said)
    ]
    return play
