"""A rule file read as plainly as can be, and a checker of finished boards. Neither knows the engine.

Pieces go by their symbols, terrain by its symbol after `~`, and marks by theirs after `|`. What a rule
is about stands at a place: a cell's index, a mark's two cells, or a name such as "r1" or "board".
"""

import math
import re
import tomllib
from collections import namedtuple
from itertools import pairwise, product

REACHES = {
    "orthogonal": lambda r, c: abs(r) + abs(c) == 1,
    "diagonal": lambda r, c: abs(r) == abs(c) == 1,
    "king": lambda r, c: max(abs(r), abs(c)) == 1,
    "knight": lambda r, c: abs(r * c) == 2,
    "up": lambda r, c: c == 0 and r < 0,
    "down": lambda r, c: c == 0 and r > 0,
    "left": lambda r, c: r == 0 and c < 0,
    "right": lambda r, c: r == 0 and c > 0,
}
RAYS = ["up", "down", "left", "right"]
AREAS = ["row", "column", "region", "board"]
SUBJECTS = {name: name for name in ["empty", "cell", *AREAS]} | {"box": "region"}
ANY_COUNT = range(257)

Rule = namedtuple("Rule", "each parts own")
"""One of its `parts` must hold: the rule's own clause, or that of its exception."""
Clause = namedtuple("Clause", "sees offsets in_region blockers counts")
"""`counts` are those allowed, in order; None where the puzzle shows the number."""


