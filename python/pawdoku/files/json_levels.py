"""Where a JSON value keeps its puzzles: in objects with a field for each part, or in bare arrays."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, TypeAlias

from pawdoku.files.batches import Number, Record
from pawdoku.files.columns import boards_among, with_plain_cells
from pawdoku.files.delimited import Line, column_name
from pawdoku.files.pack_file import LEVELS_KIND
from pawdoku.files.puzzle_lists import find
from pawdoku.files.request import Reading
from pawdoku.support.decoding import clean_text

Placed: TypeAlias = tuple[int, Any]
Object: TypeAlias = dict[str, Any]

_USUAL_NAMES = ("puzzles", "levels", "games")
_ITEMS_LOOKED_AT = 20
_LONGEST_LABEL = 14
_CONTAINERS = frozenset([list, dict])


def _as_json(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{json.dumps(name)}: {_as_json(field)}" for name, field in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        items = value if {*map(type, value)} == {Number} else map(_as_json, value)
        return f"[{', '.join(items)}]"
    return value if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)


def _text(field: object) -> str | None:
    if field is None or isinstance(field, Number):
        return field
    return clean_text(field if isinstance(field, str) else _as_json(field))


def _has_objects(value: Any) -> bool:
    if not isinstance(value, list):
        return isinstance(value, dict)
    return not _CONTAINERS.isdisjoint(map(type, value)) and any(map(_has_objects, value))


def _is_label(value: object) -> bool:
    return not isinstance(value, list | dict) and len(str(value)) <= _LONGEST_LABEL


def _may_nest_boards(value: Any) -> bool:
    """Most inner objects are a few remarks, and the engine need not be asked about those."""
    is_flat = isinstance(value, dict) and all(map(_is_label, value.values()))
    return not is_flat and _has_objects(value)


def _shape(value: Any) -> frozenset[str]:
    """The names in an object, or in the first of a list."""
    if isinstance(value, list) and value:
        return _shape(value[0])
    return frozenset(value if isinstance(value, dict) else ())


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

    def __init__(self, reading: Reading, source: object) -> None:
        self._rules, self._reading, self._source = reading.rules, reading, source
        self._looks = Counter[str]()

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
                elif any(map(_may_nest_boards, item.values())):
                    yield from self._in_object(place, item, shared)
                else:
                    self._tell_unread(item)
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
                is_flat = isinstance(item, list) and all(map(_is_label, item))
                is_whole = is_flat or (isinstance(item, str) and found.has_rival)
                text = item if is_whole and found.line == found.last_line else found.text
                yield _record(place, {"puzzle": text}, shared, found.problem)
                done = lines[found.last_line][0] + 1

    def _in_object(
        self, place: int, value: Object, shared: Object, is_document: bool = False
    ) -> Iterator[Record]:
        """One row, unless it is a list of levels with remarks about them."""
        fields = self._flattened(value)
        usual = [name for name in _USUAL_NAMES if isinstance(value.get(name), list)]
        lists = usual if is_document else []
        if not lists and not self._is_a_level(fields):
            sound = {name for name, field in fields.items() if self._boards(field)}
            # A damaged level has no board to tell it by, but it is shaped like the others.
            shapes = {_shape(fields[name]) for name in sound} - {frozenset()}
            lists = [name for name in fields if name in sound or _shape(fields[name]) in shapes]
        taken = set(lists)
        others = {name: field for name, field in fields.items() if name not in taken}
        self._tell_unread(others, is_a_row=not lists)
        if not lists:
            yield _record(place, fields, shared)
            return
        if value.get("kind") == LEVELS_KIND:
            others = {}  # The `side` of its rules is only their usual one.
        count = str(sum(len(fields[name]) for name in lists))
        shared = shared | {
            name: field
            for name, field in others.items()
            if (name, field) != ("size", count) and self._bears(name, field)
        }
        for name in lists:
            own = shared | ({"key": name} if len(lists) > 1 else {})
            if isinstance(fields[name], dict):
                yield from self._in_object(place, fields[name], own)
            else:
                yield from self.in_items(((place, item) for item in fields[name]), own)

    def _is_a_level(self, fields: Object) -> bool:
        """A list with one puzzle reads as that puzzle, but beside a longer one it is a list too."""
        own = [field for field in fields.values() if self._own_boards(field)]
        if not all(isinstance(field, list) and self._own_boards(field[0]) for field in own):
            return True
        return bool(own) and sum(map(self._boards, fields.values())) == 1

    def _tell_unread(self, fields: Object, is_a_row: bool = True) -> None:
        """A row's own boards are columns, which are chosen or named later."""
        for name, field in fields.items():
            is_a_column = is_a_row and not isinstance(field, list | dict)
            if is_a_column or self._looks[name] > _ITEMS_LOOKED_AT:
                continue
            self._looks[name] += 1
            kinds = set() if is_a_row and self._own_boards(field) else self._kinds(field)
            # A map beside a list of levels may be the one that they share.
            if "unsolved" in kinds or ("regions" in kinds and not self._own_boards(field)):
                self._reading.tell(f"{self._source}: the boards in `{name}` are not read")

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
        # So does the same shape, where one is damaged.
        shapes = {_shape(inner[name]) for name in inner if kinds[name]}
        if any(_shape(inner[name]) in shapes for name in inner if not kinds[name]):
            return value
        flat: Object = {}
        for name, field in value.items():
            parts = {f"{name}.{key}": part for key, part in inner.get(name, {}).items()}
            flat |= parts if kinds.get(name) else {name: field}
        return flat

    def _own_boards(self, value: Any) -> set[str]:
        if self._rules is None or _is_label(value) or _has_objects(value):
            return set()
        return boards_among(self._rules, [with_plain_cells(_text(value) or "")])

    def _boards(self, value: Any) -> bool:
        return bool(self._kinds(value))

    def _kinds(self, value: Any) -> set[str]:
        """Those of the boards at any depth."""
        inner = [*value.values()] if isinstance(value, dict) else value
        if (own := self._own_boards(value)) or not isinstance(inner, list):
            return own
        with_boards = filter(None, map(self._kinds, inner))
        return set[str]().union(*islice(with_boards, _ITEMS_LOOKED_AT))

    def _bears(self, name: str, field: Any) -> bool:
        if self._rules is None or (isinstance(field, list) and not all(map(_is_label, field))):
            return False
        if "unsolved" in self._kinds(field):
            return False
        return self._rules._game.bears_on_a_puzzle(name, [_text(field) or ""])


def _record(place: int, fields: Object, shared: Object, problem: str | None = None) -> Record:
    named = (shared | fields).items()
    return place, {column_name(clean_text(name)): _text(field) for name, field in named}, problem
