"""Checks stored steps by replaying them: each must follow from the puzzle and the steps before it."""

from __future__ import annotations

import json
from collections.abc import Sequence

from pawdoku.packs.candidates import Row
from pawdoku.rules import Rules
from pawdoku.steps import stored_steps

_CONCLUSIONS = ("placements", "eliminations")
_NAME_LISTS = ("entities", "partners")


def _pairs(step: Row, name: str) -> set[tuple[int, str]]:
    return {(cell, entity) for cell, entity in step[name]}


def unsound_step(rules: Rules, puzzle: str, solution: str, steps: Sequence[Row]) -> str | None:
    """What holds under any grader: steps agree with the solution, and together reach it."""
    board = list(puzzle)
    for number, step in enumerate(steps, 1):
        placed, eliminated = (_pairs(step, name) for name in _CONCLUSIONS)
        cells = [*step["sources"], *step["empty"], *(cell for cell, _ in placed | eliminated)]
        if (
            max(cells, default=0) >= len(puzzle)
            or {name for _, name in placed | eliminated} - rules.entities.keys()
        ):
            return f"step {number} names a cell or an entity that these rules do not have"
        if (
            any(solution[cell] != rules.entities[name] for cell, name in placed)
            or any(solution[cell] == rules.entities[name] for cell, name in eliminated)
            or any(solution[cell] != "." for cell in step["empty"])
        ):
            return f"step {number} contradicts the solution"
        if any(need >= number - 1 for need in step["needs"]):
            return f"step {number} rests on a step that does not come before it"
        for cell, name in placed:
            board[cell] = rules.entities[name]
    return (
        None
        if "".join(board).replace("x", ".") == solution
        else "the steps do not place every entity"
    )


def _reason(step: Row) -> tuple[str, Row]:
    """Lists of names follow the order of the rules' keys, which JSON tools do not keep."""
    args = {
        name: sorted(map(str, value)) if name in _NAME_LISTS and isinstance(value, list) else value
        for name, value in step["args"].items()
    }
    return step["key"], args | {"targets": None}


def _supports(instances: Sequence[Row], step: Row) -> bool:
    # Several units or pieces can prove one naked single, and which is named depends on the board's turn.
    alike = [
        instance
        for instance in instances
        if step["technique"] == "naked_single"
        or (_reason(instance) == _reason(step) and set(step["sources"]) <= set(instance["sources"]))
    ]
    # So does whether instances with one reason are told as one step.
    return all(
        _pairs(step, name) <= {pair for instance in alike for pair in _pairs(instance, name)}
        for name in _CONCLUSIONS
    )


def incomplete_step(rules: Rules, puzzle: str, steps: Sequence[Row]) -> str | None:
    """Where the steps are the solver's own: the first that lacks some of its sources or needs."""
    own = stored_steps(rules, puzzle)

    def route(steps: Sequence[Row]) -> list[object]:
        return [(step["key"], *(_pairs(step, name) for name in _CONCLUSIONS)) for step in steps]

    if route(own) == route(steps):
        for number, (step, whole) in enumerate(zip(steps, own, strict=True), 1):
            for name in ("sources", "needs"):
                if not set(whole[name]) <= set(step[name]):
                    return f"step {number} lacks some of its {name}"
    return None


def underived_step(rules: Rules, puzzle: str, steps: Sequence[Row]) -> str | None:
    """The first of some sound steps that its technique does not give."""
    engine, index_of = rules._engine, {name: index for index, name in enumerate(rules.entities)}
    board, gone = list(puzzle), set[tuple[int, int]]()
    stage, text, known = None, puzzle, set(gone)
    for number, step in enumerate(steps, 1):
        # The steps of one round all rest on the position before it.
        if stage != (stage := (step["round"], step["technique"])):
            text, known = "".join(board), set(gone)
        concluded = {cell for name in _CONCLUSIONS for cell, _ in step[name]}
        if step["technique"] == "empty":
            still_open = {cell for cell, _ in set(engine.candidates(text)) - known}
            follows = (
                step["key"].startswith("empty.")
                and not concluded
                and still_open.isdisjoint(step["empty"])
            )
        else:
            instances = json.loads(engine.instances(step["technique"], text, list(known)))
            follows = not step["empty"] and _supports(instances, step)
        targets = sorted(concluded | set(step["empty"]))
        if not (follows and targets and step["args"].get("targets") == targets):
            return f"step {number} does not follow by {step['technique']} from the steps before it"
        gone |= {(cell, index_of[name]) for cell, name in step["eliminations"]}
        for cell, name in step["placements"]:
            board[cell] = rules.entities[name]
    return None
