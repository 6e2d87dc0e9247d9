"""A naive checker and a SAT encoding of a rule file. They share nothing with the engine."""

import math
import tomllib
from collections import namedtuple
from itertools import combinations, islice, permutations, product

from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Solver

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
Clause = namedtuple("Clause", "sees offsets blockers least most")
"""Pieces go by their symbols, and terrain by its symbol after a tilde."""


class Oracle:
    def __init__(self, source):
        self.data = data = tomllib.loads(source)
        self.box = data.get("box", [3, 3]) if data.get("regions", "boxes") == "boxes" else None
        self.quota = data.get("per_unit", 1)
        self.entities = list(data["entities"].values())
        self.clues = list(data.get("clues", {}).values())
        self.symbols = data["entities"] | data.get("clues", {})
        self.grounds = {name: f"~{symbol}" for name, symbol in data.get("terrain", {}).items()}
        self.lay("." * (math.prod(self.box) if self.box else data.get("side", 9)) ** 2)

    def lay(self, puzzle):
        """Takes the side, the regions and the terrain of `puzzle`, and returns its cells."""
        cells, *layers = "".join(puzzle).split(":")
        self.terrain = (layers.pop() if layers else "." * len(cells)) if self.grounds else ""
        self.regions = "".join(layers)
        self.side = side = math.isqrt(len(cells))
        self.cells = range(side * side)
        keys = [lambda i: i // side, lambda i: i % side]
        if self.box:
            keys.append(lambda i: (i // side // self.box[0], i % side // self.box[1]))
        elif self.regions:
            keys.append(self.regions.__getitem__)
        self.extras = []
        for extra in self.data.get("extra_units", []):
            if extra == "diagonals":
                self.extras += [[i * side + i for i in range(side)]]
                self.extras += [[i * side + side - 1 - i for i in range(side)]]
            else:
                places = (map(int, name[1:].split("c")) for name in extra)
                self.extras += [[(r - 1) * side + c - 1 for r, c in places]]
        self.units = self.extras + [
            [i for i in self.cells if key(i) == value]
            for key in keys
            for value in {key(i) for i in self.cells}
        ]
        self.rules = [self._rule(rule) for rule in self.data.get("rules", [])]
        return cells

    def _named(self, names):
        names = [names] if isinstance(names, str) else names
        return frozenset((self.symbols | self.grounds)[name] for name in names)

    def _rule(self, rule):
        """Who it is about, and the clauses of which one must hold."""
        parts = [rule, rule["unless"]] if "unless" in rule else [rule]
        return self._named(rule["each"]), [*map(self._clause, parts)]

    def _clause(self, rule):
        within, span, offsets = rule["within"], range(1 - self.side, self.side), set()
        for part in [within] if isinstance(within, str) else within:
            if isinstance(part, str) and part != "here":
                offsets |= {offset for offset in product(span, span) if REACHES[part](*offset)}
            else:
                offsets.add((0, 0) if part == "here" else tuple(part))
        return Clause(
            self._named(rule["sees"]),
            frozenset(offsets),
            self._named(rule.get("blocked_by", [])),
            rule.get("exactly", rule.get("at_least", 0)),
            rule.get("exactly", rule.get("at_most", 99)),
        )

    def sight_lines(self, cell, clause):
        """Each cell in reach, with those where a blocker would hide it."""
        row, column = divmod(cell, self.side)
        for r, c in sorted(clause.offsets):
            if 0 <= row + r < self.side and 0 <= column + c < self.side:
                far, distance = r * self.side + c, abs(r + c) if clause.blockers else 1
                yield cell + far, [cell + far // distance * n for n in range(1, distance)]

    def reach(self, board, cell, clause):
        lines = self.sight_lines(cell, clause)
        return [j for j, nearer in lines if all(board[k] not in clause.blockers for k in nearer)]

    def has(self, board, cell, pieces):
        return board[cell] in pieces or f"~{self.terrain[cell : cell + 1]}" in pieces

    def count(self, board, cell, clause):
        return sum(self.has(board, j, clause.sees) for j in self.reach(board, cell, clause))

    def obeys(self, board):
        self.lay(board)
        return all(
            [board[i] for i in unit].count(entity) == self.quota
            for unit in self.units
            for entity in self.entities
        ) and all(
            any(clause.least <= self.count(board, i, clause) <= clause.most for clause in clauses)
            for each, clauses in self.rules
            for i in self.cells
            if self.has(board, i, each)
        )

    def variables(self, pool):
        pieces = (self.symbols | self.grounds).values()
        return {(p, i): pool.id((p, i)) for p in pieces for i in self.cells}

    def assumptions(self, at, puzzle):
        if len(self.entities) * self.quota == self.side and "." not in puzzle:
            puzzle = puzzle.replace("x", ".")
        return [
            variable if self.has(puzzle, i, {piece}) else -variable
            for (piece, i), variable in at.items()
            if puzzle[i] != "." or piece not in self.entities
        ]

    def solutions(self, puzzle, limit):
        puzzle = self.lay(puzzle)
        at = self.variables(pool := IDPool())
        clauses = [
            *self.rule_clauses(at, pool),
            *([known] for known in self.assumptions(at, puzzle)),
        ]
        with Solver(name="cadical153", bootstrap_with=clauses) as solver:
            return list(islice(self._models(solver, at), limit))

    def can_be_obeyed(self, clue=None):
        """By some board, with any clues and terrain; or by one that has `clue`."""
        clauses = list(self.rule_clauses(at := self.variables(pool := IDPool()), pool))
        clauses += [[at[self.symbols[clue], i] for i in self.cells]] if clue else []
        with Solver(name="cadical153", bootstrap_with=clauses) as solver:
            return solver.solve()

    def filled_boards(self, count, rng):
        """Random finished boards without regions of their own, each with all the clues that fit."""
        at = self.variables(pool := IDPool())
        with Solver(name="glucose4", bootstrap_with=list(self.rule_clauses(at, pool))) as solver:
            for _ in range(count):
                solver.set_phases([rng.choice([1, -1, -1]) * variable for variable in at.values()])
                if not solver.solve():
                    return
                true = set(solver.get_model())
                kept = [v if v in true else -v for (p, _), v in at.items() if p not in self.clues]
                clues = [variable for (piece, _), variable in at.items() if piece in self.clues]
                for wish in rng.sample(clues, len(clues)):
                    kept += [wish if solver.solve([*kept, wish]) else -wish]
                true = [pair for pair in at if at[pair] in kept]
                cells, ground = ({i: p[-1] for p, i in true if len(p) == n} for n in (1, 2))
                terrain = self.layer([ground.get(i, ".") for i in self.cells if self.grounds])
                yield "".join(cells.get(i, ".") for i in self.cells) + terrain

    @staticmethod
    def layer(labels):
        return f":{''.join(labels)}" * bool(labels)

    def _models(self, solver, at):
        while solver.solve():
            true = set(solver.get_model())
            board = {i: p for (p, i), variable in at.items() if variable in true and p[0] != "~"}
            layers = self.layer(self.regions) + self.layer(self.terrain)
            yield "".join(board.get(i, ".") for i in self.cells) + layers
            solver.add_clause([-at[piece, i] for i, piece in board.items()])

    def rule_clauses(self, at, pool):
        for unit, entity in product(self.units, self.entities):
            if self.quota > 1:
                held = [at[entity, i] for i in unit]
                is_small = len(held) < self.quota
                yield from (
                    [[]] if is_small else CardEnc.equals(held, self.quota, vpool=pool).clauses
                )
                continue
            yield [at[entity, i] for i in unit]
            yield from ([-at[entity, i], -at[entity, j]] for i, j in combinations(unit, 2))
        for i, layer in product(self.cells, (self.symbols, self.grounds)):
            yield from ([-at[a, i], -at[b, i]] for a, b in combinations(layer.values(), 2))
        for (each, parts), i in product(self.rules, self.cells):
            holders = [at[piece, i] for piece in sorted(each)]
            choices = [[pool.id()] for _ in parts] if len(parts) > 1 else [holders]
            if len(parts) > 1:
                yield from ([-holder, *choices[0], *choices[1]] for holder in holders)
            for part, chosen in zip(parts, choices, strict=True):
                seen = yield from self._seen(at, pool, i, part)
                clauses = self._bounded(seen, part.least, part.most, pool)
                yield from ([-choice, *clause] for choice in chosen for clause in clauses)

    def _seen(self, at, pool, cell, part):
        """Returns the variables that `part` counts, and yields the clauses that define them."""
        lines = list(self.sight_lines(cell, part))
        if not part.blockers and not self.grounds:
            return [at[piece, j] for piece in sorted(part.sees) for j, _ in lines]
        seen = [pool.id() for _ in lines]
        for counts, (j, nearer) in zip(seen, lines, strict=True):
            there = [at[piece, j] for piece in sorted(part.sees)]
            walls = [at[piece, k] for piece in sorted(part.blockers) for k in nearer]
            yield [-counts, *there]
            yield from ([-counts, -wall] for wall in walls)
            yield from ([counts, -piece, *walls] for piece in there)
        return seen

    @staticmethod
    def _bounded(seen, least, most, pool):
        clauses = [[]] if least > len(seen) else [seen] if least == 1 else []
        if 1 < least <= len(seen):
            clauses += CardEnc.atleast(seen, least, vpool=pool).clauses
        if most == 0:
            clauses += [[-variable] for variable in seen]
        elif most < len(seen):
            clauses += CardEnc.atmost(seen, most, vpool=pool).clauses
        return clauses

    def images(self, puzzle):
        """The puzzle under each turn and renaming that leaves the rules, as written, the same."""
        puzzle, is_square = self.lay(puzzle), not self.box or self.box[0] == self.box[1]
        turns = product([False, True][: 1 + is_square], [1, -1], [1, -1])
        grounds = list(self.grounds.values())
        renamings = [
            dict(zip(self.entities + self.clues + grounds, sum(order, ()), strict=True))
            for order in product(
                islice(permutations(self.entities), 6),
                permutations(self.clues),
                permutations(grounds),
            )
        ]

        def frozen(rename, move):
            def changed(part):
                sees, blockers = (frozenset(map(rename, own)) for own in (part.sees, part.blockers))
                return Clause(sees, frozenset(map(move, part.offsets)), blockers, *part[3:])

            return {
                (rename(one), *map(changed, parts)) for each, parts in self.rules for one in each
            }

        for (transpose, down, right), renaming in product(turns, renamings):

            def move(offset, transpose=transpose, down=down, right=right):
                r, c = offset[::-1] if transpose else offset
                return r * down, c * right

            def moved(i, move=move, down=down, right=right):
                r, c = move(divmod(i, self.side))
                return (r - (down < 0)) % self.side * self.side + (c - (right < 0)) % self.side

            extras = [{frozenset(map(way, unit)) for unit in self.extras} for way in (moved, int)]
            if frozen(renaming.get, move) == frozen(str, tuple) and extras[0] == extras[1]:
                sources = sorted(self.cells, key=moved)
                image = "".join(renaming.get(puzzle[i], puzzle[i]) for i in sources)
                image += self.layer([self.regions[i] for i in sources if self.regions])
                ground = [renaming.get(f"~{self.terrain[i]}", ".") for i in sources if grounds]
                yield image + self.layer([symbol[-1] for symbol in ground])
