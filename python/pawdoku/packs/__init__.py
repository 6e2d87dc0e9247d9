"""Packs: the ordered levels that a game ships."""
