"""A plain search for one-glance moves. It knows the rules through the oracle, and no technique."""

from collections import Counter
from itertools import product

CASES = 4
"""A unit or a piece with more cells left than this is not looked at."""


class Stall:
    """The position in which a puzzle's steps end."""

    def __init__(self, oracle, puzzle):
        self.oracle, self.board, gone = oracle, list(puzzle.text), set()
        oracle.lay(puzzle.text)
        for step in puzzle.steps():
            step.write_on(self.board, puzzle.rules)
            gone |= {(cell, oracle.symbols[name]) for cell, name in step.eliminations}
        self.units_of = {
            i: [n for n, unit in enumerate(oracle.units) if i in unit] for i in oracle.cells
        }
        # An exception makes no count until it has failed.
        self.rules = [
            (each, part, {place: oracle.reach(self.board, place, part) for place in places})
            for each, (part, *unless), _ in oracle.rules
            if not unless
            for places in [[place for subject in sorted(each) for place in oracle.places(subject)]]
        ]
        pairs = {(cell, entity) for cell in oracle.cells for entity in oracle.entities}
        self.candidates = self.still_allowed(self.board, pairs - gone)

    def stands(self, board, place, each):
        """Whether a rule binds there already: an open cell is not yet an empty one."""
        if isinstance(place, str):
            return True
        return self.oracle.has(board, place, each - {"empty"}) or (
            "empty" in each and board[place] == "x"
        )

    def still_allowed(self, board, pairs):
        def is_broken(board, holder, rule):
            _, part, reach = rule
            seen = sum(has(board, i, part.sees) for i in reach[holder])
            counts = self.oracle.allowed(holder, part)
            # The terrain under a piece is as plain as a ban.
            return seen > counts[-1] or (reach[holder] == [holder] and seen < counts[0])

        has = self.oracle.has
        holders = [
            (i, rule) for rule in self.rules for i in rule[2] if self.stands(board, i, rule[0])
        ]

        held = Counter((board[i], unit) for i in self.oracle.cells for unit in self.units_of[i])
        full = {pair for pair, count in held.items() if count == self.oracle.quotas.get(pair[0])}

        def is_allowed(cell, entity):
            if board[cell] != "." or not full.isdisjoint(product([entity], self.units_of[cell])):
                return False
            after = [*board[:cell], entity, *board[cell + 1 :]]
            near = [(i, rule) for i, rule in holders if cell in rule[2][i]]
            own = [(cell, rule) for rule in self.rules if entity in rule[0]]
            return not any(is_broken(after, *holder) for holder in near + own)

        return {pair for pair in pairs if is_allowed(*pair)}

    def unit_counts(self):
        """What each unit asks for: a name, cells, the pieces that count, and how many."""
        quotas = self.oracle.quotas
        for number, unit in enumerate(self.oracle.units):
            yield f"unit {number}", unit, set(quotas), sum(quotas.values())
            yield from (
                (f"{entity} of unit {number}", unit, {entity}, quota)
                for entity, quota in quotas.items()
            )

    def piece_counts(self, board, only=None):
        """The same for all that the rules are about, or for the piece in one cell."""
        for each, part, reach in self.rules:
            yield from (
                (f"count at {i}", reach[i], part.sees, self.oracle.allowed(i, part)[0])
                for i in (reach if only is None else {only} & reach.keys())
                if self.stands(board, i, each)
            )

    def missed(self):
        """Each candidate that, once placed, directly leaves a unit or a piece too few cells."""

        def spots(pairs):
            return len({cell for cell, _ in pairs})

        def narrow(counts):
            for name, cells, pieces, least in counts:
                pairs = self.candidates.intersection(product(cells, pieces))
                lacks = least - sum(self.oracle.has(self.board, i, pieces) for i in cells)
                if lacks > 0 and spots(pairs) <= CASES:
                    yield name, pairs, lacks

        standing = [*narrow(self.unit_counts())]
        standing += narrow(self.piece_counts(self.board))
        for cell, entity in sorted(self.candidates):
            board = [*self.board[:cell], entity, *self.board[cell + 1 :]]
            counts = [*standing, *narrow(self.piece_counts(board, cell))]
            left = self.still_allowed(board, {pair for _, pairs, _ in counts for pair in pairs})
            for name, pairs, lacks in counts:
                if spots(pairs & left) + ((cell, entity) in pairs) < lacks:
                    yield f"{entity} at {cell} starves the {name}"
