"""Rule files that nobody has seen."""

import math
import random

import pawdoku
from helpers import TIERS, clause, rule_file
from naive import RAYS, REACHES

BOXES = [(2, 2), (2, 3), (3, 2), (2, 3), (3, 3), (2, 4), (4, 2), (1, 5), (7, 1)]
BOUNDS = [("at_most", 0)] * 3 + [("at_least", 1)] * 2
BOUNDS += [("at_most", 1), ("at_most", 2), ("exactly", 1), ("exactly", 2), ("at_least", 2)]
TECHNIQUES = list(pawdoku.Rules.load("tents").to_dict()["techniques"])
# A seed keeps its rule file only while the list that it draws from stays the same.
FIRST_TECHNIQUES = [name for name in TECHNIQUES if name not in ("pairing", "overlap")]

BOARD_SEEDS = 2**32
"""From this seed on, a rule file has keys that shape its board."""
SCENE_SEEDS = 2 * BOARD_SEEDS
"""From this seed on, it has walls, terrain, exceptions and lists of reaches."""
NUMBER_SEEDS = 3 * BOARD_SEEDS
"""From this seed on, it mixes all those with numbers, marks, free quotas and partners of one's own."""


class _NumberRules:
    """Draws a board and pieces, and then rules that the file's reader accepts for them."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.entities, self.clues = "ABC"[: rng.choice([1, 1, 2, 2, 3])], "PQ"[: rng.randint(0, 2)]
        self.terrain, self.marks = (
            "VW"[: rng.choice([0, 0, 0, 1, 2])],
            "EF"[: rng.choice([0, 0, 1, 2])],
        )
        self.regions = rng.choice(["boxes", "boxes", "none", "none", "irregular", "jigsaw"])
        self.box = rng.choice([(2, 2), (2, 2), (2, 3), (3, 2), (2, 3), (2, 4)])
        self.side = (
            math.prod(self.box) if self.regions == "boxes" else rng.choice([4, 5, 5, 6, 6, 7])
        )
        quotas = [rng.choice(["any", "any", 1, 2][: self.side - 1]) for _ in self.entities]
        choices = ["any", "any", 1, dict(zip(self.entities, quotas, strict=True))]
        self.per_unit = rng.choice(
            choices + ["equal"] * (self.side % len(quotas) == 0 < len(quotas) - 1)
        )
        if isinstance(self.per_unit, dict) and sum(n for n in quotas if n != "any") >= self.side:
            self.per_unit = "any"
        self.areas = ["row", "column", "board"] + ["region"] * (self.regions != "none")
        self.unnumbered = [*self.clues, *self.clues, "cell", *self.areas]

    def some(self, names):
        return sorted({*self.rng.choices(names, k=self.rng.choice([1, 1, 1, 2]))})

    def reach(self, each, sees):
        rng, blockers = self.rng, self.clues + self.marks
        if each[0] in [*self.areas, *self.marks]:
            return None, {}
        if blockers and rng.random() < 0.3:
            blocked_by = self.some(blockers)
            ways = RAYS + ["orthogonal"] * 4 * bool({*blocked_by} & {*self.marks})
            return sorted({*rng.sample(ways, rng.choice([1, 2, 4]))}), {"blocked_by": blocked_by}
        offsets = [[r, c] for r in range(-2, 3) for c in range(-2, 3) if r or c]
        names = [*REACHES, "king", "orthogonal", "orthogonal"] + self.areas[3:] * 2
        within = rng.sample(offsets, rng.randint(1, 4)) if rng.random() < 0.15 else self.some(names)
        is_over_terrain = {*self.terrain} & {*each, *sees} and not {*each} & {*sees}
        if (each == ["cell"] or is_over_terrain) and rng.random() < 0.6:
            within = ["here", *within[: rng.choice([0, 4, 4])]]
        return within, {}

    def bound(self, each, within):
        rng, few = self.rng, [("at_most", 0), ("at_least", 1), ("at_least", 1), ("at_most", 1)]
        if each == ["board"]:
            lists = [[*range(0, self.side * 2, 2)], [self.side, self.side + 2]]
            return rng.choice(
                [("at_most", self.side * 2), ("at_least", 3), ("exactly", rng.choice(lists))]
            )
        lists = [[0, 2], [0, 1], [1, 2], [0, 2, 4], [1, 3], [0, 1, 3]]
        others = [
            ("exactly", 1),
            ("at_most", 2),
            *(("exactly", one) for one in rng.sample(lists, 2)),
        ]
        return rng.choice(few + others * (within != ["here"]) + [("exactly", 2)] * (within is None))

    def clause(self, each):
        others = [*self.clues, *self.terrain, "empty"]
        sees = self.some([*self.entities * (1 + 2 * len(others)), *others * len(self.entities)])
        within, keys = self.reach(each, sees)
        return [sees, within, *self.bound(each, within), keys]

    def rule(self, subjects, is_numbered=False):
        rng, each = self.rng, self.some(subjects)
        has_own_cells = each[0] in [*self.areas, *self.marks]
        each = [one for one in each if (one in [*self.areas, *self.marks]) == has_own_cells]
        sees, within, bound, count, keys = self.clause(each)
        if is_numbered:
            self.unnumbered = [one for one in self.unnumbered if one not in each]
            bound, count, keys["hide"] = "exactly", "number", rng.random() < 0.6
        elif rng.random() < 0.12 or (count == 1 and bound != "at_most" and rng.random() < 0.4):
            bound, count, keys["own"] = (
                *((bound, 1) if bound == "exactly" else ("at_least", 1)),
                True,
            )
        if rng.random() < 0.18:
            keys["unless"] = clause(*self.clause(each))
        return each, sees, within, bound, count, keys

    def file(self):
        rng = self.rng
        rules = [self.rule(self.unnumbered, True) for _ in range(rng.choice([0, 1, 1, 2]))]
        rules += [self.rule([mark]) for mark in self.marks if rng.random() < 0.8]
        pieces = [*self.entities * 3, *self.clues, *self.terrain, *self.marks]
        rules += [
            self.rule([*pieces, "empty", "empty", "cell", *self.areas])
            for _ in range(rng.randint(not rules, 2))
        ]
        keys = {"per_unit": self.per_unit, "terrain": self.terrain, "marks": self.marks}
        keys |= {"regions": self.regions, "side": self.side} if self.regions != "boxes" else {}
        keys |= {"extra_units": ["diagonals"]} if rng.random() < 0.08 else {}
        scattered = self.clues + self.entities * (self.per_unit == "any")
        if scattered and self.per_unit in ("any", 1) and rng.random() < 0.4:
            keys["density"] = {piece: rng.choice([0.05, 0.12]) for piece in self.some(scattered)}
        overrides = [
            f'[techniques.{name}]\ntier = "{rng.choice(TIERS)}"'
            for name in rng.sample(TECHNIQUES, rng.choice([0, 0, 0, 2]))
        ]
        givens = rng.choice([0, 3, 81, 81])
        return rule_file(
            self.box, self.entities, self.clues, rules, givens, "\n".join(overrides), **keys
        )


def _scene_rule_file(seed):
    rng = random.Random(seed)
    entities, clues = "ABC"[: rng.choice([1, 2, 2, 2, 3])], "PQ"[: rng.choice([0, 1, 1, 2, 2])]
    terrain = "VW"[: rng.choice([0, 0, 1, 1, 2])]
    everything = entities + clues + terrain

    def random_clause(each):
        sees = rng.sample(everything, min(rng.choice([1, 1, 1, 2]), len(everything)))
        within, others = rng.sample([*REACHES, "king"], rng.choice([1, 1, 2])), {}
        if clues and rng.random() < 0.35:
            within = rng.sample(RAYS, rng.choice([1, 2, 4]))
            others["blocked_by"] = rng.sample(clues, rng.randint(1, len(clues)))
        elif {*terrain} & {each, *sees} and each not in sees and rng.random() < 0.6:
            within = ["here", *within[: rng.choice([0, 0, 1])]]
        bounds = BOUNDS[:5] if within == ["here"] else BOUNDS
        return sees, within, *rng.choice(bounds), others

    rules = []
    for each in rng.choices(entities + everything, k=rng.randint(1, 3)):
        rules += [(each, *random_clause(each))]
        if rng.random() < 0.45:
            rules[-1][-1]["unless"] = clause(*random_clause(each))
    boards = [{}] * 5 + [{"per_unit": 2}] * (len(entities) == 1)
    boards += [{"regions": regions, "side": 6} for regions in ("none", "irregular")]
    overrides = [
        f'[techniques.{name}]\ntier = "{rng.choice(TIERS)}"'
        for name in rng.sample(FIRST_TECHNIQUES, rng.choice([0, 0, 0, 2]))
    ]
    box, givens = rng.choice(BOXES[1:7]), rng.choice([2, 4, 81])
    keys = rng.choice(boards) | {"terrain": terrain}
    return rule_file(box, entities, clues, rules, givens, "\n".join(overrides), **keys)


def _board_rule_file(seed):
    rng = random.Random(seed)
    regions = rng.choice(["boxes", "none", "irregular", "irregular", "jigsaw"])
    per_unit, entities = rng.choice(
        [(1, "A"), (1, "A"), (1, "AB"), (1, "ABCD"), (2, "A"), (2, "AB"), (3, "A")]
    )
    box = rng.choice([(2, 3), (3, 2), (2, 4), (3, 3), (2, 5)])
    side = box[0] * box[1] if regions == "boxes" else rng.choice([4, 5, 6, 7, 8, 10])
    keys = {"per_unit": per_unit} | (
        {} if regions == "boxes" else {"regions": regions, "side": side}
    )
    names = [f"r{r + 1}c{c + 1}" for r in range(side) for c in range(side)]
    extras = ["diagonals", rng.sample(names, side), rng.sample(names, side + 2)]
    keys["extra_units"] = rng.sample(extras, rng.choice([0, 0, 1, 2]) if regions != "boxes" else 1)
    clues = "PQ"[: rng.choice([0, 0, 1, 2])]
    rules = [("A", "A", "king", "at_most", 0)] * (3 * per_unit < side and rng.random() < 0.6)
    for each in [*clues, *rng.sample(entities, rng.choice([0, 1]))]:
        rules += [
            (
                each,
                rng.choice(entities + clues),
                rng.choice([*REACHES, "king"]),
                *rng.choice(BOUNDS),
            )
        ]
    overrides = [
        f'[techniques.{name}]\ntier = "{rng.choice(TIERS)}"'
        for name in rng.sample(FIRST_TECHNIQUES, rng.choice([0, 0, 2]))
    ]
    return rule_file(
        box, entities, clues, rules, rng.choice([0, 3, 81]), "\n".join(overrides), **keys
    )


def random_rule_file(seed):
    if seed >= NUMBER_SEEDS:
        return _NumberRules(seed).file()
    if seed >= SCENE_SEEDS:
        return _scene_rule_file(seed)
    if seed >= BOARD_SEEDS:
        return _board_rule_file(seed)
    rng = random.Random(seed)
    entities, clues = "ABCD"[: rng.choice([1, 2, 2, 2, 3, 3, 4])], "PQ"[: rng.choice([0, 1, 1, 2])]
    offsets = [[r, c] for r in range(-2, 3) for c in range(-2, 3) if r or c]

    def pieces():
        return rng.sample(entities + clues, min(rng.choice([1, 1, 1, 2]), len(entities + clues)))

    def reach():
        return rng.choice([*REACHES, "king", rng.sample(offsets, rng.randint(1, 8))])

    rules = [(pieces(), pieces(), reach(), *rng.choice(BOUNDS)) for _ in range(rng.randint(1, 3))]
    overrides = [
        f"[techniques.{name}]\n"
        + rng.choice(["enabled = false", *(f'tier = "{t}"' for t in TIERS)])
        for name in rng.sample(FIRST_TECHNIQUES, rng.choice([0, 0, 1, 3]))
    ]
    givens = rng.choice([2, 4, 81])
    return rule_file(rng.choice(BOXES), entities, clues, rules, givens, "\n".join(overrides))


def counting_rule_file(seed):
    """Rules in which counts meet: clues that count entities, and entities that keep apart."""
    rng = random.Random(seed)
    entities = "ABC"[: rng.choice([1, 2, 2, 3])]

    def some():
        return rng.sample(entities, rng.choice([1, 1, min(2, len(entities))]))

    rules = [
        (clue, some(), rng.choice(["king", "king", "knight", "orthogonal"]), "exactly", count)
        for clue, count in zip("PQ", (1, 2), strict=True)
    ]
    rules += [(some(), some(), rng.choice(["orthogonal", "diagonal"]), *rng.choice(BOUNDS[:4]))]
    return rule_file(rng.choice([(2, 3), (2, 4), (3, 3)]), entities, "PQ", rules, 6)
