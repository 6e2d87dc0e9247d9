"""Packs. `assembly` has the whole path, which goes one way:

1. An `Order` (in `job`) has the rules and the `choices`, with what an update keeps of both.
2. A `Job` has the `candidates`: a pool of puzzles, and what `updating` makes of the shipped levels.
3. A `selection` is filled, within the limits of `variety`. The designer's `inputs` go first, by
   `planning` and the tier `policy`. `teaching` fills a teaching pack, and `weekdays` a daily one.
4. `document` turns the levels into `pack.json`, and `exports` writes the files.

`verification` proves a pack again.
"""