class NaiveRules:
    def __init__(self, source):
        self.data = data = tomllib.loads(source)
        self.box = data.get("box", [3, 3]) if data.get("regions", "boxes") == "boxes" else None
        self.entities = list(data["entities"].values())
        self.clues = list(data.get("clues", {}).values())
        self.symbols = data["entities"] | data.get("clues", {})
        self.grounds = {name: f"~{symbol}" for name, symbol in data.get("terrain", {}).items()}
        self.mark_kinds = {name: f"|{symbol}" for name, symbol in data.get("marks", {}).items()}
        counts = [rule.get("exactly") for rule in data.get("rules", [])]
        self.has_entries = bool(self.mark_kinds) or "number" in counts
        self.lay("." * (math.prod(self.box) if self.box else data.get("side", 9)) ** 2)

    def lay(self, puzzle):
        """Takes the side and the layers of `puzzle`, and returns its cells."""
        cells, *layers = "".join(puzzle).split(":")
        self.entries = layers.pop() if layers and re.search("=|^$", layers[-1]) else ""
        self.terrain = (layers.pop() if layers else "." * len(cells)) if self.grounds else ""
        self.regions = "".join(layers)
        self.side = math.isqrt(len(cells))
        self.cells = range(self.side**2)
        self.edges = [(i, i + 1) for i in self.cells if (i + 1) % self.side]
        self.edges += [(i, i + self.side) for i in self.cells[: -self.side]]
        self._lay_units()
        self._lay_entries()
        self.quotas = self._quotas()
        self.rules = [self._rule(rule) for rule in self.data.get("rules", [])]
        return cells

    def _lay_units(self):
        side, box = self.side, self.box
        keys = {"r": lambda i: i // side, "c": lambda i: i % side}
        if box:
            keys["region"] = lambda i: (i // side // box[0], i % side // box[1])
        elif self.regions:
            keys["region"] = self.regions.__getitem__
        self.areas = {
            f"{prefix}{number}": [i for i in self.cells if key(i) == value]
            for prefix, key in keys.items()
            for number, value in enumerate(dict.fromkeys(map(key, self.cells)), 1)
        }
        self.extras = []
        for extra in self.data.get("extra_units", []):
            if extra == "diagonals":
                self.extras += [[i * side + i for i in range(side)]]
                self.extras += [[i * side + side - 1 - i for i in range(side)]]
            else:
                self.extras += [[*map(self.place, extra)]]
        self.units = [*self.extras, *self.areas.values()]
        self.areas["board"] = list(self.cells)

    def _lay_entries(self):
        self.numbers, self.marks = {}, {}
        for entry in filter(None, self.entries.split("/")):
            name, value = entry.split("=")
            if "-" in name:
                self.marks[self.place(name)] = f"|{value}"
            else:
                self.numbers[self.place(name)] = int(value)

    def place(self, name):
        found = re.findall(r"r(\d+)c(\d+)", name)
        cells = sorted((int(r) - 1) * self.side + int(c) - 1 for r, c in found)
        return tuple(cells) if len(cells) > 1 else cells[0] if cells else name

    def name(self, place):
        if isinstance(place, tuple):
            return "-".join(map(self.name, place))
        return (
            place if place in self.areas else f"r{place // self.side + 1}c{place % self.side + 1}"
        )

    def text(self, cells, regions=None, terrain=None, entries=None):
        """`cells` with the layers that are laid, or with others. `entries` maps places to values."""
        layers = ["".join(regions or self.regions), "".join(terrain or self.terrain)]
        written = self.entries
        if entries is not None:
            written = "/".join(
                f"{self.name(at)}={str(it).lstrip('|')}" for at, it in entries.items()
            )
        return ":".join(["".join(cells), *filter(None, layers), *[written] * self.has_entries])

    def _quotas(self):
        """Of the entities that have one."""
        given, named = self.data.get("per_unit", 1), self.data["entities"]
        given = self.side // len(named) if given == "equal" else given
        table = given if isinstance(given, dict) else dict.fromkeys(named, given)
        return {named[name]: table.get(name, 1) for name in named if table.get(name) != "any"}

    def _named(self, names):
        known = SUBJECTS | self.symbols | self.grounds | self.mark_kinds
        return frozenset(known[name] for name in ([names] if isinstance(names, str) else names))

    def _rule(self, rule):
        parts = [rule, rule["unless"]] if "unless" in rule else [rule]
        return Rule(self._named(rule["each"]), (*map(self._clause, parts),), rule.get("own", False))

    def _clause(self, rule):
        within, span, offsets = rule.get("within", []), range(1 - self.side, self.side), set()
        within = [within] if isinstance(within, str) else within
        for part in within:
            if part == "here":
                offsets.add((0, 0))
            elif isinstance(part, list):
                offsets.add(tuple(part))
            elif part != "region":
                offsets |= {offset for offset in product(span, span) if REACHES[part](*offset)}
        match rule.get("exactly"):
            case None:
                counts = ANY_COUNT[rule.get("at_least", 0) : rule.get("at_most", 256) + 1]
            case "number":
                counts = None
            case exactly:
                counts = tuple(sorted({*exactly})) if isinstance(exactly, list) else (exactly,)
        sees, blockers = self._named(rule["sees"]), self._named(rule.get("blocked_by", []))
        return Clause(sees, frozenset(offsets), "region" in within, blockers, counts)

    def allowed(self, place, clause):
        if clause.counts is None:
            return (self.numbers[place],) if place in self.numbers else ANY_COUNT
        return clause.counts

    def places(self, subject):
        """Wherever it can be."""
        if subject in AREAS:
            pattern = {"row": r"r\d", "column": r"c\d"}.get(subject, subject)
            return [name for name in self.areas if re.match(pattern, name)]
        return self.edges if subject[0] == "|" else self.cells

    def holders(self, board, rule):
        """The place of each thing that `rule` is about. A piece and the cell under it are two."""
        return [
            place
            for subject in sorted(rule.each)
            for place in self.places(subject)
            if subject in AREAS or self.has(board, place, {subject})
        ]

    def sight_lines(self, place, clause):
        """Each cell in reach, with the cells and edges where a blocker would hide it."""
        if not isinstance(place, int):
            return {cell: [] for cell in self.areas.get(place, place)}
        (row, column), lines = divmod(place, self.side), {}
        for r, c in sorted(clause.offsets):
            if 0 <= row + r < self.side and 0 <= column + c < self.side:
                far, distance = r * self.side + c, abs(r + c) * bool(clause.blockers)
                way = [place + far // distance * n for n in range(distance + 1)] if distance else []
                lines[place + far] = [*way[1:-1], *pairwise(sorted(way))]
        for name in self.places("region") if clause.in_region else []:
            if place in self.areas[name]:
                lines |= {cell: [] for cell in self.areas[name] if cell != place}
        return lines

    def reach(self, board, place, clause):
        return [
            cell
            for cell, nearer in self.sight_lines(place, clause).items()
            if not any(self.has(board, one, clause.blockers) for one in nearer)
        ]

    def has(self, board, place, pieces):
        if isinstance(place, tuple):
            return self.marks.get(place) in pieces
        return (
            board[place] in pieces
            or f"~{self.terrain[place : place + 1]}" in pieces
            or ("empty" in pieces and board[place] in ".x")
            or ("cell" in pieces and board[place] not in self.clues)
        )

    def seen(self, board, place, clause):
        return [i for i in self.reach(board, place, clause) if self.has(board, i, clause.sees)]

    def holds(self, board, place, clause):
        return len(self.seen(board, place, clause)) in self.allowed(place, clause)

    def broken(self, board):
        """The rules that a finished board breaks: 0 for the units, and the file's from 1."""
        board = self.lay(board)
        are_units_right = all(
            [board[i] for i in unit].count(entity) == quota
            for unit in self.units
            for entity, quota in self.quotas.items()
        )
        kept = [are_units_right, *(self._keeps(board, rule) for rule in self.rules)]
        return [number for number, is_kept in enumerate(kept) if not is_kept]

    def obeys(self, board):
        return not self.broken(board)

    def _keeps(self, board, rule):
        main, *unless = rule.parts
        bound = [
            place
            for place in self.holders(board, rule)
            if not any(self.holds(board, place, clause) for clause in unless)
        ]
        return all(self.holds(board, place, main) for place in bound) and (
            not rule.own or can_match([self.seen(board, place, main) for place in bound])
        )

    def true_numbers(self, board):
        """Every number that a finished board could show."""
        return {
            place: len(self.seen(board, place, rule.parts[0]))
            for rule in self.rules
            if rule.parts[0].counts is None
            for place in self.holders(board, rule)
        }


def can_match(choices):
    """Whether one can be taken from each list, and no two the same."""
    taken_by = {}

    def seat(key, tried):
        for choice in choices[key]:
            if choice not in tried:
                tried.add(choice)
                if choice not in taken_by or seat(taken_by[choice], tried):
                    taken_by[choice] = key
                    return True
        return False

    return all(seat(key, set()) for key in range(len(choices)))
