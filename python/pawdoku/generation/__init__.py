"""Making puzzles: in memory, on executors, and into corpora."""
