"""What a table of puzzles holds, and whether a rule idea makes a good game."""
