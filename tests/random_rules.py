"""Rule files that nobody has seen."""

import random

import pawdoku
from helpers import TIERS, clause, rule_file
from oracle import RAYS, REACHES

BOXES = [(2, 2), (2, 3), (3, 2), (2, 3), (3, 3), (2, 4), (4, 2), (1, 5), (7, 1)]
BOUNDS = [("at_most", 0)] * 3 + [("at_least", 1)] * 2
BOUNDS += [("at_most", 1), ("at_most", 2), ("exactly", 1), ("exactly", 2), ("at_least", 2)]
TECHNIQUES = list(pawdoku.Rules.load("pets").to_dict()["techniques"])


BOARD_SEEDS = 2**32
"""From this seed on, a rule file has keys that shape its board."""
SCENE_SEEDS = 2 * BOARD_SEEDS
"""From this seed on, it has walls, terrain, exceptions and lists of reaches."""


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
        for name in rng.sample(TECHNIQUES, rng.choice([0, 0, 0, 2]))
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
        for name in rng.sample(TECHNIQUES, rng.choice([0, 0, 2]))
    ]
    return rule_file(
        box, entities, clues, rules, rng.choice([0, 3, 81]), "\n".join(overrides), **keys
    )


def random_rule_file(seed):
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
        for name in rng.sample(TECHNIQUES, rng.choice([0, 0, 1, 3]))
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
