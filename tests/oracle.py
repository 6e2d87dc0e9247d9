"""A naive checker and a SAT encoding of a rule file. They share nothing with the engine."""

import math
import tomllib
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


class Oracle:
    def __init__(self, source):
        self.data = data = tomllib.loads(source)
        self.box = data.get("box", [3, 3]) if data.get("regions", "boxes") == "boxes" else None
        self.quota = data.get("per_unit", 1)
        self.entities = list(data["entities"].values())
        self.clues = list(data.get("clues", {}).values())
        self.symbols = data["entities"] | data.get("clues", {})
        self.lay("." * (math.prod(self.box) if self.box else data.get("side", 9)) ** 2)

    def lay(self, puzzle):
        """Takes the side and the regions of `puzzle`, and returns its cells."""
        cells, _, self.regions = "".join(puzzle).partition(":")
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

    def _rule(self, rule):
        def symbols(names):
            return {self.symbols[name] for name in ([names] if isinstance(names, str) else names)}

        within = rule["within"]
        span = range(1 - self.side, self.side)
        if isinstance(within, str):
            within = [offset for offset in product(span, span) if REACHES[within](*offset)]
        least = rule.get("exactly", rule.get("at_least", 0))
        most = rule.get("exactly", rule.get("at_most", 99))
        return symbols(rule["each"]), symbols(rule["sees"]), set(map(tuple, within)), least, most

    def reach(self, cell, offsets):
        spots = ((cell // self.side + r, cell % self.side + c) for r, c in offsets)
        return [r * self.side + c for r, c in spots if 0 <= r < self.side and 0 <= c < self.side]

    def obeys(self, board):
        self.lay(board)
        return all(
            [board[i] for i in unit].count(entity) == self.quota
            for unit in self.units
            for entity in self.entities
        ) and all(
            least <= sum(board[j] in sees for j in self.reach(i, offsets)) <= most
            for each, sees, offsets, least, most in self.rules
            for i in self.cells
            if board[i] in each
        )

    def variables(self, pool):
        return {(p, i): pool.id((p, i)) for p in self.symbols.values() for i in self.cells}

    def assumptions(self, at, puzzle):
        if len(self.entities) * self.quota == self.side and "." not in puzzle:
            puzzle = puzzle.replace("x", ".")
        return [
            variable if puzzle[i] == piece else -variable
            for (piece, i), variable in at.items()
            if puzzle[i] != "." or piece in self.clues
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

    def can_be_obeyed(self):
        """By some board, with any clues."""
        clauses = list(self.rule_clauses(self.variables(pool := IDPool()), pool))
        with Solver(name="cadical153", bootstrap_with=clauses) as solver:
            return solver.solve()

    @staticmethod
    def layer(labels):
        return f":{''.join(labels)}" * bool(labels)

    def _models(self, solver, at):
        while solver.solve():
            true = set(solver.get_model())
            board = {i: piece for (piece, i), variable in at.items() if variable in true}
            yield "".join(board.get(i, ".") for i in self.cells) + self.layer(self.regions)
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
        for i in self.cells:
            yield from ([-at[a, i], -at[b, i]] for a, b in combinations(self.symbols.values(), 2))
        for (each, sees, offsets, least, most), i in product(self.rules, self.cells):
            seen = [at[piece, j] for piece in sees for j in self.reach(i, offsets)]
            clauses = [[]] if least > len(seen) else [seen] if least == 1 else []
            if 1 < least <= len(seen):
                clauses += CardEnc.atleast(seen, least, vpool=pool).clauses
            if most == 0:
                clauses += [[-variable] for variable in seen]
            elif most < len(seen):
                clauses += CardEnc.atmost(seen, most, vpool=pool).clauses
            yield from ([-at[piece, i], *clause] for piece in each for clause in clauses)

    def images(self, puzzle):
        """The puzzle under each turn and renaming that leaves the rules, as written, the same."""
        puzzle, is_square = self.lay(puzzle), not self.box or self.box[0] == self.box[1]
        turns = product([False, True][: 1 + is_square], [1, -1], [1, -1])
        renamings = [
            dict(zip(self.entities + self.clues, entities + clues, strict=True))
            for entities in islice(permutations(self.entities), 6)
            for clues in permutations(self.clues)
        ]

        def frozen(rename, move):
            return {
                (rename(one), frozenset(map(rename, sees)), frozenset(map(move, offsets)), *bounds)
                for each, sees, offsets, *bounds in self.rules
                for one in each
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
                yield image + self.layer([self.regions[i] for i in sources if self.regions])
