"""Updates. `original` reads the old pack, with the `recovery` of choices that it does not store.

`shipped` decides what becomes of each level, and `migration` carries them over a change of rules.
"""
