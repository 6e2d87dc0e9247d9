"""Where a JSON value keeps its puzzles: in objects with a field for each part, or in bare arrays."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypeAlias

from pawdoku.files.batches import Number, Record
from pawdoku.files.columns import boards_among, with_plain_blanks
from pawdoku.files.delimited import Line, column_name
from pawdoku.files.puzzle_lists import find
from pawdoku.rules import Rules
from pawdoku.support.decoding import clean_text

Placed: TypeAlias = tuple[int, Any]
Object: TypeAlias = dict[str, Any]

_USUAL_NAMES = ("puzzles", "levels", "games")
_ITEMS_LOOKED_AT = 20
_LONGEST_LABEL = 14


def _as_json(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{json.dumps(name)}: {_as_json(field)}" for name, field in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    return value if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)


def _text(field: object) -> str | None:
    if field is None or isinstance(field, Number):
        return field
    return clean_text(field if isinstance(field, str) else _as_json(field))


def _has_objects(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_has_objects, value)))


def _is_label(value: object) -> bool:
    return not isinstance(value, list | dict) and len(str(value)) <= _LONGEST_LABEL


def _lines_of(value: Any) -> Iterator[str]:
    """As a text file would have it: a row of labels on one line, and a blank line after a grid."""
    if not isinstance(value, list):
        yield from (_text(value) or "").splitlines()
    elif all(map(_is_label, value)):
        yield " ".join("_".join((_text(label) or "").split()) or "." for label in value)
    else:
        for item in value:
            yield from _lines_of(item)
        yield ""


class Finder:
    """Without rules, only the usual names tell where the rows are."""

    def __init__(self, rules: Rules | None) -> None:
        self._rules = rules

    def in_document(self, value: Any) -> Iterator[Record]:
        if isinstance(value, list) and value and all(map(_is_label, value)):
            value = [value]
        if isinstance(value, list):
            return self.in_items(enumerate(value), {})
        return self._in_object(0, value, {}, is_document=True)

    def in_items(self, items: Iterable[Placed], shared: Object) -> Iterator[Record]:
        """`shared` has what the objects around them say of their puzzles."""
        for has_objects, run in groupby(items, lambda item: _has_objects(item[1])):
            if not has_objects:
                yield from self._in_bare_values([*run], shared)
                continue
            for place, item in run:
                if isinstance(item, list):
                    yield from self.in_items(((place, inner) for inner in item), shared)
                elif any(map(_has_objects, item.values())):
                    yield from self._in_object(place, item, shared)
                else:
                    yield _record(place, item, shared)

    def _in_bare_values(self, items: Sequence[Placed], shared: Object) -> Iterator[Record]:
        """They are read as the lines of a file, as several may be the rows or layers of one puzzle."""
        lines: list[Line] = [
            (index, text) for index, (_, item) in enumerate(items) for text in _lines_of(item)
        ]
        done = 0
        for found in [*(find(self._rules, lines)[0] if self._rules else []), None]:
            first = lines[found.line][0] if found else len(items)
            yield from (
                _record(place, {"puzzle": item}, shared) for place, item in items[done:first]
            )
            if found:
                place, item = items[first]
                is_one_string = isinstance(item, str) and found.line == found.last_line
                text = item if is_one_string and found.has_rival else found.text
                yield _record(place, {"puzzle": text}, shared, found.problem)
                done = lines[found.last_line][0] + 1

    def _in_object(
        self, place: int, value: Object, shared: Object, is_document: bool = False
    ) -> Iterator[Record]:
        """One row, unless it is a list of levels with remarks about them."""
        fields = self._flattened(value)
        usual = [name for name in _USUAL_NAMES if isinstance(value.get(name), list)]
        lists = usual if is_document else []
        if not lists and not any(map(self._own_boards, fields.values())):
            lists = [name for name, field in fields.items() if self._boards(field)]
        if not lists:
            yield _record(place, fields, shared)
            return
        shared = shared | {
            name: field
            for name, field in fields.items()
            if name not in lists and self._bears(name, field)
        }
        for name in lists:
            own = shared | ({"key": name} if lists[1:] else {})
            if isinstance(fields[name], dict):
                yield from self._in_object(place, fields[name], own)
            else:
                yield from self.in_items(((place, item) for item in fields[name]), own)

    def _flattened(self, value: Object) -> Object:
        """Inner objects that hold the parts of one puzzle give their fields, named as `board.cells`."""
        if self._own_boards(value.get("puzzle")) == {"unsolved"}:
            return value
        inner = {
            name: self._flattened(field) for name, field in value.items() if isinstance(field, dict)
        }
        kinds = {
            name: set[str]().union(*map(self._own_boards, fields.values()))
            for name, fields in inner.items()
        }
        # The same kind of board in two of them makes them two puzzles.
        if sum(map(len, kinds.values())) > len(set[str]().union(*kinds.values())):
            return value
        flat: Object = {}
        for name, field in value.items():
            parts = {f"{name}.{key}": part for key, part in inner.get(name, {}).items()}
            flat |= parts if kinds.get(name) else {name: field}
        return flat

    def _own_boards(self, value: Any) -> set[str]:
        if self._rules is None or value is None or _has_objects(value):
            return set()
        return boards_among(self._rules, [with_plain_blanks(_text(value) or "")])

    def _boards(self, value: Any) -> bool:
        """Whether there is one at any depth."""
        if _is_label(value):
            return False
        if self._own_boards(value):
            return True
        inner = [*value.values()] if isinstance(value, dict) else value
        return isinstance(inner, list) and any(map(self._boards, inner[:_ITEMS_LOOKED_AT]))

    def _bears(self, name: str, field: Any) -> bool:
        if self._rules is None or isinstance(field, list):
            return False
        return self._rules._game.bears_on_a_puzzle(name, [_text(field) or ""])


def _record(place: int, fields: Object, shared: Object, problem: str | None = None) -> Record:
    named = (shared | fields).items()
    return place, {column_name(clean_text(name)): _text(field) for name, field in named}, problem
