"""A SAT encoding of a rule file, and its symmetries. They share nothing with the engine."""

from itertools import combinations, islice, permutations, product

from naive import AREAS, NaiveRules
from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Solver


class Oracle(NaiveRules):
    def variables(self, pool):
        pieces = (self.symbols | self.grounds | self.mark_kinds).values()
        return {(p, place): pool.id((p, place)) for p in pieces for place in self.places(p)}

    def assumptions(self, at, puzzle):
        if sum(self.quotas.values()) == self.side and "." not in puzzle:
            puzzle = puzzle.replace("x", ".")
        return [
            variable if self.has(puzzle, place, {piece}) else -variable
            for (piece, place), variable in at.items()
            if piece not in self.entities or puzzle[place] != "."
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

    def possible_values(self, puzzle):
        """Each (cell, symbol) that some solution has, with `.` for empty."""
        puzzle = self.lay(puzzle)
        at, found = self.variables(pool := IDPool()), set()
        with Solver(name="glucose4", bootstrap_with=list(self.rule_clauses(at, pool))) as solver:
            known = self.assumptions(at, puzzle)
            for cell, value in product(self.cells, [".", *self.symbols.values()]):
                wish = [at[p, cell] * (1 if p == value else -1) for p in self.symbols.values()]
                if (cell, value) not in found and solver.solve(known + wish):
                    found |= {*enumerate(self._cells(solver, at))}
        return found

    def can_be_obeyed(self, clue=None):
        """By some board, with any clues, terrain and marks; or by one that has `clue`."""
        clauses = list(self.rule_clauses(at := self.variables(pool := IDPool()), pool))
        clauses += [[at[self.symbols[clue], i] for i in self.cells]] if clue else []
        with Solver(name="cadical153", bootstrap_with=clauses) as solver:
            return solver.solve()

    def filled_boards(self, count, rng, share=1):
        """Random finished boards on the regions that are laid, with every number, and that share of
        the clues and marks that fit."""
        at = self.variables(pool := IDPool())
        optional = [v for (piece, _), v in at.items() if piece in self.clues or piece[0] == "|"]
        settled = {*at.values()} - {*optional}
        with Solver(name="glucose4", bootstrap_with=list(self.rule_clauses(at, pool))) as solver:
            for _ in range(count):
                solver.set_phases([rng.choice([1, -1, -1]) * variable for variable in at.values()])
                if not solver.solve():
                    return
                kept = [literal for literal in solver.get_model() if abs(literal) in settled]
                for wish in rng.sample(optional, len(optional)):
                    wish = wish if rng.random() < share else -wish
                    kept += [wish if solver.solve([*kept, wish]) else -wish]
                yield self._with_numbers(
                    [pair for pair, variable in at.items() if variable in kept]
                )

    def _with_numbers(self, true):
        cells, ground, marks = (
            {place: piece[-1] for piece, place in true if piece[:-1] == prefix}
            for prefix in ("", "~", "|")
        )
        terrain = [ground.get(i, ".") for i in self.cells if self.grounds]
        board = self.lay(self.text([cells.get(i, ".") for i in self.cells], None, terrain, marks))
        return self.text(board, entries=self.true_numbers(board) | marks)

    def _cells(self, solver, at):
        true = set(solver.get_model())
        board = {i: p for (p, i), variable in at.items() if variable in true and len(p) == 1}
        return [board.get(i, ".") for i in self.cells]

    def _models(self, solver, at):
        while solver.solve():
            yield self.text(cells := self._cells(solver, at))
            pairs = product(self.entities, self.cells)
            solver.add_clause([-at[p, i] if cells[i] == p else at[p, i] for p, i in pairs])

    def rule_clauses(self, at, pool):
        for unit, (entity, quota) in product(self.units, self.quotas.items()):
            held = [at[entity, i] for i in unit]
            if quota == 1:
                yield held
                yield from _at_most_one(held)
            else:
                yield from (
                    CardEnc.equals(held, quota, vpool=pool).clauses if held[quota - 1 :] else [[]]
                )
        for layer in (self.symbols, self.grounds, self.mark_kinds):
            for place in self.edges if layer is self.mark_kinds else self.cells:
                yield from _at_most_one([at[piece, place] for piece in layer.values()])
        named = {
            name for rule in self.rules for name in rule.each.union(*(p.sees for p in rule.parts))
        }
        at = at | {
            pair: pool.id(pair) for pair in product(sorted(named & {"empty", "cell"}), self.cells)
        }
        for name, absent in (("empty", self.symbols.values()), ("cell", self.clues)):
            for i in self.cells if name in named else ():
                yield [at[name, i], *(at[piece, i] for piece in absent)]
                yield from ([-at[name, i], -at[piece, i]] for piece in absent)
        for rule in self.rules:
            yield from self._clauses_of(rule, at, pool)

    def _clauses_of(self, rule, at, pool):
        """A holder chooses one run of allowed counts, of the rule or of its exception."""
        guards, claims = {}, {}
        for subject in sorted(rule.each):
            for place in self.places(subject):
                guard = [] if subject in AREAS else [-at[subject, place]]
                guards.setdefault((place, rule.own and subject), []).append(guard)
        for (place, _), unless_absent in guards.items():
            ways = []
            for part in rule.parts:
                seen = yield from self._seen(at, pool, place, part, rule.own)
                needs = []
                if rule.own and not ways:
                    needs = [[pool.id() for _ in seen]]
                    cells = self.sight_lines(place, part)
                    for claim, cell, is_seen in zip(needs[0], cells, seen, strict=True):
                        claims.setdefault(cell, []).append(claim)
                        yield [-claim, is_seen]
                runs = _runs(self.allowed(place, part))
                ways += [_bounded(seen, least, most, pool) + needs for least, most in runs]
            if len(ways) == 1:
                yield from ([*guard, *clause] for guard in unless_absent for clause in ways[0])
                continue
            choices = [pool.id() for _ in ways]
            yield from ([*guard, *choices] for guard in unless_absent)
            for choice, way in zip(choices, ways, strict=True):
                yield from ([-choice, *clause] for clause in way)
        for rivals in claims.values():
            yield from _at_most_one(rivals)

    def _seen(self, at, pool, place, part, by_cell):
        """Returns the variables that `part` counts, and yields the clauses that define them."""
        lines = self.sight_lines(place, part)
        if not (part.blockers or self.grounds or by_cell):
            return [at[piece, j] for piece in sorted(part.sees) for j in lines]
        seen = [pool.id() for _ in lines]
        for counts, (j, nearer) in zip(seen, lines.items(), strict=True):
            there = [at[piece, j] for piece in sorted(part.sees)]
            walls = [at[wall] for wall in product(sorted(part.blockers), nearer) if wall in at]
            yield [-counts, *there]
            yield from ([-counts, -wall] for wall in walls)
            yield from ([counts, -piece, *walls] for piece in there)
        return seen

    def symmetries(self):
        """Each turn and renaming that leaves the rules, as written, the same: where each cell goes,
        and the new names."""
        is_square = not self.box or self.box[0] == self.box[1]
        tables = [self.entities, self.clues, self.grounds.values(), self.mark_kinds.values()]
        orders = [islice(permutations(self.entities), 6), *map(permutations, tables[1:])]
        pieces = [piece for table in tables for piece in table]
        renamings = [dict(zip(pieces, sum(order, ()), strict=True)) for order in product(*orders)]
        written, extras = self._frozen({}, tuple), {*map(frozenset, self.extras)}
        for transpose, down, right in product([False, True][: 1 + is_square], [1, -1], [1, -1]):

            def move(offset, transpose=transpose, down=down, right=right):
                r, c = offset[::-1] if transpose else offset
                return r * down, c * right

            moved = [
                (r - (down < 0)) % self.side * self.side + (c - (right < 0)) % self.side
                for r, c in (move(divmod(i, self.side)) for i in self.cells)
            ]
            lines = {"row": "column", "column": "row"} if transpose else {}
            if {frozenset(moved[i] for i in unit) for unit in extras} == extras:
                for renaming in renamings:
                    if self._frozen(renaming | lines, move) == written:
                        yield moved, renaming

    def _frozen(self, renaming, move):
        def renamed(pieces):
            return frozenset(renaming.get(piece, piece) for piece in pieces)

        def changed(part):
            offsets = frozenset(map(move, part.offsets))
            return renamed(part.sees), offsets, part.in_region, renamed(part.blockers), part.counts

        return {(renamed([entity]), quota) for entity, quota in self.quotas.items()} | {
            (renamed(subjects), own, *map(changed, parts))
            for each, parts, own in self.rules
            for subjects in ([each] if own else [[one] for one in each])
        }

    def images(self, puzzle):
        """The puzzle under each of the `symmetries`."""
        cells = self.lay(puzzle)
        return [self._image(cells, *symmetry) for symmetry in self.symmetries()]

    def _image(self, cells, moved, renaming):
        sources = sorted(self.cells, key=moved.__getitem__)
        regions = [self.regions[i] for i in sources if self.regions]
        terrain = [renaming.get(f"~{self.terrain[i]}", ".")[-1] for i in sources if self.grounds]

        def new_place(place):
            if place not in self.areas:
                return moved[place] if place in self.cells else tuple(moved[i] for i in place)
            if place.startswith("region"):
                areas = self.places("region")
                areas.sort(key=lambda name: min(moved[i] for i in self.areas[name]))
                return f"region{areas.index(place) + 1}"
            there = sorted(moved[i] for i in self.areas[place])
            return next(name for name, area in self.areas.items() if area == there)

        entries = {
            new_place(at): renaming.get(it, it) for at, it in (self.numbers | self.marks).items()
        }
        return self.text(
            [renaming.get(cells[i], cells[i]) for i in sources], regions, terrain, entries
        )


def _at_most_one(variables):
    return ([-a, -b] for a, b in combinations(variables, 2))


def _runs(counts):
    """The least and the most of each run of counts that follow each other."""
    if isinstance(counts, range):
        return [(counts[0], counts[-1])]
    firsts, lasts = ([n for n in counts if n + step not in counts] for step in (-1, 1))
    return zip(firsts, lasts, strict=True)


def _bounded(seen, least, most, pool):
    clauses = [[]] if least > len(seen) else [seen] if least == 1 else []
    if 1 < least <= len(seen):
        clauses += CardEnc.atleast(seen, least, vpool=pool).clauses
    if most == 0:
        clauses += [[-variable] for variable in seen]
    elif most < len(seen):
        clauses += CardEnc.atmost(seen, most, vpool=pool).clauses
    return clauses
