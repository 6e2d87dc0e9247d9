"""Tables on disk: one reader and one writer for every command."""
