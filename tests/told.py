"""Holds what a step's sentence tells against the board as the player then sees it."""


def untruths_in(puzzle, oracle):
    """Each with its sentence, in the whole solve and in the needed steps alone."""
    oracle.lay(puzzle.text)
    for only_needed in (False, True):
        board = list(puzzle.text)
        for step in puzzle.steps(only_needed=only_needed):
            yield from ((untruth, step.text) for untruth in untruths(step, board, oracle))
            step.write_on(board, puzzle.rules)


def place_of(mention, oracle):
    """As the oracle names it."""
    if unit := mention.get("unit"):
        prefix = {"row": "r", "column": "c", "box": "region"}.get(unit["kind"], unit["kind"])
        return f"{prefix}{unit['number']}"
    return tuple(mention["cells"]) if "mark" in mention else mention.get("cell", "board")


def untruths(step, board, oracle):
    args = step.args
    for mention in (
        *args.get("subject", ()),
        *args.get("other_subject", ()),
        *args.get("mentions", ()),
    ):
        place = place_of(mention, oracle)
        if "number" in mention and oracle.numbers.get(place) != mention["number"]:
            yield "no such number"
        if "mark" in mention and oracle.marks.get(place) != oracle.mark_kinds[mention["mark"]]:
            yield "no such mark"
        symbol = oracle.symbols.get(mention.get("piece"))
        if symbol and "cell" in mention and board[mention["cell"]] != symbol:
            yield "no such piece"
    if "subject" not in args or "seen" not in args:
        return
    if any(board[cell] not in ".x" for cell in args.get("cells", ())):
        yield "a cell that is said to be left holds a piece"
    if any(board[cell] == "x" for cell in args.get("cells", ())):
        yield "a cell that is said to be left is marked empty"
    if step.key == "count.fill" and args["count"] != len(args["cells"]):
        yield "it needs fewer than the cells left"
    if args.get("mentions") and args["count"] == len(args["cells"]) and len(args["partners"]) == 1:
        yield "some ways are said to fail, and there is only one"
    is_extra_unit = args["subject"][0].get("unit", {}).get("kind") in ("diagonal", "group")
    if step.key == "pairing" or is_extra_unit:
        return
    if args["seen"] not in counts_seen(args, board, oracle):
        yield "it has another count"


def counts_seen(args, board, oracle):
    """How many of the partners the subject sees, by each count that it may have."""
    place = place_of(args["subject"][0], oracle)
    partners = {(oracle.symbols | oracle.grounds).get(name, name) for name in args["partners"]}
    rules = [rule for rule in oracle.rules if any(place in oracle.places(one) for one in rule.each)]
    reaches = [oracle.reach(board, place, part) for rule in rules for part in rule.parts]
    reaches += [oracle.areas[place]] if place in oracle.areas else []
    # A cell that needs to see a piece unless it holds one counts its own.
    reaches += [[place, *reach] for reach in reaches if isinstance(place, int)]
    written = [symbol.replace(".", "?") for symbol in board]
    return {sum(oracle.has(written, cell, partners) for cell in reach) for reach in reaches}
