"""Small tools that know nothing of puzzles."""
